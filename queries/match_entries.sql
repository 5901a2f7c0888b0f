-- Finds the trial of each entry that has just been read from the journal.
insert into journal
select identities.trial_no, incoming.*
from incoming
left join ({identities}) as identities
    on incoming.test_id = identities.test_id
    and folded(incoming.condition) = folded(identities.condition)
    and incoming.digest = identities.digest
    and incoming.occurrence = identities.occurrence;

truncate incoming;
