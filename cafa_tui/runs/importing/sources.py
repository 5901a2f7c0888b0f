"""Reads another tool's file, or folder of files, into a table of text."""

import csv
import gzip
import re
import shutil
import zlib
from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from cafa_tui.db.store import QueryError, Store, identifier, literal, scratch_file, table_name
from cafa_tui.errors import CafaError
from cafa_tui.model import ROW_LIMIT
from cafa_tui.runs.columns import column_name
from cafa_tui.runs.file import PARQUET, RunFile
from cafa_tui.runs.formats import workbook
from cafa_tui.runs.formats.delimited import csv_source
from cafa_tui.runs.formats.json_lines import parsed, pointers
from cafa_tui.runs.formats.parquet import text_of
from cafa_tui.runs.formats.staging import directly_or_tidied, unglobbed
from cafa_tui.runs.importing.proposals import is_familiar, propose
from cafa_tui.runs.importing.shapes import Shape, shape_of
from cafa_tui.runs.text.delimited import Grammar, Layout, best_header
from cafa_tui.runs.text.json_lines import Lines

_UNPACKED_LIMIT = 4 << 30
# Read as a number, the id 1.10 would become 1.1, which is another test.
_IDS_AS_WRITTEN = r"""regexp_replace(json, '((?i:id|case|test)"\s*:\s*)(\d+\.\d*0)\b', '\1"\2"', 'g') as json"""
_Score = Callable[[list[str]], int]


@dataclass(frozen=True)
class Source:
    name: str
    table: str
    """Its columns have the file's own headings, and `rowid` is the file's order."""
    headings: list[str]
    shape: Shape | None = None

    def place(self, rowid: int) -> str:
        return f"{self.name}, record {rowid + 1:,}"


def read_source(store: Store, path: Path, encoding: str, shape: str = "", named: Collection[str] = ()) -> Source:
    """`named` are the columns that the mapping asks for, which help to find the header."""
    wanted = set(map(column_name, named))

    def score(cells: list[str]) -> int:
        return len({name for name in map(column_name, cells) if name in wanted or is_familiar(name)} - {""})

    try:
        if path.is_dir():
            source = _folder(store, path, encoding, shape)
        elif path.exists() and not path.is_file():
            raise CafaError(f"{path} is not a file.", "Save the results in one first.")
        else:
            with ExitStack() as stack:
                file = RunFile(path, encoding)
                if path.suffix.lower() == ".gz":
                    file.real = _unpacked(path, stack.enter_context(scratch_file()))
                source = _file(store, file, shape, score)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise CafaError(f"{path} cannot be read: {cause}.", "Check the path, and that the file is whole.") from error
    except QueryError as error:
        raise CafaError(f"{path} cannot be read: {error.cause.splitlines()[0]}", "Export it again.") from error
    if not store.value(f"select count(*) from {source.table}"):
        raise CafaError(f"{path} holds no record.", "Check that it was saved.")
    return source


def _unpacked(path: Path, plain: Path) -> Path:
    with gzip.open(path) as packed, plain.open("wb") as out:
        while piece := packed.read(1 << 24):
            if out.write(piece) and out.tell() > _UNPACKED_LIMIT:
                raise CafaError(f"{path} unpacks to more than the limit of 4 GB.", "Unpack it yourself first.")
    return plain


def _file(store: Store, file: RunFile, shape: str, score: _Score) -> Source:
    ending = Path(file.name.lower().removesuffix(".gz")).suffix
    if ending in PARQUET:
        source = f"read_parquet({unglobbed(file.real)}, hive_partitioning = false)"
        described = store.rows(f"select column_name, column_type from (describe from {source})")
        return _table(store, file.name, [(name, text_of(name, kind)) for name, kind in described], source)
    if ending in workbook.ENDINGS:
        with scratch_file() as path:
            with path.open("w", encoding="utf-8", newline="") as out:
                csv.writer(out).writerows(workbook.read_sheet(file.real, score, enough=2)[0])
            file.real, file.encoding = path, "utf-8"
            return _delimited(store, file, score)
    with file.open() as stream:
        start = stream.read(ROW_LIMIT).lstrip("\ufeff \t\r\n")
    if re.match(r'\{\s*"|\[\s*[{\]]', start):
        _load_docs(store, file, start)
        return _from_docs(store, file.name, shape)
    if ending not in (".csv", ".tsv") and not best_header(start.partition("\n")[0], "", lambda c: score(c) > 1, 1):
        store.run("create or replace table lines (line text)")
        with file.open() as stream:
            store.append("lines", ((line.strip("\ufeff \t\r\n"),) for line in stream if line.strip()))
        if known := shape_of(store, "lines", file.name, shape or ("trn" if ending == ".trn" else "")):
            return _shaped(store, file.name, known.query, known)
    return _delimited(store, file, score)


def _table(store: Store, name: str, cells: list[tuple[str, str]], source: str, shape: Shape | None = None) -> Source:
    """`cells` are the heading and the SQL of each column."""
    columns: dict[str, str] = {}
    for place, (heading, cell) in enumerate(cells, 1):
        heading = heading.strip(" \t\ufeff") or f"column {place}"
        while heading.lower() in ("rowid", *map(str.lower, columns)):
            heading += " 2"
        columns[heading] = cell
    table = table_name("source")
    listed = ", ".join(f"{cell} as {identifier(heading)}" for heading, cell in columns.items())
    store.run(f"create table {table} as select {listed} from {source}")
    return Source(name, table, list(columns), shape)


