"""Users' own queries, and the saved ones."""

from typing import Any, NamedTuple

from cafa_tui.analysis.meanings import MEANINGS, TEXT_ENTITIES
from cafa_tui.analysis.registry import ANALYSES
from cafa_tui.db.guard import check_query
from cafa_tui.db.store import QUERIES
from cafa_tui.errors import CafaError
from cafa_tui.model import Group, Table
from cafa_tui.review.masked_results import masked_table
from cafa_tui.review.session import VIEWS, Session
from cafa_tui.review.suggesting import COLUMNS
from cafa_tui.review.trials.selection import numbered, with_value

_FEW_ROWS = 1000


class SavedQuery(NamedTuple):
    name: str
    question: str
    text: str


def saved_queries() -> dict[str, SavedQuery]:
    texts = {path.stem: path.read_text(encoding="utf-8") for path in sorted((QUERIES / "saved").glob("*.sql"))}
    return {name: SavedQuery(name, text.splitlines()[0].removeprefix("-- "), text) for name, text in texts.items()}


def run_query(session: Session, query: str, limit: int | None = None) -> Table:
    nodes = check_query(session.store, query, VIEWS)
    names, needs = session.store.names_in(query), session.needs(query)
    # `select *`, or `select t from trials t`, reads columns that it does not name.
    aliases = {(node["alias"] or node["table_name"]).lower() for node in nodes if node.get("type") == "BASE_TABLE"}
    whole_rows = any(
        node.get("class") in ("STAR", "POSITIONAL_REFERENCE")
        or node.get("column_name_alias")
        or node.get("column_names", [""])[-1].lower() in aliases
        for node in nodes
    )
    if whole_rows and "trials" in names:
        needs |= {each for each in ANALYSES if each.in_trials and not each.is_slow}
    if whole_rows and not needs.isdisjoint((MEANINGS, TEXT_ENTITIES)):
        needs |= {MEANINGS, TEXT_ENTITIES}
    slow = [name for each in ANALYSES if each.is_slow and each not in needs for name in each.shown_columns]
    left_out = f"exclude ({', '.join(slow)})" if slow else ""
    sources = {"trials": f"select * {left_out} from trials order by trial_no"}
    if not names.isdisjoint(COLUMNS):
        sources["trials"] += f", {COLUMNS[0]}"  # Only a query that names these columns has them.
    with session.store.apart():
        for name in names.intersection(VIEWS):
            session.store.run(f"create temp view {name} as {session.scoped(sources.get(name, f'from {name}'), needs)}")
        result = session.store.table(query, limit)
    # Text becomes a number only by a cast, or by being read as JSON. Our own numeric columns were never text.
    converts = any(node.get("class") == "CAST" or "json" in node.get("function_name", "") for node in nodes)
    own = set(session.columns()) - {node["alias"].lower() for node in nodes if node.get("alias")}
    made = set(result.columns) - own - {"count_star()"} if converts else ()
    return masked_table(session, result, made, _own_rows(nodes, result))


def _own_rows(nodes: list[dict[str, Any]], result: Table) -> list[int]:
    """The trials of a result that is a few whole rows of `trials`, as they are."""
    selects = [node for node in nodes if str(node.get("type")).endswith("_NODE")]
    if len(selects) != 1 or len(result.rows) > _FEW_ROWS or "trial_no" not in result.columns:
        return []
    source, chosen = selects[0].get("from_table", {}), selects[0].get("select_list", [])
    is_whole = len(chosen) == 1 and chosen[0]["class"] == "STAR"
    is_whole = is_whole and not any(chosen[0].get(key) for key in ("replace_list", "rename_list", "expr"))
    is_plain = source.get("table_name", "").lower() == "trials" and not source.get("column_name_alias")
    return [row["trial_no"] for row in result.records()] if is_whole and is_plain else []


def trials_in(result: Table, place: int) -> tuple[Group, int | None]:
    """The trials that a result's rows stand for, and the one in a given row."""
    rows = result.records()
    if isinstance(chosen := rows[place].get("trial_no"), int):
        numbers = [row["trial_no"] for row in rows if row["trial_no"] is not None and abs(row["trial_no"]) < 2**31]
        return numbered("query result", numbers), chosen
    named = [
        with_value(name, str(rows[place][name]), str(rows[place][name]))
        for name in ("test_id", "condition")
        if name in rows[place]
    ]
    if not named:
        raise CafaError("These rows are not trials.", "Select trial_no or test_id to open them in Triage.")
    return Group(" ".join(group.title for group in named), " and ".join(group.condition for group in named)), None
