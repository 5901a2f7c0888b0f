"""The work done on every trial of a run, a batch at a time. Each function yields the rows of one table."""

import gc
import os
import signal
from collections.abc import Callable, Iterator
from typing import Any

from cafa_tui.scoring.alignment import count_edits
from cafa_tui.scoring.entities import COSTS, BrokenCellError, compare, read_cell
from cafa_tui.scoring.evidence import Evidence, Settings, as_cell, evidence_of, language_code
from cafa_tui.scoring.words import split

Case = tuple[int, str, str, str, str, str]
"""Trial number, said, heard, expected entities, predicted entities, language."""
Results = Iterator[tuple[Any, ...]]
Work = Callable[[list[Case], Settings], Results]


def scores(cases: list[Case], _settings: Settings) -> Results:
    last, said_words = None, []
    for trial, said, heard, expected_cell, predicted_cell, language in cases:
        if said != last:
            last, said_words = said, split(said)
        edits = (0, 0, 0) if said == heard else count_edits(said_words, split(heard))
        expected, predicted = read_cell(expected_cell), read_cell(predicted_cell)
        if expected is None:
            yield trial, len(said_words), *edits, None, None, None
        elif expected == predicted:
            yield trial, len(said_words), *edits, len(expected), 0, None
        else:
            wrong = [row for row in compare(expected, predicted or (), language_code(language)) if COSTS[row.status]]
            errors, names = sum([COSTS[row.status] for row in wrong]), " ".join([row.name for row in wrong])
            yield trial, len(said_words), *edits, len(expected), errors, names or None


def _each(cases: list[Case], settings: Settings) -> Iterator[tuple[int, Evidence]]:
    for trial, said, heard, expected, predicted, language in cases:
        yield trial, evidence_of(said, heard, expected, predicted, language, settings)


def _meaning_row(trial: int, evidence: Evidence) -> tuple[Any, ...]:
    if not (meaning := evidence.meaning):
        return trial, *[None] * 7
    cells = [as_cell((entity.kind, entity.value) for entity in side) for side in evidence.text_entities]
    counts = meaning.entity_errors, meaning.entity_words, meaning.semantic_errors, meaning.semantic_words
    return trial, *counts, *cells, evidence.text_changes()


def meanings(cases: list[Case], settings: Settings) -> Results:
    return (_meaning_row(trial, evidence) for trial, evidence in _each(cases, settings))


def confusion_rows(cases: list[Case], settings: Settings) -> Results:
    for trial, evidence in _each(cases, settings):
        plain = evidence.confusions(True)
        shown = evidence.confusions(False) if plain and any(evidence.masks) else plain
        for confusion, masked in dict(zip(plain, shown, strict=True)).items():
            yield trial, confusion, None if masked == confusion else masked


def entity_rows(cases: list[Case], settings: Settings) -> Results:
    for trial, evidence in _each(cases, settings):
        source, rows = (
            ("annotated", evidence.annotated_rows) if any(evidence.cells) else ("from text", evidence.text_rows)
        )
        for row, shown in zip(rows(True), rows(False), strict=True):
            yield trial, source, *row, shown.expected, shown.predicted


def masks(cases: list[Case], settings: Settings) -> Results:
    for trial, evidence in _each(cases, settings):
        cells = evidence.hidden_cell(0), evidence.hidden_cell(1)
        if any(cells) or any(evidence.masks):
            yield trial, evidence.text(0, False), evidence.text(1, False), *cells


class BrokenTrialError(Exception):
    """The trial, the column, and what is wrong with its cell."""


def prepare_worker() -> None:
    """Workers give way to the screen, leave ctrl+c to their parent, and make no cycles to collect."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    if hasattr(os, "nice"):
        os.nice(19)


def run_batch(work: Work, batch: str, settings: Settings) -> list[tuple[Any, ...]]:
    """A batch is what queries/cases.sql returns."""
    cells = batch.split("\x1f") if batch else []
    cases: list[Any] = list(zip(map(int, cells[::6]), *(cells[place::6] for place in range(1, 6)), strict=True))
    try:
        return list(work(cases, settings))
    except BrokenCellError:
        for trial, _, _, expected, predicted, _ in cases:
            for column, cell in (("expected_entities_json", expected), ("predicted_entities_json", predicted)):
                try:
                    read_cell(cell)
                except BrokenCellError as error:
                    raise BrokenTrialError(trial, column, str(error)) from None
        raise
