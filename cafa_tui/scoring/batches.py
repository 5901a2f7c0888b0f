"""The work done on every trial of a run, a batch at a time. Each function yields the rows of one table."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from cafa_tui.scoring.alignment import count_edits
from cafa_tui.scoring.confusions import find_confusions
from cafa_tui.scoring.entities import COSTS, BrokenCellError, differences, read_cell
from cafa_tui.scoring.evidence import Evidence, Settings, as_cell, evidence_of, language_code
from cafa_tui.scoring.masking import may_hide
from cafa_tui.scoring.words import split

Case = tuple[int, str, str, str, str, str]
"""Trial number, said, heard, expected entities, predicted entities, language."""
Results = Iterator[tuple[Any, ...]]
Work = Callable[[Iterable[Case], Settings], Results]


def scores(cases: Iterable[Case], _settings: Settings) -> Results:
    last, said_words = None, []
    for trial, said, heard, expected_cell, predicted_cell, language in cases:
        if said != last:
            last, said_words = said, split(said)
        substitutions, deletions, insertions = (0, 0, 0) if said == heard else count_edits(said_words, split(heard))
        expected = read_cell(expected_cell)
        predicted = expected if predicted_cell == expected_cell else read_cell(predicted_cell)
        if expected is None:
            yield trial, len(said_words), substitutions, deletions, insertions, None, None, None
            continue
        errors, wrong = 0, []
        if predicted is not expected:
            for _, name, _, status in differences(expected, predicted or (), language_code(language)):
                if COSTS[status]:
                    errors += COSTS[status]
                    wrong.append(name)
        names = " ".join(wrong) if wrong else None
        yield trial, len(said_words), substitutions, deletions, insertions, len(expected), errors, names


def _each(cases: Iterable[Case], settings: Settings) -> Iterator[tuple[int, Evidence]]:
    for trial, said, heard, expected, predicted, language in cases:
        yield trial, evidence_of(said, heard, expected, predicted, language, settings)


def _meaning_row(trial: int, evidence: Evidence) -> tuple[Any, ...]:
    if not (meaning := evidence.meaning):
        return trial, *[None] * 7
    cells = [as_cell((entity.kind, entity.value) for entity in side) for side in evidence.text_entities]
    counts = meaning.entity_errors, meaning.entity_words, meaning.semantic_errors, meaning.semantic_words
    return trial, *counts, *cells, evidence.text_changes()


def meanings(cases: Iterable[Case], settings: Settings) -> Results:
    return (_meaning_row(trial, evidence) for trial, evidence in _each(cases, settings))


def confusion_rows(cases: Iterable[Case], settings: Settings) -> Results:
    for trial, said, heard, expected, predicted, language in cases:
        if said == heard:
            continue
        said_words, heard_words = split(said), split(heard)
        found = find_confusions(said, heard, said_words, heard_words, language_code(language))
        if found and may_hide(said_words, heard_words, expected, predicted, settings.sensitive):
            shown = Evidence(said, heard, expected, predicted, language, settings).confusions(False)
            for text, masked in dict(zip([text for text, _ in found], shown, strict=True)).items():
                yield trial, text, None if masked == text else masked
        else:
            for text in dict(found):
                yield trial, text, None


def entity_rows(cases: Iterable[Case], settings: Settings) -> Results:
    for trial, evidence in _each(cases, settings):
        source, rows = (
            ("annotated", evidence.annotated_rows) if any(evidence.cells) else ("from text", evidence.text_rows)
        )
        for row, shown in zip(rows(True), rows(False), strict=True):
            yield trial, source, *row, shown.expected, shown.predicted


def masks(cases: Iterable[Case], settings: Settings) -> Results:
    for trial, said, heard, expected, predicted, language in cases:
        words = split(said)
        if may_hide(words, words if said == heard else split(heard), expected, predicted, settings.sensitive):
            evidence = Evidence(said, heard, expected, predicted, language, settings)
            cells = evidence.hidden_cell(0), evidence.hidden_cell(1)
            if any(cells) or any(evidence.masks):
                yield trial, evidence.text(0, False), evidence.text(1, False), *cells


class BrokenTrialError(Exception):
    """The trial, the column, and what is wrong with its cell."""


def run_batch(work: Work, batch: str, settings: Settings) -> list[tuple[Any, ...]]:
    """A batch is what queries/cases.sql returns."""
    cells = batch.split("\x1f") if batch else []

    def cases() -> Iterator[Any]:
        return zip(map(int, cells[::6]), *(cells[place::6] for place in range(1, 6)), strict=True)

    try:
        return list(work(cases(), settings))
    except BrokenCellError:
        for trial, _, _, expected, predicted, _ in cases():
            for column, cell in (("expected_entities_json", expected), ("predicted_entities_json", predicted)):
                try:
                    read_cell(cell)
                except BrokenCellError as error:
                    raise BrokenTrialError(trial, column, str(error)) from None
        raise
