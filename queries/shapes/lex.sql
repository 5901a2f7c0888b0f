-- Title: Amazon Lex V2 test results
-- Input: docs
-- When: bool_or(json_exists(json, '$.testExecutionResults.utteranceLevelTestResults') or json_exists(json, '$.turnResult') or json_exists(json, '$.items[0].turnResult'))
-- The pages of ListTestExecutionResultItems, or their items. The agent's turns are left out. A path passes on its
-- intent and slots, whatever Lex says of the transcript.
with items as (
    select unnest(
        json_extract(json, '$.testExecutionResults.utteranceLevelTestResults.items[*]') || json_extract(json, '$.items[*]')
        || if(json_exists(json, '$.turnResult'), [json::json], [])
    ) as item
    from docs
),

turns as (
    select item ->> 'conversationId' as call, (item ->> 'recordNumber')::bigint as number, item -> '$.turnResult.user' as said
    from items
    where json_exists(item, '$.turnResult.user')
)

select
    coalesce(call, 'record-' || number) as test_id,
    case when call is not null then row_number() over (partition by call order by number) end as turn,
    coalesce(said ->> '$.input.utteranceInput.textInput', said ->> '$.expectedOutput.transcript') as reference_text,
    said ->> '$.actualOutput.transcript' as asr_transcript,
    said ->> '$.expectedOutput.intent.name' as expected_intent,
    said -> '$.expectedOutput.intent.slots' as expected_entities_json,
    said ->> '$.actualOutput.intent.name' as intent,
    said -> '$.actualOutput.intent.slots' as entities,
    case
        when 'ExecutionError' in (said ->> 'endToEndResult', said ->> 'intentMatchResult') then 'error'
        when 'Mismatched' in (said ->> 'intentMatchResult', said ->> 'slotMatchResult') then '0'
        when (said ->> 'intentMatchResult') = 'Matched' then '1'
    end as passed,
    said ->> '$.input.utteranceInput.audioInput.audioFileS3Location' as audio_path
from turns
order by number
