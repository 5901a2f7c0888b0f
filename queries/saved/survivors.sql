-- Which trials passed although much was misheard? Their checks may be too lenient.
select trial_no, test_id, condition, wer, reference_text, asr_transcript
from trials
where audio_task_success and wer >= 0.5
order by wer desc, trial_no
