-- The order in which the unlabelled failures are drawn. They are stratified by what predicts the tier, and a stratum
-- under a tenth of them joins a wider one. Within each the order is random, by the seed; the strata take turns in
-- proportion to their sizes, so that the first so many are always a proportional stratified sample.
with described as (
    select
        trial_no,
        coalesce(suggested_tier, 'no tier') || ' suggested' as wide,
        wide || case
            when mistaken_intent(expected_intent, predicted_intent) is null then ''
            when is_fallback(predicted_intent) then ', not understood'
            else ', another intent'
        end as narrow,
        md5(concat_ws(
            chr(31), $seed::text, test_id, condition, asr_transcript,
            row_number() over (partition by test_id, condition, asr_transcript order by trial_no)
        )) as lot
    from trials
    where is_failure and impact_level is null
),

widened as (
    select *, if(10 * count(*) over (partition by narrow) >= count(*) over (), narrow, wide) as grouped from described
),

merged as (
    select *, if(10 * count(*) over (partition by grouped) >= count(*) over (), grouped, 'the rest') as stratum from widened
),

placed as (
    select
        trial_no, stratum, lot, count(*) over (partition by stratum) as stratum_size,
        row_number() over (partition by stratum order by lot) as turn
    from merged
)

select trial_no, stratum, stratum_size
from placed
-- Each stratum's first comes at once, so that even a small one is in every estimate.
order by turn > 1, (turn - 0.5) / stratum_size, lot
limit $most
