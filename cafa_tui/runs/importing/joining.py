"""Joins the suite, the text results and the audio results into the table `imported`, one row a trial."""

from collections.abc import Sequence
from typing import NamedTuple

from cafa_tui.db.store import Store, identifier, literal
from cafa_tui.errors import CafaError, UnmappedError
from cafa_tui.policy import SENSITIVE
from cafa_tui.runs.importing.mapping import AUDIO, KNOWN, SUITE, TEXT, Side
from cafa_tui.scoring.masking.masks import hide_text

MISSING = "missing"
_OF_THE_TEST = (
    "reference_text",
    "expected_intent",
    "expected_entities_json",
    "risk_tier",
    "language",
    "locale",
    "turn",
)
_ALWAYS = (
    *("reference_text", "asr_transcript", "expected_intent", "predicted_intent", "text_control_pass"),
    *("audio_task_success", "expected_entities_json", "predicted_entities_json", "impact_level"),
    *("text_intent", "text_entities", "language", "locale"),
)
_EXAMPLES = 3


class Matched(NamedTuple):
    """How one source's records met the tests."""

    side: str
    file: str
    shape: str | None
    joined_on: str
    records: int
    unmatched: int
    unmatched_examples: list[str]
    missing: int
    """Tests with no result in it."""
    missing_examples: list[str]


def _shown(text: str | None) -> str:
    return hide_text(text or "(blank)", SENSITIVE)[:60]


def _id(store: Store, side: Side) -> str:
    """The SQL for a record's id. Clips of one name in several folders keep their folders."""
    if "test_id" not in side.names:
        return "null::text"
    clash = f"select count(distinct clip_name(test_id)) < count(distinct stripped(test_id)) from {side.view} "
    return "stripped(test_id)" if store.value(f"{clash} where contains(test_id, '.')") else "clip_name(test_id)"


def _list_tests(store: Store, sides: Sequence[Side]) -> list[str]:
    """Makes `tests` from the suite or, with none, from the results. Returns the names that it has."""
    suite = next((side for side in sides if side.kind == SUITE), None)
    if suite:
        names, rows = suite.names, f"select *, {_id(store, suite)} as id from {suite.view}"
    else:
        with_ids = all("test_id" in side.names for side in sides if side.kind == AUDIO)
        own = [
            side for side in sides if side.kind == AUDIO or ("test_id" if with_ids else "reference_text") in side.names
        ]
        names = [name for name in _OF_THE_TEST if any(name in side.names for side in own)]
        if not with_ids and "reference_text" not in names:
            cause = f"{own[-1].source.name} has no test_id."
            raise UnmappedError(cause, "Name its column, as in --map test_id=Case.", "Choose the test id's column.")
        union = " union all by name ".join(
            f"select *, {_id(store, side) if with_ids else 'null::text'} as id, {place << 40} + row_no as place "
            f"from {side.view}"
            for place, side in enumerate(reversed(own))
        )
        key = ("lower(id)" if with_ids else "wording(reference_text)") + (", turn_key(turn)" if "turn" in names else "")
        firsts = "".join(f", arg_min({name}, place) as {name}" for name in ("id", *names))
        rows = f"select min(place) as row_no{firsts} from ({union}) group by {key} order by row_no"
    store.run(f"create or replace table tests as {rows}")
    has_ids = store.value("select count(id) > 0 from tests")
    if not has_ids and "reference_text" in names:
        # An id made from the words stays the same next week, wherever the row stands.
        store.run("update tests set id = 'T-' || upper(left(md5(wording(reference_text)), 8))")
    return [name for name in names if name != "test_id"] + (["test_id"] if has_ids else [])


