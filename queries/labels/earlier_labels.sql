-- The labels as they stood at a time. A tier found in the file was there before any decision.
from (
    from labels where false
    union all by name
    select
        trial_no,
        arg_max_null(stands, id) filter (earlier) as tier,
        arg_max(opinions, id) filter (earlier) as opinions
    from (select *, time < {time} or (action = 'found' and old is null and new is not null) as earlier from journal)
    group by trial_no
)
