-- The labels as a blind reviewer is shown them: their own tiers, and nothing else.
-- Inputs: labels, viewer.
select
    trial_no, opinion(opinions, viewer.name) as tier, viewer.name as reviewers, false as disputed,
    null::text as note, null::text as owner, null::text as doubt
from labels, viewer
