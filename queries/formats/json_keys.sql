-- The sets of keys in a JSON Lines file, commonest first. Null stands for a line that is no trial.
select
    case when starts_with(json, '{') and strlen(json) <= {row_limit} then json_keys(json) end as keys,
    count(*) as lines
from {objects}
group by keys
order by lines desc, keys
