"""Writing trials as a CSV that is itself a run, and in which text stays text."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from cafa_tui.runs.columns import OPTIONAL, REQUIRED, TIER
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.store import Store, identifier, literal, scratch_file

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
    cells = [_READ.get(name, f"nullif(guarded({identifier(name)}), '')") for name in headings]
    return ", ".join([*(f"{cell} as {identifier(name)}" for cell, name in zip(cells, safe, strict=True)), *added])


def write_csv(store: Store, query: str, draft: Path) -> None:
    with scratch_file() as path:
        store.run(f"copy ({query}) to {literal(str(path))} (format csv, header true)")
        shutil.move(path, draft, shutil.copyfile)
