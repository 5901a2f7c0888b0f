"""The audit log, and how far reviewers agree."""

from collections.abc import Callable
from dataclasses import dataclass

from cafa_tui.model import TIERS, Table
from cafa_tui.review.console import masked_cells
from cafa_tui.review.session import Review
from cafa_tui.runs.store import sql

_COLUMNS = "time, reviewer, test_id, condition, old, new, note, action, stands, seen, owner, origin"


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


def history(review: Review, condition: str = "true") -> Table:
    """Oldest first. It includes trials that a regenerated run no longer has."""
    return masked_cells(review, review.table(f"select {_COLUMNS} from label_history where {condition} order by entry"))


def _kappa(table: list[list[int]], distance: Callable[[int], int]) -> float | None:
    """Cohen's kappa. It is undefined when chance alone would give full agreement."""
    rows, columns = [sum(row) for row in table], [sum(column) for column in zip(*table, strict=True)]
    cells = [(i, j, distance(abs(i - j))) for i in range(len(rows)) for j in range(len(rows))]
    by_chance = sum(weight * rows[i] * columns[j] for i, j, weight in cells) / sum(rows)
    return 1 - sum(weight * table[i][j] for i, j, weight in cells) / by_chance if by_chance else None


def agreement(review: Review) -> list[Agreement]:
    tiers = list(TIERS)
    tables: dict[tuple[str, str], list[list[int]]] = {}
    for first, second, row, column, count in review.store.rows(sql("votes")):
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
        for reviewers, table in tables.items()
    ]
