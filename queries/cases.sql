-- The cells that scoring works from, as one text: it reaches a worker process ten times faster than rows do.
-- The unit separator stands between cells. Inside one it is no part of a word, so a space takes its place.
select coalesce(string_agg(concat_ws(
    chr(31),
    trial_no,
    if(audio_task_success is false, '1', '0'),
    unseparated(reference_text),
    unseparated(asr_transcript),
    unseparated(coalesce(expected_entities_json, '')),
    unseparated(coalesce(predicted_entities_json, '')),
    unseparated(spoken_language)
), chr(31)), '')
from run
where {condition}
