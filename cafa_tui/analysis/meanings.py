"""What each trial's two texts say, and how far that differs: semantic WER and entity WER."""

from collections.abc import Iterator
from typing import Any

from cafa_tui.analysis.declaration import Analysis, Case
from cafa_tui.scoring.evidence import Settings, as_cell
from cafa_tui.scoring.languages.registry import language_code, language_of


def read_meanings(cases: list[Case], settings: Settings) -> list[Case]:
    """Fills in `meaning`, where the language is analysed. Recognisers that heard a turn alike share one."""
    from cafa_tui.scoring.meaning.comparing import Meaning, comparer

    for language in {case.language for case in cases}:
        if language_of(code := language_code(language)).reads_meaning:
            compare = comparer(code, settings.lexicon).compare
            known: dict[tuple[str, str], Meaning] = {}
            for case in cases:
                if case.language == language and not case.meaning:
                    texts = case.said, case.heard
                    case.meaning = known[texts] = known.get(texts) or compare(case.said, case.heard, case.edits)
    return cases


def meanings(cases: list[Case], settings: Settings) -> Iterator[tuple[Any, ...]]:
    for case in read_meanings(cases, settings):
        if found := case.meaning:
            errors, kinds = float(found.semantic_errors), " ".join(found.changes)
            yield case.trial_no, found.entity_errors, found.entity_words, errors, found.semantic_words, kinds
        else:
            yield case.trial_no, None, None, None, None, None


def failure_changes(cases: list[Case], settings: Settings) -> Iterator[tuple[Any, ...]]:
    for case in read_meanings([case for case in cases if case.failed], settings):
        yield case.trial_no, " ".join(case.meaning.changes) if case.meaning else None


def text_entities(cases: list[Case], settings: Settings) -> Iterator[tuple[Any, ...]]:
    for case in read_meanings(cases, settings):
        sides = (case.meaning.said, case.meaning.heard) if case.meaning else ()
        yield case.trial_no, *([as_cell([(e.kind, e.value) for e in side]) for side in sides] or (None, None))


MEANINGS = Analysis(
    "Reading meaning",
    "meanings",
    {"entity_errors": "int", "entity_words": "int", "semantic_errors": "double", "semantic_words": "int"}
    | {"changed_kinds": "text"},  # A list takes ten times as long to bring to DuckDB.
    meanings,
    batch=5000,
    in_trials=True,
    derived={
        "text_entity_changes": ("text[]", "listed(changed_kinds)"),
        "semantic_wer": ("double", "error_rate(semantic_errors, semantic_words)"),
        "entity_wer": ("double", "ratio(entity_errors, entity_words)"),
    },
    unshown=("changed_kinds",),
    is_slow=True,
    in_advance=False,
)
# Suggestions need no more than this, and most trials pass.
FAILURE_CHANGES = Analysis(
    "Reading failures",
    "failure_changes",
    {"failure_changed_kinds": "text"},
    failure_changes,
    batch=10_000,
    only="is_failure",
    in_trials=True,
    derived={"failure_text_changes": ("text[]", "listed(failure_changed_kinds)")},
    unshown=("failure_changed_kinds",),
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
