"""The SQLite file beside a run. It only grows, and its lock is the only one that processes share."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

from cafa_tui.db.store import sql
from cafa_tui.errors import CafaError
from cafa_tui.labels.records import TABLES, Draw, Proof, Record
from cafa_tui.runs.replacing import share_with_labellers

R = TypeVar("R", Proof, Draw)
APPLICATION_ID = 0x43414641
VERSION = 2
_WAIT_SECONDS = 60
_FORMAT_1_FIELDS = 16


class Entry(NamedTuple):
    """A trial's number, then a row of queries/journal/journal_schema.sql's `entries`."""

    trial_no: int
    id: int
    time: str
    reviewer: str
    action: str
    test_id: str
    condition: str
    digest: str
    occurrence: int
    seen: str | None
    old: str | None
    new: str | None
    stands: str | None
    opinions: str
    note: str | None
    owner: str | None
    origin: str | None
    subject: int
    traits: str
    doubt: str | None


class Save(NamedTuple):
    """A write-back of every entry up to `through`, with the file's signature before and after."""

    through: int
    before: str
    after: str
    done: bool
    run: str | None


def now() -> str:
    return timestamp(datetime.now(UTC))


def timestamp(time: datetime) -> str:
    """A time in UTC as the journal writes it, which sorts as text."""
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Transaction:
    """With no database, it reads as an empty journal."""

    def __init__(self, db: sqlite3.Connection | None, version: int) -> None:
        self._db, self._version = db, version

    def _rows(self, query: str, *parameters: object) -> Iterator[Any]:
        return self._db.execute(query, parameters) if self._db else iter(())

    def last_id(self) -> int:
        return int(next(self._rows("select id from entries order by id desc limit 1"), [0])[0])

    def entries(self, after: int) -> Iterator[tuple[str]]:
        """Each as one JSON array, which reaches DuckDB twice as fast as its fields would."""
        fields = Entry._fields[1:][: _FORMAT_1_FIELDS if self._version == 1 else None]
        return self._rows(f"select json_array({', '.join(fields)}) from entries where id > ?", after)

    def saves(self) -> list[Save]:
        run = "null" if self._version == 1 else "run"
        return list(map(Save._make, self._rows(f"select through, before, after, done, {run} from saves order by id")))

    def records(self, kind: type[R], after: int) -> list[R]:
        query = f"select {', '.join(kind._fields)} from {TABLES[kind]} where id > ? order by id"
        return [kind(*row) for row in self._rows(query, after)] if self._version > 1 else []

    def add_record(self, record: Record) -> None:
        self._rows(f"insert into {TABLES[type(record)]} values (null{', ?' * len(record)})", *record)

    def check(self) -> None:
        if (verdict := next(self._rows("pragma quick_check(1)"), ["ok"])[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)

    def add_entries(self, entries: Iterable[Entry]) -> None:
        assert self._db
        places = ", ".join("?" * len(Entry._fields[1:]))
        self._db.executemany(f"insert into entries values ({places})", (entry[1:] for entry in entries))

    def add_save(self, save: Save) -> None:
        self._rows("insert into saves values (null, ?, ?, ?, ?, ?, ?)", now(), *save)


def address(path: PurePath) -> str:
    """SQLite takes no host name, so a Windows share is an empty host followed by its own two slashes."""
    return f"file://{'' if path.as_posix().startswith('/') else '/'}{quote(os.fsencode(path.as_posix()))}?mode=rw"


class Journal:
    def __init__(self, path: Path, run: Path) -> None:
        self.path, self._run = path, run

    def exists(self) -> bool:
        return self.path.exists() and self.path.stat().st_size > 0

    @contextmanager
    def transaction(self, write: bool) -> Iterator[Transaction]:
        """Commits when the block ends. Only writing makes the journal, or brings it up to this format."""
        try:
            if write:
                self._create()
            place = address(self.path) if write or self.exists() else ":memory:"
            with closing(sqlite3.connect(place, timeout=_WAIT_SECONDS, isolation_level=None, uri=True)) as db:
                db.execute("pragma cache_size = -65536")  # A bulk action then goes to disk in one piece.
                db.execute("begin immediate" if write else "begin")
                version = self._version(db)
                if write and version < VERSION:
                    schema = sql("journal/journal_schema", application_id=str(APPLICATION_ID), version=str(VERSION))
                    # executescript would commit, and so let go of the lock.
                    steps = sql("journal/journal_from_format_1") if version else schema
                    for statement in f"{steps};\n\n{sql('journal/journal_records')}".split(";\n\n"):
                        db.execute(statement)
                    version = VERSION
                    share_with_labellers(self._run, self.path)
                yield Transaction(db if version else None, version)
                db.execute("commit")
        except sqlite3.DatabaseError as error:
            busy_or_full = isinstance(error, sqlite3.OperationalError) and "no such" not in str(error)
            raise (self._unusable(str(error)) if busy_or_full else self._damaged(str(error))) from error

    def _create(self) -> None:
        try:
            with suppress(FileExistsError):
                self.path.touch(0o600, exist_ok=False)
                share_with_labellers(self._run, self.path)
        except OSError as error:
            raise self._unusable(str(error.strerror)) from error

    def _version(self, db: sqlite3.Connection) -> int:
        """0 for a journal that is still empty."""
        application, version, tables = db.execute(
            "select application_id, user_version, (select count(*) from sqlite_master) "
            "from pragma_application_id, pragma_user_version"
        ).fetchone()
        if version > VERSION:
            raise CafaError(
                f"The journal {self.path.name} has format {version}, from a newer cafa-tui. It was left as it is.",
                "Upgrade cafa-tui to open this run.",
            )
        if (application, version, tables) != (0, 0, 0) and (application != APPLICATION_ID or version < 1):
            raise self._damaged("it is some other database")
        return int(version)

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
