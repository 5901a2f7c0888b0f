"""Replacing a run file with a version whose tier cells differ, so that it is whole at every moment."""

import contextlib
import glob
import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

from cafa_tui.errors import RunChangedError
from cafa_tui.runs.file import RunFile, rescue_of, signature

_SLICE = 1 << 22
"""A draft goes to disk this much at a time, since a label's commit waits for all that is on its way there."""


def copy_access(source: Path, target: Path, at_least: int = 0) -> None:
    """Gives a file of ours the owner and permissions of the run, as far as we may."""
    status = source.stat()
    for owner in (-1, status.st_uid) if hasattr(os, "chown") else ():
        with contextlib.suppress(OSError):
            os.chown(target, owner, status.st_gid)
    for name in _attributes(source):
        with contextlib.suppress(OSError):
            os.setxattr(target, name, os.getxattr(source, name))
    with contextlib.suppress(PermissionError):
        target.chmod(stat.S_IMODE(status.st_mode) | at_least)


def share_with_labellers(run: Path, journal: Path) -> None:
    """Whoever can read the run and write its folder could have made the journal, so they may write it too."""
    if not run.exists():
        return
    folder, status = run.parent.stat(), run.stat()
    group = folder.st_mode & stat.S_IWGRP and status.st_mode & stat.S_IRGRP
    others = folder.st_mode & stat.S_IWOTH and status.st_mode & stat.S_IROTH
    copy_access(run, journal, at_least=0o600 | (0o060 if group else 0) | (0o006 if others else 0))
    if group and status.st_mode & stat.S_IROTH and hasattr(os, "chown"):
        with contextlib.suppress(OSError):
            os.chown(journal, -1, folder.st_gid)


def _attributes(path: Path) -> list[str]:
    """Linux keeps access control lists among these."""
    try:
        return os.listxattr(path)
    except (AttributeError, OSError):
        return []


@contextlib.contextmanager
def draft_beside(target: Path) -> Iterator[Path]:
    """A private, empty file in the target's folder. It is gone afterwards."""
    draft = target.with_name(f".{target.name[:100]}.{uuid4().hex[:8]}.cafa-draft")
    draft.touch(0o600, exist_ok=False)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def why_not_written(error: OSError, target: Path) -> str:
    """Windows refuses to replace a file that a program has open. Excel and LibreOffice also leave a lock beside it."""
    locks = target.with_name(f"~${target.name}"), target.with_name(f".~lock.{target.name}#")
    in_use = getattr(error, "winerror", None) in (5, 32, 33) or any(map(os.path.lexists, locks))
    if isinstance(error, PermissionError) and in_use:
        return "another program, such as Excel, has it open and locked. Close it there"
    return str(error.strerror)


def held_open(path: Path) -> contextlib.AbstractContextManager[object]:
    """Freeing a large file is slow. Held open, a replaced one is freed after the journal's lock has been let go."""
    return path.open("rb") if os.name == "posix" and path.exists() else contextlib.nullcontext()


def write_draft(file: RunFile, draft: Path, tiers: dict[int, str], expected: str) -> None:
    """Writes the run with these tiers, provided that it is still the file whose trials were numbered."""
    with file.open() as stream, draft.open("w", encoding=stream.encoding, newline="") as out:
        if signature(os.fstat(stream.fileno())) != expected:
            raise RunChangedError(file.name)
        unsynced = 0
        for piece in file.layout_of(stream).rewrite(stream, tiers, file.trials):
            unsynced += out.write(piece)
            if unsynced > _SLICE:
                unsynced = 0
                os.fsync(out.fileno())
        out.flush()
        os.fsync(out.fileno())
    copy_access(file.real, draft)


def put_in_place(draft: Path, target: Path) -> str:
    """Returns the target's new signature.

    Call it with the journal locked: it also clears away the drafts that it makes stale, or that a crash left.
    """
    written = draft.stat()
    if target.exists() and target.stat().st_nlink > 1:
        # A rename would cut the hard links. The whole new file stays beside the run until the copy has ended.
        rescue = draft.replace(rescue_of(target))
        with rescue.open("rb") as source, target.open("r+b") as out:
            shutil.copyfileobj(source, out)
            out.truncate()
            os.fsync(out.fileno())
            written = os.fstat(out.fileno())
        rescue.unlink()
    else:
        draft.replace(target)
        _sync_folder(target.parent)
    for stale in target.parent.glob(f".{glob.escape(target.name[:100])}.{'?' * 8}.cafa-draft"):
        with contextlib.suppress(OSError):
            stale.unlink()
    return signature(written)


def _sync_folder(folder: Path) -> None:
    """The rename must be on disk before the journal says so. Windows cannot open a folder, and need not."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
