-- Title: Amazon Transcribe's JSON
-- Input: docs
-- When: bool_and(json_exists(json, '$.results.transcripts'))
-- Alternatives are given for each segment. The second of every segment, joined, is the second for the clip.
select
    coalesce(nullif(file_name, 'asrOutput.json'), json ->> 'jobName') as test_id,
    array_to_string(json_extract_string(json, '$.results.transcripts[*].transcript'), ' ') as asr_transcript,
    json_list([
        timed(w ->> '$.alternatives[0].content', w ->> 'start_time', w ->> 'end_time', w ->> '$.alternatives[0].confidence')
        for w in json_extract(json, '$.results.items[*]') if (w ->> 'type') = 'pronunciation'
    ]) as word_timings,
    alternatives_of(json_extract(json, '$.results.segments[*]')) as asr_alternatives
from docs
