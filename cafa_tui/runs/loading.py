"""Reads a run file of any format into the store's `run` view."""

import csv
import json
import re
from collections.abc import Callable
from pathlib import Path

from cafa_tui.db.store import QueryError, Store, identifier, literal, scratch_file, sql
from cafa_tui.errors import CafaError, RunChangedError
from cafa_tui.model import ROW_LIMIT
from cafa_tui.policy import Policy
from cafa_tui.runs.checks import check_run
from cafa_tui.runs.columns import OPTIONAL, REQUIRED, TIER, column_name, likeness, name_columns
from cafa_tui.runs.file import PARQUET, RunFile, signature
from cafa_tui.runs.formats.workbook import read_sheet
from cafa_tui.runs.text.delimited import Layout, find_layout
from cafa_tui.runs.text.json_lines import Lines
from cafa_tui.scoring.masking.prefilter import is_sensitive


def read_run(store: Store, file: RunFile, language: str, policy: Policy) -> None:
    """Fills in the rest of `file`. Raises RunChangedError if it was written meanwhile."""
    path = file.path
    try:
        if path.is_dir() or (path.exists() and not path.is_file()):
            raise CafaError(f"{path} is not a file.", "Name a run file, such as results.csv.")
        file.signature = signature(file.real.stat())
        _READERS.get(file.real.suffix.lower(), _read_delimited)(store, file)
        store.run(sql("staging/run", language=literal(language), absent=_absent(file), guarded=_guarded(file, policy)))
        check_run(store, file, policy)
    except OSError as error:
        raise CafaError(f"{path} cannot be read: {error.strerror}.", "Check the path and its permissions.") from error
    except CafaError:
        if file.current_signature() == file.signature or not file.signature:
            raise
    if file.current_signature() != file.signature:
        raise RunChangedError(file.name)


def _absent(file: RunFile) -> str:
    """The optional columns that the file lacks. They take no memory, since they exist only in the view."""
    present = {column.name for column in file.columns} | {"audio_task_success", TIER}
    return "".join(f"null::text as {name}, " for name in OPTIONAL if name not in present)


def _guarded(file: RunFile, policy: Policy) -> str:
    """The cells of columns with a sensitive name, and those that are shaped like entities and may name a secret."""
    pairs = []
    for name in (column.name for column in file.columns if column.name not in REQUIRED + OPTIONAL):
        cell = identifier(name)
        wanted = f"is_given({cell})" if is_sensitive(name, policy.sensitive) else f"may_hold_entities({cell})"
        pairs.append(f"case when {wanted} then {literal(json.dumps(name) + ':')} || to_json({cell})::text end")
    return f"coalesce('{{' || nullif(concat_ws(',', {', '.join(pairs)}), '') || '}}', '')" if pairs else "''"


def _stage(store: Store, file: RunFile, source: str, cell: Callable[[int], str]) -> None:
    """Fills `cells` from a source, given the SQL for the text of each of its columns."""
    named = ", ".join(f"{cell(column.place)} as {identifier(column.name)}" for column in file.columns)
    absent = [name for name in OPTIONAL if name not in {column.name for column in file.columns}]
    unstored = {TIER, "given_control", "given_outcome", *absent} - {"audio_task_success"}
    nulls = "".join(f", null::text as {name}" for name in absent)
    store.run(
        sql(
            "staging/cells",
            file=f"select {named}{nulls} from {source}",
            unstored=", ".join(unstored),
            predicts=str("predicted_intent" not in absent),
        )
    )


def _unglobbed(path: Path) -> str:
    return literal(re.sub(r"[*?[]", r"[\g<0>]", str(path)))


def _directly_or_tidied(file: RunFile, text: Layout | Lines, load: Callable[[Path], bool], direct: bool) -> None:
    """DuckDB reads most files as they are. The rest are tidied first, which also finds the line of any fault."""
    try:
        direct = direct and file.codec() == "utf-8" and "\\" not in file.real.as_posix()
        if direct and _has_short_lines(file.real) and load(file.real):
            return
    except QueryError:
        pass
    with scratch_file() as tidied:
        with file.open() as stream, tidied.open("w", encoding="utf-8", newline="") as out:
            text.tidy(stream, out)
        try:
            load(tidied)
        except QueryError as error:
            raise CafaError(f"{file.name} cannot be read: {error.cause.splitlines()[0]}", "Save it again.") from error


