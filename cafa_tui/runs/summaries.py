"""Reads a summary.csv, ours or the reference scorer's."""

import csv
from contextlib import suppress
from pathlib import Path

from cafa_tui.errors import CafaError
from cafa_tui.model import OVERALL, Row
from cafa_tui.runs.columns import column_name
from cafa_tui.runs.text.delimited import DELIMITERS


def _number(cell: str) -> float | None:
    with suppress(ValueError):
        return float(cell.replace(",", "."))
    return None


def read_summary(path: Path, encoding: str) -> Row | None:
    """Its overall row. None if the file is something else, so that the reader of runs can have its say."""
    with suppress(OSError, UnicodeError, LookupError, csv.Error), path.open(encoding=encoding, newline="") as file:
        header = file.readline(100_000)
        header = file.readline(100_000) if header.lstrip("\ufeff").startswith("sep=") else header
        delimiter = max(DELIMITERS, key=header.count)
        names = [column_name(name) for name in next(csv.reader([header], delimiter=delimiter), [])]
        if {"asr_ifr", "intent_accuracy"}.isdisjoint(names) or {"reference_text", "asr_transcript"} <= set(names):
            return None
        rows = [row for row in csv.reader(file, delimiter=delimiter) if "".join(row).strip()]
        totals = [row for row in rows if OVERALL in (cell.strip().upper() for cell in row)] or rows[: len(rows) == 1]
        if not totals or len(totals[-1]) != len(names):
            raise CafaError(f"{path.name} has no whole {OVERALL} row.", "Make it again with cafa-tui score --out.")
        cells = dict(zip(names, totals[-1], strict=True))
        return {
            name: cell if name in ("custom_weights", "judged_by") else _number(cell) for name, cell in cells.items()
        }
    return None
