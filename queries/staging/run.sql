-- The run as the file has it. Trials are numbered from 1 in the file's order.
create view run as
select
    *,
    {absent}
    case
        when text_control_pass is null or audio_task_success is null then 'INCOMPLETE'
        when text_control_pass and audio_task_success then 'HEALTHY'
        when text_control_pass then 'SPEECH_ATTRIBUTABLE'
        when audio_task_success then 'CONTEXT_OR_ORACLE'
        else 'DOWNSTREAM_OR_TEST'
    end as attribution,
    coalesce(nullif(trim(language), ''), nullif(trim(locale), ''), {language}) as spoken_language,
    -- The other columns that may hold a secret, as a JSON object, or empty.
    {guarded} as guarded_cells
from cells;

-- What is worked out in Python, a batch at a time, and only when it is needed.
create table scores (
    trial_no int, reference_words int, substitutions int, deletions int, insertions int,
    ceer_reference_count int, ceer_error_count int, wrong_entities text
);
create table meanings (
    trial_no int, entity_errors int, entity_words int, semantic_errors int, semantic_words int,
    reference_text_entities text, transcript_text_entities text, text_entity_changes text[]
);
-- A trial's confusions are joined by the unit separator, since a row costs more to bring here than to split.
create table confusion_rows (trial_no int, revealed text, masked text);
create table entity_rows (trial_no int, source text, name text, expected text, predicted text, status text);
-- A text that needs a mask, with what is shown instead. Where that is null, the text is a piece of a secret.
create table masks (trial_no int, text text, shown text);