def _read_delimited(store: Store, file: RunFile) -> None:
    with file.open() as stream:
        file.text = layout = find_layout(stream, file.name)
    file.columns = name_columns(
        store.value("select list_transform($h, lambda h: coalesce(unguarded(h), ''))", h=layout.headings), file.name
    )

    def load(path: Path) -> bool:
        skip = layout.line_after(layout.preamble) if path == file.real else 1
        source = sql(
            "formats/read_csv",
            path=_unglobbed(path),
            delimiter=literal(layout.grammar.delimiter),
            skip=str(skip),
            columns=", ".join(f"c{place}: 'text'" for place in range(len(layout.headings))),
            row_limit=str(ROW_LIMIT),
        )
        _stage(store, file, source, lambda place: f"unguarded(c{place})")
        texts = (
            identifier(c.name) for c in file.columns if c.name not in (TIER, "text_control_pass", "audio_task_success")
        )
        delimiter, width = literal(layout.grammar.delimiter), len(layout.headings)
        swallowing = " or ".join(f"holds_a_row({name}, {delimiter}, {width})" for name in texts)
        return not store.value(sql("formats/needs_tidying", swallowing=swallowing))

    _directly_or_tidied(file, layout, load, direct=layout.starts_plainly)


def _has_short_lines(path: Path) -> bool:
    """Samples the file. DuckDB holds a huge line in memory before it refuses it, and drops a last one in silence."""
    with path.open("rb") as file:
        for start in range(0, path.stat().st_size, ROW_LIMIT):
            file.seek(start)
            if len(file.readline(ROW_LIMIT)) == ROW_LIMIT:
                return False
    return True


def _read_json_lines(store: Store, file: RunFile) -> None:
    def load(path: Path) -> bool:
        objects = f"read_ndjson_objects({_unglobbed(path)}, compression = 'uncompressed', hive_partitioning = false)"
        shapes = store.rows(sql("formats/json_keys", objects=objects, row_limit=str(ROW_LIMIT)))
        if any(keys is None for keys, _ in shapes) and path == file.real:
            return False
        if not shapes:
            raise CafaError(f"{file.name} is empty, so it holds no trial.", "Check that it was saved.")
        keys = list(dict.fromkeys(key for shape, _ in shapes for key in shape))
        file.columns = name_columns(keys, file.name)
        for key in (key for key in keys if column_name(key) in ("reference_text", "asr_transcript")):
            if lacking := sum(lines for shape, lines in shapes if key not in shape):
                file.notices.append(f"{key} is missing from {lacking:,} of the lines, where it counts as empty.")
        file.text = Lines(file.name, next((key for key in keys if column_name(key) == TIER), TIER))
        pointers = ["/" + key.replace("~", "~0").replace("/", "~1") for key in keys]
        source = f"(select json_extract_string(json, {literal(pointers)}) as found from {objects})"
        _stage(store, file, source, lambda place: f"found[{place + 1}]")
        return True

    _directly_or_tidied(file, Lines(file.name, TIER), load, direct=True)


def _read_parquet(store: Store, file: RunFile) -> None:
    source = f"read_parquet({_unglobbed(file.real)}, hive_partitioning = false)"
    try:
        described = store.rows(f"select column_name, column_type from (describe from {source})")
        file.columns = name_columns([name for name, _ in described], file.name)

        def cell(place: int) -> str:
            name, kind = described[place]
            if not re.search(r"STRUCT|MAP|\[", kind):
                return f"{identifier(name)}::text"
            # Widened as it is, a float32 19.99 becomes 19.9899997. By way of its text, it stays 19.99.
            wide = (re.sub(r"\bFLOAT\b(?=[,)\[]|$)", new, kind) for new in ("VARCHAR", "DOUBLE"))
            casts = "".join(f"::{each}" for each in wide if each != kind and not file.as_format_1)
            return f"to_json({identifier(name)}{casts})::text"

        _stage(store, file, source, cell)
    except QueryError as error:
        raise CafaError(f"{file.name} cannot be read as Parquet: {error.cause}", "Export it again.") from error
    _check_row_sizes(store, file)


def _check_row_sizes(store: Store, file: RunFile) -> None:
    long = store.value(f"select min(trial_no) from cells where strlen(concat(*columns(*))) > {ROW_LIMIT}")
    if long:
        raise CafaError(f"{file.locate(long)}: the row is longer than the limit of 2 MB.", "Shorten it.")


def _read_workbook(store: Store, file: RunFile) -> None:
    rows, runs = read_sheet(file.real, likeness, enough=6, as_stored=file.as_format_1)
    if len(runs) > 1:
        file.notices.append(f"Only the sheet {runs[0]!r} was read. Save {runs[1]!r} as a file of its own to read it.")
    with scratch_file() as path:
        with path.open("w", encoding="utf-8", newline="") as out:
            csv.writer(out).writerows(rows)
        sheet = RunFile(file.path, "utf-8")
        sheet.real = path
        _read_delimited(store, sheet)
        file.columns = sheet.columns


_READERS = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], _read_json_lines),
    **dict.fromkeys(PARQUET, _read_parquet),
    **dict.fromkeys([".xlsx", ".xlsm"], _read_workbook),
}
