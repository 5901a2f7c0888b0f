"""Drafting the journal's entries."""

from cafa_tui.labels.journal import Entry
from cafa_tui.labels.opinions import FILE, State, sole_opinion
from cafa_tui.runs.pairing import Identity


def draft(
    trial: Identity,
    before: State,
    after: State,
    reviewer: str,
    action: str,
    new: str | None,
    seen: str | None = None,
    note: str | None = None,
    owner: str | None = None,
    origin: str | None = None,
    time: str = "",
) -> Entry:
    """An entry that has yet to get its id and, unless it has them, its time and subject."""
    number, test_id, condition, digest, occurrence, traits, _ = trial
    return Entry(
        number, 0, time, reviewer, action, test_id, condition, digest, occurrence, seen, before.tier, new,
        after.tier, after.opinions, note, owner, origin, before.subject, traits, after.doubt,
    )  # fmt: skip


def file_state(trial: Identity) -> State:
    return State(0, trial.file_tier, sole_opinion(FILE, trial.file_tier))


def found_in_file(trial: Identity, before: State, action: str = "found") -> Entry:
    return draft(trial, before, file_state(trial), FILE, action, trial.file_tier)
