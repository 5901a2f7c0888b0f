-- Failures in groups, ranked by consequence: the sum of their tiers' weights.
-- Beside it stand the ranks that summed WER and summed CEER would give.
-- Inputs: chosen_trials; members (trial_no, name), with a row for each group of each trial; found (trial_no), by a search.
with failures as not materialized (
    select trial_no, impact_level, tier_weight, wer, ceer, text_control_pass, label_owner, label_note, trial_no in (from found) as is_found
    from chosen_trials
    where is_failure
),

groups as (
    select
        coalesce(members.name, '') as name,
        count(*) as trials,
        count(*) - count(impact_level) as unlabelled,
        round(fsum(tier_weight), 9) as consequence,
        max(impact_level) as worst_tier,
        round(fsum(wer), 9) as summed_wer,
        round(fsum(ceer), 9) as summed_ceer,
        count_if(text_control_pass) as speech,
        min(label_owner) as first_owner,
        max(label_owner) as last_owner,
        count(label_owner) as owned,
        case when count(label_note) = count(*) and min(label_note) = max(label_note) then min(label_note) end as note,
        min(trial_no) as first_trial,
        bool_or(is_found) as is_found
    from failures
    left join members using (trial_no)
    group by all
)

select
    name,
    trials,
    speech::int as speech,
    owned,
    unlabelled,
    consequence,
    coalesce(consequence, 0) + unlabelled * highest_weight() as consequence_high,
    worst_tier,
    rank() over (order by summed_wer desc) as wer_rank,
    case when summed_ceer is not null then rank() over (order by summed_ceer desc nulls last) end as ceer_rank,
    case
        when owned = 0 then default_owner(if(2 * speech >= trials, 'SPEECH_ATTRIBUTABLE', 'DOWNSTREAM_OR_TEST'))
        when first_owner = last_owner and owned = trials then first_owner
        else 'partly ' || first_owner
    end as owner,
    owned = trials and first_owner = last_owner as assigned,
    note,
    count(*) over () as groups
from groups
where is_found
order by coalesce(consequence, 0) desc, unlabelled desc, trials desc, first_trial, name
