-- The subjects that had a tier, and that no trial answers to any more, as they last stood.
select
    subject,
    any_value(test_id) as test_id,
    folded(any_value(condition)) as condition,
    arg_max(digest, id) as digest,
    max(id) as id,
    arg_max_null(stands, id) as tier,
    list(distinct stands) as tiers,
    arg_max(opinions, id) as opinions,
    arg_max(note, id) as note,
    arg_max(owner, id) as owner,
    bool_or(reviewer <> '(file)') as by_people
from journal
where trial_no is null
group by subject
having count(stands) > 0
