"""What a meeting's minutes say."""

from dataclasses import dataclass
from datetime import UTC, datetime

from cafa_tui.labels.evidence_changes import OUTCOME_EDITED
from cafa_tui.labels.journal import timestamp
from cafa_tui.model import Row
from cafa_tui.review.analysis import CONFUSIONS, SCORES
from cafa_tui.review.comparison import Comparison
from cafa_tui.review.dimensions import CONDITION
from cafa_tui.review.gate import Verdict
from cafa_tui.review.groups import backlog
from cafa_tui.review.metrics import label_figures, measure
from cafa_tui.review.session import Review
from cafa_tui.review.trials import Trial, fetch_trials
from cafa_tui.runs.store import literal, sql

_DECISIONS_AN_OWNER = 500
_DISPUTES = 200
_BACKLOG = 10


@dataclass(frozen=True)
class Owner:
    name: str
    count: int
    decisions: list[tuple[Trial, str]]
    """The gravest of them, each with its reviewers."""


@dataclass(frozen=True)
class Minutes:
    review: Review
    written: datetime
    since: datetime | None
    before: Row
    after: Row
    conditions: list[Row]
    owners: list[Owner]
    plain_passes: int
    """Passing trials that got a tier and nothing else. They are counted, not listed."""
    carried: int
    """Tiers that came from an earlier run, likewise."""
    verdict: Verdict | None
    reviewers: list[str]
    disputes: list[Trial]
    backlog: list[Row]
    edited: list[Row]
    """Labelled failures that have become passes with the same transcript."""


def gather(review: Review, since: datetime | None) -> Minutes:
    review.analysis.ensure([SCORES, CONFUSIONS])
    start = timestamp(since) if since else ""
    decided = f"({sql('decisions')})"
    rows = review.table(
        f"select owner, count(*) over (partition by owner), trial_no, reviewers from {decided} where notable "
        f"qualify row_number() over (partition by owner order by tier desc, trial_no) <= {_DECISIONS_AN_OWNER} "
        "order by owner, tier desc, note, trial_no",
        since=start,
    ).rows
    owners: dict[str, Owner] = {}
    for (name, count, _, reviewers), trial in zip(rows, fetch_trials(review, [row[2] for row in rows]), strict=True):
        owners.setdefault(name, Owner(trial.hide(name), count, [])).decisions.append((trial, reviewers))
    disputed = review.table(f"select trial_no from trials where disputed order by 1 limit {_DISPUTES}").rows
    reviewers = review.table(
        "select distinct reviewer from label_history where time >= $since and reviewer <> '(file)' order by 1",
        since=start,
    )
    after, conditions = measure(review, CONDITION)
    return Minutes(
        review,
        written=datetime.now(UTC),
        since=since,
        before=label_figures(review, labels=sql("earlier_labels", time=literal(start))),
        after=after,
        conditions=conditions,
        owners=list(owners.values()),
        plain_passes=review.value(f"select count(*) from {decided} where not notable", since=start),
        carried=review.value(
            "select count(*) from label_history where action = 'carry' and time >= $since", since=start
        ),
        verdict=Comparison(review.baseline, review).verdict() if review.baseline else None,
        reviewers=[name for (name,) in reviewers.rows],
        disputes=fetch_trials(review, [number for (number,) in disputed]),
        edited=review.table(sql("edited_outcomes", edited=literal(OUTCOME_EDITED))).records(),
        backlog=backlog(review, "confusion", _BACKLOG),
    )
