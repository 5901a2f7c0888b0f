"""A run file on disk."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from cafa_tui.errors import CafaError
from cafa_tui.runs.columns import EVIDENCE, TIER, Column
from cafa_tui.runs.text.delimited import Layout, find_layout
from cafa_tui.runs.text.json_lines import Lines

PARQUET = (".parquet", ".pq")
JOURNAL_ENDING = ".labels.sqlite"


def way_to(path: Path, folder: Path) -> str:
    """The path from the folder. On Windows, none leads from one drive to another."""
    if path.absolute().anchor != folder.absolute().anchor:
        return path.absolute().as_posix()
    return Path(os.path.relpath(path, folder)).as_posix()


def as_listed(path: Path) -> Path:
    """Windows and macOS open Week-1.csv as week-1.csv too. Decisions go by the name that the folder lists."""
    with suppress(OSError, ValueError):
        if path.exists() and path.with_name(path.name.swapcase()).exists():
            alike = [each.name for each in path.parent.iterdir() if each.name.casefold() == path.name.casefold()]
            return path.with_name(alike[0]) if len(alike) == 1 else path
    return path


def signature(status: os.stat_result) -> str:
    """Differs whenever the file has been written or replaced."""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}"


def signature_of(path: Path) -> str | None:
    try:
        return signature(path.stat())
    except OSError:
        return None


def rescue_of(path: Path) -> Path:
    """Where the whole new file stands while a hard-linked one is overwritten."""
    return path.with_name(f"{path.name}.rescue")


@dataclass
class RunFile:
    path: Path
    encoding: str
    taken: tuple[str, ...] = ()
    """The names of the columns that are worked out, which a column of the file may not have."""
    as_format_1: bool = False
    """Read a workbook or Parquet file as it was when the digests of a journal of format 1 were made."""
    signature: str = ""
    """Of the file as it was read, or as write-back last left it."""
    text: Layout | Lines | None = None
    """How its text was laid out when it was read. Parquet and xlsx have none, and are never rewritten."""
    columns: list[Column] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    tier_notices: list[str] = field(default_factory=list)
    """These quote tier cells, so a blind reviewer does not get them."""
    trials: int = 0
    mean_length: float = 0
    """Of the texts that were said, in bytes."""
    judged_by: str = ""
    """What stands in for the paired method, if anything does."""
    has_repeats: bool = False
    """Some rows share a test and a condition."""
    fingerprint: str = ""
    """The same for copies of a run, whatever their order and tiers."""
    widths: dict[str, int] = field(default_factory=dict)
    """The longest value of the columns that a table of trials is laid out by, or 0 if one says nothing."""

    def __post_init__(self) -> None:
        self.real = Path(os.path.realpath(self.path))
        self.journal = self.real.with_name(self.real.name + JOURNAL_ENDING)
        self.rescue = rescue_of(self.real)
        self.labelled_copy = self.real.with_name(f"{self.real.stem}.labelled.csv")

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def other_columns(self) -> list[Column]:
        return [column for column in self.columns if column.name not in (*EVIDENCE, TIER, "test_id", "condition")]

    def has(self, name: str) -> bool:
        return any(column.name == name for column in self.columns)

    def current_signature(self) -> str | None:
        return signature_of(self.real)

    def codec(self) -> str:
        """The encoding, as a codec that passes a byte order mark through as a character, so that it is kept."""
        try:
            name = codecs.lookup(self.encoding).name
            "".encode(name)
        except LookupError as error:
            raise CafaError(f"--encoding {self.encoding} is unknown.", "Try utf-8, cp1252 or utf-16.") from error
        if name in ("utf-16", "utf-32"):
            with self.real.open("rb") as file:
                return name + ("-be" if file.read(2) in (b"\xfe\xff", b"\0\0") else "-le")
        return name.removesuffix("-sig")

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        try:
            with self.real.open(encoding=self.codec(), newline="") as stream:
                yield stream
        except UnicodeError as error:
            raise CafaError(
                f"{self.name} is not {self.encoding} text.",
                "Name its encoding, as in --encoding cp1252 or --encoding utf-16, or save it again as CSV UTF-8.",
            ) from error

    def layout_of(self, stream: TextIO) -> Layout | Lines:
        """A write-back, here or in another process, may have added the tier column since. The stream is rewound."""
        layout = self.text if isinstance(self.text, Lines) else find_layout(stream, self.name)
        stream.seek(0)
        return layout

    def locate(self, trial_no: int) -> str:
        """Where a person finds this trial in the file."""
        if self.text is None:
            return f"{self.name}, row {trial_no} under the header"
        with self.open() as stream:
            return f"{self.name}, line {self.layout_of(stream).line_of(stream, trial_no)}"
