-- The trials to measure, each with the name of its group. To measure others, change the name or add a condition.
-- Inputs: trials.
select *, condition as group_name
from trials
