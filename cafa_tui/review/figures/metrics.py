"""The metrics of a run or of part of it, overall and by group."""

from collections.abc import Iterable

from cafa_tui.analysis.declaration import Analysis
from cafa_tui.analysis.meanings import MEANINGS
from cafa_tui.analysis.scores import SCORES
from cafa_tui.db.store import sql
from cafa_tui.model import OVERALL, SEPARATOR, Row, Table
from cafa_tui.review.figures.dimensions import CONDITION, Dimension
from cafa_tui.review.masked_results import masked_table
from cafa_tui.review.session import Session
from cafa_tui.scoring.languages.registry import language_code, language_of
from cafa_tui.scoring.masking.masks import hide_wholly
from cafa_tui.scoring.masking.prefilter import is_sensitive

_ESTIMATED = ("cier_estimate", "cier_estimate_low", "cier_estimate_high", "sample_labelled_count")
_MEANING_FIELDS = ("semantic_wer", "semantic_count", "entity_wer")


def chosen_trials(by: Dimension | None, condition: str = "true") -> str:
    """What queries/metrics/chosen_trials.sql is, for these groups and trials."""
    name = f"coalesce({by.expression}::text, '')" if by else "null"
    return f"select *, {name} as group_name from trials where {condition}"


def _estimate(session: Session, whole: Row, chosen: str, slots: dict[str, str]) -> Row:
    """It keeps inside the range that the labels leave open, and so closes on the true figure."""
    sample = session.run.labels.sample
    if not sample or not whole["n"] or sample.size < len(sample.strata):
        return {}
    query = session.scoped(sql("metrics/estimate"), None, True, chosen_trials=chosen, **slots)
    labelled, *totals = session.store.rows(query)[0]
    low, high = whole["cier_suite_low"], whole["cier_suite_high"]
    ends = [None if total is None else min(max(total / whole["n"], low), high) for total in totals]
    return dict(zip(_ESTIMATED, [*ends, labelled], strict=True))


def measure(
    session: Session,
    by: Dimension | None,
    condition: str = "true",
    needs: Iterable[Analysis] = (SCORES,),
    interval: bool = True,
    **slots: str,
) -> tuple[Row, list[Row]]:
    """Overall, and for each group. Numbers stand from low to high, and other values as they first appear."""
    chosen = chosen_trials(by, condition)
    needs = set(needs) | session.needs(chosen)
    scoped = session.scoped(sql("metrics/metrics"), needs, True, chosen_trials=chosen, **slots)
    hidden = () if MEANINGS in needs else _MEANING_FIELDS
    whole, *groups = (
        {k: v for k, v in row.items() if k not in hidden} for row in session.store.table(scoped).records()
    )
    for row in whole, *groups:
        row |= dict.fromkeys(_ESTIMATED)
    whole |= _estimate(session, whole, chosen, slots)
    further = ["asr_ifr_interval", *(["conversations"] if session.file.has("turn") else [])] if interval else []
    for name in further:
        found = session.store.table(session.scoped(sql(f"metrics/{name}"), chosen_trials=chosen))
        by_name = {row["name"]: row for row in found.records()}
        for row in whole, *groups:
            row |= by_name.get(row["name"], dict.fromkeys(found.columns[1:]))
    for row in (whole, *groups) if session.file.judged_by else ():
        row["judged_by"] = session.file.judged_by
    if by and by.order:
        groups.sort(key=lambda group: by.order.index(group["name"]) if group["name"] in by.order else len(by.order))
    return whole | {"name": OVERALL}, groups


def group_titles(session: Session, by: Dimension, groups: list[Row]) -> list[tuple[str, ...]]:
    """Each group's value in each of the columns, as it may be shown."""
    if by == CONDITION:
        return [(group["name"],) for group in groups]
    names = [tuple(group["name"].split(SEPARATOR, len(by.columns) - 1)) for group in groups]
    shown = masked_table(session, Table(list(by.columns), names)).rows
    hidden = [not session.viewer.reveal and is_sensitive(column, session.policy.sensitive) for column in by.columns]
    return [
        tuple(hide_wholly(name) if name and hide else name for name, hide in zip(row, hidden, strict=True))
        for row in shown
    ]


def overall(session: Session, condition: str = "true", needs: Iterable[Analysis] = (SCORES,), **slots: str) -> Row:
    """Without `SCORES`, WER and CEER are null, and the rest comes at once."""
    return measure(session, None, condition, needs, True, **slots)[0]


def label_figures(session: Session, **slots: str) -> Row:
    """Only what labels can change, which is quickest."""
    return measure(session, None, "true", (), False, **slots)[0]


def meaning_notices(session: Session) -> list[str]:
    languages = session.store.rows("select spoken_language, count(*) from run group by all order by all")
    return [
        f"Meaning is not analysed for {count:,} in {language!r}, for which there are no rules."
        for language, count in languages
        if not language_of(language_code(language)).reads_meaning
    ]
