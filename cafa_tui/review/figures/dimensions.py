"""What trials are grouped by: a column's values or, for many numbers, a few ranges of them."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from cafa_tui.db.store import identifier, literal
from cafa_tui.review.session import Session
from cafa_tui.scoring.masking.prefilter import is_sensitive

_FEW = 8
_RANGES = 5
_AN_IDENTIFIER = 10**8


class Dimension(NamedTuple):
    columns: tuple[str, ...]
    expression: str
    """SQL for a trial's group. The values of several columns have the separator between them."""
    order: tuple[str, ...] = ()
    """The groups of a column of numbers, from low to high."""


CONDITION = Dimension(("condition",), "condition")


def _by_column(session: Session, column: str) -> Dimension:
    cell = identifier(column)
    if column in ("condition", "test_id") or is_sensitive(column, session.policy.sensitive):
        return Dimension((column,), cell)
    shares = [step / _RANGES for step in range(1, _RANGES)]
    values = f"(select stripped({cell}::text) as cell, as_number({cell}) as number from trials)"
    numbers, others, distinct, largest = session.table(
        f"select count(number), count(*) filter (number is null and cell <> ''), count(distinct number), "
        f"max(abs(number)) from {values}"
    ).rows[0]
    # A few cells such as "n/a" do not stop a column from holding numbers.
    if numbers <= 4 * others or largest >= _AN_IDENTIFIER:
        return Dimension((column,), cell)
    if distinct <= _FEW:
        ordered = session.table(
            f"select distinct cell, number from {values} where number is not null order by number"
        ).rows
        return Dimension((column,), cell, tuple(name for name, _ in ordered))
    low, high, quantiles = session.table(
        f"select min(number), max(number), quantile_disc(number, {shares}) from {values}"
    ).rows[0]
    places = 1 - math.floor(math.log10(high - low))
    cuts = sorted({cut for each in quantiles if low < (cut := round(each, places)) <= high}) or [(low + high) / 2]
    names = [
        f"under {cuts[0]:.10g}",
        *(f"{a:.10g} to under {b:.10g}" for a, b in pairwise(cuts)),
        f"{cuts[-1]:.10g} and over",
    ]
    cases = " ".join(
        f"when as_number({cell}) < {cut} then {literal(name)}" for cut, name in zip(cuts, names, strict=False)
    )
    expression = f"(case when as_number({cell}) is null then {cell}::text {cases} else {literal(names[-1])} end)"
    return Dimension((column,), expression, tuple(names))


def dimension(session: Session, typed: Sequence[str]) -> Dimension:
    parts = [_by_column(session, column) for column in dict.fromkeys(map(session.column, typed))]
    if len(parts) < 2:
        return parts[0] if parts else CONDITION
    values = ", ".join(f"unseparated(stripped({part.expression}::text))" for part in parts)
    return Dimension(tuple(part.columns[0] for part in parts), f"concat_ws(chr(31), {values})")
