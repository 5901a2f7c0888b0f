-- Which tests work as text, yet fail under most conditions?
select
    test_id,
    count(*) filter (not audio_task_success) as failures,
    count(*) as trials,
    string_agg(condition, ', ' order by trial_no) filter (not audio_task_success) as fails_under,
    arg_min(reference_text, trial_no) as said
from trials
where text_control_pass
group by test_id
having count(*) filter (not audio_task_success) > 0
order by count(*) filter (not audio_task_success) desc, test_id
