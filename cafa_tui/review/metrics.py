"""The metrics of a run or of part of it, overall and by group."""

from collections.abc import Iterable

from cafa_tui.model import OVERALL, Row
from cafa_tui.review.analysis import MEANINGS, SCORES, Pass, needed_by
from cafa_tui.review.session import Review
from cafa_tui.runs.store import identifier, sql
from cafa_tui.scoring.evidence import language_code

_MEANING_FIELDS = ("semantic_wer", "entity_wer")


def _metrics(review: Review, condition: str, needs: Iterable[Pass], column: str | None, **slots: str) -> list[Row]:
    value, grouping = (identifier(column), "group by stripped(value)") if column else ("''", "")
    query = sql("metrics", condition=condition, value=value, grouping=grouping)
    needs = set(needs)
    scoped = review.scoped(query, needs | needed_by(f"{condition} {value}"), **slots)
    hidden = () if MEANINGS in needs else _MEANING_FIELDS
    return [{k: v for k, v in row.items() if k not in hidden} for row in review.store.table(scoped).records()]


def overall(review: Review, condition: str = "true", needs: Iterable[Pass] = (SCORES,), **slots: str) -> Row:
    """Without `SCORES`, WER and CEER are null, and the rest comes at once."""
    return _metrics(review, condition, needs, None, **slots)[0] | {"name": OVERALL}


def by_group(review: Review, column: str, condition: str = "true", needs: Iterable[Pass] = (SCORES,)) -> list[Row]:
    """In the order in which the column's values first appear."""
    return _metrics(review, condition, needs, column)


def meaning_notices(review: Review) -> list[str]:
    from cafa_tui.scoring.meaning import analyse

    languages = review.store.rows("select spoken_language, count(*) from run group by all order by all")
    return [
        f"Meaning is read from English and French only, so it is not analysed for {count:,} in {language!r}."
        for language, count in languages
        if analyse("", "", language_code(language), review.policy.lexicon) is None
    ]
