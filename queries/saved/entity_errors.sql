-- Which kinds of entity go wrong, and how?
select
    name,
    source,
    count(expected) as expected,
    count(*) filter (status = 'changed') as changed,
    count(*) filter (status = 'dropped') as dropped,
    count(*) filter (status = 'invented') as invented
from entity_diffs
group by name, source
order by changed + dropped + invented desc, name
