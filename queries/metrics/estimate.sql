-- The suite's CIER from the sample: the stratified (Horvitz-Thompson) total of the failures that were drawn from,
-- plus the tiers of those that had been labelled before. docs/metrics.md explains its interval.
-- Inputs: chosen_trials; sampled (trial_no, place, stratum, stratum_size); labelled_before (trial_no).
with drawn as (
    select
        place, stratum, stratum_size,
        -- A trial that is not among the chosen adds nothing, as a pass does.
        if(chosen.is_failure, chosen.tier_weight, 0) as weight,
        chosen.tier_weight is not null as is_labelled,
        count_if(weight is null) over (order by place) as skipped_so_far
    from sampled
    left join (select trial_no, is_failure, tier_weight from chosen_trials where in_sample) as chosen using (trial_no)
),

-- The draw counts from its start, as far as nine in ten are labelled. A skipped trial may have any tier.
reached as (
    from drawn
    where place <= (select max(place) from drawn where weight is not null and 10 * skipped_so_far <= place)
),

strata as (
    select
        any_value(stratum_size) as size, count(*) as taken, count_if(weight is null) as skipped,
        avg(coalesce(weight, (lowest_weight() + highest_weight()) / 2)) as mean,
        coalesce(var_samp(weight), (highest_weight() - lowest_weight()) ** 2 / 4) as variance
    from reached
    group by stratum
),

before as (
    select coalesce(fsum(tier_weight), 0) as known, count(*) - count(tier_weight) as cleared
    from chosen_trials
    semi join labelled_before using (trial_no)
    where is_failure
),

sums as (
    select
        sum(size) as frame, sum(taken) as labels, sum(size * mean) / frame as overall, 1 - labels / frame as unseen,
        sum(size * size * (1 - taken / size) * variance / taken) as spread,
        sum(size * skipped / taken) as unknown,
        -- As in Agresti and Coull's interval, about two more labels are imagined at each end of the scale.
        1.92 / (labels + 3.84) as imagined,
        frame * unseen * imagined * (lowest_weight() + highest_weight() - 2 * overall) as pull,
        frame * frame * unseen * imagined / (labels + 3.84)
        * ((highest_weight() - overall) ** 2 + (overall - lowest_weight()) ** 2) as doubt,
        -- Student's t would start from 1.96. That covered only 94% in simulation, where a stratum is nearly of one tier.
        (2.1 + 2.4 / greatest(labels - count(*), 1)) * sqrt(spread + doubt) as margin
    from strata
),

totals as (
    select
        known + frame * overall + cleared * (lowest_weight() + highest_weight()) / 2 as total,
        (unknown + cleared) * (highest_weight() - lowest_weight()) / 2 as leeway,
        least(pull - margin, 0) as below, greatest(pull + margin, 0) as above
    from sums, before
    where labels >= least(20, frame) and frame = (select sum(size) from (select any_value(stratum_size) as size from sampled group by stratum))
)

select
    (select count_if(is_labelled)::int from drawn) as labelled,
    any_value(total), any_value(total + below - leeway), any_value(total + above + leeway)
from totals
