-- The cells that scoring works from, as texts: they reach a worker process ten times faster than rows do.
-- Each text holds so few trials that they stay in the processor's cache while they are worked on.
-- The unit separator stands between cells. Inside one it is no part of a word, so a space takes its place.
select string_agg(concat_ws(
    chr(31),
    trial_no,
    if(is_failure, '1', '0'),
    unseparated(reference_text),
    unseparated(asr_transcript),
    unseparated(coalesce(expected_entities_json, '')),
    unseparated(coalesce(predicted_entities_json, '')),
    unseparated(spoken_language),
    guarded_cells
    {inputs}
), chr(31))
from run
where {condition}
group by trial_no // 128
order by trial_no // 128
