"""Word errors and entity errors: WER and CEER."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from cafa_tui.analysis.declaration import Analysis, Case
from cafa_tui.scoring.entities.cells import COSTS, Entity, differences, read_cell
from cafa_tui.scoring.evidence import Settings
from cafa_tui.scoring.languages.registry import language_code
from cafa_tui.scoring.words.alignment import count_edits


def _entity_errors(expected: tuple[Entity, ...], case: Case) -> tuple[int, str | None, str | None]:
    """Their cost, the names of the wrong entities, and what happened to each."""
    found = differences(expected, read_cell(case.predicted) or (), language_code(case.language))
    return _described(tuple([(status, name) for _, name, _, status in found]))


@lru_cache(maxsize=1024)
def _described(changes: tuple[tuple[str, str], ...]) -> tuple[int, str | None, str | None]:
    wrong = sorted((status, name) for status, name in changes if COSTS[status])
    return (
        sum(COSTS[status] for status, _ in wrong),
        " ".join(name for _, name in wrong) if wrong else None,
        ", ".join(f"{name} {status}" for status, name in wrong) or None,
    )


def scores(cases: list[Case], _settings: Settings) -> Iterator[tuple[Any, ...]]:
    for case in cases:
        substitutions, deletions, insertions = (0, 0, 0) if case.edits is None else count_edits(case.edits)
        count = errors = names = changes = None
        expected = read_cell(case.expected)
        if expected is None:
            read_cell(case.predicted)  # A broken cell is reported all the same.
        elif case.expected == case.predicted:
            count, errors = len(expected), 0
        else:
            count, (errors, names, changes) = len(expected), _entity_errors(expected, case)
        yield case.trial_no, len(case.said_words), substitutions, deletions, insertions, count, errors, names, changes


_COUNTS = "reference_words", "substitutions", "deletions", "insertions", "ceer_reference_count", "ceer_error_count"
SCORES = Analysis(
    "Scoring",
    "scores",
    dict.fromkeys(_COUNTS, "int") | {"wrong_entities": "text", "entity_changes": "text"},
    scores,
    batch=20_000,
    in_trials=True,
    derived={
        "word_errors": ("int", "substitutions + deletions + insertions"),
        "wer": ("double", "error_rate(substitutions + deletions + insertions, reference_words)"),
        "ceer": ("double", "ratio(ceer_error_count, ceer_reference_count)"),
    },
    used_by=("second_look",),
)
