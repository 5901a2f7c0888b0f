-- "Clean" and "clean " are one condition, spelled as it first appears.
update cells
set condition = spellings.chosen
from (
    select
        condition as written,
        first(stripped(condition)) over (partition by folded(condition) order by min(rowid)) as chosen
    from cells
    group by condition
    qualify chosen <> written
) as spellings
where cells.condition = spellings.written
