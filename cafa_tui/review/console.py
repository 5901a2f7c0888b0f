"""Users' own queries, and the saved ones."""

from typing import Any, NamedTuple

from cafa_tui.errors import CafaError
from cafa_tui.model import Group, Table
from cafa_tui.review.analysis import MASKS, MEANINGS, SCORES, names_in, needed_by
from cafa_tui.review.groups import hidden_column
from cafa_tui.review.guard import check_query
from cafa_tui.review.selection import numbered, with_value
from cafa_tui.review.session import VIEWS, Review
from cafa_tui.runs.store import QUERIES, identifier, sql
from cafa_tui.scoring.masking import HIDDEN

_TEXTS = {
    *("reference_text", "asr_transcript", "expected_entities_json", "predicted_entities_json"),
    *("reference_text_entities", "transcript_text_entities"),
}
# Identifiers and times are not what a caller said, however many digits they have.
NEVER_MASKED = {"test_id", "condition", "time", "first", "last", "audio_path"}


class SavedQuery(NamedTuple):
    name: str
    question: str
    text: str


def saved_queries() -> dict[str, SavedQuery]:
    texts = {path.stem: path.read_text(encoding="utf-8") for path in sorted((QUERIES / "saved").glob("*.sql"))}
    return {name: SavedQuery(name, text.splitlines()[0].removeprefix("-- "), text) for name, text in texts.items()}


def masked_trials(review: Review) -> str:
    """Select from this in place of `trials`, once `MASKS` is done."""
    hidden = [column.name for column in review.file.columns if hidden_column(review, column.name)]
    return sql("masked_trials", sensitive_columns="".join(f", '{HIDDEN}' as {identifier(name)}" for name in hidden))


def run_query(review: Review, query: str, limit: int | None = None) -> Table:
    nodes = check_query(review, query)
    names, needs = names_in(query), needed_by(query)
    # `select *`, or `select t from trials t`, reads columns that it does not name.
    aliases = {node["alias"].lower() or "trials" for node in nodes if node.get("type") == "BASE_TABLE"}
    whole_rows = "trials" in names and any(
        node.get("class") in ("STAR", "POSITIONAL_REFERENCE") or node.get("column_names", [""])[-1].lower() in aliases
        for node in nodes
    )
    needs |= {SCORES} if whole_rows else set()
    # Meaning takes longest to work out, so its columns are there only for a query that names one.
    left_out = "" if MEANINGS in needs else f"exclude ({', '.join(MEANINGS.names.split())})"
    trials = "from trials"
    if not review.reveal:
        trials = masked_trials(review)
        needs |= {MASKS} if whole_rows or names & _TEXTS else set()
    views = {name: f"from {name}" for name in VIEWS} | {
        "trials": f"select * {left_out} from ({trials}) order by trial_no"
    }
    with review.store.apart():
        for name in names.intersection(VIEWS):
            review.store.run(f"create temp view {name} as {review.scoped(views[name], needs)}")
        table = review.store.table(query, limit)
    return masked_cells(review, table)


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


def masked_cells(review: Review, table: Table) -> Table:
    """Masks long numbers wherever they stand: in notes, and in the run's other columns."""
    if review.reveal:
        return table

    def cell(name: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: cell(key, item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [cell(name, item) for item in value]
        return review.shown(value) if isinstance(value, str) and name not in NEVER_MASKED else value

    return Table(table.columns, [tuple(map(cell, table.columns, row)) for row in table.rows], table.truncated)
