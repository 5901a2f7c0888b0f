"""Which row of one reading of a run answers to which row of another. Labels, comparisons and tickets all ask here."""

import json
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import product
from typing import NamedTuple

from cafa_tui.db.store import Store, identifier, literal, sql
from cafa_tui.runs.file import RunFile

_MOST_COLUMNS = 40
_MOST_TO_WEIGH = 40_000


class Identity(NamedTuple):
    """A row of queries/matching/identities.sql."""

    number: int
    test_id: str
    condition: str
    digest: str
    occurrence: int
    traits: str
    file_tier: str | None


def identities_query(file: RunFile, condition: str) -> str:
    # The text said salts each digest, so that a journal by itself does not give a short value away.
    names = [column.name for column in file.other_columns if not column.name.endswith("_intent")]
    columns = ", ".join(
        f"""{literal(name + "=")} || left(md5(concat("the salt", lower(trim({identifier(name)})))), 6)"""
        for name in sorted(names, key=lambda name: name != "turn")[:_MOST_COLUMNS]
    )
    if not file.has_repeats:
        return sql("matching/identities", columns=columns or "null", neighbours=condition)
    tests = f"test_id in (select test_id from run where {condition})"
    everything = sql("matching/identities", columns=columns or "null", neighbours=tests)
    return f"from ({everything}) where trial_no in (select trial_no from run where {condition})"


def identities(store: Store, file: RunFile, condition: str) -> list[Identity]:
    return list(map(Identity._make, store.rows(f"from ({identities_query(file, condition)}) order by trial_no")))


def identities_of_tests(store: Store, file: RunFile, tests: Iterable[str]) -> list[Identity]:
    return identities(store, file, f"test_id in (select unnest({literal(json.dumps(list(tests)))}::json::text[]))")


def same_test(row: Identity) -> Hashable:
    return row.test_id, row.condition.strip().lower()


def same_words_said(row: Identity) -> Hashable:
    return same_test(row), row.digest.partition(":")[0]


def same_evidence(row: Identity) -> Hashable:
    return same_test(row), row.digest


def pair(
    earlier: Iterable[Identity], later: Iterable[Identity], alike: Callable[[Identity], Hashable], whole: bool = True
) -> dict[int, int]:
    """The number in `later` of each row of `earlier` that has one. Only rows that are `alike` are paired.

    `whole` is false for a journal, which knows only the labelled rows, and how many twins each had.
    """
    groups: dict[Hashable, tuple[list[Identity], list[Identity]]] = {}
    for side, rows in enumerate((earlier, later)):
        for row in rows:
            groups.setdefault(alike(row), ([], []))[side].append(row)
    return dict(found for sides in groups.values() if all(sides) for found in _pair_repeats(*sides, whole))


class _Repeat(NamedTuple):
    row: Identity
    place: int
    twins: int
    columns: dict[str, str]


def _repeats(rows: list[Identity], whole: bool) -> list[_Repeat]:
    found = []
    for position, row in enumerate(rows, 1):
        counts, *columns = row.traits.split()
        place, twins = (position, len(rows)) if whole else map(int, counts.split("/"))
        found.append(_Repeat(row, place, twins, dict(column.split("=") for column in columns)))
    return found


def _pair_repeats(earlier: list[Identity], later: list[Identity], whole: bool) -> Iterator[tuple[int, int]]:
    """By their turn, other columns and texts, and by their order only where nothing else differs."""
    if whole and len(earlier) == len(later) == 1:
        yield earlier[0].number, later[0].number
        return
    left, right = _repeats(earlier, whole), _repeats(later, whole=True)
    shared = [name for name in left[0].columns if name in right[0].columns]
    # A column that is the same all through each side, such as a version, tells no rows apart.
    varying = [
        name for name in shared if not whole or any(len({r.columns[name] for r in side}) > 1 for side in (left, right))
    ]

    def exactly(repeat: _Repeat) -> Hashable:
        return repeat.row.digest, repeat.row.occurrence, *map(repeat.columns.get, varying)

    def likeness(both: tuple[_Repeat, _Repeat]) -> tuple[int, ...]:
        one, other = both
        same = [name for name in varying if one.columns.get(name) == other.columns[name]]
        heard = one.row.digest.split(":")[1] == other.row.digest.split(":")[1]
        return "turn" in same, len(same), heard, -abs(one.place - other.place)

    free = {repeat.row.number: repeat for repeat in right}
    by_content = {exactly(repeat): repeat.row.number for repeat in right}
    waiting = {}
    for repeat in left:
        if twin := free.pop(by_content.get(exactly(repeat), 0), None):
            yield repeat.row.number, twin.row.number
        else:
            waiting[repeat.row.number] = repeat
    few = len(waiting) * len(free) <= _MOST_TO_WEIGH
    options = product(waiting.values(), free.values()) if few else zip(waiting.values(), free.values(), strict=False)
    for one, other in sorted(options, key=likeness, reverse=True):
        # Once rows have come or gone, a row that differs is another row.
        same = likeness((one, other))[1] == len(varying) and (whole or one.row.occurrence == other.row.occurrence)
        if (same or one.twins == other.twins) and one.row.number in waiting and other.row.number in free:
            del waiting[one.row.number], free[other.row.number]
            yield one.row.number, other.row.number
