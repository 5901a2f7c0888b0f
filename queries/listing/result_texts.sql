-- What the run knows of each text in a result: its mask, or which kind of cell it is.
with asked as (select text, lower(text) as lowered from {asked}),

evidence as (
    select unnest([reference_text, asr_transcript, expected_entities_json, predicted_entities_json]) as cell from run
    union all select unnest(separated(revealed)) from confusion_rows
    union all select unnest([expected, predicted]) from entity_rows
    union all select unnest([reference_text_entities, transcript_text_entities]) from text_entities
),

masked as (select lower(text) as lowered, max(shown) as shown from masks where shown is not null group by all),

plain as (select distinct lower(cell) as lowered from evidence where lower(cell) in (select lowered from asked)),

cells as (
    select distinct cell as text from (select unnest([{columns}]::text[]) as cell from run)
    where cell in (select text from asked)
)

select text, masked.shown, plain.lowered is not null as is_evidence, cells.text is not null as is_cell
from asked
left join masked using (lowered)
left join plain using (lowered)
left join cells using (text)
