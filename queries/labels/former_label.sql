-- The tier that a test and condition had before the run was regenerated with other evidence.
select stands
from journal
where trial_no is null and test_id = $test_id and folded(condition) = folded($condition)
    and subject in (select subject from journal where trial_no is null and stands is not null)
order by split_part(digest, ':', 1) = split_part($digest, ':', 1) desc, id desc
limit 1
