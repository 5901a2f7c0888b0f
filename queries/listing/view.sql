-- The trials that a view shows, in its order. Ties, and the opening view, put failures first.
select {columns}
from trials
where {condition}
order by
    {order}
    case
        when text_control_pass is null or audio_task_success is null then 3
        when not audio_task_success then if(text_control_pass, 1, 2)
        else if(text_control_pass, 5, 4)
    end,
    trial_no
