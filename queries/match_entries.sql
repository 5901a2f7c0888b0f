-- Finds the trial of each entry that has just been read from the journal.
insert into journal
with entries as materialized (
    select
        entry[1]::bigint as id, entry[2] as time, entry[3] as reviewer, entry[4] as action,
        entry[5] as test_id, entry[6] as condition, entry[7] as digest, entry[8]::int as occurrence,
        entry[9] as seen, entry[10] as old, entry[11] as new, entry[12] as stands,
        entry[13] as opinions, entry[14] as note, entry[15] as owner, entry[16] as origin
    from (select from_json(entry, '["text"]') as entry from incoming)
)

select identities.trial_no, entries.*
from entries
left join ({identities}) as identities
    on entries.test_id = identities.test_id
    and folded(entries.condition) = folded(identities.condition)
    and entries.digest = identities.digest
    and entries.occurrence = identities.occurrence;

truncate incoming;
