-- How often people gave each tier to trials that are alike in each way. A dispute or a doubt teaches nothing.
select closeness, key, impact_level as tier, count(*)::int as times
from ({likenesses})
group by all
