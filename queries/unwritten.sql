-- The tier cells that write-back must change. The file holds what was read, and what was written back since.
with tiers as (
    select
        trial_no,
        arg_max_null(stands, id) as tier,
        min(id) <= $written as was_written,
        arg_max_null(stands, id) filter (id <= $written) as written_tier
    from journal
    where id <= $through
    group by trial_no
)

select trial_no, coalesce(tiers.tier, '')
from tiers
join run using (trial_no)
where tiers.tier is distinct from if(tiers.was_written, tiers.written_tier, run.file_tier)
