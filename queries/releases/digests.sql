-- What an approval is of. No digest depends on the order of the rows, or on how the file was saved.
with described as (
    select
        md5(concat_ws(
            chr(31), test_id, folded(condition), {turn}, plain_text(reference_text), intent_name(expected_intent),
            plain_cell(expected_entities_json)
        )) as test,
        md5(concat_ws(
            chr(31), test, plain_text(asr_transcript), intent_name(predicted_intent), plain_cell(predicted_entities_json),
            attribution, folded(risk_tier), {others}
        )) as evidence,
        impact_level
    from trials
)

select
    left(sha256(string_agg(test, '' order by test)), 32) as suite,
    left(sha256(string_agg(evidence, '' order by evidence)), 32) as evidence,
    left(sha256(coalesce(string_agg(evidence || impact_level, '' order by evidence, impact_level), '')), 32) as labels
from described
