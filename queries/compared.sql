-- What one run's trials are paired and compared by.
select
    trial_no, test_id, folded(condition) as condition, coalesce(repeats.repetition, 1) as repetition, reference_text,
    attribution, audio_task_success, ceer_error_count, wrong_entities, folded(risk_tier) = 'high' as high_risk
from trials
left join repeats using (trial_no)
