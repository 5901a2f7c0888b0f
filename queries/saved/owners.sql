-- How much does each owner leave the meeting with?
select
    coalesce(label_owner, default_owner(attribution)) as owner,
    count(*) as failures,
    count(*) filter (impact_level is null) as unlabelled,
    count(*) filter (impact_level = 'L4') as critical,
    round(sum(tier_weight), 2) as consequence
from trials
where is_failure
group by all
order by round(sum(tier_weight), 2) desc nulls last, owner
