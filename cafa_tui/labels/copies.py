"""Takes in the labels of another copy of a run, with their authors, times and notes."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby

from cafa_tui.db.store import table_name
from cafa_tui.labels.entries import draft, file_state, found_in_file
from cafa_tui.labels.journal import Entry
from cafa_tui.labels.matching import take_in
from cafa_tui.labels.mirror import LabelMirror
from cafa_tui.labels.opinions import FILE, State
from cafa_tui.runs.pairing import Identity

# An entry that both journals have is the same decision, however it reached each.
_DECISION = "concat_ws(chr(31), trial_no, time, reviewer, action, new)"


@contextmanager
def their_entries(labels: LabelMirror, arrays: Iterable[tuple[str]]) -> Iterator[str]:
    """Another journal's entries as a query, with this run's trial numbers and whether each `is_ours` already."""
    table = table_name("other_journal")
    labels.store.run(f"create table {table} as from journal limit 0")
    try:
        take_in(labels.store, labels.file, arrays, table)
        yield f"(select *, {_DECISION} in (select {_DECISION} from journal) as is_ours from {table})"
    finally:
        labels.store.run(f"drop table {table}")


def _joined(ours: dict[str, str], before: dict[str, str], after: dict[str, str], source: str) -> dict[str, str]:
    """Our opinions, changed as one entry changed theirs. What they never saw stays, and may become a dispute."""
    replaced = {(each, tier) for name, tier in before.items() - after.items() for each in (name, f"{name} in {source}")}
    joined = {name: tier for name, tier in ours.items() if (name, tier) not in replaced}
    for name, tier in sorted(after.items() - before.items()):
        # One person may have given each copy another tier.
        joined[name if joined.get(name, tier) == tier else f"{name} in {source}"] = tier
    # A tier that was only found in a file now has its author.
    authored = {tier for name, tier in joined.items() if not name.startswith(FILE)}
    return {name: tier for name, tier in joined.items() if not name.startswith(FILE) or tier not in authored}


def _replayed(
    trial: Identity, state: State, theirs: list[tuple[Entry, bool]], held: set[str | None], source: str
) -> Iterator[Entry]:
    """`held` are the tiers that this trial has had here."""
    before: dict[str, str] = {}
    for entry, is_ours in theirs:
        after = json.loads(entry.opinions)
        if not is_ours and not (entry.reviewer == FILE and entry.stands in held):
            if trial.file_tier and state == State():
                yield found_in_file(trial, state)
                state = file_state(trial)
            decides = entry.action != "note"
            # A tier that waits to be confirmed gives way to one that was given to this evidence.
            ours = {} if state.doubt and decides else json.loads(state.opinions)
            opinions = _joined(ours, before, after, source)
            doubt = (None if ours else entry.doubt) if decides else state.doubt
            merged = State(
                state.subject, max(opinions.values(), default=None), json.dumps(opinions, ensure_ascii=False), doubt
            )
            action = "merge" if entry.reviewer == FILE else entry.action
            remarks = entry.note, entry.owner, entry.origin or source
            yield draft(trial, state, merged, entry.reviewer, action, entry.new, entry.seen, *remarks, time=entry.time)
            state = merged
        before, held = after, held | {entry.stands}


def merged_entries(labels: LabelMirror, theirs: str, source: str) -> list[Entry]:
    """What to add to this journal. `theirs` is what `their_entries` yields."""
    fresh = f"trial_no in (select trial_no from {theirs} where not is_ours)"
    rows = labels.store.rows(f"from {theirs} where {fresh} order by trial_no, id")
    by_trial = {
        number: [(Entry._make(row[:-1]), row[-1]) for row in own] for number, own in groupby(rows, lambda row: row[0])
    }
    held = dict(
        labels.store.rows(f"select trial_no, list(stands) || list(new) from journal where {fresh} group by trial_no")
    )
    return [
        entry
        for trial, state in labels.states(list(by_trial))
        for entry in _replayed(
            trial, state, by_trial[trial.number], {None, trial.file_tier, *held.get(trial.number, ())}, source
        )
    ]
