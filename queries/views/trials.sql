-- One row for each trial: the file's cells, its label, and its scores. docs/sql.md lists the columns.
-- In a blind review, the only label is the reviewer's own.
select
    run.trial_no,
    run.test_id,
    run.condition,
    run.attribution,
    case
        when blind_reviewer() is not null then opinion(labels.opinions, blind_reviewer())
        when labels.trial_no is null then run.file_tier
        else labels.tier
    end as impact_level,
    run.reference_text,
    run.asr_transcript,
    error_rate(scores.substitutions + scores.deletions + scores.insertions, scores.reference_words) as wer,
    ratio(scores.ceer_error_count, scores.ceer_reference_count) as ceer,
    run.* exclude (
        trial_no, test_id, condition, attribution, reference_text, asr_transcript,
        file_tier, tier_cell, control_cell, audio_cell, guarded_cells
    ),
    scores.* exclude (trial_no),
    scores.substitutions + scores.deletions + scores.insertions as word_errors,
    weight_of(impact_level) as tier_weight,
    case when run.attribution <> 'INCOMPLETE' then (run.attribution = 'SPEECH_ATTRIBUTABLE')::int end as asr_ifr_contrib,
    case when run.attribution <> 'INCOMPLETE' then tier_weight * (not run.audio_task_success)::int end as cier_contrib,
    blind_reviewer() is null and coalesce(labels.disputed, false) as disputed,
    case
        when impact_level is not null then coalesce(blind_reviewer(), labels.reviewers, '(file)')
    end as labelled_by,
    case when blind_reviewer() is null then nullif(labels.note, '') end as label_note,
    case when blind_reviewer() is null then nullif(labels.owner, '') end as label_owner,
    blind_reviewer() is null and labels.doubt is not null as unconfirmed,
    case
        when unconfirmed then 'since it was labelled, ' || labels.doubt
        when not run.audio_task_success and impact_level in ('L0', 'L1') then 'a failure labelled as harmless'
        when run.attribution = 'SPEECH_ATTRIBUTABLE' and word_errors = 0 then 'blamed on speech, yet heard word for word'
        when run.audio_task_success and scores.ceer_error_count > 0 then 'passed with a wrong entity, so its check may be too lax'
    end as second_look,
    case when meanings.semantic_errors is not null then
        error_rate(meanings.semantic_errors, meanings.semantic_words)
    end as semantic_wer,
    ratio(meanings.entity_errors, meanings.entity_words) as entity_wer,
    meanings.* exclude (trial_no)
    {more}
from {run} as run
left join {labels} as labels using (trial_no)
{scored} join {scores} as scores using (trial_no)
left join {meanings} as meanings using (trial_no)
