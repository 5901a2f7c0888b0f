"""The SQLite file beside a run. It only grows, and its lock is the only one that processes share."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from cafa_tui.errors import CafaError
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.store import sql
from cafa_tui.runs.writing import copy_access

APPLICATION_ID = 0x43414641
VERSION = 1
_WAIT_SECONDS = 60
_ENTRY = (
    *("id", "time", "reviewer", "action", "test_id", "condition", "digest", "occurrence"),
    *("seen", "old", "new", "stands", "opinions", "note", "owner", "origin"),
)


class Save(NamedTuple):
    """A write-back of every entry up to `through`, with the file's signature before and after."""

    through: int
    before: str
    after: str
    done: bool


def now() -> str:
    return timestamp(datetime.now(UTC))


def timestamp(time: datetime) -> str:
    """A time in UTC as the journal writes it, which sorts as text."""
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Transaction:
    """With no database, it reads as an empty journal."""

    def __init__(self, db: sqlite3.Connection | None) -> None:
        self._db = db

    def _rows(self, query: str, *parameters: object) -> Iterator[Any]:
        return self._db.execute(query, parameters) if self._db else iter(())

    def last_id(self) -> int:
        return int(next(self._rows("select id from entries order by id desc limit 1"), [0])[0])

    def entries(self, after: int) -> Iterator[tuple[str]]:
        """Each as one JSON array, which reaches DuckDB twice as fast as its fields would."""
        return self._rows(f"select json_array({', '.join(_ENTRY)}) from entries where id > ?", after)

    def saves(self) -> list[Save]:
        return list(map(Save._make, self._rows("select through, before, after, done from saves order by id")))

    def check(self) -> None:
        if (verdict := next(self._rows("pragma quick_check(1)"), ["ok"])[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)

    def add_entries(self, entries: Iterable[tuple[object, ...]]) -> None:
        assert self._db
        self._db.executemany(f"insert into entries values ({', '.join('?' * len(_ENTRY))})", entries)

    def add_save(self, save: Save) -> None:
        self._rows("insert into saves values (null, ?, ?, ?, ?, ?)", now(), *save)


class Journal:
    def __init__(self, file: RunFile) -> None:
        self._run = file.real
        self.path = file.journal

    def exists(self) -> bool:
        return self.path.exists() and self.path.stat().st_size > 0

    @contextmanager
    def transaction(self, write: bool) -> Iterator[Transaction]:
        """Commits when the block ends. Writing makes the journal if there is none; reading never does."""
        try:
            if write:
                self._create()
            address = f"{self.path.as_uri()}?mode=rw" if write or self.exists() else ":memory:"
            with closing(sqlite3.connect(address, _WAIT_SECONDS, isolation_level=None, uri=True)) as db:
                db.execute("pragma cache_size = -65536")  # A bulk action then goes to disk in one piece.
                db.execute("begin immediate" if write else "begin")
                empty = self._is_empty(db)
                if empty and write:
                    # executescript would commit, and so let go of the lock.
                    schema = sql("journal_schema", application_id=str(APPLICATION_ID), version=str(VERSION))
                    for statement in schema.split(";\n\n"):
                        db.execute(statement)
                yield Transaction(None if empty and not write else db)
                db.execute("commit")
        except sqlite3.DatabaseError as error:
            busy_or_full = isinstance(error, sqlite3.OperationalError) and "no such" not in str(error)
            raise (self._unusable(str(error)) if busy_or_full else self._damaged(str(error))) from error

    def _create(self) -> None:
        try:
            with suppress(FileExistsError):
                self.path.touch(0o600, exist_ok=False)
                if self._run.exists():
                    copy_access(self._run, self.path, at_least=0o600)
        except OSError as error:
            raise self._unusable(str(error.strerror)) from error

    def _is_empty(self, db: sqlite3.Connection) -> bool:
        application, version, tables = db.execute(
            "select application_id, user_version, (select count(*) from sqlite_master) "
            "from pragma_application_id, pragma_user_version"
        ).fetchone()
        if version > VERSION:
            raise CafaError(
                f"The journal {self.path.name} has format {version}, from a newer cafa-tui. It was left as it is.",
                "Upgrade cafa-tui to open this run.",
            )
        if (application, version, tables) != (0, 0, 0) and (application, version) != (APPLICATION_ID, VERSION):
            raise self._damaged("it is some other database")
        return not tables

    def _damaged(self, cause: str) -> CafaError:
        return CafaError(
            f"The journal {self.path.name} is damaged ({cause}). It was left as it is.",
            "Restore it from a backup, or move it away to go on with the tiers that the run file holds.",
        )

    def _unusable(self, cause: str) -> CafaError:
        return CafaError(
            f"The journal {self.path.name} cannot be used: {cause}.",
            "Check the disk's free space and the folder's permissions, then try again.",
        )
