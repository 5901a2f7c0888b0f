-- Which tests fail even as text? No recogniser can mend these.
select test_id, any_value(expected_intent) as expected, arg_min(reference_text, trial_no) as said, count(*) as trials
from trials
where not text_control_pass
group by test_id
order by count(*) desc, test_id
