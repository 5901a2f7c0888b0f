"""One run's in-memory DuckDB, and the SQL files that it runs."""

import re
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any
from uuid import uuid4

import duckdb

from cafa_tui.db.tasks import checkpoint, heeding_ctrl_c
from cafa_tui.errors import CafaError, CancelledError
from cafa_tui.model import Table
from cafa_tui.spreadsheets import FORMULA, PLAIN_NUMBER

QUERIES = Path(import_module("cafa_tui.queries").__path__[0])
MEMORY_LIMIT = "2800MB"
_PAINT_SECONDS = 0.015
_serial = count()
_MAKING_SCRATCH = threading.Lock()


class QueryError(CafaError):
    """DuckDB refused or failed a statement."""


@cache
def _text(name: str) -> str:
    return (QUERIES / f"{name}.sql").read_text(encoding="utf-8")


def sql(name: str, /, **slots: str) -> str:
    """A file of queries/, with SQL in place of each `{slot}`."""
    return re.sub(r"\{(\w+)\}", lambda slot: slots.get(slot[1], slot[0]), _text(name))


def literal(value: object) -> str:
    """A value as SQL, for the places where a parameter cannot stand."""
    if value is None:
        return "null"
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    text = "'" + str(value).replace("'", "''") + "'"
    return "(" + text.replace("\0", "' || chr(0) || '") + ")" if "\0" in text else text


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def table_name(purpose: str) -> str:
    """One that no other table has."""
    return f"{purpose}_{next(_serial)}"


def among(numbers: Sequence[int]) -> str:
    """The condition that picks trials by number. As a join it takes a tenth of the time of a plain `in` list."""
    if len(numbers) == 1:
        return f"trial_no = {numbers[0]}"
    return f"trial_no in (select unnest('{list(numbers)}'::int[]))"


@cache
def _scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="cafa-tui-", ignore_cleanup_errors=True)


def _scratch() -> Path:
    with _MAKING_SCRATCH:
        return Path(_scratch_folder().name)


@contextmanager
def scratch_file() -> Iterator[Path]:
    """A name in the one private folder that DuckDB may still use once it is sealed."""
    path = _scratch() / uuid4().hex
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


class Store:
    def __init__(self) -> None:
        self._connection = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                "arrow_large_buffer_size": True,  # Without it, `take` is limited to 2 GB of text in a column.
                "async_threads": 1,  # More are no quicker on local files, and each reserves memory.
                "memory_limit": MEMORY_LIMIT,
                "temp_directory": str(_scratch() / uuid4().hex),
            }
        )
        self.hide: Callable[[str], str] = partial(re.sub, r"\d{4,}", "•••")
        """Masks the message of a statement that failed on the data, since it may quote any cell."""
        self._local = threading.local()
        self._deferred: tuple[threading.Thread, threading.Event] | None = None
        self._fault: BaseException | None = None
        self.run(sql("staging/macros", formula=literal(FORMULA), plain_number=literal(PLAIN_NUMBER)))

    def seal(self) -> None:
        """From here on, no statement reaches a user's file, an extension or a setting."""
        self.run(
            f"set allowed_directories = {literal([str(_scratch())])};"
            "set enable_external_access = false; set lock_configuration = true"
        )

    def defer(self, work: Callable[[], None]) -> None:
        """Makes a change once the screen has been painted. Every later statement, in any thread, waits for it."""
        needed = threading.Event()

        def run() -> None:
            needed.wait(_PAINT_SECONDS)
            try:
                work()
            except BaseException as error:
                self._fault = error

        self._finish_deferred()
        thread = threading.Thread(target=run)
        thread.start()
        self._deferred = thread, needed

    def _finish_deferred(self) -> None:
        if (deferred := self._deferred) and deferred[0] is not threading.current_thread():
            deferred[1].set()
            deferred[0].join()
        if self._fault:
            raise self._fault

    @contextmanager
    def _cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        self._finish_deferred()
        if not hasattr(self._local, "cursor"):
            self._local.cursor = self._connection.cursor()
        checkpoint(self._local.cursor.interrupt)
        try:
            with heeding_ctrl_c(self._local.cursor.interrupt):
                yield self._local.cursor
        except duckdb.InterruptException as error:
            raise CancelledError from error
        except duckdb.OutOfMemoryException as error:
            raise CafaError(
                "There is not enough memory, or room in the temporary folder, for this.",
                "Free some of either, or narrow the work with --where.",
            ) from error
        except duckdb.Error as error:
            message = str(error).split("\n\nLINE")[0].strip()
            quotes_no_cell = duckdb.BinderException, duckdb.ParserException, duckdb.CatalogException, duckdb.IOException
            raise QueryError(message if isinstance(error, quotes_no_cell) else self.hide(message)) from None

    @contextmanager
    def apart(self) -> Iterator[None]:
        """Temporary views made inside this block are seen nowhere else."""
        outer = self._local.__dict__.pop("cursor", None)
        try:
            yield
        finally:
            self._local.cursor = outer or self._connection.cursor()

    def run(self, statement: str, **parameters: object) -> None:
        with self._cursor() as cursor:
            cursor.execute(statement, parameters)

    def table(self, query: str, limit: int | None = None, /, **parameters: object) -> Table:
        with self._cursor() as cursor:
            cursor.execute(query, parameters)
            rows = cursor.fetchall() if limit is None else cursor.fetchmany(limit + 1)
            columns = [column[0] for column in cursor.description or ()]
        return Table(columns, rows[:limit], limit is not None and len(rows) > limit)

    def rows(self, query: str, **parameters: object) -> list[tuple[Any, ...]]:
        return self.table(query, **parameters).rows

    def value(self, query: str, **parameters: object) -> Any:
        rows = self.rows(query, **parameters)
        return rows[0][0] if rows else None

    def take(self, table: str, query: str, source: "Store", theirs: str) -> None:
        """Makes a table from a query in which `theirs` is the result of another store's query."""
        with source._cursor() as giver, self._cursor() as cursor:
            cursor.register("theirs", giver.sql(theirs).__arrow_c_stream__())
            try:
                cursor.execute(f"create or replace table {table} as {query}")
            finally:
                cursor.unregister("theirs")

    def append(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        with self._cursor() as cursor, cursor.appender(table) as appender:
            appender.append_rows(rows)
