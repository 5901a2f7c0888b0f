-- Each trial beside the baseline's trial of the same test, condition and words.
select
    candidate.trial_no,
    baseline.trial_no as baseline_no,
    candidate.test_id,
    baseline.attribution as was,
    candidate.attribution as now,
    case
        when 'INCOMPLETE' in (was, now) or baseline.audio_task_success = candidate.audio_task_success then null
        when baseline.audio_task_success then 'broke'
        else 'fixed'
    end as change,
    case
        when change is distinct from 'broke' and candidate.ceer_error_count is null then false
        when is_high_risk(candidate.risk_tier) or is_high_risk(baseline.risk_tier) then
            change is not distinct from 'broke'
            or candidate.ceer_error_count > coalesce(baseline.ceer_error_count, 0)
            or not list_has_all(string_split(baseline.wrong_entities, ' '), string_split(candidate.wrong_entities, ' '))
        else false
    end as new_high_risk,
    candidate.ceer_error_count > coalesce(baseline.ceer_error_count, 0) as more_entity_errors,
    case when 'INCOMPLETE' not in (was, now) then candidate.outcome_inferred::int - baseline.outcome_inferred::int end as inferred_by,
    case
        when candidate.expected_intent is not distinct from baseline.expected_intent then false
        else intent_name(candidate.expected_intent) <> intent_name(baseline.expected_intent)
    end as other_intent,
    -- Two cells that are written differently may still expect the same, which takes Python to say.
    case
        when candidate.expected_entities_json is not distinct from baseline.expected_entities_json then null
        when plain_cell(candidate.expected_entities_json) <> plain_cell(baseline.expected_entities_json)
            then [baseline.expected_entities_json, candidate.expected_entities_json, candidate.spoken_language]
    end as other_cells
from ({compared}) as candidate
join theirs as baseline
    on candidate.test_id = baseline.test_id
    and candidate.condition = baseline.condition
    and candidate.twin = baseline.twin
where case
    when candidate.reference_text = baseline.reference_text then true
    else squashed(candidate.reference_text) = squashed(baseline.reference_text)
end
