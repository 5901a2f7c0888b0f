"""Results go to standard output; notices, progress and errors go to standard error."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from cafa_tui.model import LARGE_FILE
from cafa_tui.reports.text import as_json, bar, plain
from cafa_tui.spreadsheets import as_csv

if TYPE_CHECKING:
    from rich.console import RenderableType

    from cafa_tui.model import Table

TABLE_ROWS = 1000
_PIPED_WIDTH = 160


def tell(*lines: str) -> None:
    for line in filter(None, lines):
        print(plain(line), file=sys.stderr)


def show_progress(title: str, done: int, total: int) -> None:
    """One line that is redrawn, and gone at the end. Short work ends before it is ever drawn."""
    if sys.stderr.isatty():
        line = f"{title} ▕{bar(done, 30, total)}▏ {done / total:.0%} of {total:,}" if done < total else ""
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)


@contextmanager
def reading_notice(path: Path) -> Iterator[None]:
    """Says that a large file is being read, for as long as it is."""
    shown = sys.stderr.isatty() and os.path.isfile(path) and path.stat().st_size > LARGE_FILE  # noqa: PTH113
    print((f"Reading {plain(path.name)}…" if shown else ""), end="", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print(("\r\x1b[K" if shown else ""), end="", file=sys.stderr, flush=True)


def print_text(text: str) -> None:
    """In UTF-8 and with its own line ends, whatever the locale."""
    if sys.stdout.isatty():
        text = "".join(f"{plain(line)}\n" for line in text.splitlines())
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.buffer.flush()


def print_json(value: object) -> None:
    print_text(as_json(value))


def print_rows(table: "Table", json: bool) -> None:
    print_text(as_json(table.records()) if json else as_csv(table.columns, table.rows))


def output_width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPED_WIDTH


def print_rich(renderable: "RenderableType") -> None:
    from rich.console import Console

    console = Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH, highlight=False, markup=False, emoji=False)
    with console.capture() as captured:
        console.print(renderable)
    sys.stdout.buffer.write("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()).encode())
    sys.stdout.buffer.flush()
