-- The highest tier that someone gave to the same words, intents, outcomes and entities. A dispute suggests nothing.
select impact_level, test_id, condition
from trials
where
    asr_transcript = $asr_transcript
    and reference_text = $reference_text
    and impact_level is not null
    and not disputed
    and evidence(
        reference_text, asr_transcript, expected_intent, predicted_intent, text_control_pass, audio_task_success,
        expected_entities_json, predicted_entities_json
    ) = $digest
order by impact_level desc, trial_no
limit 1
