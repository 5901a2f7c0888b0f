-- The cells that scoring works from.
select trial_no, reference_text, asr_transcript, expected_entities_json, predicted_entities_json, spoken_language
from run
where {condition}
