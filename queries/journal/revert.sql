-- How each trial of a step stood before it. A trial that has changed since is left alone.
with step as (from journal where id between {first} and {last} and trial_no is not null),

before as ({before})

select
    trial_no, before.tier, coalesce(before.opinions, '{}'), before.doubt,
    case when step.note is not null then coalesce(before.note, '') end,
    case when step.owner is not null then coalesce(before.owner, '') end
from step
join labels using (trial_no)
left join before using (trial_no)
where
    labels.opinions = step.opinions
    and (step.note is null or step.note = labels.note)
    and (step.owner is null or step.owner = labels.owner)
order by trial_no
