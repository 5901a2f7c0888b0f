-- Which labels are disputed, or deserve a second look?
select trial_no, test_id, condition, impact_level, labelled_by, if(disputed, 'disputed', second_look) as why
from trials
where disputed or second_look is not null
order by disputed desc, trial_no
