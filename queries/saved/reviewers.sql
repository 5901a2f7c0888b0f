-- Who decided how much, and when?
select reviewer, count(*) as entries, count(distinct trial_no) as trials, min(time) as first, max(time) as last
from label_history
group by reviewer
order by entries desc, reviewer
