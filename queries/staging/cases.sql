-- The cells that scoring works from. A column comes as one text, which reaches a worker ten times faster than rows do.
-- Each row holds so few trials that they stay in the processor's cache while they are worked on.
-- The unit separator stands between cells. Inside one it is no part of a word, so a space takes its place.
select
    string_agg(trial_no, chr(31)),
    string_agg(if(is_failure, '1', ''), chr(31)),
    joined(reference_text),
    joined(asr_transcript),
    joined(coalesce(expected_entities_json, '')),
    joined(coalesce(predicted_entities_json, '')),
    joined(spoken_language),
    joined(guarded_cells)
    {inputs}
from run
where {condition}
group by trial_no // 128
order by trial_no // 128
