-- The trial of each subject, as its latest entry describes it. Where either has twins, the trial is left null here and
-- `is_repeated` asks for runs/pairing.py.
select
    subjects.subject,
    bool_or(has_twins(subjects.traits)) or count(*) > 1 as is_repeated,
    case when not is_repeated then min(identities.trial_no) end as trial_no
from {subjects} as subjects
join ({identities}) as identities
    on subjects.test_id = identities.test_id
    and folded(subjects.condition) = folded(identities.condition)
    and subjects.digest = identities.digest
group by subjects.subject
