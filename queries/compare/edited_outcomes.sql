-- Labelled failures that became passes while their transcript stayed the same.
select
    trial_no, history.test_id, history.condition, history.time, history.old as tier, history.origin as change,
    unconfirmed and not contains(history.origin, 'system') as by_hand,
    not unconfirmed and coalesce(labelled_by, '(file)') <> '(file)' as is_settled
from label_history as history
join (select trial_no, unconfirmed, labelled_by from trials) using (trial_no)
where history.action = 'evidence changed' and starts_with(history.origin, {edited})
order by trial_no
