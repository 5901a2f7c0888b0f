"""Every kind of run file, by the endings of its name."""

from collections.abc import Callable
from pathlib import Path

from cafa_tui.db.store import Store
from cafa_tui.runs.file import PARQUET, RunFile
from cafa_tui.runs.formats import delimited, json_lines, parquet, workbook

Reader = Callable[[Store, RunFile], None]
"""It names the file's columns, and calls `stage`."""

READERS: dict[tuple[str, ...], Reader] = {
    (".jsonl", ".ndjson", ".json"): json_lines.read,
    PARQUET: parquet.read,
    workbook.ENDINGS: workbook.read,
}


def reader_of(path: Path) -> Reader:
    return next((reader for endings, reader in READERS.items() if path.suffix.lower() in endings), delimited.read)
