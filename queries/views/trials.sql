-- One row for each trial: the file's cells, its label, and what was worked out. docs/sql.md lists the columns.
-- Inputs: analysed_run, shown_labels, sampled.
select
    run.trial_no,
    run.test_id,
    run.condition,
    run.attribution,
    if(labels.trial_no is null, run.file_tier, labels.tier) as impact_level,
    run.reference_text,
    run.asr_transcript,
    run.wer,
    run.ceer,
    run.* exclude (
        trial_no, test_id, condition, attribution, reference_text, asr_transcript, wer, ceer,
        file_tier, tier_cell, control_cell, audio_cell, guarded_cells
    ),
    weight_of(impact_level) as tier_weight,
    case when run.attribution <> 'INCOMPLETE' then (run.attribution = 'SPEECH_ATTRIBUTABLE')::int end as asr_ifr_contrib,
    case when run.attribution <> 'INCOMPLETE' then tier_weight * run.is_failure::int end as cier_contrib,
    coalesce(labels.disputed, false) as disputed,
    case when impact_level is not null then coalesce(labels.reviewers, '(file)') end as labelled_by,
    nullif(labels.note, '') as label_note,
    nullif(labels.owner, '') as label_owner,
    labels.doubt is not null as unconfirmed,
    sampled.place is not null as in_sample,
    sampled.place as sample_order,
    case
        when unconfirmed then 'since it was labelled, ' || labels.doubt
        when run.is_failure and impact_level in ('L0', 'L1') then 'a failure labelled as harmless'
        when run.attribution = 'SPEECH_ATTRIBUTABLE' and run.word_errors = 0 then 'blamed on speech, yet heard word for word'
        when run.audio_task_success and run.ceer_error_count > 0 then 'passed with a wrong entity, so its check may be too lax'
    end as second_look
from analysed_run as run
left join shown_labels as labels using (trial_no)
left join sampled using (trial_no)
