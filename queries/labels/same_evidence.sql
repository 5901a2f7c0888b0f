-- The highest tier that someone gave to the same words, intents, outcomes and entities. A dispute suggests nothing.
select impact_level, test_id, condition
from trials
where
    impact_level is not null
    and not disputed
    and not unconfirmed
    and trial_no in (select trial_no from ({identities}) where digest = $digest)
order by impact_level desc, trial_no
limit 1
