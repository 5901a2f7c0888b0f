"""The work done on every trial of a run, a batch at a time. Each function yields the rows of one table."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rapidfuzz.distance import Editops

from cafa_tui.scoring.alignment import count_edits, editops
from cafa_tui.scoring.confusions import find_confusions, masked
from cafa_tui.scoring.entities import COSTS, BrokenCellError, differences, read_cell
from cafa_tui.scoring.evidence import Evidence, Settings, as_cell, evidence_of, language_code
from cafa_tui.scoring.masking import hide_words
from cafa_tui.scoring.screening import screen_for
from cafa_tui.scoring.words import split

Case = tuple[int, bool, str, str, list[str], list[str], Editops | None, str, str, str]
"""Trial number, whether it failed, said, heard, the words of each, the edits if the texts differ, expected and
predicted entities, language."""
Result = tuple[Any, ...]
"""A row of one of the tables in queries/run.sql."""
Work = Callable[[list[Case], Settings], Iterator[Result]]
_SEPARATOR = "\x1f"  # No cell has one left, once queries/cases.sql has joined them.


def scores(cases: list[Case], _settings: Settings) -> Iterator[Result]:
    for trial, _, _, _, said, _, edits, expected_cell, predicted_cell, language in cases:
        substitutions, deletions, insertions = (0, 0, 0) if edits is None else count_edits(edits)
        expected = read_cell(expected_cell)
        predicted = expected if predicted_cell == expected_cell else read_cell(predicted_cell)
        if expected is None:
            yield trial, len(said), substitutions, deletions, insertions, None, None, None
            continue
        errors, names = 0, None
        if predicted is not expected:
            wrong = []
            for _place, name, _found, status in differences(expected, predicted or (), language_code(language)):
                if COSTS[status]:
                    errors += COSTS[status]
                    wrong.append(name)
            names = " ".join(wrong) or None
        yield trial, len(said), substitutions, deletions, insertions, len(expected), errors, names


def confusion_rows(cases: list[Case], settings: Settings) -> Iterator[Result]:
    screen, cleared = screen_for(settings.sensitive), None
    for trial, failed, said, heard, said_words, heard_words, edits, expected, predicted, language in cases:
        if not failed or edits is None:
            continue
        found = find_confusions(said, heard, said_words, heard_words, edits, language_code(language))
        if not found:
            continue
        if (
            (said_words is cleared or screen.clears(said_words))
            and screen.clears(heard_words)
            and screen.clears_names(read_cell(expected))
            and (predicted == expected or screen.clears_names(read_cell(predicted)))
        ):
            cleared = said_words
            yield trial, _SEPARATOR.join(dict(found)), None
        else:
            words, entities = (said_words, heard_words), (read_cell(expected) or ()) + (read_cell(predicted) or ())
            shown = masked(found, words, hide_words(*words, entities, settings.sensitive))
            forms = dict(zip([text for text, _ in found], shown, strict=True))
            yield trial, _SEPARATOR.join(forms), _SEPARATOR.join(dict.fromkeys(forms.values()))


def masks(cases: list[Case], settings: Settings) -> Iterator[Result]:
    screen = screen_for(settings.sensitive)
    for trial, _, said, heard, said_words, heard_words, _, expected, predicted, language in cases:
        plain_texts = screen.clears(said_words) and (said_words is heard_words or screen.clears(heard_words))
        if not (plain_texts and screen.clears_cell(expected) and screen.clears_cell(predicted)):
            evidence = Evidence(said, heard, expected, predicted, language, settings)
            cells = evidence.hidden_cell(0), evidence.hidden_cell(1)
            if any(cells) or any(evidence.masks):
                yield trial, evidence.text(0, False), evidence.text(1, False), *cells


def _each(cases: list[Case], settings: Settings) -> Iterator[tuple[int, Evidence]]:
    for trial, _, said, heard, _, _, _, expected, predicted, language in cases:
        yield trial, evidence_of(said, heard, expected, predicted, language, settings)


def _meaning_row(trial: int, evidence: Evidence) -> Result:
    if not (meaning := evidence.meaning):
        return trial, *[None] * 7
    cells = [as_cell((entity.kind, entity.value) for entity in side) for side in evidence.text_entities]
    counts = meaning.entity_errors, meaning.entity_words, meaning.semantic_errors, meaning.semantic_words
    return trial, *counts, *cells, evidence.text_changes()


def meanings(cases: list[Case], settings: Settings) -> Iterator[Result]:
    return (_meaning_row(trial, evidence) for trial, evidence in _each(cases, settings))


def _entity_rows(cases: list[Case], settings: Settings) -> Iterator[Result]:
    for trial, evidence in _each(cases, settings):
        source, rows = (
            ("annotated", evidence.annotated_rows) if any(evidence.cells) else ("from text", evidence.text_rows)
        )
        for row, shown in zip(rows(True), rows(False), strict=True):
            yield trial, source, *row, shown.expected, shown.predicted


def failed_entities(cases: list[Case], settings: Settings) -> Iterator[Result]:
    return _entity_rows([case for case in cases if case[1]], settings)


def other_entities(cases: list[Case], settings: Settings) -> Iterator[Result]:
    return _entity_rows([case for case in cases if not case[1]], settings)


class BrokenTrialError(Exception):
    """The trial, the column, and what is wrong with its cell."""


def _cases(text: str) -> Iterator[Case]:
    cells = iter(text.split(_SEPARATOR))
    last, words = None, []
    for trial, failed, said, heard, expected, predicted, language in zip(*[cells] * 7, strict=True):
        if said != last:
            last, words = said, split(said)
        heard_words = words if said == heard else split(heard)
        edits = None if heard_words is words else editops(words, heard_words)
        yield int(trial), failed == "1", said, heard, words, heard_words, edits, expected, predicted, language


def run_batch(works: Sequence[Work], batch: list[str], settings: Settings) -> list[list[Result]]:
    """The rows of each work. A batch is what queries/cases.sql returns."""
    results: list[list[Result]] = [[] for _ in works]
    try:
        for text in batch:
            some = list(_cases(text))
            for work, rows in zip(works, results, strict=True):
                rows += work(some, settings)
    except BrokenCellError:
        for trial, *_, expected, predicted, _ in some:
            for column, cell in (("expected_entities_json", expected), ("predicted_entities_json", predicted)):
                try:
                    read_cell(cell)
                except BrokenCellError as error:
                    raise BrokenTrialError(trial, column, str(error)) from None
        raise
    return results
