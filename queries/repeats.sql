-- Rows that share a test and a condition. `occurrence` tells apart those whose evidence is the same too.
insert into repeats
with shared as (
    select hash(test_id, condition) from run group by all having count(*) > 1
)

select
    trial_no,
    row_number() over (partition by test_id, condition order by trial_no)::int as repetition,
    row_number() over (partition by test_id, condition, digest order by trial_no)::int as occurrence
from ({identities})
