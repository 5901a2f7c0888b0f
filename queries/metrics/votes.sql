-- For each two reviewers, how often they gave each two tiers to one trial.
-- A reviewer's vote is their last word on a trial. Settling a dispute, or copying a tier, is no vote.
-- Inputs: journal.
with votes as (
    select trial_no, reviewer, arg_max_null(opinion(opinions, reviewer), id) as tier
    from journal
    where trial_no is not null and action in ('label', 'clear', 'undo', 'redo')
    group by trial_no, reviewer
    having bool_or(action = 'label') and tier is not null
)

select first.reviewer, second.reviewer, first.tier, second.tier, count(*)
from votes as first
join votes as second on first.trial_no = second.trial_no and first.reviewer < second.reviewer
group by all
order by all
