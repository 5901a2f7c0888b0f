-- Rows that share a test and a condition. `occurrence` tells apart those whose evidence is the same too.
insert into repeats
with shared as (
    select hash(test_id, condition) from run group by all having count(*) > 1
),

repeated as (
    select
        trial_no, test_id, condition,
        evidence(
            reference_text, asr_transcript, expected_intent, predicted_intent, text_control_pass, audio_task_success,
            expected_entities_json, predicted_entities_json
        ) as digest
    from run
    where hash(test_id, condition) in (from shared)
)

select
    trial_no,
    row_number() over (partition by test_id, condition order by trial_no)::int as repetition,
    row_number() over (partition by test_id, condition, digest order by trial_no)::int as occurrence
from repeated
