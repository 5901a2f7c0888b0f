"""The work done on every trial of a run, a batch at a time. Each function yields the rows of one table."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rapidfuzz.distance import Editops

from cafa_tui.scoring.confusions import find_confusions
from cafa_tui.scoring.entities.cells import COSTS, BrokenCellError, differences, read_cell
from cafa_tui.scoring.evidence import Evidence, Settings, as_cell, evidence_of, language_code
from cafa_tui.scoring.masking.prefilter import prefilter
from cafa_tui.scoring.words.alignment import count_edits, editops
from cafa_tui.scoring.words.splitting import split

Case = tuple[int, bool, str, str, list[str], list[str], Editops | None, str, str, str, str]
"""Trial number, whether it failed, said, heard, the words of each, the edits if the texts differ, expected and
predicted entities, language, and the other columns that may hold a secret."""
Result = tuple[Any, ...]
"""A row of one of the tables in queries/staging/run.sql."""
Work = Callable[[list[Case], Settings], Iterator[Result]]
_SEPARATOR = "\x1f"  # No cell has one left, once queries/staging/cases.sql has joined them.


def scores(cases: list[Case], _settings: Settings) -> Iterator[Result]:
    for trial, _, _, _, said, _, edits, expected_cell, predicted_cell, language, _ in cases:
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


def _is_plain(case: Case, settings: Settings) -> bool:
    """Whether a trial surely has nothing to mask."""
    _, _, said, heard, said_words, heard_words, _, expected, predicted, language, guarded = case
    quick = prefilter(settings.sensitive, language_code(language))
    return (
        not guarded
        and quick.clears(said, said_words)
        and (said_words is heard_words or quick.clears(heard, heard_words))
        and quick.clears_cell(expected)
        and (expected == predicted or quick.clears_cell(predicted))
    )


def _evidence(case: Case, settings: Settings) -> Evidence:
    return evidence_of(*case[2:4], *case[7:], settings)


def confusion_rows(cases: list[Case], settings: Settings) -> Iterator[Result]:
    for case in cases:
        trial, failed, said, heard, said_words, heard_words, edits, _, _, language, _ = case
        if not failed or edits is None:
            continue
        found = [
            text for text, _ in find_confusions(said, heard, said_words, heard_words, edits, language_code(language))
        ]
        if found:
            shown = found if _is_plain(case, settings) else _evidence(case, settings).confusions(reveal=False)
            masked = None if shown == found else _SEPARATOR.join(dict.fromkeys(shown))
            yield trial, _SEPARATOR.join(dict.fromkeys(found)), masked


def masks(cases: list[Case], settings: Settings) -> Iterator[Result]:
    for case in cases:
        if not _is_plain(case, settings):
            evidence = _evidence(case, settings)
            yield from ((case[0], *form) for form in evidence.masked_forms().items())
            yield from ((case[0], piece, None) for piece in set(evidence.secret_pieces))


def _each(cases: list[Case], settings: Settings) -> Iterator[tuple[int, Evidence]]:
    return ((case[0], _evidence(case, settings)) for case in cases)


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
        yield from ((trial, source, *row) for row in rows(True))


def failed_entities(cases: list[Case], settings: Settings) -> Iterator[Result]:
    return _entity_rows([case for case in cases if case[1]], settings)


def other_entities(cases: list[Case], settings: Settings) -> Iterator[Result]:
    return _entity_rows([case for case in cases if not case[1]], settings)


class BrokenTrialError(Exception):
    """The trial, the column, and what is wrong with its cell."""


def _cases(text: str) -> Iterator[Case]:
    cells = iter(text.split(_SEPARATOR))
    last, words = None, []
    for trial, failed, said, heard, expected, predicted, language, guarded in zip(*[cells] * 8, strict=True):
        if said != last:
            last, words = said, split(said)
        heard_words = words if said == heard else split(heard)
        edits = None if heard_words is words else editops(words, heard_words)
        yield int(trial), failed == "1", said, heard, words, heard_words, edits, expected, predicted, language, guarded


def run_batch(works: Sequence[Work], batch: list[str], settings: Settings) -> list[list[Result]]:
    """The rows of each work. A batch is what queries/staging/cases.sql returns."""
    results: list[list[Result]] = [[] for _ in works]
    try:
        for text in batch:
            some = list(_cases(text))
            for work, rows in zip(works, results, strict=True):
                rows += work(some, settings)
    except BrokenCellError:
        for trial, *_, expected, predicted, _, _ in some:
            for column, cell in (("expected_entities_json", expected), ("predicted_entities_json", predicted)):
                try:
                    read_cell(cell)
                except BrokenCellError as error:
                    raise BrokenTrialError(trial, column, str(error)) from None
        raise
    return results
