-- Where each fix's failures gather, if that is beyond chance: the value of a column that holds far more of them than
-- of the run. A test counts once under each value, since its trials are no independent observations.
-- Inputs: chosen_trials; members (trial_no, name).
with everywhere as (
    select group_name as value, count(*) / sum(count(*)) over () as usual, count(*) over () as choices
    from chosen_trials
    group by group_name
),

here as (
    select
        members.name, group_name as value, count(*) / sum(count(*)) over fix as share,
        count(distinct test_id) as hits, sum(count(distinct test_id)) over fix as draws
    from chosen_trials
    join members using (trial_no)
    group by members.name, group_name
    window fix as (partition by members.name)
),

-- The likelihood-ratio statistic of a binomial share.
tested as (
    select
        *,
        2 * hits * ln(hits / draws / usual)
        + if(hits = draws or usual = 1, 0, 2 * (draws - hits) * ln((1 - hits / draws) / greatest(1 - usual, 1e-9))) as surprise
    from here
    join everywhere using (value)
    where hits >= 3 and hits / draws > usual and share >= greatest(1.5 * usual, 0.3) and value <> ''
)

-- The limit gives about 1% for each column, shared among its values.
select name, arg_max(value, surprise) as value, arg_max(share, surprise) as share, max(surprise) as surprise
from tested
where surprise > 5.4 + 2 * ln(choices)
group by name
