-- Which failures does WER hide? One misheard word was enough.
select trial_no, test_id, condition, impact_level, wer, reference_text, asr_transcript
from trials
where attribution = 'SPEECH_ATTRIBUTABLE' and word_errors = 1
order by wer, trial_no
