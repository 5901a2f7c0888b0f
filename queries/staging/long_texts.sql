-- The next few trials whose texts have enough bytes to pass the word limit.
select trial_no, reference_text, asr_transcript
from run
where trial_no > $after and greatest(strlen(reference_text), strlen(asr_transcript)) > $bytes
order by trial_no
limit 20
