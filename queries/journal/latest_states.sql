-- Where some entries leave each of their trials.
select
    trial_no,
    arg_max(subject, id) as subject,
    arg_max_null(stands, id) as tier,
    arg_max_null(doubt, id) as doubt,
    arg_max(opinions, id) as opinions,
    arg_max(note, id) as note,
    arg_max(owner, id) as owner
from {entries}
group by trial_no
having trial_no is not null
