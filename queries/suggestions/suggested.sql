-- The trials, each unlabelled one with a suggested tier. The closest likeness that has any labels decides, by its
-- commonest tier and then its gravest. The loosest needs three that mostly agree, and gives way to a rule.
with taught as (
    select closeness, key, tier, sum(times) as times, sum(sum(times)) over (partition by closeness, key) as among
    from ({lessons})
    group by closeness, key, tier
    qualify closeness > 1 or (among >= 3 and 3 * sum(times) >= 2 * among)
),

learned as (
    select
        trial_no,
        arg_max(
            {tier: tier, closeness: closeness, reason: 'like ' || times || ' of ' || among || ' with ' || words},
            (closeness, times, tier)
        ) as "its lesson"
    from ({likenesses})
    join taught using (closeness, key)
    group by trial_no
),

weighed as (
    select
        *,
        case when impact_level is null and attribution <> 'INCOMPLETE' then {rules} end as "its rule"
    from trials
    left join learned using (trial_no)
)

select
    * exclude ("its lesson", "its rule"),
    if("its lesson".closeness > {outranks} or "its rule" is null, "its lesson".tier, "its rule".tier) as suggested_tier,
    if("its lesson".closeness > {outranks} or "its rule" is null, "its lesson".reason, "its rule".reason) as suggested_because
from weighed
