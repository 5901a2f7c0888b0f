-- The first failure without a tier, or with one to confirm, in a stretch of a listing.
select min(listed.place)
from (select rowid as place, trial_no from {listing} where rowid between $first and $last) as listed
join trials using (trial_no)
where is_failure and (impact_level is null or unconfirmed)
