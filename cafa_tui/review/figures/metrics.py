"""The metrics of a run or of part of it, overall and by group."""

from collections.abc import Iterable

from cafa_tui.analysis.runner import MEANINGS, SCORES, Pass, needed_by
from cafa_tui.db.store import sql
from cafa_tui.model import OVERALL, Row, Table
from cafa_tui.review.figures.dimensions import CONDITION, SEPARATOR, Dimension
from cafa_tui.review.masked_results import masked_table
from cafa_tui.review.session import Session
from cafa_tui.scoring.evidence import language_code
from cafa_tui.scoring.masking.masks import hide_wholly
from cafa_tui.scoring.masking.prefilter import is_sensitive

_MEANING_FIELDS = ("semantic_wer", "semantic_count", "entity_wer")


def measure(
    session: Session,
    by: Dimension | None,
    condition: str = "true",
    needs: Iterable[Pass] = (SCORES,),
    interval: bool = True,
    **slots: str,
) -> tuple[Row, list[Row]]:
    """Overall, and for each group. Numbers stand from low to high, and other values as they first appear."""
    value, needs = by.expression if by else "''", set(needs)
    query = sql("metrics/metrics", condition=condition, value=value)
    scoped = session.scoped(query, needs | needed_by(f"{condition} {value}"), **slots)
    hidden = () if MEANINGS in needs else _MEANING_FIELDS
    whole, *groups = (
        {k: v for k, v in row.items() if k not in hidden} for row in session.store.table(scoped).records()
    )
    if interval:
        ends = session.table(
            sql("metrics/intervals", condition=condition, value=value, grouped=str(bool(by)))
        ).records()
        by_name = {row["name"]: row for row in ends}
        for row in whole, *groups:
            row |= by_name.get(row["name"], {})
    if by and by.order:
        groups.sort(key=lambda group: by.order.index(group["name"]) if group["name"] in by.order else len(by.order))
    return whole | {"name": OVERALL}, groups


def group_titles(session: Session, by: Dimension, groups: list[Row]) -> list[tuple[str, ...]]:
    """Each group's value in each of the columns, as it may be shown."""
    if by == CONDITION:
        return [(group["name"],) for group in groups]
    names = [tuple(group["name"].split(SEPARATOR, len(by.columns) - 1)) for group in groups]
    shown = masked_table(session, Table(list(by.columns), names)).rows
    hidden = [not session.reveal and is_sensitive(column, session.policy.sensitive) for column in by.columns]
    return [
        tuple(hide_wholly(name) if name and hide else name for name, hide in zip(row, hidden, strict=True))
        for row in shown
    ]


def overall(session: Session, condition: str = "true", needs: Iterable[Pass] = (SCORES,), **slots: str) -> Row:
    """Without `SCORES`, WER and CEER are null, and the rest comes at once."""
    return measure(session, None, condition, needs, True, **slots)[0]


def label_figures(session: Session, **slots: str) -> Row:
    """Only what labels can change, which is quickest."""
    return measure(session, None, "true", (), False, **slots)[0]


def meaning_notices(session: Session) -> list[str]:
    from cafa_tui.scoring.meaning.comparing import analyse

    languages = session.store.rows("select spoken_language, count(*) from run group by all order by all")
    return [
        f"Meaning is read from English and French only, so it is not analysed for {count:,} in {language!r}."
        for language, count in languages
        if analyse("", "", language_code(language), session.policy.lexicon) is None
    ]
