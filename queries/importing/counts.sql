-- The quadrants of what is about to be written.
with outcomes as (select concat(text_control_pass, '/', audio_task_success) as both from imported)

select
    count(*) as trials,
    count_if("both" = '1/1')::bigint as healthy_count,
    count_if("both" = '1/0')::bigint as speech_attributable_count,
    count_if("both" = '0/0')::bigint as downstream_or_test_count,
    count_if("both" = '0/1')::bigint as context_or_oracle_count,
    count_if("both" not in ('1/1', '1/0', '0/0', '0/1'))::bigint as incomplete_count
from outcomes
