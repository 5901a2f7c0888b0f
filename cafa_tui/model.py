"""The method's vocabulary, and the small values that the layers pass to each other."""

from collections.abc import Callable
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

TIERS = {"L0": "healthy", "L1": "benign", "L2": "entity", "L3": "task", "L4": "critical"}

ROW_LIMIT = 2 * 1024 * 1024
WORD_LIMIT = 20_000
DEPTH_LIMIT = 32

Row = dict[str, Any]
Progress = Callable[[str, int, int], None]
"""Told what is being worked on, how much is done, and how much there is."""


@dataclass(frozen=True)
class Table:
    """The result of a query."""

    columns: list[str]
    rows: list[tuple[Any, ...]]
    truncated: bool = False

    def records(self) -> list[Row]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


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
