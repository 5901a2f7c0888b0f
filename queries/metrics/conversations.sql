-- The calls, overall and for each value, and the share in which every turn passes as audio. A call is the turns of one
-- test under one condition. One with an incomplete turn counts only if another of its turns fails.
-- Inputs: chosen_trials.
with calls as (
    select
        group_name::text as value,
        grouping(group_name) = 1 as is_overall,
        case when bool_or(is_failure) then false when bool_and(attribution <> 'INCOMPLETE') then true end as passed
    from chosen_trials
    group by grouping sets ((test_id, condition), (test_id, condition, group_name))
)

select
    if(is_overall, null, stripped(value)) as name,
    count(passed) as conversation_count,
    avg(passed::int) as conversation_success
from calls
where is_overall or value is not null
group by name
