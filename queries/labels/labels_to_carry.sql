-- An earlier run's labels, with the identity that they are attached to.
select
    identities.* exclude (file_tier),
    trials.impact_level as tier, trials.labelled_by, trials.label_note as note, trials.label_owner as owner
from ({identities}) as identities
join trials using (trial_no)
where trials.impact_level is not null and not trials.unconfirmed
