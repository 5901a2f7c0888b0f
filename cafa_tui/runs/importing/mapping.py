"""What each column of a source is to the run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from cafa_tui.db.guard import bracketed
from cafa_tui.db.store import Store, identifier, literal, table_name
from cafa_tui.errors import CafaError
from cafa_tui.policy import SENSITIVE
from cafa_tui.runs.columns import OPTIONAL, RECOGNITION, REQUIRED, column_name, is_reserved
from cafa_tui.runs.importing.sources import Source
from cafa_tui.scoring.masking.masks import hide_text

SUITE, TEXT, AUDIO = "suite", "text", "audio"
KNOWN = (*REQUIRED, *OPTIONAL, *RECOGNITION, "turn", "text_intent", "text_entities")
# What a name means on each side. `words` is the only text of a shape such as Kaldi's.
_MEANS = {
    SUITE: {
        **dict.fromkeys(("words", "utterance"), "reference_text"),
        "intent": "expected_intent",
        **dict.fromkeys(("entities", "expected_entities"), "expected_entities_json"),
    },
    TEXT: {
        "words": "reference_text",
        **dict.fromkeys(("intent", "predicted_intent"), "text_intent"),
        **dict.fromkeys(("entities", "predicted_entities_json"), "text_entities"),
        **dict.fromkeys(("passed", "intent_correct"), "text_control_pass"),
    },
    AUDIO: {
        "words": "asr_transcript",
        "intent": "predicted_intent",
        "entities": "predicted_entities_json",
        **dict.fromkeys(("passed", "intent_correct"), "audio_task_success"),
    },
}
_AUDIO_ONLY = ("asr_transcript", "predicted_intent", "predicted_entities_json", "audio_task_success", *RECOGNITION)
_PATH = re.compile(r"(.+?)((?:\.[^.\[\]\s'\"(),|]+|\[(?:-?\d+|\*)\])+)")


@dataclass(frozen=True)
class Side:
    """A source under the run's names, as a view with `row_no` and a column for each of `names`."""

    kind: str
    source: Source
    view: str
    names: list[str]
    condition: str = ""


def _heading(source: Source, typed: str) -> str | None:
    alike = (heading for heading in source.headings if column_name(heading) == column_name(typed))
    return typed if typed in source.headings else next(alike, None) if re.fullmatch(r"[\w -]+", typed) else None


def expression(store: Store, source: Source, typed: str) -> tuple[str, set[str]]:
    """The SQL for a column, a path into nested data or an expression, and the headings that it reads."""
    if heading := _heading(source, typed):
        return identifier(heading), {heading}
    if (path := _PATH.fullmatch(typed)) and (heading := _heading(source, path[1])):
        steps = re.sub(r"\.([^.\[]+)", r'."\1"', re.sub(r"\.(\d+)(?=[.\[]|$)", r"[\1]", path[2]))
        found = f"json_extract_string(try_cast({identifier(heading)} as json), {literal('$' + steps)})"
        if not store.value(f"select exists (from {source.table} where {found}::text not in ('[]'))"):
            raise CafaError(f"{heading} never holds {path[2].lstrip('.')}.")
        return f"to_json({found})" if "[*]" in steps else found, {heading}
    closed = bracketed(store, typed, [source.table])
    kind = store.table(f"select {closed} from {source.table} limit 0").types[0]
    names = store.names_in(f"select {closed}")
    used = {heading for heading in source.headings if heading.lower() in names}
    return f"to_json({closed})" if re.search(r"STRUCT|MAP|\[", kind) else closed, used


def _unfound(key: str, typed: str, sources: Sequence[Source], error: CafaError | None) -> CafaError:
    if not sources:
        return CafaError(f"--map {key} is for a side that was not given.", "Add that file, or leave the map out.")
    headings = list(dict.fromkeys(heading for source in sources for heading in source.headings))
    files = " or ".join(source.name for source in sources)
    cause = error.cause.splitlines()[0] if error and not re.fullmatch(r"[\w -]+", typed) else "There is no such column."
    close = "".join(f"Did you mean {name!r}? " for name in get_close_matches(typed, headings, 1))
    listed = hide_text(", ".join(headings), SENSITIVE)[:400]
    return CafaError(f"--map {key}={typed} does not fit {files}. {cause}", f"{close}The columns are: {listed}.")


def map_sides(store: Store, sources: Sequence[tuple[str, Source, str]], maps: Mapping[str, str]) -> list[Side]:
    """`sources` are each one's side, table and condition. A map with no side is for each source that it fits."""
    cells: list[dict[str, str]] = [{} for _ in sources]
    used: list[set[str]] = [set() for _ in sources]
    kinds = [kind for kind, _, _ in sources]
    for key in sorted(maps, key=lambda key: "." in key):
        side, _, typed_name = key.rpartition(".")
        name = column_name(typed_name)
        if side not in ("", *_MEANS) or not name or is_reserved(name):
            raise CafaError(
                f"--map {key} is no name of a run.", "Write [suite.|text.|audio.]NAME, such as text.intent."
            )
        # With no file of its own, the text path stands in the audio results.
        wanted = [side if side in kinds else AUDIO] if side else [TEXT, AUDIO] if name in _MEANS[AUDIO] else [*_MEANS]
        places = [
            place for place, kind in enumerate(kinds) if kind in wanted and (name not in _AUDIO_ONLY or kind != SUITE)
        ]
        fits, error = False, None
        for place in places:
            try:
                cell, headings = expression(store, sources[place][1], maps[key])
            except CafaError as refusal:
                error = refusal
                continue
            cells[place][_MEANS[side or kinds[place]].get(name, name)], fits = cell, True
            used[place] |= headings
        if not fits:
            raise _unfound(key, maps[key], [sources[place][1] for place in places], error)
    return [_side(store, *source, cells[place], used[place]) for place, source in enumerate(sources)]


def _side(store: Store, kind: str, source: Source, condition: str, cells: dict[str, str], used: set[str]) -> Side:
    """Columns that already have a run's name need no map. The others are kept, unless they are nested."""
    nested = store.rows(
        f"select bool_or(regexp_matches(columns({literal(source.headings)}), "
        f"'^[[{{]')) from (from {source.table} limit 1000)"
    )[0]
    by_name = sorted(zip(source.headings, nested, strict=True), key=lambda pair: column_name(pair[0]) not in KNOWN)
    for heading, is_nested in by_name:
        name = column_name(heading)
        name = _MEANS[kind].get(name, f"source_{name}" if is_reserved(name) else name)
        if name and (heading not in used or column_name(heading) in KNOWN) and (name in KNOWN or not is_nested):
            cells.setdefault(name, identifier(heading))
    if "test_id" not in cells and "file_name" in cells and kind == AUDIO:
        cells["test_id"] = cells.pop("file_name")
    # A shape has columns for all that its tool can give, and this file may give less.
    for name in [name for name in cells if source.shape and name in ("test_id", "turn", "asr_transcript")]:
        if not store.value(f"select count({cells[name]}) from {source.table}"):
            del cells[name]
    ignored = {AUDIO: (), SUITE: (*_AUDIO_ONLY, "condition"), TEXT: (*_AUDIO_ONLY, "condition", "audio_path")}[kind]
    cells = {name: cell for name, cell in cells.items() if name not in ignored}
    view = table_name(kind)
    listed = "".join(f", ({cell})::text as {identifier(name)}" for name, cell in cells.items())
    store.run(f"create view {view} as select rowid as row_no{listed} from {source.table}")
    return Side(kind, source, view, list(cells), condition)
