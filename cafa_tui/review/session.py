"""An open run: its trials, its labels, and who is looking at them."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from cafa_tui.analysis.outcomes import judge_entities
from cafa_tui.analysis.runner import MEANINGS, SCORES, Analysis, Pass, needed_by
from cafa_tui.db.store import Store, literal, sql
from cafa_tui.db.syntax import names_in
from cafa_tui.db.tasks import Task as Task
from cafa_tui.db.tasks import hold_long_work as hold_long_work
from cafa_tui.errors import CafaError, RunChangedError
from cafa_tui.labels.mirror import LabelMirror
from cafa_tui.labels.opinions import FILE
from cafa_tui.labels.strays import stray_notices
from cafa_tui.labels.write_back import SAFE, check_whole, write_back
from cafa_tui.model import Progress, Table
from cafa_tui.policy import Policy, load_policy
from cafa_tui.review.masked_results import run_secrets
from cafa_tui.runs.columns import column_name
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.loading import read_run
from cafa_tui.scoring.evidence import Settings
from cafa_tui.scoring.masking.masks import hide_text

VIEWS = ("trials", "entity_diffs", "confusions", "label_history")
_ATTEMPTS = 5


@dataclass(frozen=True)
class Options:
    """How to read a run."""

    encoding: str = "utf-8"
    language: str = "en"
    policy: Path | None = None
    read_only: bool = False
    progress: Progress | None = None
    background: bool = False
    """Analysis then costs more in all, but never holds Python's lock for long enough to delay a key."""


