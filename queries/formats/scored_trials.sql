-- A range of trials in the file's order, for `score --out`. The cells are in that order already, so only what has been
-- worked out is sorted, and then laid beside them.
select {columns}
from (
    select * exclude (attribution) from run where trial_no between $first and $last
) as cells
positional join (
    select {worked_out}, impact_level, trial_no, ({condition})::boolean as "is chosen"
    from trials
    where trial_no between $first and $last
    order by trial_no
) as worked_out
where if(cells.trial_no = worked_out.trial_no, "is chosen", error('the trials are out of step'))
