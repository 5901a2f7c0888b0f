"""JSON Lines."""

from pathlib import Path

from cafa_tui.db.store import Store, literal, sql
from cafa_tui.errors import CafaError
from cafa_tui.model import ROW_LIMIT
from cafa_tui.runs.columns import TIER, column_name, name_columns
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.formats.staging import directly_or_tidied, stage, unglobbed
from cafa_tui.runs.text.json_lines import Lines


def read(store: Store, file: RunFile) -> None:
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
        pointers = ["/" + key.replace("~", "~0").replace("/", "~1") for key in keys]
        source = f"(select json_extract_string(json, {literal(pointers)}) as found from {objects})"
        stage(store, file, source, lambda place: f"found[{place + 1}]")
        return True

    directly_or_tidied(file, Lines(file.name, TIER), load, direct=True)
