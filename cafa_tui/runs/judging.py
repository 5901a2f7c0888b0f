"""The one rule for both paths: the intent must be right, and so must the annotated entities."""

from collections.abc import Iterable

from cafa_tui.db.store import Store, table_name
from cafa_tui.scoring.entities.cells import COSTS, differences, read_cell
from cafa_tui.scoring.languages.registry import language_code


def _has_errors(expected: str, found: str | None, language: str) -> bool:
    wanted = read_cell(expected)
    changes = () if wanted is None else differences(wanted, read_cell(found) or (), language_code(language))
    return any(COSTS[status] for *_, status in changes)


def judge(store: Store, table: str, outcome: str, intent: str | None, entities: str | None) -> None:
    """Fills in the nulls of the column `outcome` with 1 or 0, where there is something to go by.

    The table has expected_intent, expected_entities_json and spoken_language. `intent` and `entities` name the
    columns of what was observed, if it was.
    """
    by_intent = f"is_given(expected_intent) and {intent is not None}"
    by_entities = f"is_given(expected_entities_json) and {entities is not None}"
    right = f"coalesce(same_intent(expected_intent, {intent or 'null'}), false)"
    verdict = f"case when {by_intent} then {right} when {by_entities} then true end"
    wrong = table_name("wrong")
    store.run(f"create table {wrong} (place bigint)")
    if entities:
        in_doubt = store.rows(
            f"select list(rowid), expected_entities_json, {entities}, "
            f"spoken_language from {table} where {outcome} is null "
            f"and {by_entities} and expected_entities_json is distinct from {entities} and {verdict} group by all"
        )
        places: Iterable[list[int]] = (places for places, *cells in in_doubt if _has_errors(*cells))
        store.append(wrong, ((place,) for each in places for place in each))
    store.run(
        f"update {table} set {outcome} = ({verdict} and rowid not in (from "
        f"{wrong}))::int::text where {outcome} is null;"
        f"drop table {wrong}"
    )
