"""Word errors and entity errors: WER and CEER."""

from collections.abc import Iterator
from typing import Any

from cafa_tui.analysis.declaration import Analysis, Case
from cafa_tui.scoring.entities.cells import COSTS, differences, read_cell
from cafa_tui.scoring.evidence import Settings
from cafa_tui.scoring.languages.registry import language_code
from cafa_tui.scoring.words.alignment import count_edits


def scores(cases: list[Case], _settings: Settings) -> Iterator[tuple[Any, ...]]:
    for trial, _, _, expected_cell, predicted_cell, language, _, _, said, _, edits, _ in cases:
        substitutions, deletions, insertions = (0, 0, 0) if edits is None else count_edits(edits)
        expected = read_cell(expected_cell)
        predicted = expected if predicted_cell == expected_cell else read_cell(predicted_cell)
        if expected is None:
            yield trial, len(said), substitutions, deletions, insertions, None, None, None, None
            continue
        errors, names, changes = 0, None, None
        if predicted is not expected:
            found = differences(expected, predicted or (), language_code(language))
            if wrong := sorted([(status, name) for _, name, _, status in found if COSTS[status]]):
                errors = sum([COSTS[status] for status, _ in wrong])
                names = " ".join([name for _, name in wrong])
                changes = ", ".join([f"{name} {status}" for status, name in wrong])
        yield trial, len(said), substitutions, deletions, insertions, len(expected), errors, names, changes


_COUNTS = "reference_words", "substitutions", "deletions", "insertions", "ceer_reference_count", "ceer_error_count"
SCORES = Analysis(
    "Scoring",
    "scores",
    dict.fromkeys(_COUNTS, "int") | {"wrong_entities": "text", "entity_changes": "text"},
    scores,
    batch=20_000,
    in_trials=True,
    derived={
        "word_errors": "substitutions + deletions + insertions",
        "wer": "error_rate(substitutions + deletions + insertions, reference_words)",
        "ceer": "ratio(ceer_error_count, ceer_reference_count)",
    },
    used_by=("second_look",),
)
