"""A run's labels: the journal, mirrored in the store and kept in step with it."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from cafa_tui.db.store import Store, among, sql
from cafa_tui.errors import RunChangedError
from cafa_tui.labels.entries import draft, file_state, found_in_file
from cafa_tui.labels.file_edits import change_notices, typed_tiers, unknown_trials
from cafa_tui.labels.journal import Entry, Journal, Transaction, now
from cafa_tui.labels.matching import take_in
from cafa_tui.labels.opinions import FILE, Change, State, merge
from cafa_tui.labels.records import Draw, Proof, Record
from cafa_tui.labels.sample import Sample, load_sample
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.pairing import Identity, identities

_REMEMBERED = 2000


class LabelMirror:
    def __init__(self, store: Store, file: RunFile, read_only: bool) -> None:
        self.store, self.file, self.journal = store, file, Journal(file.journal, file.real)
        self.locked_out = file.journal.exists() and not os.access(file.journal, os.W_OK)
        self.read_only = read_only or self.locked_out or not os.access(file.real.parent, os.W_OK)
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
        self.old_tiers: list[int] = []
        """The trials whose cells hold the tier of an old copy of the file, and not their label."""
        self.decided = False
        """Someone has labelled here, or has asked for a write-back."""
        self.proofs: list[Proof] = []
        self.draws: list[Draw] = []
        self.sample: Sample | None = None
        self._edit_count = 0
        self._change_notices: list[str] = []
        self._upgraded = False
        self._identities: dict[int, Identity] = {}
        store.run(sql("journal/label_tables"))
        if self.journal.exists():
            self.reconcile(check=True)
            self._change_notices = change_notices(store)
        self._told = self._news

    @property
    def _news(self) -> tuple[int, ...]:
        return self.arrived, len(self.proofs), len(self.draws)

    @property
    def unsaved(self) -> bool:
        return not self.read_only and not self.holds_back and self.last > self.checked

    @property
    def overwritten(self) -> bool:
        """Something has written the file since it was last looked at, so it may lack labels that were saved."""
        return not self.read_only and self.file.current_signature() not in (None, self.file.signature)

    def poll(self) -> bool:
        """Takes in other people's labels, and says if there were any. Raises RunChangedError on an outside change."""
        if not self.sync() and self.file.current_signature():
            raise RunChangedError(self.file.name)
        told, self._told = self._told, self._news
        return told != self._told

    @property
    def holds_back(self) -> bool:
        """Looking replaces no tier in the file, so an old copy stays as it is until someone decides something."""
        return bool(self.old_tiers) and not self.decided

    @property
    def notices(self) -> list[str]:
        notices = []
        if self.old_tiers:
            notices.append(
                f"{self.file.name} is an earlier copy, and people's later labels stand in place of its tiers: "
                f"{len(self.old_tiers):,}. They are written at the next label or ctrl+s. To take the file's tiers "
                f"instead: cafa-tui label {self.file.name} --take-file"
            )
        if self.draws and not self.sample:
            notices.append("The run has changed since its sample was drawn, so that sample no longer counts.")
        if self._edit_count:
            notices.append(f"Tiers that were changed in the file itself, where the file wins: {self._edit_count:,}.")
        return notices + self._change_notices

    def sync(self) -> bool:
        """Takes in other people's entries and write-backs. Returns whether the file is still the run that was read."""
        with self.lock, self.journal.transaction(write=False) as journal:
            return self._catch_up(journal)

    def _catch_up(self, journal: Transaction) -> bool:
        last = journal.last_id()
        if last < self.last:
            raise RunChangedError(self.journal.path.name)
        if last > self.last:
            take_in(self.store, self.file, journal.entries(self.last), "journal")
            self._apply(self.last)
            self.last = self.arrived = last
        if proofs := journal.records(Proof, len(self.proofs)):
            self.store.append("proofs", proofs)
            self.proofs += proofs
        if draws := journal.records(Draw, len(self.draws)):
            self.sample = load_sample(self.store, self.file, self.draws + draws)
            self.draws += draws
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
        """Logs what the file holds and the journal did not put there."""
        with self.lock:
            with self.journal.transaction(write=False) as journal:
                if check:
                    journal.check()
                drafts, seen = self._edits(journal), (self.last, self.file.signature)

            def current(journal: Transaction) -> list[Entry]:
                """Another process may have written between the two transactions."""
                is_same = self._catch_up(journal) and (self.last, self.file.signature) == seen
                return drafts if is_same else self._edits(journal)

            if drafts and self.read_only:
                time = now()
                numbered = (each._replace(time=time, subject=each.subject or -each.trial_no) for each in drafts)
                self.store.append("unlogged", numbered)
                self.store.run(_applying("unlogged"))
            elif drafts:
                self.commit(current)
            self._edit_count += sum(each.action == "outside edit" for each in drafts)

    def _edits(self, journal: Transaction) -> list[Entry]:
        if not self._catch_up(journal):
            raise RunChangedError(self.file.name)
        if self.written:
            return []
        saves = [save for save in journal.saves() if save.done or save.after == self.file.signature]
        states = [0, *(save.through for save in saves if self.file.text)]
        self.saved = states[-1]
        typed, self.old_tiers = typed_tiers(self.store, self.states, states)
        return [*typed, *unknown_trials(self.store, self.states, "outside edit" if saves else "found")]

    def identities(self, trials: Sequence[int]) -> list[Identity]:
        """In the run's order. Asking for a page beforehand makes its labels quicker."""
        known = self._identities
        if all(trial in known for trial in trials):
            return sorted(known[trial] for trial in trials)
        rows = identities(self.store, self.file, among(trials))
        if len(rows) < _REMEMBERED:
            self._identities = (known if len(known) < _REMEMBERED else {}) | {row.number: row for row in rows}
        return rows

    def states(self, trials: Sequence[int]) -> list[tuple[Identity, State]]:
        query = f"select trial_no, subject, tier, opinions, doubt from labels where {among(trials)}"
        states = {row[0]: State._make(row[1:]) for row in self.store.rows(query)} if trials else {}
        unknown = State()
        return [(row, states.get(row.number, unknown)) for row in self.identities(trials)]

    def _upgrades(self) -> list[Entry]:
        """Describes anew the trials that only format 1 describes, so that their labels outlast a change of form."""
        query = "select trial_no from journal where trial_no is not null group by trial_no having count(traits) = 0"
        numbers = [] if self._upgraded else [number for (number,) in self.store.rows(query)]
        return [draft(trial, state, state, FILE, "upgraded", None) for trial, state in self.states(numbers)]

    def commit(self, drafts: Callable[[Transaction], Iterable[Entry]]) -> range:
        """Adds entries under the journal's lock, and to the mirror only once they are durable. Returns their ids."""
        assert not self.read_only
        with self.lock:
            with self.journal.transaction(write=True) as journal:
                self._catch_up(journal)
                upgrades, time, first = self._upgrades(), now(), self.last + 1
                subjects: dict[int, int] = {}
                entries = [
                    each._replace(
                        id=id_, time=each.time or time, subject=each.subject or subjects.setdefault(each.trial_no, id_)
                    )
                    for id_, each in enumerate([*upgrades, *drafts(journal)], first)
                ]
                journal.add_entries(entries)

            if entries:
                # This takes longer than the commit, and the screen need not wait for it.
                self.store.postpone(partial(self.store.append, "journal", entries), partial(self._apply, first - 1))
            self.last, self._upgraded = self.last + len(entries), True
            return range(first + len(upgrades), self.last + 1)

    def keep(self, records: Sequence[Record]) -> None:
        with self.lock, self.journal.transaction(write=True) as journal:
            for record in records:
                journal.add_record(record)
        self.sync()

    def record(self, changes: Sequence[Change], reviewer: str, blind: bool) -> tuple[range, list[str | None]]:
        """Returns the ids of the new entries, which `revert` takes, and the tier that stands after each."""
        by_trial = {change.trial_no: change for change in changes}
        found: list[Entry] = []
        decided: list[Entry] = []

        def drafts(_journal: Transaction) -> list[Entry]:
            for trial, state in self.states(list(by_trial)):
                if trial.file_tier and not state.subject:
                    found.append(found_in_file(trial, state))
                    state = file_state(trial)
                _, asked, tier, seen, note, owner, origin = by_trial[trial.number]
                action, stands, opinions = merge(state.opinions, reviewer, blind, asked, tier, seen)
                after = State(0, stands, opinions, state.doubt if asked == "note" else None)
                decided.append(draft(trial, state, after, reviewer, action, tier, seen, note, owner, origin))
            return found + decided

        self.decided = True
        return self.commit(drafts)[len(found) :], [each.stands for each in decided]

    def revert(self, step: range, reviewer: str, action: str) -> range:
        """Puts trials back as they were before a step, except those that someone has changed since."""
        earlier = f"journal where id < {step.start} and trial_no in (select trial_no from step)"
        query = sql(
            "journal/revert",
            first=str(step.start),
            last=str(step.stop - 1),
            before=sql("journal/latest_states", entries=earlier),
        )

        def drafts(_journal: Transaction) -> Iterable[Entry]:
            rows = {row[0]: row[1:] for row in self.store.rows(query)}
            for trial, state in self.states(list(rows)):
                tier, opinions, doubt, note, owner = rows[trial.number]
                yield draft(
                    trial, state, State(0, tier, opinions, doubt), reviewer, action, tier, state.tier, note, owner
                )

        self.decided = True
        return self.commit(drafts)


def _applying(entries: str) -> str:
    return sql("journal/apply_entries", latest=sql("journal/latest_states", entries=entries))
