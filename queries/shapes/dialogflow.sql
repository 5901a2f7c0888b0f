-- Title: Dialogflow CX test case results
-- Input: docs
-- When: bool_or(json_exists(json, '$.conversationTurns') or json_exists(json, '$.testCaseResults[0].conversationTurns') or json_exists(json, '$.results[0].conversationTurns'))
-- A turn passes when it lists no difference from the test case. Its input is the reference in a text run, and the
-- transcript in an audio run.
with results as (
    select unnest(
        json_extract(json, '$.testCaseResults[*]') || json_extract(json, '$.results[*]')
        || if(json_exists(json, '$.conversationTurns'), [json::json], [])
    ) as result
    from docs
),

turns as (
    select
        result ->> 'name' as name,
        unnest(json_extract(result, '$.conversationTurns[*]')) as step,
        unnest(range(1, json_array_length(result, '$.conversationTurns')::bigint + 1)) as turn
    from results
)

select
    coalesce(nullif(regexp_extract(name, 'testCases/([^/]+)', 1), ''), name) as test_id,
    turn,
    coalesce(step ->> '$.userInput.input.text.text', step ->> '$.userInput.input.dtmf.digits') as words,
    step ->> '$.userInput.input.languageCode' as language,
    coalesce(step ->> '$.virtualAgentOutput.triggeredIntent.displayName', step ->> '$.virtualAgentOutput.triggeredIntent.name') as intent,
    step -> '$.virtualAgentOutput.sessionParameters' as entities,
    case
        when (step ->> '$.virtualAgentOutput.status.code')::int <> 0 then 'error'
        else (coalesce(json_array_length(step, '$.virtualAgentOutput.differences'), 0) = 0)::int::text
    end as passed
from turns
