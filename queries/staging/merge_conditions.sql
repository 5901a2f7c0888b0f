-- "Clean" and "clean " are one condition, spelled as it first appears.
update cells
set condition = spellings.chosen
from (
    select written, first(stripped(written)) over (partition by folded(written) order by first_trial) as chosen
    from (select condition as written, min(trial_no) as first_trial from cells group by condition)
    qualify chosen <> written
) as spellings
where cells.condition = spellings.written
