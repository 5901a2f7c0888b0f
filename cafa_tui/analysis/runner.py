"""Fills the table of each analysis, once, and only when a query needs it."""

import math
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from cafa_tui.analysis.batches import Faults, Rows, run_batch
from cafa_tui.analysis.declaration import Analysis, Case, Packed, read_cases
from cafa_tui.analysis.pool import shared_out
from cafa_tui.analysis.registry import ANALYSES
from cafa_tui.db.store import Store, identifier, sql
from cafa_tui.db.tasks import CORES, Pause, checkpoint
from cafa_tui.errors import CafaError
from cafa_tui.model import Progress
from cafa_tui.runs.file import RunFile
from cafa_tui.scoring.evidence import Settings

_WORTH_A_POOL = 2
_LEAST_JOB = 1000
_USUAL_LENGTH = 100
"""The bytes of a turn that the analyses' batch sizes are meant for."""


def _ranges(done: int, total: int, largest: int) -> Iterator[tuple[int, int]]:
    """The first and last trial of each job. A job costs a query, but only small ones let the cores end together."""
    while done < total:
        size = min(max((total - done) // (4 * CORES), largest // 20, _LEAST_JOB), largest)
        yield done + 1, min(done + size, total)
        done += size


def needed_by(names: Collection[str]) -> set[Analysis]:
    """The analyses behind any of these columns and views."""
    return {each for each in ANALYSES if any(name in names for name in (*each.shown_columns, *each.used_by))}


def analysed_run(joined: Collection[Analysis], source: str) -> str:
    """The run with the columns of every analysis. Those that are not `joined` are null, which costs nothing."""
    columns, joins = ["run.*"], ""
    for each in (each for each in ANALYSES if each.in_trials):
        for name in each.shown_columns:
            kind, value = each.derived.get(name) or (each.columns[name], name)
            columns.append(f"{value} as {name}" if each in joined else f"null::{kind} as {name}")
        if each in joined:
            joins += f" {'join' if each.only == 'true' else 'left join'} {each.table} using (trial_no)"
    return f"select {', '.join(columns)} from {source} as run{joins}"


class Runner:
    def __init__(
        self, store: Store, file: RunFile, settings: Settings, progress: Progress | None, background: bool
    ) -> None:
        self._store, self._file, self.settings, self._background = store, file, settings, background
        self.progress = progress
        self._done = dict.fromkeys(ANALYSES, 0)
        self._locks = {each: threading.Lock() for each in ANALYSES}
        self.broken: Faults = {}
        """The app goes on without these trials' entities. A command refuses the run."""
        self.first_fault: CafaError | None = None
        self._contexts: dict[Analysis, Any] = {}
        tables = {each.table: ", ".join(map(" ".join, each.columns.items())) for each in ANALYSES}
        store.run("; ".join(f"create table {table} (trial_no int, {columns})" for table, columns in tables.items()))

    def context(self, each: Analysis) -> Any:
        if each.context and each not in self._contexts:
            self._contexts[each] = each.context(self._store)
        return self._contexts.get(each)

    def forget(self, each: Analysis) -> None:
        """For when its context has changed."""
        with self._locks[each]:
            self._done[each] = 0
            self._contexts.pop(each, None)
            self._store.run(f"delete from {each.table}")

    def is_done(self, each: Analysis) -> bool:
        return self._done[each] >= self._file.trials

    def ensure(self, analyses: Iterable[Analysis], reached: Callable[[int], None] = lambda trial_no: None) -> None:
        """Does the work, or waits for the thread that is doing it. Cancelled work goes on from where it stopped."""
        wanted = sorted(analyses, key=ANALYSES.index)
        for each in wanted:
            while not self.is_done(each):
                checkpoint()
                if self._locks[each].acquire(timeout=0.05):
                    try:
                        # A command has one thread, and waits for all. In the app, none may wait for a slower one.
                        abreast = [other for other in wanted if self._done[other] == self._done[each]]
                        for _ in self._fill([each] if self._background else abreast):
                            reached(min(map(self._done.__getitem__, wanted)))
                    finally:
                        self._locks[each].release()

    def _fill(self, analyses: list[Analysis]) -> Iterator[None]:
        """Yields after each batch."""
        slowest, total = min(analyses, key=lambda each: each.batch), self._file.trials
        wanted = " or ".join(each.only for each in analyses)
        batch = slowest.batch / max(self._file.mean_length / _USUAL_LENGTH, 1)
        # The app must be able to drop a job without a wait. A command only gains by fewer queries.
        largest = math.ceil(batch / 2 if self._background else 3 * batch)
        ranges = list(_ranges(self._done[slowest], total, largest))
        jobs = (self._job(analyses, f"trial_no between {first} and {last} and ({wanted})") for first, last in ranges)
        results = (
            shared_out(jobs, len(ranges), self._background)
            if total > _WORTH_A_POOL * batch
            else (job() for job in jobs)
        )
        for _, last in ranges:
            for each, rows in zip(analyses, self._checked(*next(results)), strict=True):
                self._store.append_gently(each.table, rows)
                if each.finish and last == total:
                    # A cancelled job must not stop between its last rows and this, or they would be added twice.
                    self._store.uninterrupted(partial(self._store.run, each.finish))
                self._done[each] = last
            if self.progress:
                self.progress(slowest.title, self._done[slowest], total)
            Pause.heed()
            yield

    @contextmanager
    def briefly(self, each: Analysis, condition: str) -> Iterator[None]:
        """Inside the block, the analysis is as if the run had only these trials. It is for a command's one thread."""
        self._store.append(each.table, self.rows_now([each], f"{condition} and {each.only}")[0])
        self._store.run(each.finish)
        self._done[each] = self._file.trials
        try:
            yield
        finally:
            self.forget(each)

    def rows_now(self, analyses: Sequence[Analysis], condition: str) -> list[Rows]:
        """The rows of a few trials, worked out on the spot by the same functions, and not stored."""
        return self._checked(*self._job(analyses, condition)())

    def cases(self, each: Analysis, condition: str) -> Iterator[Case]:
        return (case for packed in self._packed(each.inputs, condition) for case in read_cases(packed, each.inputs))

    def _packed(self, inputs: Sequence[str], condition: str) -> list[Packed]:
        cells = "".join(f", joined(coalesce({identifier(name)}::text, ''))" for name in inputs)
        return self._store.rows(sql("staging/cases", condition=condition, inputs=cells))

    def _job(self, analyses: Sequence[Analysis], condition: str) -> Callable[[], tuple[list[Rows], Faults]]:
        inputs = list(dict.fromkeys(name for each in analyses for name in each.inputs))
        functions = [partial(each.function, self.context(each)) if each.context else each.function for each in analyses]
        return partial(run_batch, functions, self._packed(inputs, condition), inputs, self.settings)

    def _checked(self, rows: list[Rows], faults: Faults) -> list[Rows]:
        if faults and not self.broken:
            cause = f"{self._file.locate(min(faults))}: {faults[min(faults)]}."
            fault = CafaError(cause, 'Write the cell like {"amount": 50}, or leave it blank.')
            if not self._background:
                raise fault
            self.first_fault = fault
        self.broken |= faults
        return rows