def _link(store: Store, side: Side, names: list[str], place: int) -> str:
    """Makes `links_N` of each record's row_no and its test's rowid. Returns what they were joined on."""
    clip = next((name for name in ("audio_path", "test_id") if name in side.names), None)
    ways = []
    if "test_id" in side.names and "test_id" in names:
        own = _id(store, side)
        ways.append(("test_id", f"lower({own})", "lower(id)"))
        if own != "clip_name(test_id)":
            ways.append(("test_id", "lower(clip_name(test_id))", "lower(id)"))
    elif side.kind == AUDIO and clip and "test_id" in names:
        ways.append(("clip name", f"lower(clip_name({clip}))", "lower(id)"))
    if clip and "audio_path" in names:
        listed = "unnest(list_distinct(list_transform(clips_in(audio_path), lambda path: lower(clip_name(path)))))"
        ways.append(("clip name", f"lower(clip_name({clip}))", listed))
    if "reference_text" in side.names and "reference_text" in names and not {"test_id"} <= set(names) & set(side.names):
        ways.append(("reference text", "wording(reference_text)", "wording(reference_text)"))
    turn = "turn_key(turn)" if "turn" in side.names and "turn" in names else "''"
    for title, ours, theirs in ways:
        records = f"select row_no, {ours} as key, {turn} as turn from {side.view}"
        tests = f"select rowid as test, {theirs} as key, {turn} as turn from tests"
        joined = f"select row_no, test from ({records}) join ({tests}) using (key, turn)"
        if store.value(f"create or replace table links_{place} as {joined}"):
            return title
    example = store.value(f"select {clip or 'null'} from {side.view} limit 1")
    found = (
        f" Its first is {example!r}, and the first test is {store.value('select id from tests')!r}." if example else ""
    )
    if turn != "''":
        found += " Turns must agree too, and each needs a record of its own."
    raise CafaError(
        f"No record of {side.source.name} matches a test, by its id, its clip or its reference text.{found}",
        f"Name the columns that agree, as in --map {side.kind}.test_id=COLUMN or --map reference_text=COLUMN.",
    )


def _refuse_twice(store: Store, rows: str, key: str, what: str, remedy: str, count: str = "count(*)") -> None:
    query = f"select min(tests.id), min(linked.row_no), max(linked.row_no) from ({rows}) as linked "
    query += f"join tests on tests.rowid = test group by {key} having {count} > 1 order by 2 limit 1"
    for test, first, last in store.rows(query):
        places = f"record {first + 1:,}" if first == last else f"records {first + 1:,} and {last + 1:,}"
        raise CafaError(f"{what.format(test=repr(test), places=places)}, so that key matches twice.", remedy)


def _check_once(store: Store, side: Side, place: int, joined_on: str, alone: bool) -> None:
    file = side.source.name.replace("{", "{{").replace("}", "}}")
    rows = f"from links_{place} join {side.view} using (row_no)"
    remedy = "Remove one, or tell them apart with --map turn=COLUMN"
    if side.kind == AUDIO or joined_on != "reference text":
        what = f"{file}, {{places}}: it fits more than one test, such as {{test}}"
        _refuse_twice(store, f"from links_{place}", "linked.row_no", what, f"{remedy} or --map test_id=COLUMN.")
    what = f"{file}, {{places}}: both are results of {{test}}"
    if side.kind == TEXT:
        # The same words may have been sent twice. That is no doubt, if the answers agree.
        answers = [
            f"linked.{name}" for name in ("text_intent", "text_entities", "text_control_pass") if name in side.names
        ]
        count = (
            f"count(distinct row({', '.join(answers)}))" if joined_on == "reference text" and answers else "count(*)"
        )
        _refuse_twice(store, rows, "test", what, f"{remedy}.", count)
    elif not alone:
        apart: list[str] = [name for name in ("condition", "audio_path", "turn") if name in side.names]
        if joined_on != "test_id" and "test_id" in side.names:
            apart.append("test_id")
        key = ", ".join(["test", *(f"linked.{name}" for name in apart)])
        _refuse_twice(store, rows, key, what, f"{remedy} or --map condition=COLUMN.")


