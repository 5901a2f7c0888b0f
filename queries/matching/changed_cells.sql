-- Each tier cell beside what the journal knows it last held: from a write-back, or from reading the file since.
with known as (
    select
        trial_no,
        arg_max_null(if(id <= $through, stands, new), id) as tier,
        max(id) > $through as noted_since
    from journal
    where id <= $through or action in ('found', 'outside edit', 'evidence changed')
    group by trial_no
)

select trial_no, run.file_tier, known.tier as known_tier, coalesce(noted_since, false) as noted_since
from labels
join (select trial_no, file_tier from run) as run using (trial_no)
left join known using (trial_no)
