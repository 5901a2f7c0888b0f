-- The trials in each quadrant, from the two outcome columns alone. That is null for rows that only the whole reading
-- can place: an outcome that is blank may be inferred, and a row with no text outcome may be no trial at all.
select
    case
        when outcome(control) is not null and is_given(audio) then attribution_of(outcome(control), outcome(audio))
    end as attribution,
    sum(trials)::int
from (select unguarded(control) as control, unguarded(audio) as audio, trials from (
    select {control} as control, {audio} as audio, count(*) as trials from {source} group by all
))
group by all
