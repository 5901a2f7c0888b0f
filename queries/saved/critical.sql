-- What are the gravest failures, and who has them?
select
    trial_no, test_id, condition, impact_level,
    coalesce(label_owner, default_owner(attribution)) as owner, reference_text, asr_transcript, label_note
from trials
where is_failure and impact_level in ('L3', 'L4')
order by impact_level desc, trial_no
