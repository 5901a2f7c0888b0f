-- The tests that speech fails most, with their worst trial under each value of a column.
-- Inputs: chosen_trials.
with cells as not materialized (
    select
        trial_no, test_id, attribution, impact_level,
        coalesce(group_name::text, '') as value, is_failure as failed
    from chosen_trials
),

tests as (
    select
        test_id,
        (count(*) filter (attribution = 'SPEECH_ATTRIBUTABLE'), count(*) filter (failed)) as failures,
        min(trial_no) as first_trial
    from cells
    group by test_id
    order by failures desc, first_trial
    limit 1000
)

select
    test_id,
    stripped(value) as value,
    arg_max(attribution, (failed, coalesce(impact_level, ''), -trial_no)) as attribution,
    max(impact_level) filter (failed) as tier,
    min(trial_no) as trial_no
from cells
join tests using (test_id)
group by test_id, stripped(value)
order by any_value(failures) desc, any_value(first_trial)
