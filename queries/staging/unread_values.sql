-- The outcomes and tiers that could not be read, with a few examples for each column.
with unread as (
    select 'text_control_pass' as name, control_cell as cell, trial_no, test_id from run
    union all
    select 'audio_task_success', audio_cell, trial_no, test_id from run
    union all
    select 'impact_level', tier_cell, trial_no, test_id from run
)

select name, list(distinct cell order by cell)[:5] as examples, count(*) as trials, arg_min(test_id, trial_no)
from unread
where cell is not null
group by name
order by name desc
