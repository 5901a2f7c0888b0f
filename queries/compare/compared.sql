-- What one run's trials are paired and compared by. Entity errors are null where there are none.
-- `twin` is 0 unless either run repeats the test; then the two rows of a pair share it.
select
    trial_no, test_id, folded(condition) as condition, coalesce(twins.twin, 0) as twin, reference_text, spoken_language,
    expected_intent, expected_entities_json,
    attribution, audio_task_success, outcome_inferred, risk_tier, ceer_error_count, wrong_entities
from (from run where {chosen}) as run
left join {twins} as twins using (trial_no)
left join (from scores where ceer_error_count > 0) using (trial_no)
