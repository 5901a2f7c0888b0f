-- The trials that people decided on since a time, as they stand now. Carrying a tier over decides nothing.
with decided as (
    select trial_no, string_agg(distinct reviewer, ', ' order by reviewer) as reviewers
    from label_history
    where time >= $since and action in ('label', 'settle', 'clear', 'note', 'outside edit')
    group by trial_no
)

select
    trial_no,
    coalesce(label_owner, default_owner(attribution), 'no owner') as owner,
    impact_level as tier,
    label_note as note,
    decided.reviewers,
    audio_task_success is not true or label_note is not null or label_owner is not null as notable
from trials
join decided using (trial_no)
where coalesce(impact_level, label_note, label_owner) is not null
