"""Write-back: putting the journal's tiers in the run file, or in its labelled copy.

The slow part is done without a lock, so that people go on labelling. Whoever finds that another has replaced the file
meanwhile starts again.
"""

import codecs
import hashlib
import os
from pathlib import Path

from cafa_tui.db.store import sql
from cafa_tui.errors import CafaError
from cafa_tui.labels.journal import Journal, Save
from cafa_tui.labels.mirror import LabelMirror
from cafa_tui.runs.export import in_parts, run_columns, write_csv
from cafa_tui.runs.file import PARQUET, RunFile, signature, signature_of
from cafa_tui.runs.replacing import copy_access, draft_beside, held_open, put_in_place, why_not_written, write_draft

SAFE = "The labels are safe in the journal"


def check_whole(file: RunFile) -> None:
    """Refuses a hard-linked run whose write-back was cut short. One that is under way holds the lock until it ends."""
    if os.path.isfile(file.rescue) and file.journal.exists():  # noqa: PTH113 - it never raises
        with Journal(file.journal, file.real).transaction(write=True):
            if file.rescue.exists():
                raise CafaError(
                    f"A write-back of {file.name} was cut short, so it may not be whole.",
                    f"{file.rescue.name} is: copy its contents over {file.name}, then delete it. {SAFE}.",
                )


def write_back(labels: LabelMirror) -> None:
    """Raises RunChangedError if the run must be read again first."""
    if labels.read_only or not labels.journal.exists():
        return
    try:
        labels.file.real.stat()
        while not (_save_in_place if labels.file.text else _save_copy)(labels):
            pass
    except OSError as error:
        target = labels.file.real if labels.file.text else labels.file.labelled_copy
        raise CafaError(
            f"{labels.file.name} was not written: {why_not_written(error, target)}.",
            f"{SAFE}, and are written at the next save that works.",
        ) from error


def _save_in_place(labels: LabelMirror) -> bool:
    file = labels.file
    with labels.lock:
        labels.reconcile()
        through, before, written = labels.last, file.signature, labels.written
    if labels.holds_back:
        return True
    tiers = dict(labels.store.rows(sql("journal/unwritten"), through=through, written=written, saved=labels.saved))
    if tiers:
        if not os.access(file.real, os.W_OK):
            raise PermissionError(0, "it is read-only")
        with draft_beside(file.real) as draft, held_open(file.real):
            try:
                write_draft(file, draft, tiers, before)
                save = Save(through, before, signature(draft.stat()), done=False, run=file.fingerprint)
            except (CafaError, FileNotFoundError):
                if file.current_signature() == before:
                    raise
                return False
            # Announced first, so that a crash just after the rename is not taken for an outside edit.
            with labels.journal.transaction(write=True) as journal:
                journal.add_save(save)
            with labels.journal.transaction(write=True) as journal:
                if file.current_signature() != before:
                    return False
                journal.add_save(save._replace(after=put_in_place(draft, file.real), done=True))
        labels.sync()
    labels.checked, labels.old_tiers = through, []
    return True


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _save_copy(labels: LabelMirror) -> bool:
    file, copy = labels.file, labels.file.labelled_copy
    with labels.lock:
        labels.reconcile()
        through = labels.last
    if through == labels.checked and copy.exists():
        return True
    with draft_beside(copy) as draft:
        rows = in_parts(sql("formats/labelled_copy", columns=run_columns(file)), "trial_no")
        if file.real.suffix.lower() not in PARQUET:
            draft.write_bytes(codecs.BOM_UTF8)  # A workbook's copy goes back to Excel, which needs this for UTF-8.
        write_csv(labels.store, rows, file.trials, draft, background=True)
        try:
            copy_access(file.real, draft, at_least=0o600)
            save = Save(through, "", _digest(draft), done=False, run=file.fingerprint)
            before = signature_of(copy)
            replaced = before and _digest(copy)
        except FileNotFoundError:
            return False
        with labels.journal.transaction(write=True) as journal:
            journal.add_save(save)
        with held_open(copy), labels.journal.transaction(write=True) as journal:
            saves = journal.saves()
            overtaken = any(other.done and other.through > through for other in saves)
            if overtaken or not draft.exists() or signature_of(copy) != before:
                return False
            if replaced and replaced not in {other.after for other in saves}:
                raise CafaError(
                    f"{copy.name} was not written, since something else has changed it.",
                    f"{SAFE}. Rename that file, then save again.",
                )
            put_in_place(draft, copy)
            journal.add_save(save._replace(done=True))
    labels.checked = through
    return True
