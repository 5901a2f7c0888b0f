"""The audit log, and how far reviewers agree."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from cafa_tui.db.store import literal, sql
from cafa_tui.errors import CafaError
from cafa_tui.labels.journal import timestamp
from cafa_tui.model import TIERS, Table
from cafa_tui.review.masked_results import masked_texts
from cafa_tui.review.session import Session

FREE_TEXT = ("note", "owner")
_COLUMNS = "time, reviewer, test_id, condition, old, new, note, action, stands, disputed, seen, owner, origin"


@dataclass(frozen=True)
class Agreement:
    """Two reviewers, over the trials that both labelled. In `table`, rows are the first one's tiers."""

    reviewers: tuple[str, str]
    trials: int
    agreed: int
    kappa: float | None
    linear_kappa: float | None
    quadratic_kappa: float | None
    table: list[list[int]]


def entries_of(session: Session, condition: str) -> Table:
    """Oldest first, and not masked. It includes trials that a regenerated run no longer has."""
    return session.table(
        f"select {_COLUMNS} from label_history where {condition} order by if(action = 'sample', time, "
        f"max(time) over (order by entry = 0, entry)), entry = 0, entry"
    )


def history(session: Session, condition: str = "true") -> Table:
    entries = entries_of(session, condition)
    places = [entries.columns.index(name) for name in FREE_TEXT]
    action = entries.columns.index("action")
    written = list({row[place] for row in entries.rows for place in places if row[place] and row[action] != "sample"})
    shown = dict(zip(written, masked_texts(session, written), strict=True))
    rows = [
        tuple(shown.get(cell, cell) if at in places else cell for at, cell in enumerate(row)) for row in entries.rows
    ]
    return Table(entries.columns, rows)


def read_since(typed: str) -> datetime | None:
    """`today`, `90m`, `2h`, `7d`, or an ISO date or time, which is local unless it names a zone."""
    typed, now = typed.strip(), datetime.now().astimezone()
    try:
        if typed.lower() == "today":
            return now.replace(hour=0, minute=0, second=0, microsecond=0).astimezone(UTC)
        if ago := re.fullmatch(r"(\d+) ?([mhd])", typed):
            return (now - int(ago[1]) * timedelta(minutes={"m": 1, "h": 60, "d": 1440}[ago[2]])).astimezone(UTC)
        return datetime.fromisoformat(typed).astimezone(UTC) if typed else None
    except (ValueError, OverflowError) as error:
        raise CafaError(
            f"{typed!r} is not a time.", "Give today, 90m, 2h, 7d, 2026-03-05 or 2026-03-05T14:00."
        ) from error


def narrowed(test_id: str | None, reviewer: str | None, since: datetime | None) -> str:
    """The condition for `history`."""
    wanted = {"test_id": test_id, "reviewer": reviewer}
    same = [f"folded({name}) = folded({literal(value)})" for name, value in wanted.items() if value is not None]
    return " and ".join([f"time >= {literal(timestamp(since) if since else '')}", *same])


def _kappa(table: list[list[int]], distance: Callable[[int], int]) -> float | None:
    """Cohen's kappa. It is undefined when chance alone would give full agreement."""
    rows, columns = [sum(row) for row in table], [sum(column) for column in zip(*table, strict=True)]
    cells = [(i, j, distance(abs(i - j))) for i in range(len(rows)) for j in range(len(rows))]
    by_chance = sum(weight * rows[i] * columns[j] for i, j, weight in cells) / sum(rows)
    return 1 - sum(weight * table[i][j] for i, j, weight in cells) / by_chance if by_chance else None


def agreement(session: Session) -> list[Agreement]:
    tiers = list(TIERS)
    tables: dict[tuple[str, str], list[list[int]]] = {}
    for first, second, row, column, count in session.store.rows(sql("metrics/votes")):
        table = tables.setdefault((first, second), [[0] * len(tiers) for _ in tiers])
        table[tiers.index(row)][tiers.index(column)] = count
    return [
        Agreement(
            reviewers,
            trials=sum(map(sum, table)),
            agreed=sum(table[i][i] for i in range(len(tiers))),
            kappa=_kappa(table, lambda gap: min(gap, 1)),
            linear_kappa=_kappa(table, lambda gap: gap),
            quadratic_kappa=_kappa(table, lambda gap: gap * gap),
            table=table,
        )
        for reviewers, table in sorted(tables.items(), key=lambda pair: -sum(map(sum, pair[1])))
    ]
