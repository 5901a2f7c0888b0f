"""What is known of each run of a workspace, kept in .cafa-cache/ so that the run need not be read again.

An entry is named after all that it depends on, so a change finds none. It holds no transcript, and may be deleted.
"""

import hashlib
import json
import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from cafa_tui.db.store import QUERIES
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.replacing import copy_access, draft_beside

FOLDER = ".cafa-cache"


def _state(path: Path) -> object:
    """The time of change cannot be set back, as a copy's time of modification can."""
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


@cache
def _program() -> object:
    root = Path(__file__).parents[2]
    return max(path.stat().st_mtime_ns for path in (*root.rglob("*.py"), *QUERIES.rglob("*.sql")))


def name_of(*parts: object) -> str:
    return hashlib.sha256(repr((_program(), parts)).encode()).hexdigest()[:32]


def name_of_run(path: Path, *settings: object) -> str:
    file = RunFile(path, "")
    return name_of(path.name, _state(file.real), _state(file.journal), settings)


class Cache:
    def __init__(self, workspace: Path) -> None:
        self.folder = workspace / FOLDER
        with suppress(OSError):
            self.folder.mkdir()
            (self.folder / ".gitignore").write_text("*\n")
        if self.folder.is_symlink() or not (self.folder.is_dir() and os.access(self.folder, os.W_OK)):
            self._private = tempfile.TemporaryDirectory(prefix="cafa-tui-")
            self.folder = Path(self._private.name)

    def get(self, name: str) -> Any:
        with suppress(OSError, ValueError):
            return json.loads((self.folder / f"{name}.json").read_bytes())
        return None

    def put(self, name: str, like: Path, content: bytes | Path) -> None:
        """It appears whole, and is as private as its run."""
        self.folder.mkdir(exist_ok=True)
        with draft_beside(self.folder / name) as draft:
            if isinstance(content, bytes):
                draft.write_bytes(content)
            else:
                shutil.copyfile(content, draft)
            with suppress(OSError):
                copy_access(like, draft, at_least=0o600)
            draft.replace(self.folder / name)

    def keep_only(self, names: set[str]) -> None:
        for path in [*self.folder.glob("?" * 32 + ".json"), *self.folder.glob("?" * 32 + ".parquet")]:
            if path.stem not in names:
                with suppress(OSError):
                    path.unlink()
