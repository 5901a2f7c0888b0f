-- The texts of a result that name a trial or an entry. These are never masked, however many digits they have.
with names as (
    select unnest([test_id, condition, audio_path, attribution]) as name from run
    union all select unnest([test_id, condition, time, action]) from journal
    union all select unnest(['L0', 'L1', 'L2', 'L3', 'L4'])
)

select distinct name from names where name in (select text from {asked})
