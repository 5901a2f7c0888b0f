-- Passing trials: L0 for an exact transcript, else L1.
select trial_no, if(word_errors = 0, 'L0', 'L1') as tier, impact_level as seen
from trials
where text_control_pass is not null and audio_task_success and {condition}
