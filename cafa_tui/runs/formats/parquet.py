"""Parquet."""

import re

from cafa_tui.db.store import QueryError, Store, identifier
from cafa_tui.errors import CafaError
from cafa_tui.model import ROW_LIMIT
from cafa_tui.runs.columns import name_columns
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.formats.staging import stage, unglobbed


def text_of(name: str, kind: str, as_format_1: bool = False) -> str:
    """The SQL for a column as text, which is JSON if it is nested."""
    if not re.search(r"STRUCT|MAP|\[", kind):
        return f"{identifier(name)}::text"
    # Widened as it is, a float32 19.99 becomes 19.9899997. By way of its text, it stays 19.99.
    wide = (re.sub(r"\bFLOAT\b(?=[,)\[]|$)", new, kind) for new in ("VARCHAR", "DOUBLE"))
    casts = "".join(f"::{each}" for each in wide if each != kind and not as_format_1)
    return f"to_json({identifier(name)}{casts})::text"


def read(store: Store, file: RunFile) -> None:
    source = f"read_parquet({unglobbed(file.real)}, hive_partitioning = false)"
    try:
        described = store.rows(f"select column_name, column_type from (describe from {source})")
        file.columns = name_columns([name for name, _ in described], file.name, file.taken)
        cells = [text_of(name, kind, file.as_format_1) for name, kind in described]
        stage(store, file, source, cells.__getitem__)
    except QueryError as error:
        raise CafaError(f"{file.name} cannot be read as Parquet: {error.cause}", "Export it again.") from error
    _check_row_sizes(store, file)


def _check_row_sizes(store: Store, file: RunFile) -> None:
    long = store.value(f"select min(trial_no) from cells where strlen(concat(*columns(*))) > {ROW_LIMIT}")
    if long:
        raise CafaError(f"{file.locate(long)}: the row is longer than the limit of 2 MB.", "Shorten it.")
