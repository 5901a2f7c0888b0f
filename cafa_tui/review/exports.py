"""Files made from a run. None may replace the run or its journal, and each is as private as the run."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cafa_tui.db.store import sql
from cafa_tui.errors import CafaError
from cafa_tui.model import Table
from cafa_tui.review.masked_results import masked_table
from cafa_tui.review.session import Session
from cafa_tui.review.trials.selection import Listing
from cafa_tui.runs.columns import SCORED, SCORED_MEANING
from cafa_tui.runs.export import in_parts, run_columns, writing_csv
from cafa_tui.runs.replacing import copy_access, draft_beside, why_not_written
from cafa_tui.spreadsheets import as_csv

_PART = 100_000
_LABEL_COLUMNS = ("labelled_by", "label_owner", "label_note")


def check_output(session: Session, path: Path) -> None:
    target = Path(os.path.realpath(path))
    files = [side.file for side in (session, session.baseline) if side]
    protected = [path for f in files for path in (f.real, f.journal, *([] if f.text else [f.labelled_copy]))]
    if session.policy.path:
        protected.append(session.policy.path.resolve())
    taken = any(target == p or (target.exists() and p.exists() and target.samefile(p)) for p in protected)
    if taken or ".labels.sqlite" in target.name or target.name == "cafa-decisions.jsonl":
        raise CafaError(f"{path} would overwrite a run, its labels or its policy.", "Choose another name or folder.")
    if target.exists() and not target.is_file():
        raise CafaError(f"{path} is not a plain file.", "Choose another name.")


@contextmanager
def output(session: Session, path: Path) -> Iterator[Path]:
    """Yields a draft, which becomes the file when the block ends."""
    target = Path(os.path.realpath(path))
    new_folders = [folder for folder in target.parents if not os.path.lexists(folder)]
    try:
        check_output(session, path)
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft_beside(target) as draft:
            yield draft
            if session.file.real.exists():
                copy_access(session.file.real, draft, at_least=0o600)
            draft.replace(target)
    except OSError as error:
        remedy = "Check the folder and the disk's free space."
        raise CafaError(f"{path} cannot be written: {why_not_written(error, target)}.", remedy) from error
    finally:
        for folder in new_folders:
            with suppress(OSError):
                folder.rmdir()  # It is empty only if nothing was written.


def write_text(session: Session, path: Path, text: str) -> None:
    with output(session, path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def write_verdict(inputs: list[Path], path: Path, text: str) -> None:
    """It holds no trial's text, and its sides may be summaries, so it is an ordinary file."""
    try:
        if path.suffix.lower() in (".toml", ".sqlite", ".jsonl") or (path.exists() and any(map(path.samefile, inputs))):
            raise CafaError(f"{path} would overwrite a run, its labels or its policy.", "Choose another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise CafaError(f"{path} cannot be written: {error.strerror}.", "Check the folder.") from error


@contextmanager
def writing_scored_trials(session: Session, path: Path, condition: str, meaning: bool) -> Iterator[None]:
    """The file appears if the block ends well. It is a run in its own right, so nothing in it is masked."""
    worked_out = SCORED + SCORED_MEANING if meaning else SCORED
    columns = run_columns(session.file, worked_out)
    query = sql("formats/scored_trials", columns=columns, worked_out=", ".join(worked_out), condition=condition)
    needs = session.needs(query)
    # A condition may look at other trials. The rest of a row depends on its own, and is written as it is scored.
    session.run.analysis.ensure(session.needs(f"select {condition}"))
    rows = session.scoped(query, needs, wait=False)
    with output(session, path) as draft, writing_csv(session.store, rows, session.file.trials, draft) as ready:
        session.run.analysis.ensure(needs, ready)
        yield


def write_table(session: Session, path: Path, parts: Iterable[Table]) -> None:
    """A CSV for people. Excel reads it as UTF-8 only with a byte order mark."""
    with output(session, path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as out:
        for place, part in enumerate(parts):
            out.write(as_csv(() if place else part.columns, part.rows))


def write_listing(listing: Listing, path: Path) -> None:
    """The trials as the screen lists them, masked as the screen masks them."""
    session = listing.session
    columns = run_columns(session.file, [*SCORED, *_LABEL_COLUMNS], guard=False)
    typed = "null" if session.viewer.blind else "tier_cell"
    unread = f"select trial_no, control_cell, audio_cell, {typed} as tier_cell from run"
    query = (
        f"select {columns} from trials join ({unread}) using (trial_no) join {listing.table} as listed using (trial_no)"
    )
    rows = session.scoped(in_parts(f"{query} where true", "listed.rowid + 1"))
    parts = (
        session.store.table(rows, first=start + 1, last=start + _PART) for start in range(0, listing.count or 1, _PART)
    )
    write_table(session, path, (masked_table(session, part) for part in parts))
