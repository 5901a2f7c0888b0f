"""Write-back: putting the journal's tiers in the run file, or in its labelled copy.

The slow part is done without a lock, so that people go on labelling. Whoever finds that another has replaced the file
meanwhile starts again.
"""

import codecs
import hashlib
import os
from pathlib import Path

from cafa_tui.errors import CafaError
from cafa_tui.labels.book import Book
from cafa_tui.labels.journal import Journal, Save
from cafa_tui.runs.exporting import in_parts, run_columns, write_csv
from cafa_tui.runs.file import PARQUET, RunFile, signature, signature_of
from cafa_tui.runs.store import sql
from cafa_tui.runs.writing import copy_access, draft_beside, lingering, put_in_place, why_not_written, write_draft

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


def write_back(book: Book) -> None:
    """Raises RunChangedError if the run must be read again first."""
    if book.read_only or not book.journal.exists():
        return
    try:
        book.file.real.stat()
        while not (_save_in_place if book.file.text else _save_copy)(book):
            pass
    except OSError as error:
        target = book.file.real if book.file.text else book.file.labelled_copy
        raise CafaError(
            f"{book.file.name} was not written: {why_not_written(error, target)}.",
            f"{SAFE}, and are written at the next save that works.",
        ) from error


def _save_in_place(book: Book) -> bool:
    file = book.file
    with book.lock:
        book.reconcile()
        through, before, written = book.last, file.signature, book.written
    if book.holds_back:
        return True
    tiers = dict(book.store.rows(sql("unwritten"), through=through, written=written, saved=book.saved))
    if tiers:
        if not os.access(file.real, os.W_OK):
            raise PermissionError(0, "it is read-only")
        with draft_beside(file.real) as draft, lingering(file.real):
            try:
                write_draft(file, draft, tiers, before)
                save = Save(through, before, signature(draft.stat()), done=False, run=file.fingerprint)
            except (CafaError, FileNotFoundError):
                if file.current_signature() == before:
                    raise
                return False
            # Announced first, so that a crash just after the rename is not taken for an outside edit.
            with book.journal.transaction(write=True) as journal:
                journal.add_save(save)
            with book.journal.transaction(write=True) as journal:
                if file.current_signature() != before:
                    return False
                journal.add_save(save._replace(after=put_in_place(draft, file.real), done=True))
        book.sync()
    book.checked, book.old_tiers = through, []
    return True


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _save_copy(book: Book) -> bool:
    file, copy = book.file, book.file.labelled_copy
    with book.lock:
        book.reconcile()
        through = book.last
    if through == book.checked and copy.exists():
        return True
    with draft_beside(copy) as draft:
        rows = in_parts(sql("labelled_copy", columns=run_columns(file)), "trial_no")
        if file.real.suffix.lower() not in PARQUET:
            draft.write_bytes(codecs.BOM_UTF8)  # A workbook's copy goes back to Excel, which needs this for UTF-8.
        write_csv(book.store, rows, file.trials, draft, gentle=True)
        try:
            copy_access(file.real, draft, at_least=0o600)
            save = Save(through, "", _digest(draft), done=False, run=file.fingerprint)
            before = signature_of(copy)
            replaced = before and _digest(copy)
        except FileNotFoundError:
            return False
        with book.journal.transaction(write=True) as journal:
            journal.add_save(save)
        with lingering(copy), book.journal.transaction(write=True) as journal:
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
    book.checked = through
    return True
