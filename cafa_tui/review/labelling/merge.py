"""Merging another copy's labels into a run: what it would do, and doing it."""

import json
from dataclasses import dataclass
from pathlib import Path

from cafa_tui.errors import CafaError
from cafa_tui.labels.copies import merged_entries, their_entries
from cafa_tui.labels.entries import found_in_file
from cafa_tui.labels.journal import Entry, Journal, now
from cafa_tui.review.labelling.decisions import check_may_label
from cafa_tui.review.session import Session
from cafa_tui.runs.file import JOURNAL_ENDING


@dataclass(frozen=True)
class Merge:
    source: str
    arrays: list[tuple[str]]
    """The other copy's entries."""
    entries: int
    trials: int
    disputes: int
    unmatched: int
    """Labels of trials that this run does not have, or has with other evidence."""


def _entries_of_run(other: Session) -> list[tuple[str]]:
    """Its journal, and after that the tiers that only its file holds."""
    entries = list(
        map(Entry._make, other.store.rows("from (from journal union all from unlogged) order by id = 0, id"))
    )
    query = "select trial_no from run where file_tier is not null and trial_no not in (select trial_no from labels)"
    for trial, state in other.run.labels.states([number for (number,) in other.store.rows(query)]):
        entries.append(found_in_file(trial, state)._replace(time=now(), subject=-trial.number))
    return [(json.dumps(entry._replace(id=place)[1:]),) for place, entry in enumerate(entries, 1)]


def plan_merge(session: Session, path: Path) -> Merge:
    """`path` is a run, a journal, or the former name of a run whose journal is still there."""
    if session.viewer.blind:
        raise CafaError("Labels cannot be merged in a blind review.", "Open the run without --blind.")
    name = path.name.removesuffix(JOURNAL_ENDING)
    journal = path.with_name(name + JOURNAL_ENDING).absolute()
    if journal.is_file() and (path.name != name or not path.exists()):
        with Journal(journal, path).transaction(write=False) as transaction:
            transaction.check()
            arrays = list(transaction.entries(0))
    else:
        arrays = _entries_of_run(session.open_beside(path))
    with their_entries(session.run.labels, arrays) as theirs:
        entries = merged_entries(session.run.labels, theirs, name)
        lost = f"select arg_max_null(stands, id) as tier from {theirs} where trial_no is null group by subject"
        unmatched = session.store.value(f"select count(tier) from ({lost})")
    final = {entry.trial_no: set(json.loads(entry.opinions).values()) for entry in entries}
    added = sum(entry.action != "found" for entry in entries)
    return Merge(name, arrays, added, len(final), sum(len(tiers) > 1 for tiers in final.values()), unmatched)


def apply_merge(session: Session, merge: Merge) -> None:
    """It is worked out again under the journal's lock, since someone may have labelled since the preview."""
    check_may_label(session)
    if merge.entries:
        labels = session.run.labels
        with their_entries(labels, merge.arrays) as theirs:
            labels.commit(lambda _: merged_entries(labels, theirs, merge.source))
        labels.decided = True
