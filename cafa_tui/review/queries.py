"""Users' own queries, and the saved ones."""

from dataclasses import replace
from typing import Any, NamedTuple

from cafa_tui.analysis.declaration import Analysis
from cafa_tui.analysis.meanings import MEANINGS, TEXT_ENTITIES
from cafa_tui.analysis.registry import ANALYSES
from cafa_tui.analysis.scores import SCORES
from cafa_tui.db.guard import check_query
from cafa_tui.db.store import QUERIES, among, columns_in, values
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
    whole_rows = [
        node
        for node in nodes
        if node.get("class") in ("STAR", "POSITIONAL_REFERENCE")
        or node.get("column_name_alias")
        or any(name.lower() in aliases for name in columns_in(node)[-1:])
    ]
    if whole_rows and not needs.isdisjoint((MEANINGS, TEXT_ENTITIES)):
        needs |= {MEANINGS, TEXT_ENTITIES}
    lists_trials, result = _lists_trials(nodes), None
    if whole_rows and "trials" in names:
        is_unscored = SCORES not in needs and not session.run.analysis.is_done(SCORES)
        needs |= {each for each in ANALYSES if each.in_trials and not each.is_slow}
        if lists_trials and len(whole_rows) == 1 and is_unscored:
            result = _few_trials(session, query, needs - {SCORES}, limit)
    result = result or _answer(session, query, needs, limit)
    # Text becomes a number only by a cast, or by being read as JSON. Our own numeric columns were never text.
    converts = any(node.get("class") == "CAST" or "json" in node.get("function_name", "") for node in nodes)
    own = set(session.columns()) - {node["alias"].lower() for node in nodes if node.get("alias")}
    made = set(result.columns) - own - {"count_star()"} if converts else ()
    is_few = lists_trials and len(result.rows) <= _FEW_ROWS and "trial_no" in result.columns
    return masked_table(session, result, made, [row["trial_no"] for row in result.records()] if is_few else [])


def _answer(session: Session, query: str, needs: set[Analysis], limit: int | None) -> Table:
    names = session.store.names_in(query)
    slow = [name for each in ANALYSES if each.is_slow and each not in needs for name in each.shown_columns]
    left_out = f"exclude ({', '.join(slow)})" if slow else ""
    sources = {"trials": f"select * {left_out} from trials order by trial_no"}
    if not names.isdisjoint(COLUMNS):
        sources["trials"] += f", {COLUMNS[0]}"  # Only a query that names these columns has them.
    with session.store.apart():
        for name in names.intersection(VIEWS):
            session.store.run(f"create temp view {name} as {session.scoped(sources.get(name, f'from {name}'), needs)}")
        return session.store.table(query, limit)


def _lists_trials(nodes: list[dict[str, Any]]) -> bool:
    """Whether a query gives whole rows of `trials` as they are, and picks and orders them by the names of columns."""
    selects = [node for node in nodes if str(node.get("type")).endswith("_NODE")]
    if len(selects) != 1:
        return False
    source, chosen = selects[0].get("from_table", {}), selects[0].get("select_list", [])
    is_whole = len(chosen) == 1 and chosen[0]["class"] == "STAR"
    is_whole = is_whole and not any(chosen[0].get(key) for key in ("replace_list", "rename_list", "expr"))
    keys = [order["expression"] for node in nodes for order in node.get("orders", ())]
    keys += [target for node in nodes for target in node.get("distinct_on_targets", ())]
    by_name = all(key["class"] not in ("CONSTANT", "COLLATE") for key in keys)
    return is_whole and by_name and source.get("table_name", "").lower() == "trials" and not source["column_name_alias"]


def _few_trials(session: Session, query: str, needs: set[Analysis], limit: int | None) -> Table | None:
    """If the query lists only a few trials, only those are scored."""
    found = _answer(session, query, needs, min(limit or _FEW_ROWS, _FEW_ROWS))
    if "trial_no" not in found.columns or (found.truncated and len(found.rows) != limit):
        return None
    records = found.records()
    numbers = among([row["trial_no"] for row in records])
    scores = values(SCORES.table, session.run.analysis.rows_now([SCORES], numbers)[0])
    columns = ", ".join(["trial_no", *SCORES.shown_columns, *SCORES.used_by])
    scored = session.store.table(session.scoped(f"select {columns} from trials", [SCORES], False, scores=scores))
    by_number = {row["trial_no"]: row for row in scored.records()}
    rows = [tuple(map((row | by_number[row["trial_no"]]).get, found.columns)) for row in records]
    return replace(found, rows=rows)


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
