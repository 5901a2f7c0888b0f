-- What decides whether a run is refused, or gets a notice.
select
    count(*) as trials,
    count(*) filter (text_control_pass is not null and audio_task_success is not null) as complete,
    count(control_cell) + count(audio_cell) + count(tier_cell) as unread_cells,
    max(greatest(strlen(reference_text), strlen(asr_transcript))) as longest_text
from run
