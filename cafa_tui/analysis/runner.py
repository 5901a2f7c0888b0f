"""Fills the store's tables that come from Python, each once, and only when a query needs it."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from cafa_tui.analysis import batch as batches
from cafa_tui.analysis.pool import shared_out
from cafa_tui.db.store import Store, sql
from cafa_tui.db.syntax import names_in
from cafa_tui.db.tasks import CORES, checkpoint, give_way
from cafa_tui.errors import CafaError
from cafa_tui.model import Progress
from cafa_tui.runs.file import RunFile
from cafa_tui.scoring.evidence import Settings


@dataclass(frozen=True)
class Pass:
    title: str
    table: str
    work: batches.Work
    batch: int
    """The most trials in one job: enough to outweigh its query, and few enough to cancel without a wait."""
    names: str
    """The columns and views that depend on it."""
    condition: str = "true"
    """The trials that it has any use for."""


_FAILED = "audio_task_success is false"
SCORES = Pass(
    "Scoring",
    "scores",
    batches.scores,
    20_000,
    "wer ceer substitutions deletions insertions word_errors reference_words ceer_error_count ceer_reference_count "
    "wrong_entities second_look",
)
CONFUSIONS = Pass("Grouping", "confusion_rows", batches.confusion_rows, 20_000, "confusions confusion_rows", _FAILED)
FAILED_ENTITIES = Pass(
    "Comparing entities", "entity_rows", batches.failed_entities, 4000, "entity_diffs entity_rows", _FAILED
)
OTHER_ENTITIES = Pass(
    "Comparing entities", "entity_rows", batches.other_entities, 4000, "entity_diffs", f"not ({_FAILED})"
)
MASKS = Pass("Masking", "masks", batches.masks, 20_000, "")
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
_WORTH_A_POOL = 2


def needed_by(query: str) -> set[Pass]:
    names = names_in(query)
    return {each for each in PASSES if not names.isdisjoint(each.names.split())}


class Analysis:
    def __init__(
        self, store: Store, file: RunFile, settings: Settings, progress: Progress | None, background: bool
    ) -> None:
        self._store, self._file, self.settings, self._background = store, file, settings, background
        self.progress = progress
        self._done = dict.fromkeys(PASSES, 0)
        self._locks = {each: threading.Lock() for each in PASSES}

    def is_done(self, each: Pass) -> bool:
        return self._done[each] >= self._file.trials

    def ensure(self, passes: Iterable[Pass], reached: Callable[[int], None] = lambda trial_no: None) -> None:
        """Does the work, or waits for the thread that is doing it. A cancelled pass goes on from where it stopped."""
        wanted = sorted(passes, key=PASSES.index)
        for each in wanted:
            while not self.is_done(each):
                checkpoint()
                if self._locks[each].acquire(timeout=0.05):
                    try:
                        # A command has one thread, and waits for all. In the app, no pass may wait for a slower one.
                        abreast = [other for other in wanted if self._done[other] == self._done[each]]
                        for _ in self._fill([each] if self._background else abreast):
                            reached(min(map(self._done.__getitem__, wanted)))
                    finally:
                        self._locks[each].release()

    def _fill(self, passes: list[Pass]) -> Iterator[None]:
        """Yields after each batch. Passes done together share the fetching of trials, and their words and cells."""
        slowest, total = min(passes, key=lambda each: each.batch), self._file.trials
        batch, wanted = slowest.batch, " or ".join(each.condition for each in passes)
        # A batch costs a query, but only many batches are shared out evenly.
        size = batch // 5 if self._background else min(max(total // (4 * CORES), batch // 4), batch)

        def job(start: int) -> Callable[[], list[Any]]:
            give_way()
            cases = self.cases(f"trial_no between {start + 1} and {start + size} and ({wanted})")
            return partial(batches.run_batch, [each.work for each in passes], cases, self.settings)

        starts = range(self._done[slowest], total, size)
        jobs = map(job, starts)
        results = shared_out(jobs, self._background) if total > _WORTH_A_POOL * batch else (job() for job in jobs)
        for _ in starts:
            for each, rows in zip(passes, self.refusing_broken_cells(partial(next, results)), strict=True):
                give_way()
                self._store.append(each.table, rows)
                self._done[each] = min(self._done[each] + size, total)
            if self.progress:
                self.progress(slowest.title, self._done[slowest], total)
            yield

    def cases(self, condition: str) -> list[str]:
        return [text for (text,) in self._store.rows(sql("staging/cases", condition=condition))]

    def refusing_broken_cells(self, result: Callable[[], list[Any]]) -> list[Any]:
        try:
            return result()
        except batches.BrokenTrialError as error:
            trial_no, column, cause = error.args
            raise CafaError(
                f"{self._file.locate(trial_no)}: {column} {cause}.",
                'Write the cell like {"amount": 50}, or leave it blank.',
            ) from None
