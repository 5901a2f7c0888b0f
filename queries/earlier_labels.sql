-- The labels as they stood at a time. A tier found in the file was there before any decision.
(
    from labels where false
    union all by name
    select
        trial_no,
        arg_max_null(stands, id) filter (time < {time} or action = 'found') as tier,
        arg_max(opinions, id) filter (time < {time} or action = 'found') as opinions
    from journal
    group by trial_no
)
