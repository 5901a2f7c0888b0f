-- The tier that a test and condition had before the run was regenerated with other evidence.
select stands
from journal
where trial_no is null and test_id = $test_id and folded(condition) = folded($condition)
order by id desc
limit 1
