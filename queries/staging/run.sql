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
    text_control_pass is not null and audio_task_success is false as is_failure,
    language_spoken(language, locale, {language}) as spoken_language,
    -- The other columns that may hold a secret, as a JSON object, or empty.
    {guarded} as guarded_cells
from cells;
