-- Every metric of a set of trials, then of each value among them. docs/metrics.md defines them.
-- Incomplete trials enter none.
-- Inputs: chosen_trials.
-- Alike trials are summed first, so that the many filters below run on a few rows.
with alike as (
    select
        coalesce(group_name::text, '') as value,
        text_control_pass as text_passes,
        audio_task_success as audio_passes,
        tier_weight is not null as labelled,
        is_failure,
        unconfirmed,
        count(*) as trials,
        min(trial_no) as first_trial,
        count_if(disputed) as disputed,
        fsum(cier_contrib) as consequence,
        fsum(wer) as wer,
        sum(word_errors) as word_errors,
        sum(reference_words) as reference_words,
        sum(ceer_error_count) as entity_slot_errors,
        sum(ceer_reference_count) as expected_entities,
        fsum(semantic_wer) as semantic_wer,
        count(semantic_wer) as with_meaning,
        sum(entity_errors) as entity_errors,
        sum(entity_words) as entity_words
    from chosen_trials
    group by all
),

chosen as (
    select
        * replace (stripped(value) as value),
        text_passes is not null and audio_passes is not null as complete,
        is_failure as failed,
        text_passes and not audio_passes as speech
    from alike
),

counts as (
    select
        min(first_trial) as first_trial,
        value as name,
        total(trials, complete) as n,
        total(trials, not complete) as incomplete_count,
        total(trials, text_passes and audio_passes) as healthy_count,
        total(trials, speech) as speech_attributable_count,
        total(trials, failed and not text_passes) as downstream_or_test_count,
        total(trials, audio_passes and not text_passes) as context_or_oracle_count,
        total(trials, complete and labelled) as labelled_count,
        total(trials, speech and labelled) as speech_labelled_count,
        total(trials, failed and not labelled) as unlabelled_failure_count,
        total(disputed, true) as disputed_count,
        total(trials, failed and unconfirmed) as unconfirmed_count,
        round(coalesce(fsum(consequence) filter (not unconfirmed), 0), 9) as confirmed_consequence,
        total(with_meaning, complete) as semantic_count,
        round(coalesce(fsum(consequence), 0), 9) as consequence,
        round(fsum(consequence) filter (speech), 9) as speech_consequence,
        ratio(fsum(wer) filter (complete), n) as mean_wer,
        sum(word_errors) filter (complete) as word_errors,
        sum(reference_words) filter (complete) as reference_words,
        sum(entity_slot_errors) filter (complete) as entity_slot_errors,
        sum(expected_entities) filter (complete) as expected_entities,
        ratio(fsum(semantic_wer) filter (complete), total(with_meaning, complete)) as mean_semantic_wer,
        ratio(sum(entity_errors) filter (complete), sum(entity_words) filter (complete)) as pooled_entity_wer
    from chosen
    group by grouping sets ((), (value))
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
    null::double as asr_ifr_low,  -- asr_ifr_interval.sql gives these two.
    null::double as asr_ifr_high,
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
    unconfirmed_count,
    ratio(confirmed_consequence + (unlabelled_failure_count + unconfirmed_count) * lowest_weight(), n) as cier_confirmed_low,
    ratio(confirmed_consequence + (unlabelled_failure_count + unconfirmed_count) * highest_weight(), n) as cier_confirmed_high,
    mean_semantic_wer as semantic_wer,
    semantic_count,
    pooled_entity_wer as entity_wer
from counts
order by name is not null, first_trial
