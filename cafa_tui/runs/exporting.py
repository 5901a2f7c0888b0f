"""Writing trials as a CSV that is itself a run, and in which text stays text."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from cafa_tui.runs.columns import OPTIONAL, REQUIRED, TIER
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.store import Store, identifier, literal, scratch_file

_PART = 2 * 122_880  # DuckDB gives each thread a group of that many rows.
# A value that could not be read goes out as it came in, so that nothing typed is lost.
_READ = {
    "text_control_pass": "coalesce(text_control_pass::int::text, guarded(control_cell))",
    "audio_task_success": "coalesce(audio_task_success::int::text, guarded(audio_cell))",
    TIER: f"coalesce({TIER}, guarded(tier_cell))",
}


def run_columns(store: Store, file: RunFile, added: Sequence[str] = ()) -> str:
    """The select list of the file's own columns, followed by some computed ones."""
    headings = {c.name: c.name if c.name in REQUIRED + OPTIONAL else c.heading for c in file.columns}
    headings |= {name: name for name in _READ}
    safe = store.value("select list_transform($headings, lambda h: guarded(h))", headings=list(headings.values()))
    cells = [_READ.get(name, f"guarded({identifier(name)})") for name in headings]
    return ", ".join([*(f"{cell} as {identifier(name)}" for cell, name in zip(cells, safe, strict=True)), *added])


def write_csv(store: Store, query: str, key: str, count: int, draft: Path, scope: Callable[[str], str] = str) -> None:
    """Writes a query's rows in the order of a key that runs from 1 to `count`.

    The query ends in a condition, to which the key's range is added. Sorting a part at a time bounds the memory.
    """
    with draft.open("wb") as out, scratch_file() as part:
        for start in range(0, max(count, 1), _PART):
            rows = f"{query} and {key} between {start + 1} and {start + _PART} order by {key}"
            store.run(f"copy ({scope(rows)}) to {literal(str(part))} (format csv, header {not start})")
            with part.open("rb") as written:
                shutil.copyfileobj(written, out, 1 << 20)
