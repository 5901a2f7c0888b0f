-- A journal's entries, each of which arrives as one JSON array. One made under format 1 has no subject, and is about
-- whatever shares its test, condition, digest and occurrence.
select
    entry[1]::bigint as id, entry[2] as time, entry[3] as reviewer, entry[4] as action,
    entry[5] as test_id, entry[6] as condition, entry[7] as digest, entry[8]::int as occurrence,
    entry[9] as seen, entry[10] as old, entry[11] as new, entry[12] as stands,
    entry[13] as opinions, entry[14] as note, entry[15] as owner, entry[16] as origin,
    coalesce(
        entry[17]::bigint,
        -('0x' || left(md5(concat_ws(chr(31), entry[5], folded(entry[6]), entry[7], entry[8])), 15))::bigint
    ) as subject,
    entry[18] as traits, entry[19] as doubt
from (select from_json(entry, '["text"]') as entry from {arrays})
