"""The views as a shared screen may show them, for queries and exports that do not go trial by trial."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from cafa_tui.review.analysis import MASKS
from cafa_tui.review.selection import table_name
from cafa_tui.review.session import Review
from cafa_tui.runs.store import identifier, literal, sql
from cafa_tui.scoring.masking import HIDDEN
from cafa_tui.scoring.screening import screen_for

# These identify a trial, however many digits they have.
NEVER_MASKED = {"test_id", "condition", "audio_path"}
# These are masked together, since each gives the others away.
_EVIDENCE = {
    *("reference_text", "asr_transcript", "expected_entities_json", "predicted_entities_json"),
    *("reference_text_entities", "transcript_text_entities"),
}
_NOT_TEXT = {"text_control_pass", "audio_task_success", "impact_level"}


def hidden_column(review: Review, name: str) -> bool:
    return not review.reveal and screen_for(review.policy.sensitive).is_sensitive(name)


def shown_cell(review: Review, name: str, text: str) -> str:
    """A cell of one of the run's other columns."""
    if name in NEVER_MASKED or not text:
        return text
    return HIDDEN if hidden_column(review, name) else review.shown(text)


@contextmanager
def shielded(review: Review, read: Collection[str] | None) -> Iterator[dict[str, str]]:
    """Queries to select from in place of `trials` and `label_history`, given the columns that are read (None: all)."""
    if review.reveal:
        yield {"trials": "from trials", "label_history": "from label_history"}
        return
    store, table = review.store, table_name("masked_cells")
    store.run(f"create table {table} (name text, cell text, masked text)")

    def replacing(name: str, distinct: str) -> str:
        column = identifier(name)
        if read is not None and name not in read:
            return ""
        cells = (cell for (cell,) in store.rows(distinct) if cell)
        changed = [(name, cell, masked) for cell in cells if (masked := shown_cell(review, name, cell)) != cell]
        store.append(table, changed)
        found = f"select m.masked from {table} as m where m.name = {literal(name)} and m.cell = source.{column}"
        return f", coalesce(({found}), source.{column}) as {column}" * bool(changed)

    try:
        if read is None or not _EVIDENCE.isdisjoint(read):
            review.analysis.ensure([MASKS])
        others = {column.name for column in review.file.columns} - NEVER_MASKED - _EVIDENCE - _NOT_TEXT
        replaced = [replacing(name, f"select distinct {identifier(name)} from run") for name in sorted(others)]
        replaced.append(replacing("label_note", "select distinct note from labels"))
        notes = replacing("note", "select distinct note from journal")
        yield {
            "trials": sql("masked_trials", others="".join(replaced)),
            "label_history": f"select * replace (entry as entry{notes}) from label_history as source",
        }
    finally:
        store.run(f"drop table {table}")
