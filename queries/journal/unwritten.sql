-- The tier cells that write-back must change. The file holds what was read, and what was written back since.
-- Text that someone typed into a cell, and that is no tier, gives way only to a label that came after it.
with tiers as (
    select
        trial_no,
        arg_max_null(journal.stands, journal.id) as tier,
        case
            when min(journal.id) <= $written then arg_max_null(journal.stands, journal.id) filter (journal.id <= $written)
            else any_value(run.file_tier)
        end as in_file
    from journal
    join run using (trial_no)
    where journal.id <= $through and (run.tier_cell is null or (journal.id > $saved and journal.reviewer <> '(file)'))
    group by trial_no
)

select trial_no, coalesce(tier, '')
from tiers
where tier is distinct from in_file
