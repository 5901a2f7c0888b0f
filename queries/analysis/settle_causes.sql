-- The parts of a cause that depend on other trials.
create macro if not exists small_fixes() as table
select fix_group
from causes
join (select trial_no, test_id from run) using (trial_no), (select least(ceil(count(*) / 120), 30) as fewest from causes)
group by fix_group, fewest
having count(*) < fewest or (fewest > 1 and min(test_id) = max(test_id));

-- A failure whose very transcript passed elsewhere, for the same expected answer, was not repeatable.
update causes
set
    failure_cause = 'not_repeatable', culprit_words = null, culprit_heard = null, culprit_places = null, culprit_term = null,
    culprit_sound = null, fix_group = {not_repeatable}, wider_fix = {not_repeatable}, widest_fix = {not_repeatable}
where not culprit_proved and trial_no in (
    select failed.trial_no
    from (from run where attribution = 'SPEECH_ATTRIBUTABLE') as failed
    semi join (from run where audio_task_success) as passed
        on failed.asr_transcript = passed.asr_transcript and failed.test_id = passed.test_id
        and failed.reference_text = passed.reference_text
);

-- A fix that is too small to be worth a meeting's time goes into a wider one.
update causes set fix_group = wider_fix where fix_group in (from small_fixes());

update causes set fix_group = widest_fix where fix_group in (from small_fixes());
