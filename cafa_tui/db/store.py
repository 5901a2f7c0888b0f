"""One run's in-memory DuckDB, and the SQL files that it runs."""

import json
import re
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any
from uuid import uuid4

import duckdb

from cafa_tui.db.tasks import Pause, Task, checkpoint, heeding_ctrl_c
from cafa_tui.errors import CafaError, CancelledError
from cafa_tui.model import Table
from cafa_tui.spreadsheets import FORMULA, PLAIN_NUMBER

QUERIES = Path(import_module("cafa_tui.queries").__path__[0])
MEMORY_LIMIT = "2800MB"
_ROWS_AT_A_TIME = 2048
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


def values(table: str, rows: Iterable[Sequence[object]]) -> str:
    """A query for these rows, with the columns of a table."""
    listed = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
    return f"from {table} where false" + (f" union all values {listed}" if listed else "")


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def nodes_of(tree: Any) -> Iterator[dict[str, Any]]:
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict):
            yield node
        if isinstance(node, dict | list):
            waiting += node.values() if isinstance(node, dict) else node


def columns_in(node: dict[str, Any]) -> list[str]:
    """The parts of the name of the column that a node reads, be that `t.wer` or `t.wer.abs()`."""
    is_call = node.get("class") == "FUNCTION"
    return list(node["qualified_name"]["path"][:-1] if is_call else node.get("column_names", ()))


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
def scratch_file(ending: str = "") -> Iterator[Path]:
    """A name in the one private folder that DuckDB may still use once it is sealed."""
    path = _scratch() / (uuid4().hex + ending)
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


def relation_of(table: Table) -> duckdb.DuckDBPyRelation:
    """A result in a database of its own, which outlives its run."""
    connection = duckdb.connect()
    # A number that is masked has become text.
    masked = [any(isinstance(row[at], str) for row in table.rows) for at in range(len(table.columns))]
    types = ["text" if is_text else kind for is_text, kind in zip(masked, table.types, strict=True)]
    connection.execute(f"create table result ({', '.join(f'c{at} {kind}' for at, kind in enumerate(types))})")
    with connection.appender("result") as appender:
        appender.append_rows(table.rows)
    names = ", ".join(f"c{at} as {identifier(name)}" for at, name in enumerate(table.columns))
    return connection.sql(f"select {names} from result")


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
        self._postponed: deque[Callable[[], None]] = deque()
        self._writing = threading.Lock()
        self.names_in = lru_cache(maxsize=64)(self._names_in)
        self.run(sql("staging/macros", formula=literal(FORMULA), plain_number=literal(PLAIN_NUMBER)))

    def seal(self) -> None:
        """From here on, no statement reaches a user's file, an extension or a setting."""
        self.run(
            f"set allowed_directories = {literal([str(_scratch())])};"
            "set enable_external_access = false; set lock_configuration = true"
        )

    def close(self) -> None:
        self._connection.close()

    def syntax(self, query: str) -> dict[str, Any]:
        """DuckDB's parse tree."""
        try:
            tree: dict[str, Any] = json.loads(self.value("select json_serialize_sql($typed::text)", typed=query))
        except RecursionError as error:
            raise CafaError("That SQL is nested too deeply.", "Make it simpler.") from error
        return tree

    def _names_in(self, query: str) -> frozenset[str]:
        """The columns and tables that a query names, in lower case."""
        names: list[str] = []
        for node in nodes_of(self.syntax(query)):
            names += [*columns_in(node), *node.get("using_columns", ()), node.get("table_name", "")]
        return frozenset(map(str.lower, names))

    def postpone(self, *writes: Callable[[], None]) -> None:
        """They are done before the next statement of any thread, so no query can tell that they had to wait."""
        self._postponed += writes

    def do_postponed(self) -> None:
        if self._postponed and not getattr(self._local, "is_writing", False):
            with self._writing:
                self._local.is_writing = True
                try:
                    while self._postponed:
                        self.uninterrupted(self._postponed[0])
                        self._postponed.popleft()
                finally:
                    self._local.is_writing = False

    def uninterrupted(self, write: Callable[[], None]) -> None:
        """Cancelling this thread's task does not reach it."""
        with self.apart():
            Task().run(write)

    @contextmanager
    def _cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        self.do_postponed()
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
            raise QueryError(message if isinstance(error, quotes_no_cell) else self._hidden(message)) from None

    def _hidden(self, message: str) -> str:
        """Finding the secrets takes queries of its own, which may fail in turn."""
        if getattr(self._local, "hiding", False):
            return "The run is closed, or cannot be read."
        self._local.hiding = True
        try:
            return self.hide(message)
        finally:
            self._local.hiding = False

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
            columns, types = [c[0] for c in cursor.description or ()], [str(c[1]) for c in cursor.description or ()]
        return Table(columns, rows[:limit], limit is not None and len(rows) > limit, types)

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

    def append_gently(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        """Appending holds Python's lock, so this stops now and then to let a key be answered."""
        with self._cursor() as cursor, cursor.appender(table) as appender:
            for start in range(0, len(rows), _ROWS_AT_A_TIME):
                Pause.heed()
                appender.append_rows(rows[start : start + _ROWS_AT_A_TIME])
