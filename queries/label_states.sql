-- Where some trials stand, for deciding on their next entries.
select identities.*, labels.trial_no is not null as known, labels.tier, coalesce(labels.opinions, '{}') as opinions
from ({identities}) as identities
left join labels using (trial_no)
order by trial_no
