-- One row for each entity of each trial: annotated where the run has entity cells, else read from the texts.
-- Inputs: entity_rows, run.
select
    trial_no,
    run.test_id,
    run.condition,
    entity_rows.name,
    entity_rows.expected,
    entity_rows.predicted,
    entity_rows.status,
    entity_rows.source
from entity_rows
join run using (trial_no)
