-- The run as the file has it. Trials are numbered from 1 in the file's order.
create view run as
select
    *,
    {absent}
    attribution_of(text_control_pass, audio_task_success) as attribution,
    text_control_pass is not null and audio_task_success is false as is_failure,
    language_spoken(language, locale, {language}) as spoken_language,
    -- The other columns that may hold a secret, as a JSON object, or empty.
    {guarded} as guarded_cells
from cells;
