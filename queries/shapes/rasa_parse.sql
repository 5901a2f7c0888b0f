-- Title: Rasa's parse replies
-- Input: docs
-- When: bool_and(json_exists(json, '$.text') and json_exists(json, '$.intent.name') and json_exists(json, '$.entities'))
select
    coalesce(json ->> 'test_id', file_name, json ->> 'message_id') as test_id,
    json ->> 'text' as words,
    json ->> '$.intent.name' as intent,
    json ->> '$.intent.confidence' as intent_confidence,
    json -> 'entities' as entities,
    json_merge_patch(json, '{"text": null}') as record
from docs
