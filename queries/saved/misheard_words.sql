-- Which words does the recogniser get wrong in the failures that are its own?
select confusions.confusion, count(*) as trials, count(distinct test_id) as tests, max(impact_level) as worst_tier
from confusions
join trials using (trial_no)
where attribution = 'SPEECH_ATTRIBUTABLE'
group by confusions.confusion
order by count(*) desc, confusions.confusion
