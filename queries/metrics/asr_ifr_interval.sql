-- ASR-IFR's 95% interval, overall and for each value. One test under six conditions is not six independent
-- observations, so Wilson's formula takes Kish's effective sample size: the trials divided by the design effect.
-- Inputs: chosen_trials.
with cells as (
    select
        group_name::text as value, hash(test_id) as test, count(*) as size,
        count_if(text_control_pass and not audio_task_success) as hits
    from chosen_trials
    where attribution <> 'INCOMPLETE'
    group by all
),

tests as (
    select null as value, sum(size) as size, sum(hits) as hits from cells group by test
    union all
    select value, size, hits from cells where value is not null
),

sums as (
    select
        value, sum(size) as size, sum(hits) as hits, sum(size * size) as squares,
        sum(hits * hits) as hit_squares, sum(hits * size) as products
    from tests
    group by value
),

effective as (
    select
        if(value is null, null, stripped(value)) as name,
        sum(hits) / sum(size) as share,
        sum(hit_squares) - 2 * share * sum(products) + share * share * sum(squares) as spread,
        case
            -- Where all trials agree, the design effect cannot be measured, and is taken at its worst.
            when share in (0, 1) then sum(size) ** 2 / sum(squares)
            else least(sum(size), share * (1 - share) * sum(size) ** 2 / greatest(spread, 1e-9))
        end as effective_n
    from sums
    group by name
)

select
    name,
    wilson(share, effective_n, -1.959963984540054::double) as asr_ifr_low,
    wilson(share, effective_n, 1.959963984540054::double) as asr_ifr_high
from effective
