"""Fills the store's tables that come from Python, each once, and only when a query needs it."""

import atexit
import os
import re
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from cafa_tui.errors import CafaError
from cafa_tui.model import Progress
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.store import Store, sql
from cafa_tui.runs.tasks import checkpoint
from cafa_tui.scoring import batches
from cafa_tui.scoring.evidence import Settings

if TYPE_CHECKING:
    from multiprocessing.pool import Pool


@dataclass(frozen=True)
class Pass:
    title: str
    table: str
    work: batches.Work
    batch: int
    """How many trials make about a tenth of a second's work."""
    names: str
    """The columns and views that depend on it."""
    condition: str = "true"


_FAILED = "audio_task_success is false"
SCORES = Pass(
    "Scoring",
    "scores",
    batches.scores,
    20_000,
    "wer ceer substitutions deletions insertions word_errors reference_words ceer_error_count ceer_reference_count "
    "wrong_entities second_look",
)
CONFUSIONS = Pass("Grouping", "confusion_rows", batches.confusion_rows, 10_000, "confusions confusion_rows", _FAILED)
FAILED_ENTITIES = Pass(
    "Comparing entities", "entity_rows", batches.entity_rows, 4000, "entity_diffs entity_rows", _FAILED
)
OTHER_ENTITIES = Pass(
    "Comparing entities", "entity_rows", batches.entity_rows, 4000, "entity_diffs", f"not ({_FAILED})"
)
MASKS = Pass("Masking", "masks", batches.masks, 10_000, "")
MEANINGS = Pass(
    "Reading meaning",
    "meanings",
    batches.meanings,
    2000,
    "semantic_wer entity_wer semantic_errors semantic_words entity_errors entity_words reference_text_entities "
    "transcript_text_entities text_entity_changes",
)
PASSES = (SCORES, CONFUSIONS, FAILED_ENTITIES, MASKS, MEANINGS, OTHER_ENTITIES)
IN_ADVANCE = PASSES[:-1]
"""What the app works out before anyone asks."""
_WORKERS = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)
_WORTH_A_POOL = 2


def names_in(query: str) -> set[str]:
    """The words of a query, outside its strings and comments."""
    return set(re.findall(r"'[^']*'|--.*|(\w+)", query.lower()))


def needed_by(query: str) -> set[Pass]:
    names = names_in(query)
    return {each for each in PASSES if not names.isdisjoint(each.names.split())}


@cache
def _pool() -> "Pool":
    import multiprocessing

    pool = multiprocessing.get_context("spawn").Pool(_WORKERS, batches.prepare_worker)
    # Left running, it would try to stop itself after the modules that it needs have gone.
    atexit.register(pool.terminate)
    return pool


def prepare_workers() -> None:
    """Call before standard error is taken over: Python hands it to the process that tracks the pool's locks."""
    if os.name == "posix":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()


class Analysis:
    def __init__(self, store: Store, file: RunFile, settings: Settings, progress: Progress | None) -> None:
        self._store, self._file, self.settings = store, file, settings
        self.progress = progress
        self.gentle = False
        """Small batches cost more in all, but never hold Python's lock for long enough to delay a key."""
        self._done = dict.fromkeys(PASSES, 0)
        self._locks = {each: threading.Lock() for each in PASSES}

    def is_done(self, each: Pass) -> bool:
        return self._done[each] >= self._file.trials

    def ensure(self, passes: Iterable[Pass]) -> None:
        """Does the work, or waits for the thread that is doing it. A cancelled pass goes on from where it stopped."""
        for each in sorted(passes, key=PASSES.index):
            while not self.is_done(each):
                checkpoint()
                if self._locks[each].acquire(timeout=0.05):
                    try:
                        self._fill(each)
                    finally:
                        self._locks[each].release()

    def _fill(self, each: Pass) -> None:
        for last, result in self._results(each):
            rows = self.refusing_broken_cells(result)
            self._store.append(each.table, rows)
            self._done[each] = last
            if self.progress:
                self.progress(each.title, last, self._file.trials)

    def _results(self, each: Pass) -> Iterator[tuple[int, Callable[[], list[Any]]]]:
        size = each.batch // (5 if self.gentle else 2)
        starts = range(self._done[each], self._file.trials, size)
        pooled = len(starts) * size > _WORTH_A_POOL * each.batch and _WORKERS > 1
        waiting: deque[tuple[int, Callable[[], list[Any]]]] = deque()
        for start in starts:
            last = min(start + size, self._file.trials)
            cases = self.cases(f"trial_no between {start + 1} and {last} and {each.condition}")
            arguments = each.work, cases, self.settings
            if pooled:
                waiting.append((last, _pool().apply_async(batches.run_batch, arguments).get))
            else:
                waiting.append((last, partial(batches.run_batch, *arguments)))
            if len(waiting) > 2 * _WORKERS * pooled:
                yield waiting.popleft()
        yield from waiting

    def cases(self, condition: str) -> str:
        return str(self._store.value(sql("cases", condition=condition)))

    def refusing_broken_cells(self, result: Callable[[], list[Any]]) -> list[Any]:
        try:
            return result()
        except batches.BrokenTrialError as error:
            trial_no, column, cause = error.args
            raise CafaError(
                f"{self._file.locate(trial_no)}: {column} {cause}.",
                'Write the cell like {"amount": 50}, or leave it blank.',
            ) from None
