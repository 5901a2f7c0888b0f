-- Where did an amount or a negation change in the text, whether or not the test noticed?
select trial_no, test_id, condition, attribution, text_entity_changes, reference_text, asr_transcript
from trials
where list_has_any(text_entity_changes, ['amount', 'negation'])
order by audio_task_success desc, trial_no
