"""The method's vocabulary, and the small values that the layers pass to each other."""

import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

HEALTHY = "HEALTHY"
SPEECH = "SPEECH_ATTRIBUTABLE"
DOWNSTREAM = "DOWNSTREAM_OR_TEST"
CONTEXT = "CONTEXT_OR_ORACLE"
INCOMPLETE = "INCOMPLETE"
OVERALL = "OVERALL"
QUADRANTS = (SPEECH, DOWNSTREAM, CONTEXT, HEALTHY)
EXPLANATIONS = {
    HEALTHY: "works as text and as audio",
    SPEECH: "works as text, fails as audio",
    DOWNSTREAM: "fails as text too",
    CONTEXT: "fails as text, yet works as audio",
    INCOMPLETE: "an outcome is unknown, so it enters no metric",
}

SEPARATOR = "\x1f"
"""Joins the parts of a key. It is the unit separator, `chr(31)` in SQL."""

TIERS = {"L0": "healthy", "L1": "benign", "L2": "entity", "L3": "task", "L4": "critical"}

BY_MEANING = (
    "This run is judged by meaning, not by the paired method: a failure is a transcript whose meaning changed, "
    "and no text control was run."
)

VIEWS = ("trials", "entity_diffs", "confusions", "label_history")

LARGE_FILE = 50_000_000
"""From so many bytes on, people are told that a run is being read."""
ROW_LIMIT = 2 * 1024 * 1024
WORD_LIMIT = 20_000
DEPTH_LIMIT = 32

Row = dict[str, Any]
Progress = Callable[[str, int, int], None]
"""Told what is being worked on, how much is done, and how much there is."""


def command_line(words: Sequence[str]) -> str:
    """To be pasted into this system's shell. On Windows that is PowerShell, where a quote is escaped by doubling it."""
    if sys.platform != "win32":
        return shlex.join(words)
    plain = (word and all(c.isalnum() or c in "-_./\\:=" for c in word) for word in words)
    quoted = ("'" + "".join(c * 2 if c in "'‘’‚‛" else c for c in word) + "'" for word in words)
    return " ".join(word if is_plain else safe for word, is_plain, safe in zip(words, plain, quoted, strict=True))


@dataclass(frozen=True)
class Table:
    """The result of a query."""

    columns: list[str]
    rows: list[tuple[Any, ...]]
    truncated: bool = False
    types: list[str] = field(default_factory=list)

    def records(self) -> list[Row]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


@dataclass(frozen=True)
class Metrics:
    """The fields of `cafa-tui score`. docs/metrics.md defines them, and what is undefined is None."""

    n: int
    wer: float | None
    intent_accuracy: float | None
    text_control_accuracy: float | None
    asr_ifr: float | None
    ceer: float | None
    cier: float | None
    speech_attributable_count: int
    healthy_count: int
    downstream_or_test_count: int
    context_or_oracle_count: int
    incomplete_count: int
    asr_ifr_low: float | None
    asr_ifr_high: float | None
    conditional_asr_ifr: float | None
    pooled_wer: float | None
    ceer_reference_count: int | None
    labelled_count: int
    speech_cier: float | None
    speech_labelled_count: int
    unlabelled_failure_count: int
    disputed_count: int
    cier_suite_low: float | None
    cier_suite_high: float | None
    unconfirmed_count: int
    cier_confirmed_low: float | None
    cier_confirmed_high: float | None
    cier_estimate: float | None = None
    cier_estimate_low: float | None = None
    cier_estimate_high: float | None = None
    sample_labelled_count: int | None = None
    conversation_count: int | None = None
    conversation_success: float | None = None
    judged_by: str | None = None
    semantic_wer: float | None = None
    semantic_count: int | None = None
    entity_wer: float | None = None


@dataclass(frozen=True)
class Calling:
    """How to call the user's systems."""

    nlu: str = ""
    asr: str = ""
    headers: tuple[str, ...] = ()
    jobs: int = 1
    timeout: float = 60


@dataclass(frozen=True)
class Group:
    """Trials that belong together: what people call them, and the SQL condition that finds them."""

    title: str
    condition: str
    by_number: bool = False
    """It rests on trial numbers, so it means nothing once the file has been read again."""


@dataclass(frozen=True)
class View:
    """Which trials to list, and in what order. With no order, failures come first."""

    quadrant: str | None = None
    search: str = ""
    where: str = ""
    groups: tuple[Group, ...] = field(default=())
    order: str | None = None
    descending: bool = False
    also: tuple[int, ...] = ()
    """Trials that are listed whatever the rest says."""

    def without_numbers(self) -> "View":
        """What still means the same once the file has been read again."""
        return replace(self, groups=tuple(group for group in self.groups if not group.by_number), also=())
