"""What each trial's two texts say, and how far that differs: semantic WER and entity WER."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from cafa_tui.analysis.declaration import Analysis, Case
from cafa_tui.scoring.evidence import Settings, as_cell
from cafa_tui.scoring.languages.registry import language_code
from cafa_tui.scoring.meaning.lexicon import Lexicon

if TYPE_CHECKING:
    from cafa_tui.scoring.meaning.comparing import Meaning


@lru_cache(maxsize=1 << 12)
def _meaning(said: str, heard: str, language: str, lexicon: Lexicon) -> "Meaning | None":
    """The analyses below share it, and so do the recognisers that heard a turn alike."""
    from cafa_tui.scoring.meaning.comparing import analyse

    return analyse(said, heard, language_code(language), lexicon)


def meanings(cases: list[Case], settings: Settings) -> Iterator[tuple[Any, ...]]:
    for case in cases:
        found = _meaning(case.said, case.heard, case.language, settings.lexicon)
        yield (case.trial_no, *found[2:6], list(found.changes)) if found else (case.trial_no, *[None] * 5)


def failure_changes(cases: list[Case], settings: Settings) -> Iterator[tuple[Any, ...]]:
    failures = [case for case in cases if case.failed]
    return ((row[0], row[-1]) for row in meanings(failures, settings))


def text_entities(cases: list[Case], settings: Settings) -> Iterator[tuple[Any, ...]]:
    for case in cases:
        found = _meaning(case.said, case.heard, case.language, settings.lexicon)
        cells = (
            (as_cell(entity[:2] for entity in side) for side in (found.said, found.heard)) if found else (None, None)
        )
        yield case.trial_no, *cells


MEANINGS = Analysis(
    "Reading meaning",
    "meanings",
    {"entity_errors": "int", "entity_words": "int", "semantic_errors": "double", "semantic_words": "int"}
    | {"text_entity_changes": "text[]"},
    meanings,
    batch=4000,
    in_trials=True,
    derived={
        "semantic_wer": "error_rate(semantic_errors, semantic_words)",
        "entity_wer": "ratio(entity_errors, entity_words)",
    },
    is_slow=True,
    in_advance=False,
)
# Suggestions need no more than this, and most trials pass.
FAILURE_CHANGES = Analysis(
    "Reading failures",
    "failure_changes",
    {"failure_text_changes": "text[]"},
    failure_changes,
    batch=10_000,
    only="is_failure",
    in_trials=True,
    is_slow=True,
)
TEXT_ENTITIES = Analysis(
    "Reading entities",
    "text_entities",
    dict.fromkeys(("reference_text_entities", "transcript_text_entities"), "text"),
    text_entities,
    batch=4000,
    in_trials=True,
    is_slow=True,
    in_advance=False,
)