def _matched(store: Store, side: Side, place: int, joined_on: str, missing: str) -> Matched:
    name = next((name for name in ("test_id", "audio_path", "reference_text") if name in side.names), "null")
    strays = store.rows(
        f"select count(*) over (), {name} from {side.view} anti join links_{place} using (row_no) "
        f"order by row_no limit {_EXAMPLES}"
    )
    lacking = store.rows(f"select count(*) over (), id from tests where {missing} order by rowid limit {_EXAMPLES}")
    return Matched(
        side.kind,
        side.source.name,
        side.source.shape.title if side.source.shape else None,
        joined_on,
        store.value(f"select count(*) from {side.source.table}"),
        strays[0][0] if strays else 0,
        [_shown(text) if name == "reference_text" else text or "(blank)" for _, text in strays],
        lacking[0][0] if lacking else 0,
        [test for _, test in lacking],
    )


def _audio_rows(side: Side, place: int) -> str:
    given = literal(side.condition)
    own = "condition" in side.names
    condition = f"coalesce(nullif(stripped(condition), ''), {given})" if own else given
    return (
        f"select * {'exclude (condition)' if own else ''}, {condition} as condition, {place} as source_no "
        f"from links_{place} join {side.view} using (row_no)"
    )


def join_sides(store: Store, sides: Sequence[Side]) -> list[Matched]:
    """`imported` also has each trial's `source_no` and `row_no`, which are null where there is no audio result."""
    names = _list_tests(store, sides)
    has_suite = sides[0].kind == SUITE
    results = {place: side for place, side in enumerate(sides) if side.kind != SUITE}
    matches, parts = [], []
    for place, side in results.items():
        joined_on = _link(store, side, names, place)
        _check_once(store, side, place, joined_on, alone=len(sides) == 1)
        # Files under one condition are parts of one run, and a test need be in only one of them.
        kin = [at for at, other in results.items() if (other.kind, other.condition) == (side.kind, side.condition)]
        present = " union all ".join(f"select test from links_{at}" for at in kin)
        missing = f"rowid not in ({present})" if place == kin[-1] else "false"
        matches.append(_matched(store, side, place, joined_on, missing))
        if side.kind == AUDIO:
            parts.append(_audio_rows(side, place))
            parts.append(f"select rowid as test, {literal(side.condition)} as condition from tests where {missing}")
    text = next((place for place, side in results.items() if side.kind == TEXT), None)
    text_rows = "select null::bigint as test, null as row_no"
    if text is not None:
        text_rows = f"select distinct on (test) * from links_{text} join {sides[text].view} using (row_no)"
    held = {
        "tests": names,
        AUDIO: [name for side in results.values() if side.kind == AUDIO for name in side.names],
        TEXT: [] if text is None else sides[text].names,
    }
    cells = {"test_id": "tests.id", "condition": "audio.condition"}
    for name in dict.fromkeys([*_ALWAYS, *held[AUDIO], *names, *held[TEXT]]):
        order = ["tests", AUDIO, TEXT] if has_suite and name in _OF_THE_TEST else [AUDIO, TEXT, "tests"]
        holders = [holder for holder in order if name in held[holder]]
        holders = holders if name in KNOWN else [holder for holder in holders if holder != TEXT] or holders
        # A suite's list of clips says only which test each belongs to.
        found = [f"{holder}.{identifier(name)}" for holder in holders[: 1 if name == "audio_path" else None]]
        cells.setdefault(name, f"coalesce({', '.join(found)})" if found else "null::text")
    gaps = {
        "audio_task_success": "audio.row_no is null",
        "text_control_pass": "text.row_no is null" if text is not None else "false",
    }
    cells |= {name: f"if({gap}, '{MISSING}', their_outcome({cells[name]}))" for name, gap in gaps.items()}
    listed = ", ".join(f"{cell} as {identifier(name)}" for name, cell in cells.items())
    store.run(
        f"create or replace table imported as select {listed}, audio.source_no, audio.row_no "
        f"from ({' union all by name '.join(parts)}) as audio join tests on tests.rowid = audio.test "
        f"left join ({text_rows}) as text on text.test = audio.test order by audio.test, audio.source_no, audio.row_no"
    )
    return matches
