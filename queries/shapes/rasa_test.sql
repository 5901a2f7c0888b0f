-- Title: Rasa's test output
-- Input: docs
-- When: bool_and(json_exists(json, '$.text') and json_exists(json, '$.intent_prediction'))
-- intent_errors.json and intent_successes.json. Rasa lists entities in other files, so these are judged by intent.
select
    json ->> 'text' as words,
    json ->> 'intent' as expected_intent,
    json ->> '$.intent_prediction.name' as intent,
    json ->> '$.intent_prediction.confidence' as intent_confidence,
    json_merge_patch(json, '{"text": null}') as record
from docs
