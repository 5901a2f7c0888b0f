-- Tiers from an earlier run, where the evidence is the same.
select
    trial_no,
    matches.label.tier as tier,
    impact_level as seen,
    {origin} || ', labelled by ' || matches.label.labelled_by as origin,
    matches.label.note as note,
    matches.label.owner as owner
from trials
join {matches} as matches using (trial_no)
where matches.label is not null and {condition}
