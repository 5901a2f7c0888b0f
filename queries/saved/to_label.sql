-- Which failures still need a tier? High risk first.
select trial_no, test_id, condition, risk_tier, attribution, reference_text, asr_transcript
from trials
where not audio_task_success and impact_level is null
order by folded(risk_tier) = 'high' desc, trial_no
