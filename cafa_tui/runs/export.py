"""Writing trials as a CSV that is itself a run, and in which text stays text."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from cafa_tui.db.store import QueryError, Store, identifier, literal, scratch_file
from cafa_tui.db.tasks import CORES
from cafa_tui.runs.columns import OPTIONAL, REQUIRED, TIER
from cafa_tui.runs.file import RunFile
from cafa_tui.spreadsheets import guarded

_ROW_GROUP = 122_880  # DuckDB stores that many rows together.
_LEAST_PART = 10_000
_BACKGROUND_PART = _ROW_GROUP // 4
# A value that could not be read goes out as it came in, so that nothing typed is lost.
_READ = {
    "text_control_pass": "coalesce(text_control_pass::int::text, {}(control_cell))",
    "audio_task_success": "coalesce(audio_task_success::int::text, {}(audio_cell))",
    TIER: "coalesce(impact_level, {}(tier_cell))",
}


def run_columns(file: RunFile, added: Sequence[str] = (), guard: bool = True) -> str:
    """The select list of the file's own columns, followed by some computed ones. `guard` keeps formulas as text."""
    headings = {c.name: c.name if c.name in REQUIRED + OPTIONAL else c.heading for c in file.columns}
    headings |= {name: name for name in _READ}
    macro = "guarded" if guard else ""
    cells = (_READ[name].format(macro) if name in _READ else f"{macro}({identifier(name)})" for name in headings)
    names = (identifier(str(guarded(heading)) if guard else heading) for heading in headings.values())
    return ", ".join([*(f"{cell} as {name}" for cell, name in zip(cells, names, strict=True)), *added])


@contextmanager
def writing_csv(
    store: Store, rows: str, count: int, draft: Path, background: bool = False
) -> Iterator[Callable[[int], None]]:
    """Writes the query `rows` for each range from `$first` to `$last`, up to `count`. It is whole when the block ends.

    Each core sorts a part of its own, which bounds the memory and takes half the time of one sort that they share.
    The block can say how many rows are ready, to have them written meanwhile. `background` is for while people label:
    one core writes small parts, and each goes to disk at once, since a label's commit waits for all that is pending.
    """
    size = _BACKGROUND_PART if background else min(max(-(-count // (2 * CORES)), _LEAST_PART), _ROW_GROUP)
    parts: list[Future[None]] = []

    def write_part(start: int, earlier: Future[None] | None) -> None:
        with scratch_file() as part:
            copy = f"copy ({rows}) to {literal(str(part))} (format csv, header {not start})"
            try:
                store.run(copy, first=start + 1, last=start + size)
            except QueryError as error:
                raise (OSError(0, error.cause) if error.cause.startswith("IO Error") else error) from None
            if earlier:
                earlier.result()
            with part.open("rb") as written, draft.open("ab") as out:
                shutil.copyfileobj(written, out, 1 << 19)
                if background:
                    out.flush()
                    os.fsync(out.fileno())

    def ready(last: int) -> None:
        while (start := len(parts) * size) < max(count, 1) and min(start + size, count) <= last:
            parts.append(threads.submit(write_part, start, parts[-1] if parts else None))

    threads = ThreadPoolExecutor(1 if background else CORES)
    try:
        yield ready
        ready(count)
        parts[-1].result()
    finally:
        threads.shutdown(cancel_futures=True)


def write_csv(store: Store, rows: str, count: int, draft: Path, background: bool = False) -> None:
    with writing_csv(store, rows, count, draft, background):
        pass


def in_parts(query: str, key: str) -> str:
    """A query that ends in a condition, as `writing_csv` takes it. The key runs from 1 to the count of its rows."""
    return f"{query} and {key} between $first and $last order by {key}"
