-- Which failures still need a tier? High risk first.
select trial_no, test_id, condition, risk_tier, attribution, reference_text, asr_transcript
from trials
where is_failure and impact_level is null
order by is_high_risk(risk_tier) desc, trial_no
