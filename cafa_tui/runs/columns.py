"""The columns of a run, however their names were typed."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from cafa_tui.errors import CafaError, NotARunError
from cafa_tui.policy import SENSITIVE
from cafa_tui.scoring.masking.masks import hide_text

TIER = "impact_level"
REQUIRED = ("test_id", "condition", "reference_text", "asr_transcript", "text_control_pass")
OPTIONAL = (
    *("audio_task_success", "intent_correct", "expected_intent", "predicted_intent", "expected_entities_json"),
    *("predicted_entities_json", TIER, "risk_tier", "audio_path", "language", "locale"),
)
# What a recogniser gives besides its transcript. They repeat its words in pieces, so they are masked whole.
RECOGNITION = ("word_timings", "asr_alternatives")
# These name a trial, so they are never masked.
NAMING = ("test_id", "condition", "audio_path")
# What a label is a judgement of, apart from the two intents.
EVIDENCE = (
    *("reference_text", "asr_transcript", "text_control_pass", "audio_task_success", "intent_correct"),
    *("expected_entities_json", "predicted_entities_json"),
)
# What `score --out` adds to a run. These are computed again, never read.
SCORED = (
    *("wer", "attribution", "asr_ifr_contrib", "ceer", "ceer_error_count", "ceer_reference_count", "cier_contrib"),
    *("substitutions", "deletions", "insertions"),
)
SCORED_MEANING = ("semantic_wer", "entity_wer", "reference_text_entities", "transcript_text_entities")
# The other names that queries/ gives a meaning to. A column of the file that has one is renamed.
_TAKEN = (
    *("rowid", "trial_no", "file_tier", "tier_cell", "control_cell", "audio_cell", "spoken_language", "tier_weight"),
    *("disputed", "second_look", "label_note", "label_owner", "labelled_by", "unconfirmed", "is_failure"),
    *("given_control", "given_outcome", "guarded_cells", "outcome_inferred", "group_name"),
    *("in_sample", "sample_order", "suggested_tier", "suggested_because"),
)
_KNOWN = {name.replace("_", ""): name for name in REQUIRED + OPTIONAL}


class Column(NamedTuple):
    name: str
    heading: str
    place: int


def column_name(heading: str) -> str:
    """`test_id` for `Test ID`, and `speaker_accent` for `Speaker accent`."""
    name = "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", heading).lower()))
    return _KNOWN.get(name.replace("_", ""), name)


def likeness(headings: Sequence[str]) -> int:
    """How many of a run's columns a row names."""
    return len({column_name(heading) for heading in headings if len(heading) < 100} & set(_KNOWN.values()))


def is_reserved(name: str) -> bool:
    return name in _TAKEN + SCORED + SCORED_MEANING


def name_columns(headings: Sequence[str], file: str, taken: Sequence[str]) -> list[Column]:
    """The columns to keep, under the names that queries use. Refuses a header that is not a run's."""
    columns: dict[str, Column] = {}
    for place, heading in enumerate(headings):
        name = column_name(heading)
        is_index = (place == 0 and not name) or re.fullmatch(r"unnamed_\d+|index_level_\d+", name)
        if is_index or name in SCORED + SCORED_MEANING:
            continue
        if name in columns and name in _KNOWN.values():
            raise CafaError(
                f"{file} has two {name} columns, {columns[name].heading!r} and {heading.strip()!r}.",
                "Rename or remove one.",
            )
        name = name or f"column_{place + 1}"
        while name in columns or name in _TAKEN or name in taken:
            name += "_2"
        columns[name] = Column(name, heading.strip(" \t\ufeff") or name, place)
    missing = [name for name in REQUIRED if name not in columns]
    outcomes = ({"audio_task_success"}, {"intent_correct"}, {"expected_intent", "predicted_intent"})
    if not any(names <= columns.keys() for names in outcomes):
        missing.append("audio_task_success (or intent_correct, or both expected_intent and predicted_intent)")
    if missing:
        error = NotARunError(
            f"{file} has no column {' and no '.join(missing)}.",
            f"Add or rename it. The columns found are: {hide_text(', '.join(columns), SENSITIVE)[:400]}.",
        )
        error.nearly = len(missing) == 1
        raise error
    return list(columns.values())
