-- The values of a column under which ASR-IFR rose by more than a limit, and their tests counted by their net change.
with tests as (
    select
        coalesce({value}::text, '') as value, test_id, count(*) as trials,
        count_if("was before" = 'SPEECH_ATTRIBUTABLE') as before, count_if("is now" = 'SPEECH_ATTRIBUTABLE') as after
    from (select trial_no, was as "was before", now as "is now" from {pairs} where 'INCOMPLETE' not in (was, now))
    join trials using (trial_no)
    group by {value}, test_id
),

changes as (
    select
        folded(value) as folded_value, min(value) as value, (after - before)::int as change, count(*) as tests,
        sum(trials) as trials, sum(before) as before, sum(after) as after
    from tests
    group by folded_value, change
)

select
    count(*) over () as groups,
    min(value) as value,
    sum(before) / sum(trials) as share_before,
    sum(after) / sum(trials) as share_after,
    map(list(change), list(tests)) as tests
from changes
group by folded_value
qualify round(share_after - share_before, 10) > $limit or row_number() over (order by share_after - share_before desc) = 1
order by share_after - share_before desc, 2
limit 200
