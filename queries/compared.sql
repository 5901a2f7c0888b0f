-- What one run's trials are paired and compared by. Entity errors are null where there are none.
select
    trial_no, test_id, folded(condition) as condition, coalesce(repeats.repetition, 1) as repetition, reference_text,
    attribution, audio_task_success, risk_tier, ceer_error_count, wrong_entities
from run
left join repeats using (trial_no)
left join (from scores where ceer_error_count > 0) using (trial_no)
