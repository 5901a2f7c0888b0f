-- The audit log. Tiers that the file already held are not decisions.
-- Inputs: shown_journal, draws.
select
    id as entry, time, reviewer, action, trial_no, test_id, condition,
    old, if(action = 'note', stands, new) as new, stands, seen, note, owner, origin,
    len(list_distinct(map_values(opinions::json::map(text, text)))) > 1 as disputed
from shown_journal
where action not in ('found', 'upgraded')
union all by name
select 0 as entry, time, reviewer, 'sample' as action, '' as test_id, '' as condition, note, false as disputed
from draws
