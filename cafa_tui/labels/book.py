"""A run's labels: the journal, mirrored in the store and kept in step with it."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cafa_tui.errors import RunChangedError
from cafa_tui.labels.journal import Journal, Transaction, now
from cafa_tui.labels.merging import FILE, Change, merge, sole_opinion
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.store import Store, among, sql

Draft = tuple[Any, ...]
"""A trial's number, then a row of queries/journal_schema.sql's `entries` from `reviewer` on."""
_REMEMBERED = 2000


class Book:
    def __init__(self, store: Store, file: RunFile, read_only: bool) -> None:
        self.store, self.file, self.journal = store, file, Journal(file)
        writable = os.access(file.real.parent, os.W_OK) and (
            not file.journal.exists() or os.access(file.journal, os.W_OK)
        )
        self.read_only = read_only or not writable
        self.lock = threading.RLock()
        self.last = 0
        """The newest entry in the mirror."""
        self.arrived = 0
        """The newest of those that were not made here."""
        self.written = 0
        """The newest entry that a write-back has put in the file since it was read."""
        self.checked = 0
        """The newest entry that is known to need no write-back."""
        self.saved = 0
        """The newest entry that had been written back when the file was read."""
        self.outside_edits = self.stale_tiers = 0
        self._identities: dict[int, tuple[Any, ...]] = {}
        store.run(sql("label_tables"))
        if self.journal.exists():
            self.reconcile(check=True)

    def sync(self) -> bool:
        """Takes in other people's entries and write-backs. Returns whether the file is still the run that was read."""
        with self.lock, self.journal.transaction(write=False) as journal:
            return self._catch_up(journal)

    def _catch_up(self, journal: Transaction) -> bool:
        last = journal.last_id()
        if last < self.last:
            raise RunChangedError(self.journal.path.name)
        if last > self.last:
            self.store.append("incoming", journal.entries(self.last))
            identities = sql("identities", condition="test_id in (select test_id from entries)")
            self.store.run(sql("match_entries", identities=identities))
            self._apply(self.last)
            self.last = self.arrived = last
        current = self.file.current_signature()
        if current != self.file.signature:
            # Another cafa-tui's write-back changes only tier cells, so the run need not be read again.
            for save in journal.saves():
                if save.before == self.file.signature and (save.done or save.after == current):
                    self.file.signature, self.written = save.after, save.through
        return current == self.file.signature

    def _apply(self, after: int) -> None:
        self.store.run(_applying(f"journal where id > {after}"))

    def reconcile(self, check: bool = False) -> None:
        """Logs the tiers that the file holds and the journal did not put there."""
        with self.lock:
            with self.journal.transaction(write=False) as journal:
                if check:
                    journal.check()
                drafts = self._edits(journal)
            if drafts and self.read_only:
                self.store.append("unlogged", ((trial, 0, now(), *rest) for trial, *rest in drafts))
                self.store.run(_applying("unlogged"))
            elif drafts:
                self._commit(self._edits)
            self.outside_edits += sum(draft[2] == "outside edit" for draft in drafts)

    def _edits(self, journal: Transaction) -> list[Draft]:
        if not self._catch_up(journal):
            raise RunChangedError(self.file.name)
        if self.written:
            return []
        saves = [save for save in journal.saves() if save.done or save.after == self.file.signature]
        through = saves[-1].through if saves and self.file.text else 0
        self.saved = through
        stale = dict(self.store.rows(sql("outside_edits"), through=through))
        drafts: list[Draft] = []
        for trial, *identity, tier, known, old, opinions in self._states(list(stale)):
            if tier in (old, None) or stale[trial]:
                # The label stays as it is. The journal only notes what the cell holds.
                drafts.append((trial, FILE, "found", *identity, None, old, tier, old, opinions, None, None, None))
            else:
                action = "outside edit" if known or saves else "found"
                drafts.append(_from_file(trial, identity, action, old, tier))
        self.stale_tiers = max(self.stale_tiers, sum(stale.values()))
        return drafts

    def identities(self, trials: Sequence[int]) -> list[tuple[Any, ...]]:
        """Rows of queries/identities.sql, in the run's order. Asking for a page beforehand makes its labels quicker."""
        known = self._identities
        if all(trial in known for trial in trials):
            return sorted(known[trial] for trial in trials)
        rows = self.store.rows(f"{sql('identities', condition=among(trials))} order by trial_no")
        if len(rows) < _REMEMBERED:
            self._identities = (known if len(known) < _REMEMBERED else {}) | {row[0]: row for row in rows}
        return rows

    def _states(self, trials: Sequence[int]) -> list[tuple[Any, ...]]:
        """Each trial's identity, then whether the journal knows it, its tier and the opinions behind that."""
        query = f"select trial_no, true, tier, opinions from labels where {among(trials)}"
        states = {row[0]: row[1:] for row in self.store.rows(query)} if trials else {}
        return [row + states.get(row[0], (False, None, "{}")) for row in self.identities(trials)]

    def _commit(self, draft: Callable[[Transaction], Iterable[Draft]]) -> range:
        """Adds entries under the journal's lock, and to the mirror only once they are durable."""
        assert not self.read_only
        with self.lock:
            with self.journal.transaction(write=True) as journal:
                self._catch_up(journal)
                drafts, time = list(draft(journal)), now()
                ids = range(self.last + 1, self.last + 1 + len(drafts))
                rows = [(each[0], id_, time) + each[1:] for id_, each in zip(ids, drafts, strict=True)]  # noqa: RUF005
                journal.add_entries(row[1:] for row in rows)

            def mirror() -> None:
                self.store.append("journal", rows)
                self._apply(ids.start - 1)

            if rows:
                # The label is safe now, so the screen need not wait for the mirror.
                self.store.defer(mirror)
                self.last = ids[-1]
            return ids

    def record(self, changes: Sequence[Change], reviewer: str, blind: bool) -> tuple[range, list[str | None]]:
        """Returns the ids of the new entries, which `revert` takes, and the tier that stands after each."""
        by_trial = {change.trial_no: change for change in changes}
        found: list[Draft] = []
        standing: list[str | None] = []

        def draft(_journal: Transaction) -> list[Draft]:
            decided: list[Draft] = []
            for trial, *identity, file_tier, known, old, opinions in self._states(list(by_trial)):
                if file_tier and not known:
                    found.append(_from_file(trial, identity, "found", None, file_tier))
                    old, opinions = file_tier, sole_opinion(FILE, file_tier)
                _, asked, tier, seen, *remarks = by_trial[trial]
                action, stands, opinions = merge(opinions, reviewer, blind, asked, tier, seen)
                standing.append(stands)
                decided.append((trial, reviewer, action, *identity, seen, old, tier, stands, opinions, *remarks))
            return found + decided

        return self._commit(draft)[len(found) :], standing

    def revert(self, step: range, reviewer: str, action: str) -> range:
        """Puts trials back as they were before a step, except those that someone has changed since."""
        earlier = f"journal where id < {step.start} and trial_no in (select trial_no from step)"
        query = sql(
            "revert", first=str(step.start), last=str(step.stop - 1), before=sql("latest_states", entries=earlier)
        )
        return self._commit(lambda _: self.store.rows(query, reviewer=reviewer, action=action))


def _applying(entries: str) -> str:
    return sql("apply_entries", latest=sql("latest_states", entries=entries))


def _from_file(trial: int, identity: list[Any], action: str, old: str | None, tier: str) -> Draft:
    return trial, FILE, action, *identity, None, old, tier, tier, sole_opinion(FILE, tier), None, None, None
