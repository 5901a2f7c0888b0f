-- Staging: the file's cells, with outcomes and tiers read. A value that cannot be read is kept for its notice.
create or replace table cells as
with file as ({file}),

given as (
    select
        *,
        case
            when audio_task_success in ('0', '1') or is_given(audio_task_success) then audio_task_success
            when is_given(intent_correct) then intent_correct
            -- A system that gives no intent has not understood.
            when is_given(expected_intent) and {predicts}
                then coalesce(same_intent(expected_intent, predicted_intent), false)::text
        end as given_outcome,
        case
            when audio_task_success in ('0', '1') or is_given(audio_task_success) then false
            else given_outcome is not null
        end as outcome_inferred
    from file
),

parsed as (
    select
        * replace (outcome(text_control_pass) as text_control_pass, outcome(given_outcome) as audio_task_success),
        text_control_pass as given_control,
        tier_of(impact_level) as file_tier
    from given
)

select
    0 as trial_no,
    * exclude ({unstored}) replace (
        stripped(test_id) as test_id,
        coalesce(condition, '') as condition,
        coalesce(reference_text, '') as reference_text,
        coalesce(asr_transcript, '') as asr_transcript
    ),
    case when text_control_pass is null then coalesce(trim(given_control), '') end as control_cell,
    case when audio_task_success is null then coalesce(trim(given_outcome), '') end as audio_cell,
    case when file_tier is null and is_given(impact_level) then trim(impact_level) end as tier_cell
from parsed;

-- Numbering the rows afterwards lets them be read in parallel.
update cells set trial_no = rowid + 1;
