-- Every metric of a set of trials. docs/metrics.md defines them. Incomplete trials enter none.
with chosen as not materialized (
    select
        trial_no, text_control_pass, audio_task_success, tier_weight, cier_contrib, disputed, wer, word_errors,
        reference_words, ceer_error_count, ceer_reference_count, semantic_wer, entity_errors, entity_words,
        coalesce({value}::text, '') as value,
        text_control_pass is not null and audio_task_success is not null as complete,
        text_control_pass is not null and not audio_task_success as failed,
        text_control_pass and not audio_task_success as speech
    from trials
    where {condition}
),

counts as (
    select
        min(trial_no) as first_trial,
        stripped(arg_min(value, trial_no)) as name,
        count(*) filter (complete) as n,
        count(*) filter (not complete) as incomplete_count,
        count(*) filter (complete and text_control_pass and audio_task_success) as healthy_count,
        count(*) filter (speech) as speech_attributable_count,
        count(*) filter (failed and not text_control_pass) as downstream_or_test_count,
        count(*) filter (audio_task_success and not text_control_pass) as context_or_oracle_count,
        count(tier_weight) filter (complete) as labelled_count,
        count(tier_weight) filter (speech) as speech_labelled_count,
        count(*) filter (failed and tier_weight is null) as unlabelled_failure_count,
        count(*) filter (disputed) as disputed_count,
        round(coalesce(fsum(cier_contrib), 0), 9) as consequence,
        round(fsum(cier_contrib) filter (speech), 9) as speech_consequence,
        favg(wer) filter (complete) as mean_wer,
        sum(word_errors) filter (complete) as word_errors,
        sum(reference_words) filter (complete) as reference_words,
        sum(ceer_error_count) filter (complete) as entity_slot_errors,
        sum(ceer_reference_count) filter (complete) as expected_entities,
        favg(semantic_wer) filter (complete) as mean_semantic_wer,
        ratio(sum(entity_errors) filter (complete), sum(entity_words) filter (complete)) as pooled_entity_wer
    from chosen
    {grouping}
)

select
    name,
    n,
    mean_wer as wer,
    ratio(healthy_count + context_or_oracle_count, n) as intent_accuracy,
    ratio(healthy_count + speech_attributable_count, n) as text_control_accuracy,
    ratio(speech_attributable_count, n) as asr_ifr,
    ratio(entity_slot_errors, expected_entities) as ceer,
    ratio(consequence, labelled_count) as cier,
    speech_attributable_count,
    healthy_count,
    downstream_or_test_count,
    context_or_oracle_count,
    incomplete_count,
    wilson(speech_attributable_count, n, -1.959963984540054::double) as asr_ifr_low,
    wilson(speech_attributable_count, n, 1.959963984540054::double) as asr_ifr_high,
    ratio(speech_attributable_count, healthy_count + speech_attributable_count) as conditional_asr_ifr,
    case when word_errors is not null then error_rate(word_errors, reference_words) end as pooled_wer,
    expected_entities as ceer_reference_count,
    labelled_count,
    ratio(speech_consequence, speech_labelled_count) as speech_cier,
    speech_labelled_count,
    unlabelled_failure_count,
    disputed_count,
    ratio(consequence + unlabelled_failure_count * lowest_weight(), n) as cier_suite_low,
    ratio(consequence + unlabelled_failure_count * highest_weight(), n) as cier_suite_high,
    mean_semantic_wer as semantic_wer,
    pooled_entity_wer as entity_wer
from counts
order by first_trial
