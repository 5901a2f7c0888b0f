-- Each trial beside the baseline's trial of the same test, condition and words.
select
    candidate.trial_no,
    baseline.trial_no as baseline_no,
    baseline.attribution as was,
    candidate.attribution as now,
    case
        when 'INCOMPLETE' in (was, now) or baseline.audio_task_success = candidate.audio_task_success then null
        when baseline.audio_task_success then 'broke'
        else 'fixed'
    end as change,
    case
        when candidate.ceer_error_count is null then false
        when 'high' in (folded(candidate.risk_tier), folded(baseline.risk_tier)) then
            candidate.ceer_error_count > coalesce(baseline.ceer_error_count, 0)
            or not list_has_all(string_split(baseline.wrong_entities, ' '), string_split(candidate.wrong_entities, ' '))
        else false
    end as new_high_risk
from ({compared}) as candidate
join theirs as baseline
    on candidate.test_id = baseline.test_id
    and candidate.condition = baseline.condition
    and candidate.repetition = baseline.repetition
where case
    when candidate.reference_text = baseline.reference_text then true
    else squashed(candidate.reference_text) = squashed(baseline.reference_text)
end
