-- The whole run with its tiers, for formats that are never rewritten.
select {columns}
from (
    select run.*, if(labels.trial_no is null, run.file_tier, labels.tier) as impact_level
    from run
    left join labels using (trial_no)
)
where true
