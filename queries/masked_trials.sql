-- Trials as a shared screen may show them.
select source.* replace (
    coalesce(masks.said, reference_text) as reference_text,
    coalesce(masks.heard, asr_transcript) as asr_transcript,
    coalesce(masks.expected, expected_entities_json) as expected_entities_json,
    coalesce(masks.predicted, predicted_entities_json) as predicted_entities_json,
    if(masks.trial_no is null, reference_text_entities, '•••') as reference_text_entities,
    if(masks.trial_no is null, transcript_text_entities, '•••') as transcript_text_entities
    {others}
)
from trials as source
left join masks using (trial_no)