class Session:
    """Use `open_review`, which tries again when the file is written while it is being read."""

    def __init__(self, path: Path, options: Options, policy: Policy) -> None:
        self.options, self.policy = options, policy
        self.store = store = Store()
        self.file = RunFile(path, options.encoding)
        check_whole(self.file)
        read_run(store, self.file, options.language, policy)
        store.seal()
        store.run(
            sql(
                "staging/weights",
                weights=" ".join(f"when '{tier}' then {weight}" for tier, weight in policy.weights.items()),
                high_risk=literal(policy.high_risk),
                lowest=str(min(policy.weights.values())),
                highest=str(max(policy.weights.values())),
                owners=" ".join(f"when '{name}' then {literal(owner)}" for name, owner in policy.owners.items()),
            )
        )
        settings = Settings(policy.lexicon, policy.sensitive)
        self.analysis = Analysis(store, self.file, settings, options.progress, options.background)
        if policy.outcome == "entities":
            judge_entities(store, self.file, self.analysis)
        self.labels = LabelMirror(store, self.file, options.read_only)
        self._told = self.labels.arrived
        self._strays = [] if self.read_only else stray_notices(self.labels)
        store.hide = lambda message: hide_text(message, policy.sensitive, run_secrets(self))
        self.reveal = False
        self.baseline: Session | None = None
        self.undo_steps: list[range] = []
        self.redo_steps: list[range] = []
        self.identify("", blind=False)

    @property
    def read_only(self) -> bool:
        return self.labels.read_only

    @property
    def unsaved(self) -> bool:
        return not self.read_only and not self.labels.holds_back and self.labels.last > self.labels.checked

    @property
    def overwritten(self) -> bool:
        """Something has written the file since it was last looked at, so it may lack labels that were saved."""
        return not self.read_only and self.file.current_signature() not in (None, self.file.signature)

    @property
    def notices(self) -> list[str]:
        return self.file.notices + ([] if self.blind else self.file.tier_notices + self.labels.notices + self._strays)

    def identify(self, reviewer: str, blind: bool) -> None:
        """Says who labels from now on. A blind reviewer sees no tier but their own."""
        self.reviewer, self.blind = " ".join(reviewer.split()), blind
        if self.reviewer and self.labels.last:
            known = "select reviewer from journal where lower(reviewer) = lower($name) order by id limit 1"
            self.reviewer = self.store.value(known, name=self.reviewer) or self.reviewer
        if self.reviewer == FILE:
            raise CafaError(f"{FILE} stands for tiers typed into the run file.", "Give a person's name.")
        name = literal(self.reviewer if blind else None)
        self.store.run(f"create or replace macro blind_reviewer() as {name}::text")
        if self.baseline:
            self.baseline.identify(reviewer, blind)

    def open_beside(self, path: Path) -> "Session":
        """Another run, only to be read, under this one's policy."""
        other = open_session(path, replace(self.options, read_only=True), self.policy)
        other.identify(self.reviewer, self.blind)
        return other

    def reopened(self) -> "Session":
        """The run as the file has it now, for the same reviewer."""
        last = self.labels.last
        fresh = open_session(self.file.path, self.options, self.policy)
        fresh.baseline = self.baseline
        if fresh.labels.last >= last:
            fresh.undo_steps, fresh.redo_steps = self.undo_steps, self.redo_steps
        fresh.labels.decided = self.labels.decided and self.labels.last > self.labels.checked
        fresh.identify(self.reviewer, self.blind)
        return fresh

    def poll(self) -> bool:
        """Takes in other people's labels, and says if there were any. Raises RunChangedError on an outside change."""
        if not self.labels.sync() and self.file.current_signature():
            raise RunChangedError(self.file.name)
        told, self._told = self._told, self.labels.arrived
        return told != self._told

    def save(self) -> None:
        """Writes the labels back. Raises RunChangedError on an outside change."""
        write_back(self.labels)

    def save_merging(self) -> "Session":
        """Writes the labels back, reading the run again if it has changed. Returns the review that was saved."""
        session = self
        for _ in range(_ATTEMPTS):
            try:
                session.save()
                return session
            except RunChangedError:
                pass
            try:
                session = session.reopened()
            except CafaError as error:
                raise CafaError(f"The file changed, and was not written. {error}", f"{SAFE}.") from error
        raise RunChangedError(self.file.name)

    def scoped(self, query: str, needs: Iterable[Pass] | None = None, **slots: str) -> str:
        """A query with the `VIEWS` in reach. What it needs is worked out first, and what it does not is left out."""
        needs = needed_by(query) if needs is None else set(needs)
        self.analysis.ensure(needs)
        tables = {p.table: p.table if p in needs else f"(from {p.table} where false)" for p in (SCORES, MEANINGS)}
        # Every trial has its scores by now, and an inner join is the quicker kind.
        tables["scored"] = "inner" if SCORES in needs else "left"
        slots = {"run": "run", "labels": "labels", "more": "", **tables, **slots}
        names = names_in(query)
        views = [f"{name} as not materialized (\n{sql(name, **slots)})" for name in VIEWS if name in names]
        return f"with {', '.join(views)} from (\n{query}\n)" if views else query

    def table(self, query: str, **parameters: object) -> Table:
        return self.store.table(self.scoped(query), **parameters)

    def value(self, query: str, **parameters: object) -> Any:
        return self.store.value(self.scoped(query), **parameters)

    def take(self, table: str, source: "Session", theirs: str, query: str = "from theirs") -> None:
        """Makes a table here from a query on another run."""
        self.store.take(table, self.scoped(query), source.store, source.scoped(theirs))

    def columns(self) -> list[str]:
        return self.store.table(self.scoped("from trials limit 0")).columns

    def column(self, typed: str) -> str:
        """The column that someone means."""
        name, known = column_name(typed), self.columns()
        if name not in known:
            close = get_close_matches(name, known, 1)
            remedy = f"Did you mean {close[0]}? " if close else ""
            own = ", ".join(column.name for column in self.file.columns)
            raise CafaError(f"{self.file.name} has no column {typed!r}.", f"{remedy}Its own columns are {own}.")
        return name

    def shown(self, text: str) -> str:
        """Free text, such as a note, with its masks in place."""
        return text if self.reveal else hide_text(text, self.policy.sensitive)

    def command(self, test_id: str, condition: str, trial_no: int | None) -> str:
        """The command line that opens a trial. It needs a number only among repeats of its test and condition."""
        words, default = ["cafa-tui", "review", str(self.file.path)], Options()
        options = {"trial": test_id, "condition": condition} | ({"trial-no": str(trial_no)} if trial_no else {})
        options |= {"baseline": str(self.baseline.file.path)} if self.baseline else {}
        for name in ("encoding", "language", "policy"):
            if (value := getattr(self.options, name)) != getattr(default, name):
                options[name] = str(value)
        for name, value in options.items():
            words += [f"--{name}={value}"] if value.startswith("-") else [f"--{name}", value]
        return shlex.join(words)


def open_session(path: Path, options: Options | None = None, policy: Policy | None = None) -> Session:
    options = options or Options()
    policy = policy or load_policy(options.policy, path)
    for _ in range(_ATTEMPTS):
        try:
            return Session(path, options, policy)
        except RunChangedError:
            continue
    raise RunChangedError(path.name)
