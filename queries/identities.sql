-- What a label is attached to. It is never the row number, so a label survives a reordered or regenerated run.
select
    trial_no,
    test_id,
    condition,
    evidence(
        reference_text, asr_transcript, expected_intent, predicted_intent, text_control_pass, audio_task_success,
        expected_entities_json, predicted_entities_json
    ) as digest,
    coalesce(repeats.occurrence, 1) as occurrence,
    file_tier
from (from run where {condition})
left join repeats using (trial_no)
