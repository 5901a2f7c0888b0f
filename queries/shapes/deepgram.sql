-- Title: Deepgram's JSON
-- Input: docs
-- When: bool_or(json_exists(json, '$.results.channels[0].alternatives'))
-- The caller is taken to be on the first channel.
select
    file_name as test_id,
    json ->> '$.results.channels[0].alternatives[0].transcript' as asr_transcript,
    json ->> '$.results.channels[0].alternatives[0].confidence' as confidence,
    json_list([
        timed(coalesce(w ->> 'punctuated_word', w ->> 'word'), w ->> 'start', w ->> 'end', w ->> 'confidence')
        for w in json_extract(json, '$.results.channels[0].alternatives[0].words[*]')
    ]) as word_timings,
    alternatives_of([json -> '$.results.channels[0]']) as asr_alternatives,
    json_merge_patch(json, '{"results": null, "metadata": null}') as record
from docs
where json_exists(json, '$.results')  -- An error reply is no result, which leaves its test incomplete.
