-- The audit log. Tiers that the file already held are not decisions, and a blind reviewer sees only their own.
select
    id as entry,
    time,
    reviewer,
    action,
    trial_no,
    test_id,
    condition,
    case when blind_reviewer() is null then old when action not in ('undo', 'redo') then seen end as old,
    if(blind_reviewer() is null, if(action = 'note', stands, new), opinion(opinions, reviewer)) as new,
    if(blind_reviewer() is null, stands, opinion(opinions, reviewer)) as stands,
    case when blind_reviewer() is null or action not in ('undo', 'redo') then seen end as seen,
    case when blind_reviewer() is null or action not in ('undo', 'redo') then note end as note,
    case when blind_reviewer() is null or action not in ('undo', 'redo') then owner end as owner,
    origin,
    blind_reviewer() is null and len(list_distinct(map_values(opinions::json::map(text, text)))) > 1 as disputed
from (from journal union all from unlogged)
where action not in ('found', 'upgraded') and reviewer = coalesce(blind_reviewer(), reviewer)
