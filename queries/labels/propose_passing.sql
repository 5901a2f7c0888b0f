-- Passing trials: L2 with a wrong entity, else L0 for an exact transcript, else L1.
select trial_no, case when ceer_error_count > 0 then 'L2' when word_errors = 0 then 'L0' else 'L1' end as tier, impact_level as seen
from trials
where text_control_pass is not null and audio_task_success and {condition}
