-- Each trial as format 1 describes it. That took the texts letter for letter, told repeats apart by their order, and
-- inferred an outcome from two given intents alone.
with digests as (
    select
        trial_no, test_id, condition,
        format_1_evidence(
            reference_text, asr_transcript, expected_intent, predicted_intent, text_control_pass,
            case
                when not outcome_inferred then audio_task_success
                when is_given(intent_correct) then outcome(intent_correct)
                else same_intent(expected_intent, predicted_intent)
            end,
            expected_entities_json, predicted_entities_json
        ) as digest
    from run
    where {condition}
)

select *, row_number() over (partition by test_id, condition, digest order by trial_no) as occurrence from digests
