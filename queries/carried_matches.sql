-- Each trial whose test and condition were labelled in an earlier run, and that label if the evidence is the same.
select
    identities.trial_no,
    arg_min(earlier, earlier.occurrence <> identities.occurrence) filter (earlier.digest = identities.digest) as label
from ({identities}) as identities
join {earlier} as earlier
    on earlier.test_id = identities.test_id and folded(earlier.condition) = folded(identities.condition)
group by identities.trial_no
