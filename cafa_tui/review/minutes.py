"""What a meeting's minutes say."""

from dataclasses import dataclass
from datetime import UTC, datetime

from cafa_tui.analysis.confusions import CONFUSIONS
from cafa_tui.analysis.scores import SCORES
from cafa_tui.db.store import literal, sql
from cafa_tui.labels.evidence_changes import OUTCOME_EDITED
from cafa_tui.labels.journal import timestamp
from cafa_tui.model import Row
from cafa_tui.review.comparing.comparison import Comparison
from cafa_tui.review.comparing.gate import Verdict
from cafa_tui.review.figures.dimensions import CONDITION
from cafa_tui.review.figures.groups import backlog
from cafa_tui.review.figures.metrics import label_figures, measure
from cafa_tui.review.session import Session
from cafa_tui.review.trials.trial import Trial, fetch_trials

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
    session: Session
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


def gather(session: Session, since: datetime | None) -> Minutes:
    session.run.analysis.ensure([SCORES, CONFUSIONS])
    start = timestamp(since) if since else ""
    decided = f"({sql('labels/decisions')})"
    rows = session.table(
        f"select owner, count(*) over (partition by owner), trial_no, reviewers from {decided} where notable "
        f"qualify row_number() over (partition by owner order by tier desc, trial_no) <= {_DECISIONS_AN_OWNER} "
        "order by owner, tier desc, note, trial_no",
        since=start,
    ).rows
    owners: dict[str, Owner] = {}
    for (name, count, _, reviewers), trial in zip(rows, fetch_trials(session, [row[2] for row in rows]), strict=True):
        owners.setdefault(name, Owner(trial.hide(name), count, [])).decisions.append((trial, reviewers))
    disputed = session.table(f"select trial_no from trials where disputed order by 1 limit {_DISPUTES}").rows
    reviewers = session.table(
        "select distinct reviewer from label_history where time >= $since and reviewer <> '(file)' order by 1",
        since=start,
    )
    after, conditions = measure(session, CONDITION)
    return Minutes(
        session,
        written=datetime.now(UTC),
        since=since,
        before=label_figures(session, labels=sql("labels/earlier_labels", time=literal(start))),
        after=after,
        conditions=conditions,
        owners=list(owners.values()),
        plain_passes=session.value(f"select count(*) from {decided} where not notable", since=start),
        carried=session.value(
            "select count(*) from label_history where action = 'carry' and time >= $since", since=start
        ),
        verdict=Comparison(session.baseline, session).verdict() if session.baseline else None,
        reviewers=[name for (name,) in reviewers.rows],
        disputes=fetch_trials(session, [number for (number,) in disputed]),
        edited=session.table(sql("compare/edited_outcomes", edited=literal(OUTCOME_EDITED))).records(),
        backlog=backlog(session, "confusion", _BACKLOG),
    )