def _delimited(store: Store, file: RunFile, score: _Score) -> Source:
    with file.open() as stream:
        text = stream.read(ROW_LIMIT)
    if not text.strip("\ufeff \t\r\n") or "\0" in text:
        raise CafaError(f"{file.name} is empty, or is not text.", "If it is UTF-16, pass --encoding utf-16.")
    layout = (
        best_header(text, file.name, lambda cells: score(cells) * (len(set(filter(None, cells))) > 1), enough=2)
        or best_header(text, file.name, lambda cells: len(set(filter(None, cells))) - 1, enough=1)
        or Layout(file.name, Grammar("\t"), "", text.splitlines(keepends=True)[0])
    )
    cells = [(heading, f"unguarded(c{place})") for place, heading in enumerate(layout.headings)]
    read = []

    def load(path: Path) -> bool:
        joined = f"concat({', '.join(f'c{place}' for place in range(len(cells)))})"
        header = literal("".join(layout.headings).strip("\ufeff "))
        rows = f"(from {csv_source(file, layout, path)} where trim({joined}, chr(65279) || ' ') not in ('', {header}))"
        read.append(_table(store, file.name, cells, rows))
        swallowed = f"holds_a_row(columns(*), {literal(layout.grammar.delimiter)}, {len(cells)})"
        return not any(store.rows(f"select bool_or({swallowed}) from {read[-1].table}")[0])

    directly_or_tidied(file, layout, load, direct=layout.starts_plainly)
    return read[-1]


def _load_docs(store: Store, file: RunFile, start: str) -> None:
    def load(path: Path, form: str, size: int = ROW_LIMIT) -> bool:
        options = f"format = '{form}', maximum_object_size = {size}, compression = 'uncompressed'"
        name = literal(file.name.removesuffix(".gz")) if form == "unstructured" else "null::text"
        objects = f"read_json_objects({unglobbed(path)}, {options}, hive_partitioning = false)"
        store.run(f"create or replace table docs as select {name} as file_name, {_IDS_AS_WRITTEN} from {objects}")
        return True

    if re.match(r"\{.*\}\s*\n\s*\S", start):
        directly_or_tidied(file, Lines(file.name, ""), lambda path: load(path, "newline_delimited"), direct=True)
        return
    with scratch_file() as plain:
        with file.open() as stream, plain.open("w", encoding="utf-8") as out:
            out.write(stream.read(1).lstrip("\ufeff"))
            shutil.copyfileobj(stream, out)
        try:
            if start.startswith("["):
                load(plain, "array")
            else:
                load(plain, "unstructured", plain.stat().st_size + ROW_LIMIT)
        except QueryError:
            parsed(file)  # It names the line.
            raise


def _folder(store: Store, folder: Path, encoding: str, shape: str) -> Source:
    """One JSON file for each clip or, where there is none, one text file."""
    files = sorted(path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    docs = [path for path in files if path.name.lower().endswith((".json", ".json.gz"))]
    store.run("create or replace table docs (file_name text, json text)")
    rows = []
    for path in docs or [path for path in files if path.suffix.lower() == ".txt"]:
        data = gzip.decompress(path.read_bytes()) if path.suffix.lower() == ".gz" else path.read_bytes()
        try:
            rows.append((path.relative_to(folder).as_posix(), data.decode(encoding).lstrip("\ufeff").strip()))
        except (UnicodeError, LookupError) as error:
            raise CafaError(f"{path} is not {encoding} text.", "Name its encoding with --encoding.") from error
    store.append("docs", rows)
    if not docs:
        return _shaped(store, folder.name, "select file_name as test_id, plain_text(json) as words from docs", None)
    if broken := store.value("select min(file_name) from docs where not json_valid(json)"):
        parsed(RunFile(folder / broken, encoding))
        raise CafaError(f"{folder / broken} is not JSON.", "Export it again, or take it out of the folder.")
    return _from_docs(store, folder.name, shape, in_folder=True)


def _from_docs(store: Store, name: str, chosen: str, in_folder: bool = False) -> Source:
    shape = shape_of(store, "docs", name, chosen)
    query = shape.query if shape else f"select {'file_name, ' if in_folder else ''}json as record from docs"
    keys = store.value("select case when count(*) = 1 then min(json_keys(json)) end from docs")
    if not shape and not in_folder and keys and not {"reference_text", "asr_transcript"} & propose(keys).keys():
        # One object around one list of records, as in {"results": [...]}.
        lists = "select json_extract(value, '$[*]') as records from docs, json_each(docs.json) "
        lists += "where json_type(value, '$[0]') = 'OBJECT'"
        if store.value(f"select count(*) from ({lists})") == 1:
            query = f"select unnest(records) as record from ({lists})"
    source = _shaped(store, name, query, shape)
    store.run("drop table docs")
    return source


def _shaped(store: Store, name: str, query: str, shape: Shape | None) -> Source:
    """The keys of a `record` become columns, after the query's own. A nested value stays JSON."""
    own = store.table(f"from ({query}\n) limit 0").columns
    cells = [(column, f"{identifier(column)}::text") for column in own if column != "record"]
    source = f"({query}\n)"
    if "record" in own:
        sets = store.rows(f"select json_keys(record) as keys from {source} group by keys order by count(*) desc, keys")
        keys = [key for key in dict.fromkeys(key for (found,) in sets for key in found or ()) if key not in own]
        cells += [(key, f'"its values"[{place}]') for place, key in enumerate(keys, 1)]
        if keys:
            source = f'(select *, json_extract_string(record, {pointers(keys)}) as "its values" from {source})'
    if not cells:
        raise CafaError(f"{name} holds no record.", "Check that it was saved.")
    return _table(store, name, cells, source, shape)
