"""Each trial of a candidate beside the same trial of its baseline, as a table in the candidate's store."""

from typing import NamedTuple

from cafa_tui.db.store import sql, table_name
from cafa_tui.review.guard import checked_condition
from cafa_tui.review.session import Session
from cafa_tui.runs.pairing import identities_of_tests, pair, same_words_said
from cafa_tui.scoring.entities.cells import COSTS, differences, read_cell, readable
from cafa_tui.scoring.languages.registry import language_code


class Pairs(NamedTuple):
    table: str
    sizes: tuple[int, int]
    rewritten: int
    """Trials that expect another answer than the baseline's did, and so are not paired."""


def _twins(baseline: Session, candidate: Session) -> list[str]:
    """For each side, a table that gives the two rows of a pair one number, where their test is repeated."""
    sides, names = (baseline, candidate), [table_name("twins"), table_name("twins")]
    repeated = "select distinct test_id from run group by test_id, condition having count(*) > 1"
    tests = {test for side in sides if side.file.has_repeats for (test,) in side.store.rows(repeated)}
    before, after = (identities_of_tests(side.store, side.file, tests) if tests else [] for side in sides)
    paired = pair(after, before, same_words_said)
    numbers = [(row.number, row.number) for row in before], [(row.number, paired.get(row.number, -1)) for row in after]
    for side, name, rows in zip(sides, names, numbers, strict=True):
        side.store.run(f"create table {name} (trial_no int, twin int)")
        side.store.append(name, rows)
    return names


def _expect_the_same(before: str | None, after: str | None, language: str) -> bool:
    one, other = map(read_cell, readable(before or "", after or ""))
    if one is None or other is None:
        return one is other
    return not any(COSTS[status] for *_, status in differences(one, other, language_code(language)))


def pair_runs(baseline: Session, candidate: Session, where: str) -> Pairs:
    sides, store, table, differing = (
        (baseline, candidate),
        candidate.store,
        table_name("pairs"),
        table_name("differing"),
    )
    conditions = [checked_condition(side, where) for side in sides]
    chosen = [
        f"trial_no in (select trial_no from trials where {each})" if where.strip() else "true" for each in conditions
    ]
    theirs, ours = (
        sql("compare/compared", chosen=each, twins=twins) for each, twins in zip(chosen, _twins(*sides), strict=True)
    )
    candidate.take(table, baseline, theirs, sql("compare/pairs", compared=ours))
    cells = store.rows(f"select distinct other_cells from {table} where other_cells is not null")
    store.run(f"create table {differing} (cells text[])")
    store.append(differing, (row for row in cells if not _expect_the_same(*row[0])))
    rewritten = store.value(f"delete from {table} where other_intent or other_cells in (from {differing})")
    before, after = (
        side.value(f"select count(*) from run where {each}") for side, each in zip(sides, chosen, strict=True)
    )
    return Pairs(table, (before, after), rewritten)
