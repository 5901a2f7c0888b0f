"""Writes imported or recorded trials as a run. One that it replaces keeps its labels."""

import os
from collections.abc import Sequence
from pathlib import Path

from cafa_tui.db.store import Store, identifier, literal
from cafa_tui.errors import CafaError, NotARunError
from cafa_tui.review.run import Options
from cafa_tui.review.session import open_session
from cafa_tui.runs.columns import REQUIRED, TIER
from cafa_tui.runs.export import in_parts, write_csv
from cafa_tui.runs.file import RunFile, way_to
from cafa_tui.runs.replacing import copy_access, draft_beside, why_not_written

_UNWRITTEN = ("source_no", "row_no", "spoken_language", "text_entities")


def check_out(out: Path, inputs: Sequence[Path], overwrite: bool) -> None:
    if out.suffix.lower() != ".csv":
        raise CafaError(f"The run would be {out.name}, and it is written as CSV.", "End --out with .csv.")
    if out.exists() and (not out.is_file() or any(path.exists() and out.samefile(path) for path in inputs)):
        raise CafaError(f"{out} is an input, or is no plain file.", "Name a new file for the run.")
    if out.exists() and not overwrite:
        raise CafaError(f"{out} exists.", "Name another file, or pass --overwrite, which keeps its labels.")


def kept_calls(run: Path, role: str) -> Path:
    return run.with_name(f"{run.name}.{role}-calls")


def point_clips(store: Store, source: Path, out: Path) -> None:
    """A clip's path is taken from its run's folder, which need not be the source's."""
    if "audio_path" in store.table("from imported limit 0").columns:
        first = store.value("select audio_path from imported where audio_path <> '' limit 1")
        way = way_to(source.parent, out.parent)
        if first and way != "." and not Path(first).is_absolute() and os.path.isfile(source.parent / first):  # noqa: PTH113
            store.run(f"update imported set audio_path = {literal(way + '/')} || nullif(audio_path, '')")


def _log_tiers(out: Path) -> None:
    """Tiers that were typed into the file are not in its journal yet."""
    try:
        session = open_session(out, Options())
    except NotARunError:
        return
    except CafaError as error:
        raise CafaError(
            f"{out} was not replaced, since its labels cannot be read. {error.cause}", error.remedy
        ) from error
    session.run.labels.reconcile()
    session.run.close()


def write_run(store: Store, out: Path, like: Path) -> None:
    """From the table `imported`. The run is as private as the file `like`."""
    counts = store.table("select count(*) as rowid, count(columns(*)) from imported").records()[0]
    total = counts.pop("rowid")
    names = [name for name, count in counts.items() if count or name in (*REQUIRED, "audio_task_success", TIER)]
    cells = ", ".join(
        f"guarded({name}) as {name}" for name in map(identifier, (n for n in names if n not in _UNWRITTEN))
    )
    target = Path(os.path.realpath(out))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft_beside(target) as draft:
            write_csv(store, in_parts(f"select {cells} from imported where true", "rowid + 1"), total, draft)
            if target.exists():
                _log_tiers(out)
            model = target if target.exists() else like
            if model.is_file():
                copy_access(model, draft, at_least=0o600)
            draft.replace(target)
    except OSError as error:
        raise CafaError(f"{out} cannot be written: {why_not_written(error, target)}.", "Check the folder.") from error
    if RunFile(out, "utf-8").journal.exists():
        session = open_session(out, Options())
        session.save_merging()
        session.run.close()
