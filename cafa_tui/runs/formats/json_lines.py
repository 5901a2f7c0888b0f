"""JSON Lines, and a JSON array of objects, which is read as those lines and never rewritten."""

import json
import re
from pathlib import Path

from cafa_tui.db.store import Store, literal, scratch_file, sql
from cafa_tui.errors import CafaError, NotARunError
from cafa_tui.model import ROW_LIMIT
from cafa_tui.runs.columns import TIER, column_name, name_columns
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.formats.staging import directly_or_tidied, stage, unglobbed
from cafa_tui.runs.text.json_lines import Lines


def pointers(keys: list[str]) -> str:
    """The SQL for the list of the places of some top-level keys."""
    return literal(["/" + key.replace("~", "~0").replace("/", "~1") for key in keys])


def parsed(file: RunFile) -> object:
    with file.open() as stream:
        text = stream.read().lstrip("\ufeff")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"{file.name}, line {error.lineno}"
        raise CafaError(f"{place}: {error.msg.lower()}, at character {error.colno}.", "Mend the JSON there.") from error
    except RecursionError as error:
        raise CafaError(f"{file.name} is nested too deeply.", "Export it again.") from error


def read(store: Store, file: RunFile) -> None:
    with file.open() as stream:
        start = stream.read(1000).lstrip("\ufeff \t\r\n")
    if re.match(r"\{\s*\n", start):
        raise NotARunError(f"{file.name} is one JSON object, and no list of trials.", "Each line must be one trial.")
    if not re.match(r"\[\s*\{", start):
        _read_lines(store, file)
        return
    trials = parsed(file)
    assert isinstance(trials, list)
    with scratch_file() as path:
        path.write_text("".join(f"{json.dumps(trial)}\n" for trial in trials), encoding="utf-8")
        lines = RunFile(file.path, "utf-8", file.taken, notices=file.notices)
        lines.real = path
        _read_lines(store, lines)
        file.columns = lines.columns


def _read_lines(store: Store, file: RunFile) -> None:
    def load(path: Path) -> bool:
        objects = f"read_ndjson_objects({unglobbed(path)}, compression = 'uncompressed', hive_partitioning = false)"
        shapes = store.rows(sql("formats/json_keys", objects=objects, row_limit=str(ROW_LIMIT)))
        if any(keys is None for keys, _ in shapes) and path == file.real:
            return False
        if not shapes:
            raise CafaError(f"{file.name} is empty, so it holds no trial.", "Check that it was saved.")
        keys = list(dict.fromkeys(key for shape, _ in shapes for key in shape))
        file.columns = name_columns(keys, file.name, file.taken)
        for key in (key for key in keys if column_name(key) in ("reference_text", "asr_transcript")):
            if lacking := sum(lines for shape, lines in shapes if key not in shape):
                file.notices.append(f"{key} is missing from {lacking:,} of the lines, where it counts as empty.")
        file.text = Lines(file.name, next((key for key in keys if column_name(key) == TIER), TIER))
        source = f"(select json_extract_string(json, {pointers(keys)}) as found from {objects})"
        stage(store, file, source, lambda place: f"found[{place + 1}]")
        return True

    directly_or_tidied(file, Lines(file.name, TIER), load, direct=True)
