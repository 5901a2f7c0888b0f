-- Title: Whisper's JSON
-- Input: docs
-- When: bool_and(json_exists(json, '$.text') and (json_exists(json, '$.segments') or json_exists(json, '$.words[0].word')))
-- The program puts words inside its segments, and the service's verbose_json at the top.
select
    file_name as test_id,
    trim(json ->> 'text') as asr_transcript,
    json_list([
        timed(w ->> 'word', w ->> 'start', w ->> 'end', w ->> 'probability')
        for w in json_extract(json, '$.words[*]') || json_extract(json, '$.segments[*].words[*]')
    ]) as word_timings,
    json_merge_patch(json, '{"text": null, "segments": null, "words": null, "language": null}') as record
from docs
