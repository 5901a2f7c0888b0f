"""Failures in groups: the backlog, and the heat map."""

from typing import NamedTuple

from cafa_tui.db.store import among, identifier, literal, sql
from cafa_tui.model import Group, Row
from cafa_tui.review.figures.dimensions import Dimension
from cafa_tui.review.figures.metrics import chosen_trials
from cafa_tui.review.masked_results import masked_table, masked_texts
from cafa_tui.review.session import Session
from cafa_tui.scoring.masking.prefilter import is_sensitive

FAILED = "is_failure"
LIMIT = 1000
_MOST_VALUES = 200


class Grouping(NamedTuple):
    members: str
    """Each trial with the name of each of its groups."""
    leftovers: str


GROUPINGS = {
    "fix": Grouping("select trial_no, fix_group as name from causes", ""),
    "confusion": Grouping(
        "select trial_no, unnest(separated({confusions})) as name from confusion_rows", "(heard right, or format only)"
    ),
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


def backlog(
    session: Session, by: str, limit: int = LIMIT, holding: str = "true", text: str = "", where: str = "true"
) -> list[Row]:
    """The top groups, each with its `title` and the `group` that opens it.

    A search keeps those with a failure that meets the condition `holding`, or with `text` in their name.
    """
    members, leftovers = GROUPINGS[by]
    # Failures whose confusions are masked alike are one group, since nobody could tell two such groups apart.
    members = members.replace("{confusions}", "revealed" if session.viewer.reveal else "coalesce(masked, revealed)")
    found = f"select trial_no from trials where {holding}"
    if text:
        found += f" union select trial_no from members where contains(lower(name), {literal(text.lower())})"
    chosen = f"from trials where {where}"
    query = session.scoped(
        f"{sql('metrics/backlog')} limit {limit}", members=members, found=found, chosen_trials=chosen
    )
    rows = session.store.table(query).records()
    rows.sort(key=lambda row: text.lower() not in row["name"].lower())
    texts = [row[field] or "" for row in rows for field in ("note", "owner")]
    owners = set(session.policy.owners.values())
    texts = [text for text in texts if text and text not in owners]
    texts += [part for row in rows for part in row["name"].split(" → ") if by == "intent pair"]
    shown = dict(zip(texts, masked_texts(session, texts), strict=True))
    for row in rows:
        if row["name"]:
            inside = f"trial_no in (select trial_no from ({members}) where name = {literal(row['name'])})"
        else:
            inside = f"trial_no not in (select trial_no from ({members}) where name <> '')"
        row["title"] = " → ".join(shown.get(part, part) for part in row["name"].split(" → ")) or leftovers
        row["group"] = Group(row["title"], f"{FAILED} and {inside}")
        row["written_note"] = row["note"] or ""
        row["note"], row["owner"] = (shown.get(row[field], row[field]) or "" for field in ("note", "owner"))
    return rows


def _said(session: Session, trials: list[int]) -> list[str]:
    found = session.store.table(f"select trial_no, reference_text from run where {among(trials)}")
    texts = dict(masked_table(session, found, trials=trials).rows)
    return [texts[number] for number in trials]


def heat_map(session: Session, by: Dimension) -> dict[str, dict[str, Row]]:
    """For each of the tests that fail most, its worst trial under each value. The first also has what was `said`."""
    tests: dict[str, dict[str, Row]] = {}
    for row in session.store.table(session.scoped(sql("metrics/heat_map"), chosen_trials=chosen_trials(by))).records():
        tests.setdefault(row["test_id"], {})[row["value"]] = row
    firsts = [next(iter(cells.values())) for cells in tests.values()]
    for row, said in zip(firsts, _said(session, [row["trial_no"] for row in firsts]), strict=True):
        row["said"] = said
    return tests


def grouping_columns(session: Session) -> list[str]:
    """The columns worth grouping by: those with a few values or with numbers, and no secret among them."""
    left_out = ("test_id", "reference_text", "asr_transcript", "expected_entities_json", "predicted_entities_json")
    own = [c.name for c in session.file.columns if c.name not in left_out]
    names = [
        n
        for n in dict.fromkeys([*own, "attribution", "impact_level", "label_owner"])
        if session.viewer.reveal or not is_sensitive(n, session.policy.sensitive)
    ]
    counts = ", ".join(
        f"(approx_count_distinct({cell}), as_number(max({cell})) is not null)" for cell in map(identifier, names)
    )
    found = session.store.rows(session.scoped(f"select {counts} from trials", needs=()))[0]
    return [
        name
        for name, (count, numeric) in zip(names, found, strict=True)
        if name == "condition" or numeric or 0 < count <= _MOST_VALUES
    ]
