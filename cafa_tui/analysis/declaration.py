"""What an analysis declares, and the trials that its function is given."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, NamedTuple

from rapidfuzz.distance import Editops

from cafa_tui.db.store import Store
from cafa_tui.model import SEPARATOR
from cafa_tui.scoring.evidence import Evidence, Settings, evidence_of
from cafa_tui.scoring.languages.registry import splitter
from cafa_tui.scoring.words.alignment import editops

_new = tuple.__new__  # half the cost of calling Case


class Case(NamedTuple):
    """One trial. The analyses that are done together share its words and their alignment."""

    trial_no: int
    said: str
    heard: str
    expected: str
    predicted: str
    language: str
    guarded: str
    """The other columns that may hold a secret."""
    failed: bool
    said_words: list[str]
    heard_words: list[str]
    edits: Editops | None
    """None if the texts are the same."""
    inputs: Mapping[str, str]

    def evidence(self, settings: Settings) -> Evidence:
        return evidence_of(*self[1:7], settings)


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
    """The most trials in one job: enough to outweigh its query, and few enough to cancel without a wait."""
    inputs: tuple[str, ...] = ()
    """The run's columns that it reads from `Case.inputs`, besides the evidence that every case has."""
    only: str = "true"
    """A condition that spares it the trials for which it would yield nothing."""
    in_trials: bool = False
    """It yields one row for each trial that it is for, and `trials` shows its columns."""
    derived: dict[str, str] = field(default_factory=dict)
    """More columns of `trials`, as SQL over its own."""
    used_by: tuple[str, ...] = ()
    """The views, and other columns, that rest on it."""
    is_slow: bool = False
    """`select *` leaves its columns out, unless the query names one of them."""
    in_advance: bool = True
    """The app works it out before anyone asks."""
    unshown: tuple[str, ...] = ()
    """Its columns that `trials` leaves out."""
    context: Callable[[Store], object] | None = None
    """Reads what it must know of the whole run, which its function gets as a first argument."""
    finish: str = ""
    """SQL to run once its table is full."""

    @property
    def shown_columns(self) -> list[str]:
        return [name for name in (*self.columns, *self.derived) if name not in self.unshown] if self.in_trials else []


def read_cases(text: str, inputs: Sequence[str]) -> Iterator[Case]:
    """From one of the texts that queries/staging/cases.sql returns."""
    cells, last, words = text.split(SEPARATOR), None, []
    spoken, split = "", splitter("")
    width = 8 + len(inputs)
    columns = [cells[place::width] for place in range(width)]
    others = (dict(zip(inputs, row, strict=True)) for row in zip(*columns[8:], strict=True)) if inputs else repeat({})
    for trial_no, failed, said, heard, expected, predicted, language, guarded, more in zip(
        *columns[:8], others, strict=False
    ):
        if language != spoken:
            spoken, split, last = language, splitter(language), None
        if said != last:
            last, words = said, split(said)
        heard_words = words if said == heard else split(heard)
        edits = None if heard_words is words else editops(words, heard_words)
        fields = (
            int(trial_no),
            said,
            heard,
            expected,
            predicted,
            language,
            guarded,
            failed == "1",
            words,
            heard_words,
            edits,
            more,
        )
        yield _new(Case, fields)
