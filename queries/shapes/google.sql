-- Title: Google Speech-to-Text's JSON
-- Input: docs
-- When: bool_or(json_exists(json, '$.results[0].alternatives') or json_exists(json, '$.response.results[0].alternatives'))
-- Each result is a stretch of the clip, and a silent clip has none. Version 1 says startTime, and version 2 startOffset.
with clips as (
    select file_name, json, json_extract(coalesce(json -> 'response', json::json), '$.results[*]') as results from docs
)

select
    file_name as test_id,
    plain_text(array_to_string([r ->> '$.alternatives[0].transcript' for r in results], ' ')) as asr_transcript,
    list_min([(r ->> '$.alternatives[0].confidence')::double for r in results]) as confidence,
    json_list([
        timed(
            w ->> 'word',
            seconds_of(coalesce(w -> 'startTime', w -> 'startOffset', w -> 'start_time', w -> 'start_offset')),
            seconds_of(coalesce(w -> 'endTime', w -> 'endOffset', w -> 'end_time', w -> 'end_offset')),
            w ->> 'confidence'
        )
        for w in flatten([json_extract(r, '$.alternatives[0].words[*]') for r in results])
    ]) as word_timings,
    alternatives_of(results) as asr_alternatives,
    json_merge_patch(json, '{"results": null, "response": null}') as record
from clips
