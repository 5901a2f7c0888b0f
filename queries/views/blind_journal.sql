-- A blind reviewer's own entries. An undo puts back what others gave, so it says nothing of that.
-- Inputs: journal, viewer.
select
    id, time, reviewer, action, trial_no, test_id, condition, origin, '{}' as opinions,
    opinion(journal.opinions, reviewer) as new,
    opinion(journal.opinions, reviewer) as stands,
    case when action not in ('undo', 'redo') then seen end as old,
    case when action not in ('undo', 'redo') then seen end as seen,
    case when action not in ('undo', 'redo') then note end as note,
    case when action not in ('undo', 'redo') then owner end as owner
from journal
where reviewer = (select name from viewer)
