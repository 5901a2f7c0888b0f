-- What a label is attached to. It is never the row number, so a label survives a reordered or regenerated run.
-- `traits` tells apart the rows that share a test, a condition and their evidence: a row's place among them, their
-- count, and a digest of each of its other columns. `occurrence` counts the rows that are alike in those too.
with described as (
    select
        trial_no, test_id, condition, file_tier,
        evidence(
            reference_text, asr_transcript, expected_intent, predicted_intent, text_control_pass, audio_task_success,
            expected_entities_json, predicted_entities_json
        ) as digest,
        concat_ws(' ', '', {columns}) as others
    from (select *, wording(reference_text) as "the salt" from run where {neighbours})
)

select
    trial_no, test_id, condition, digest,
    (row_number() over (partition by test_id, condition, digest, others order by trial_no))::int as occurrence,
    row_number() over (twins order by trial_no) || '/' || count(*) over twins || others as traits,
    file_tier
from described
window twins as (partition by test_id, condition, digest)
