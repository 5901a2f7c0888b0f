"""What an analysis declares, and the trials that its function is given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from operator import call
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from rapidfuzz.distance import Editops

from cafa_tui.model import SEPARATOR
from cafa_tui.scoring.evidence import Evidence, Settings, evidence_of
from cafa_tui.scoring.languages.registry import splitter
from cafa_tui.scoring.words.alignment import editops
from cafa_tui.scoring.words.splitting import split, split_each

if TYPE_CHECKING:
    from cafa_tui.db.store import Store
    from cafa_tui.scoring.meaning.comparing import Meaning

Packed = tuple[str, ...]
"""A row of queries/staging/cases.sql."""


class Case(Struct, gc=False):
    """One trial. The analyses that are done together share its words and their alignment."""

    trial_no: int
    failed: bool
    said: str
    heard: str
    expected: str
    predicted: str
    language: str
    guarded: str
    """The other columns that may hold a secret."""
    said_words: list[str]
    heard_words: list[str]
    edits: Editops | None
    """None if the texts are the same."""
    inputs: Mapping[str, str]
    meaning: "Meaning | None" = None
    """Once an analysis has read it."""

    def evidence(self, settings: Settings) -> Evidence:
        return evidence_of(self.said, self.heard, self.expected, self.predicted, self.language, self.guarded, settings)


Function = Callable[..., Iterable[tuple[Any, ...]]]


@dataclass(frozen=True, eq=False)
class Analysis:
    title: str
    table: str
    columns: dict[str, str]
    """The SQL type of each field that the function yields after the trial's number."""
    function: Function
    """Of a list of cases and the settings."""
    batch: int
    """About as many short trials as it works through in a fifth of a second. Its jobs are sized by this."""
    inputs: tuple[str, ...] = ()
    """The run's columns that it reads from `Case.inputs`, besides the evidence that every case has."""
    only: str = "true"
    """A condition that spares it the trials for which it would yield nothing."""
    in_trials: bool = False
    """It yields one row for each trial that it is for, and `trials` shows its columns."""
    derived: dict[str, tuple[str, str]] = field(default_factory=dict)
    """More columns of `trials`: each one's type, and its SQL over the analysis's own."""
    used_by: tuple[str, ...] = ()
    """The views, and other columns, that rest on it."""
    is_slow: bool = False
    """`select *` leaves its columns out, unless the query names one of them."""
    in_advance: bool = True
    """The app works it out before anyone asks."""
    unshown: tuple[str, ...] = ()
    """Its columns that `trials` leaves out."""
    context: Callable[["Store"], object] | None = None
    """Reads what it must know of the whole run, which its function gets as a first argument."""
    finish: str = ""
    """SQL to run once its table is full."""

    @property
    def shown_columns(self) -> list[str]:
        return [name for name in (*self.columns, *self.derived) if name not in self.unshown] if self.in_trials else []


def _words(said: list[str], heard: list[str], languages: list[str]) -> tuple[list[list[str]], list[list[str]]]:
    if any(splitter(language) is not split for language in set(languages)):
        splitters = list(map(splitter, languages))
        return list(map(call, splitters, said)), list(map(call, splitters, heard))
    distinct = list(set(said))  # A reference comes again under each condition.
    words = dict(zip(distinct, split_each(distinct), strict=True))
    return list(map(words.__getitem__, said)), list(split_each(heard))


def read_cases(packed: Packed, inputs: Sequence[str]) -> list[Case]:
    """It works a column at a time, which leaves most of the looping to C."""
    numbers, failed, *columns = (text.split(SEPARATOR) for text in packed)
    said, heard, _, _, languages, _, *others = columns
    said_words, heard_words = _words(said, heard, languages)
    edits = [None if a == b else editops(x, y) for a, b, x, y in zip(said, heard, said_words, heard_words, strict=True)]
    more = [dict(zip(inputs, row, strict=True)) for row in zip(*others, strict=True)] if inputs else repeat({})
    return list(map(Case, map(int, numbers), map(bool, failed), *columns[:6], said_words, heard_words, edits, more))
