"""What a run file holds that its journal did not put there: typed tiers, an old copy, and changed evidence."""

from collections.abc import Callable, Iterator, Sequence

from cafa_tui.db.store import Store, sql
from cafa_tui.labels.entries import draft, file_state, found_in_file
from cafa_tui.labels.evidence_changes import OUTCOME_EDITED, RETYPED, RETYPED_CELL, describe_change
from cafa_tui.labels.journal import Entry
from cafa_tui.labels.opinions import FILE, State
from cafa_tui.runs.pairing import Identity

# Most runs have neither, and planning the full query takes longer than asking.
_ANY_ORPHAN = "exists (from journal where trial_no is null)"
_ANY_UNKNOWN = (
    f"select {_ANY_ORPHAN} or exists (from run anti join labels using (trial_no) where file_tier is not null)"
)
States = Callable[[Sequence[int]], list[tuple[Identity, State]]]


def typed_tiers(store: Store, states: States, saves: list[int]) -> tuple[list[Entry], list[int]]:
    """The entries for tiers that someone typed, and the trials whose cells are those of an old copy.

    `saves` are the newest entries of each state that the file has been written in, from 0 for the first.
    """
    cells, through = sql("matching/changed_cells"), saves[-1]
    if not store.value(f"select count(*) from ({cells}) where file_tier <> coalesce(known_tier, '')", through=through):
        return [], []
    rows = store.rows(sql("matching/typed_tiers", cells=cells), through=through, saves=saves)
    authors = {number: opinions for number, is_typed, opinions in rows if is_typed}
    entries = [found_in_file(trial, state, "outside edit") for trial, state in states(list(authors))]
    entries = [entry._replace(opinions=authors[entry.trial_no] or entry.opinions) for entry in entries]
    return entries, [number for number, is_typed, _ in rows if not is_typed]


def unknown_trials(store: Store, states: States, action: str) -> Iterator[Entry]:
    """`action` is what to call a tier that no earlier evidence had."""
    if not store.value(_ANY_UNKNOWN):
        return
    rows = {row[0]: row[1:] for row in store.rows(sql("matching/unknown_trials", former=sql("matching/former_labels")))}
    for trial, state in states(list(rows)):
        said, heard, former = rows[trial.number]
        tier, after = trial.file_tier, file_state(trial)
        change = describe_change(former["digest"], trial.digest, said, heard) if former else ""
        if former and tier and tier in former["tiers"]:
            # The tier counts, under its authors' names, and waits for someone to confirm it.
            after = State(0, tier, former["opinions"] if tier == former["tier"] else after.opinions, change)
        elif not (former and former["tier"] and change.startswith(OUTCOME_EDITED)):
            yield found_in_file(trial, state, action if tier else "found")
            continue
        before = state._replace(tier=former["tier"])
        yield draft(trial, before, after, FILE, "evidence changed", tier, None, former["note"], former["owner"], change)


def change_notices(store: Store) -> list[str]:
    notices: list[str] = []
    if not store.value(f"select {_ANY_ORPHAN}"):
        return notices
    for reason, count, test_id in store.rows(
        "select doubt, count(*), min(test_id) from labels join (select trial_no, test_id from run) using (trial_no) "
        "where doubt is not null group by doubt order by 2 desc, 1"
    ):
        remedy = "Export the run again with its texts as text, or label" if reason == RETYPED else "Label"
        notices.append(f"Labels to confirm, where {reason}: {count:,} (the first is {test_id}). {remedy} them again.")
    for count, was, now in store.rows(
        sql("matching/retyped_ids", former=sql("matching/former_labels")), retyped=RETYPED_CELL
    ):
        notices.append(
            f"A spreadsheet has retyped test ids, such as {was} as {now}. Labels that are cut off from their "
            f"trials: {count:,}. They come back with the ids: export the run again, with test_id as text."
        )
    return notices
