-- The ways in which each trial can be like others, from the closest to the loosest, each with its words for people.
-- Entity changes are listed with changed values first.
select trial_no, impact_level, unnest(list_filter([
    {
        closeness: 5,
        key: hash(
            reference_text, asr_transcript, expected_intent, predicted_intent, expected_entities_json,
            predicted_entities_json, attribution
        )::text,
        words: 'the same evidence'
    },
    {
        closeness: 4,
        key: if(is_failure, consequence_of(expected_intent, predicted_intent, entity_changes, reference_text, asr_transcript), null),
        words: 'the same consequence'
    },
    {
        closeness: 3,
        key: if(is_failure, intent_name(expected_intent) || ' / ' || coalesce("taken for", "first change"), null),
        words: coalesce('the same wrong intent' || left("taken for", 0), "first change")
    },
    {
        closeness: 2,
        key: if(is_failure, coalesce('for ' || "taken for", "first change"), null),
        words: coalesce('the same intent in its place' || left("taken for", 0), "first change")
    },
    {
        closeness: 1,
        key: if(is_failure and ("taken for" is null or not is_fallback("taken for")), "its kind", null),
        words: "its kind"
    }
], lambda way: way.key is not null), recursive := true)
from (
    select
        *,
        mistaken_intent(expected_intent, predicted_intent) as "taken for",
        split_part(entity_changes, ', ', 1) as "first change",
        coalesce('a wrong intent' || left("taken for", 0), 'an entity ' || split_part("first change", ' ', -1)) as "its kind"
    from trials
    where {chosen}
)
