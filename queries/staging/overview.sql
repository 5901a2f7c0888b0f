-- What decides whether a run is refused, or gets a notice.
select
    count(*) as trials,
    count(*) filter (text_control_pass is not null and audio_task_success is not null) as complete,
    count(control_cell) + count(audio_cell) + count(tier_cell) as unread_cells,
    max(greatest(strlen(reference_text), strlen(asr_transcript))) as longest_text,
    coalesce(avg(strlen(reference_text)), 0) as mean_length,
    count(*) - count(distinct hash(test_id, condition)) as repeated,
    count_if(outcome_inferred) as inferred,
    (select count(*) from run where is_rounded(test_id) or is_rounded(reference_text) or is_rounded(asr_transcript))
        as rounded,
    concat_ws(':', count(*), sum(strlen(reference_text)), sum(strlen(asr_transcript)), count_if(audio_task_success))
        as fingerprint,
    {
        test_id: max(strlen(test_id)),
        condition: max(strlen(condition)),
        risk_tier: if(min(risk_tier) < max(risk_tier) or max(risk_tier) ilike 'high', max(strlen(risk_tier)), 0),
        expected_entities_json: if(max(strlen(expected_entities_json)) > 4, max(strlen(expected_entities_json)), 0)
    } as widths
from run
