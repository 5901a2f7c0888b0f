-- Staging: the file's cells, with outcomes and tiers read. A value that cannot be read is kept for its notice.
create or replace table cells as
with file as ({file}),

given as (
    select
        *,
        case
            when audio_task_success in ('0', '1') or stripped(audio_task_success) <> '' then audio_task_success
            when stripped(intent_correct) <> '' then intent_correct
            else same_intent(expected_intent, predicted_intent)::text
        end as given_outcome
    from file
)

select
    * exclude ({unstored}) replace (
        stripped(test_id) as test_id,
        coalesce(condition, '') as condition,
        coalesce(reference_text, '') as reference_text,
        coalesce(asr_transcript, '') as asr_transcript,
        outcome(text_control_pass) as text_control_pass
    ),
    outcome(given_outcome) as audio_task_success,
    tier_of(impact_level) as file_tier,
    case when outcome(given.text_control_pass) is null then stripped(given.text_control_pass) end as control_cell,
    case when outcome(given_outcome) is null then stripped(given_outcome) end as audio_cell,
    case when impact_level is not null and file_tier is null then nullif(stripped(impact_level), '') end as tier_cell
from given
