"""Failures in groups: the backlog, and the heat map."""

from typing import NamedTuple

from cafa_tui.model import DOWNSTREAM, SPEECH, Group, Row
from cafa_tui.review.session import Review
from cafa_tui.review.shielding import hidden_column
from cafa_tui.runs.store import identifier, literal, sql

FAILED = f"attribution in ('{SPEECH}', '{DOWNSTREAM}')"
LIMIT = 1000
_MOST_VALUES = 200


class Grouping(NamedTuple):
    members: str
    """Each trial with the name of each of its groups."""
    leftovers: str


GROUPINGS = {
    "confusion": Grouping("select trial_no, confusion as name from confusions", "(heard right, or format only)"),
    "entity": Grouping(
        "select distinct trial_no, name || ' ' || status || if(source = 'annotated', '', ' (from text)') as name "
        "from entity_rows where status in ('changed', 'dropped', 'invented')",
        "(no entity error)",
    ),
    "intent pair": Grouping(
        "select trial_no, coalesce(nullif(expected_intent, ''), '∅') || ' → ' "
        "|| coalesce(nullif(predicted_intent, ''), '∅') as name from run",
        "",
    ),
    "test": Grouping("select trial_no, test_id as name from run", "(no test id)"),
}


def backlog(review: Review, by: str, limit: int = LIMIT) -> list[Row]:
    """The top groups, each with its `title` and the `group` that opens it."""
    members, leftovers = GROUPINGS[by]
    rows = review.table(sql("backlog", members=members, limit=str(limit))).records()
    for row in rows:
        if row["name"]:
            inside = f"trial_no in (select trial_no from ({members}) where name = {literal(row['name'])})"
        else:
            inside = f"trial_no not in (select trial_no from ({members}) where name <> '')"
        row["title"] = row["name"] or leftovers
        row["group"] = Group(row["title"], f"{FAILED} and {inside}")
        row["note"] = row["note"] or ""
    return rows


def heat_map(review: Review, column: str) -> dict[str, dict[str, Row]]:
    """For each of the tests that fail most, its worst trial under each value of the column."""
    tests: dict[str, dict[str, Row]] = {}
    for row in review.table(sql("heat_map", value=identifier(column), limit=str(LIMIT))).records():
        tests.setdefault(row["test_id"], {})[row["value"]] = row
    return tests


def grouping_columns(review: Review) -> list[str]:
    """The columns worth grouping by: those with a few values, and no secret among them."""
    left_out = ("test_id", "reference_text", "asr_transcript", "expected_entities_json", "predicted_entities_json")
    own = [c.name for c in review.file.columns if c.name not in left_out]
    names = [
        n for n in dict.fromkeys([*own, "attribution", "impact_level", "label_owner"]) if not hidden_column(review, n)
    ]
    query = f"select {', '.join(f'approx_count_distinct({identifier(name)})' for name in names)} from trials"
    counts = review.store.rows(review.scoped(query, needs=()))[0]
    return [name for name, count in zip(names, counts, strict=True) if name == "condition" or 0 < count <= _MOST_VALUES]
