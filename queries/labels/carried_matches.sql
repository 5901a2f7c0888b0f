-- Each trial whose test and condition were labelled in an earlier run, and that label if the evidence is the same.
select
    identities.trial_no,
    any_value(identities.test_id) as test_id,
    any_value(earlier) filter (earlier.digest = identities.digest) as label,
    bool_or(earlier.digest = identities.digest and (has_twins(earlier.traits) or has_twins(identities.traits))) as is_repeated
from ({identities}) as identities
join {earlier} as earlier
    on earlier.test_id = identities.test_id and folded(earlier.condition) = folded(identities.condition)
group by identities.trial_no
