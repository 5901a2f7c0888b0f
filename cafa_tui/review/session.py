"""Someone looking at a run: who they are, what they are shown, and what they can take back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from cafa_tui import model
from cafa_tui.analysis.declaration import Analysis
from cafa_tui.analysis.registry import ANALYSES
from cafa_tui.analysis.runner import analysed_run, needed_by
from cafa_tui.db.store import literal, sql
from cafa_tui.errors import CafaError, RunChangedError
from cafa_tui.labels.opinions import FILE
from cafa_tui.labels.write_back import SAFE, write_back
from cafa_tui.model import Table, command_line
from cafa_tui.policy import Policy, load_policy
from cafa_tui.review import suggesting
from cafa_tui.review.run import ATTEMPTS, Options, Run, read_whole
from cafa_tui.runs.columns import column_name
from cafa_tui.scoring.masking.masks import hide_text

VIEWS = model.VIEWS
_REPLACEABLE = ("run", "labels", *(each.table for each in ANALYSES))


@dataclass
class Viewer:
    """One for all the runs that a person has open, so that a baseline is masked and blind whenever its candidate is."""

    name: str = ""
    blind: bool = False
    """They see no tier but their own."""
    reveal: bool = False


@dataclass(eq=False)
class Session:
    run: Run
    viewer: Viewer = field(default_factory=Viewer)
    baseline: "Session | None" = None
    undo_steps: list[range] = field(default_factory=list)
    redo_steps: list[range] = field(default_factory=list)
    teacher: Callable[["Session"], str] | None = None
    """Gives the SQL for what the labels of other runs teach."""

    def __post_init__(self) -> None:
        self.store, self.file, self.policy = self.run.store, self.run.file, self.run.policy

    @property
    def notices(self) -> list[str]:
        about_tiers = self.file.tier_notices + self.run.labels.notices + self.run.strays
        fault = self.run.analysis.first_fault
        broken = [f"{fault.cause} That trial, and any like it, is left out of CEER. {fault.remedy}"] if fault else []
        return broken + self.file.notices + ([] if self.viewer.blind else about_tiers)

    def identify(self, reviewer: str) -> None:
        """Says who labels from now on, under the spelling that the journal already has for them."""
        name = " ".join(reviewer.split())
        if name and self.run.labels.last:
            known = "select reviewer from journal where lower(reviewer) = lower($name) order by id limit 1"
            name = self.store.value(known, name=name) or name
        if name == FILE:
            raise CafaError(f"{FILE} stands for tiers typed into the run file.", "Give a person's name.")
        if self.viewer.blind and name != self.viewer.name:
            self.undo_steps, self.redo_steps = [], []  # Nobody takes back a tier that they cannot see.
        self.viewer.name = name

    def open_beside(self, path: Path) -> "Session":
        """Another run, only to be read, under this one's policy."""
        return Session(read_whole(path, replace(self.run.options, read_only=True), self.policy), self.viewer)

    def reopened(self) -> "Session":
        """The run as the file has it now."""
        labels = self.run.labels
        fresh = Session(read_whole(self.file.path, self.run.options, self.policy), self.viewer, self.baseline)
        fresh.teacher = self.teacher
        if fresh.run.labels.last >= labels.last:
            fresh.undo_steps, fresh.redo_steps = self.undo_steps, self.redo_steps
        fresh.run.labels.decided = labels.decided and labels.unsaved
        return fresh

    def save(self) -> None:
        """Writes the labels back. Raises RunChangedError on an outside change."""
        write_back(self.run.labels)

    def save_merging(self) -> "Session":
        """Writes the labels back, reading the run again if it has changed. Returns the session that was saved."""
        session = self
        for _ in range(ATTEMPTS):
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

    @cached_property
    def rules(self) -> str:
        return suggesting.rules_case(self.store, self.policy)

    def lessons(self) -> str:
        """A blind reviewer learns only from their own labels."""
        others = self.teacher(self) if self.teacher and not self.viewer.blind else ""
        return suggesting.OWN_LESSONS + (f" union all {others}" if others else "")

    def _names(self, *queries: str) -> set[str]:
        names = set().union(*map(self.store.names_in, queries))
        if not names.isdisjoint(suggesting.COLUMNS):
            names |= {"entity_changes", *self.store.names_in(f"select {self.rules}")}
        return names

    def needs(self, query: str) -> set[Analysis]:
        return needed_by(self._names(query))

    def scoped(self, query: str, needs: Iterable[Analysis] | None = None, wait: bool = True, **inputs: str) -> str:
        """A query with the `VIEWS` in reach. The analyses that it needs are worked out first, and the rest left out.

        Each of `inputs` is a query. One with the name of a table stands in for it, and any other may read the views.
        """
        steps = {name: text for name, text in inputs.items() if name in _REPLACEABLE}
        names = self._names(query, *(inputs[name] for name in inputs.keys() - steps))
        joined = needed_by(names) if needs is None else set(needs)
        if wait:
            self.run.analysis.ensure(joined)
        blind = self.viewer.blind
        if blind:
            steps["viewer"] = f"select {literal(self.viewer.name)} as name"
        if "trials" in names:
            steps["analysed_run"] = analysed_run(
                joined, "(select * replace (null::text as file_tier) from run)" if blind else "run"
            )
            steps["shown_labels"] = sql("views/blind_labels") if blind else "from labels"
        if "label_history" in names:
            steps["shown_journal"] = sql("views/blind_journal") if blind else "from journal union all from unlogged"
        steps |= {name: sql(f"views/{name}") for name in reversed(VIEWS) if name in names}
        if "trials" in names and not names.isdisjoint(suggesting.COLUMNS):
            added = suggesting.suggested(self.rules, self.policy, self.lessons())
            steps["trials"] = f"with trials as not materialized (\n{steps['trials']}\n) from (\n{added}\n)"
        steps |= inputs
        listed = ", ".join(f"{name} as not materialized (\n{text}\n)" for name, text in steps.items())
        return f"with {listed} from (\n{query}\n)" if steps else query

    def table(self, query: str, **parameters: object) -> Table:
        return self.store.table(self.scoped(query), **parameters)

    def value(self, query: str, **parameters: object) -> Any:
        return self.store.value(self.scoped(query), **parameters)

    def take(self, table: str, source: "Session", theirs: str, query: str = "from theirs") -> None:
        """Makes a table here from a query on another run."""
        self.store.take(table, self.scoped(query), source.store, source.scoped(theirs))

    def columns(self) -> list[str]:
        return self.store.table(self.scoped("from trials limit 0")).columns + list(suggesting.COLUMNS)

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
        """Text that belongs to no one trial, with its masks in place."""
        return text if self.viewer.reveal else hide_text(text, self.policy.sensitive)

    def command(self, test_id: str, condition: str, trial_no: int | None) -> str:
        """The command line that opens a trial. It needs a number only among repeats of its test and condition."""
        words, default = ["cafa-tui", "review", str(self.file.path)], Options()
        options = {"trial": test_id, "condition": condition} | ({"trial-no": str(trial_no)} if trial_no else {})
        if self.baseline:
            options["baseline"] = str(self.baseline.file.path)
        for name in ("encoding", "language", "policy"):
            if (value := getattr(self.run.options, name)) != getattr(default, name):
                options[name] = str(value)
        for name, value in options.items():
            words += [f"--{name}={value}"] if value.startswith("-") else [f"--{name}", value]
        return command_line(words)


def open_session(
    path: Path, options: Options | None = None, policy: Policy | None = None, viewer: Viewer | None = None
) -> Session:
    options, viewer = options or Options(), viewer or Viewer()
    session = Session(read_whole(path, options, policy or load_policy(options.policy, path)), viewer)
    session.identify(viewer.name)
    return session
