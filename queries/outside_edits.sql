-- Trials whose tier cell differs from what the journal knows the file last held: from a write-back, or from reading it.
with held as (
    select trial_no, arg_max_null(if(id <= $through, stands, new), id) as tier
    from journal
    where id <= $through or action in ('found', 'outside edit')
    group by trial_no
)

select trial_no
from run
left join held using (trial_no)
where run.file_tier is distinct from held.tier
