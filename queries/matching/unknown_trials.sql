-- The trials that the journal does not know, where they have a tier or once had one under other evidence.
with former as ({former}),

-- Format 1 noted a tier whose evidence had changed, and let nothing stand.
set_aside as (
    select trial_no from journal where trial_no is not null group by trial_no
    having bool_and(action = 'found' and stands is null and new is not null)
),

unknown as (
    select trial_no, test_id, condition, file_tier, reference_text, asr_transcript
    from run
    where
        (trial_no not in (select trial_no from labels) or (file_tier is not null and trial_no in (from set_aside)))
        and (file_tier is not null or test_id in (select test_id from former))
),

repeated as (
    select test_id, condition from run where test_id in (select test_id from former) group by all having count(*) > 1
),

matched as (
    select unknown.trial_no, arg_max(former, (list_contains(former.tiers, unknown.file_tier) is true, former.id)) as was
    from unknown
    left join repeated using (test_id, condition)
    join former on former.test_id = unknown.test_id and former.condition = folded(unknown.condition)
    -- Among repeats, such as the turns of a call, only the same words said lead back to a label.
    where
        repeated.test_id is null
        or not contains(former.digest, ':')
        or starts_with(former.digest, short_digest(wording(unknown.reference_text)))
    group by unknown.trial_no
)

select trial_no, if(was is null, null, reference_text), if(was is null, null, asr_transcript), was
from unknown
left join matched using (trial_no)
where file_tier is not null or was is not null
