-- Trials whose tier cell is not what the journal knows it last held: from a write-back, or from reading it.
-- Also trials that are new to the journal because their evidence changed. A tier that they inherited is stale.
with held as (
    select
        trial_no, test_id, folded(condition) as condition, digest, occurrence,
        arg_max_null(if(id <= $through, stands, new), id) as tier,
        max(id) as latest
    from journal
    where id <= $through or action in ('found', 'outside edit')
    group by all
),

known as (select trial_no, arg_max_null(tier, latest) as tier from held where trial_no is not null group by trial_no),

former as (select test_id, condition, list(tier) as tiers from held where trial_no is null and tier is not null group by all),

changed as (
    select run.trial_no, list_contains(former.tiers, run.file_tier) as stale
    from run
    join former on run.test_id = former.test_id and folded(run.condition) = former.condition
    where run.trial_no not in (select trial_no from labels)
)

select trial_no, coalesce(changed.stale, false)
from run
left join known using (trial_no)
left join changed using (trial_no)
where run.file_tier is distinct from known.tier or changed.trial_no is not null
