"""What each trial's two texts say, and how far that differs: semantic WER and entity WER."""

from collections.abc import Iterator
from typing import Any

from cafa_tui.analysis.declaration import Analysis, Case
from cafa_tui.scoring.evidence import Settings, as_cell


def meanings(cases: list[Case], settings: Settings) -> Iterator[tuple[Any, ...]]:
    for case in cases:
        evidence = case.evidence(settings)
        if meaning := evidence.meaning:
            cells = [as_cell((entity.kind, entity.value) for entity in side) for side in evidence.text_entities]
            counts = meaning.entity_errors, meaning.entity_words, meaning.semantic_errors, meaning.semantic_words
            yield case.trial_no, *counts, *cells, evidence.text_changes()
        else:
            yield case.trial_no, *[None] * len(MEANINGS.columns)


MEANINGS = Analysis(
    "Reading meaning",
    "meanings",
    dict.fromkeys(("entity_errors", "entity_words", "semantic_errors", "semantic_words"), "int")
    | {"reference_text_entities": "text", "transcript_text_entities": "text", "text_entity_changes": "text[]"},
    meanings,
    batch=2000,
    in_trials=True,
    derived={
        "semantic_wer": "error_rate(semantic_errors, semantic_words)",
        "entity_wer": "ratio(entity_errors, entity_words)",
    },
    is_slow=True,
)
