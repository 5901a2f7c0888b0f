"""What every reader uses to get a file's cells into the store."""

import re
from collections.abc import Callable
from pathlib import Path

from cafa_tui.db.store import QueryError, Store, identifier, literal, scratch_file, sql
from cafa_tui.errors import CafaError
from cafa_tui.model import ROW_LIMIT
from cafa_tui.runs.columns import OPTIONAL, TIER
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.text.delimited import Layout
from cafa_tui.runs.text.json_lines import Lines


def stage(store: Store, file: RunFile, source: str, cell: Callable[[int], str]) -> None:
    """Fills `cells` from a source, given the SQL for the text of each of its columns."""
    named = ", ".join(f"{cell(column.place)} as {identifier(column.name)}" for column in file.columns)
    absent = [name for name in OPTIONAL if name not in {column.name for column in file.columns}]
    unstored = {TIER, "given_control", "given_outcome", *absent} - {"audio_task_success"}
    nulls = "".join(f", null::text as {name}" for name in absent)
    store.run(
        sql(
            "staging/cells",
            file=f"select {named}{nulls} from {source}",
            unstored=", ".join(unstored),
            predicts=str("predicted_intent" not in absent),
        )
    )


def unglobbed(path: Path) -> str:
    return literal(re.sub(r"[*?[]", r"[\g<0>]", str(path)))


def directly_or_tidied(file: RunFile, text: Layout | Lines, load: Callable[[Path], bool], direct: bool) -> None:
    """DuckDB reads most files as they are. The rest are tidied first, which also finds the line of any fault."""
    try:
        if direct and suits_duckdb(file) and load(file.real):
            return
    except QueryError:
        pass
    with scratch_file() as tidied:
        with file.open() as stream, tidied.open("w", encoding="utf-8", newline="") as out:
            text.tidy(stream, out)
        try:
            load(tidied)
        except QueryError as error:
            raise CafaError(f"{file.name} cannot be read: {error.cause.splitlines()[0]}", "Save it again.") from error


def suits_duckdb(file: RunFile) -> bool:
    return file.codec() == "utf-8" and "\\" not in file.real.as_posix() and _has_short_lines(file.real)


def _has_short_lines(path: Path) -> bool:
    """Samples the file. DuckDB holds a huge line in memory before it refuses it, and drops a last one in silence."""
    with path.open("rb") as file:
        for start in range(0, path.stat().st_size, ROW_LIMIT):
            file.seek(start)
            if len(file.readline(ROW_LIMIT)) == ROW_LIMIT:
                return False
    return True
