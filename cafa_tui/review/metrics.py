"""The metrics of a run or of part of it, overall and by group."""

from collections.abc import Iterable

from cafa_tui.model import OVERALL, Row
from cafa_tui.review.analysis import MEANINGS, SCORES, Pass, needed_by
from cafa_tui.review.session import Review
from cafa_tui.runs.store import identifier, sql
from cafa_tui.scoring.evidence import language_code

_MEANING_FIELDS = ("semantic_wer", "entity_wer")


def measure(
    review: Review, column: str | None, condition: str = "true", needs: Iterable[Pass] = (SCORES,), **slots: str
) -> tuple[Row, list[Row]]:
    """Overall, and for each of a column's values in the order in which they first appear."""
    value, needs = identifier(column) if column else "''", set(needs)
    query = sql("metrics", condition=condition, value=value)
    scoped = review.scoped(query, needs | needed_by(f"{condition} {value}"), **slots)
    hidden = () if MEANINGS in needs else _MEANING_FIELDS
    whole, *groups = ({k: v for k, v in row.items() if k not in hidden} for row in review.store.table(scoped).records())
    return whole | {"name": OVERALL}, groups


def overall(review: Review, condition: str = "true", needs: Iterable[Pass] = (SCORES,), **slots: str) -> Row:
    """Without `SCORES`, WER and CEER are null, and the rest comes at once."""
    return measure(review, None, condition, needs, **slots)[0]


def meaning_notices(review: Review) -> list[str]:
    from cafa_tui.scoring.meaning import analyse

    languages = review.store.rows("select spoken_language, count(*) from run group by all order by all")
    return [
        f"Meaning is read from English and French only, so it is not analysed for {count:,} in {language!r}."
        for language, count in languages
        if analyse("", "", language_code(language), review.policy.lexicon) is None
    ]
