"""What a meeting's minutes say."""

from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import islice

from cafa_tui.analysis.causes import CAUSES
from cafa_tui.analysis.scores import SCORES
from cafa_tui.db.store import literal, sql
from cafa_tui.labels.evidence_changes import OUTCOME_EDITED
from cafa_tui.labels.journal import timestamp
from cafa_tui.model import Row
from cafa_tui.review.comparing.comparison import Comparison, versions_of
from cafa_tui.review.comparing.gate import Verdict
from cafa_tui.review.deciding.fingerprints import Digests, digests
from cafa_tui.review.deciding.ledger import Approval, Waiver
from cafa_tui.review.figures.dimensions import CONDITION
from cafa_tui.review.figures.fixes import fixes
from cafa_tui.review.figures.metrics import label_figures, measure
from cafa_tui.review.releases.release import Release, marked, natural
from cafa_tui.review.releases.signing import check_approval
from cafa_tui.review.releases.standings import Standing, standings
from cafa_tui.review.releases.workspace import Workspace, has_decisions
from cafa_tui.review.session import Session
from cafa_tui.review.trials.trial import Trial, fetch_trials

_DECISIONS_AN_OWNER = 500
_DISPUTES = 200
_BACKLOG = 10
_TREND = 12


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
    findings: list[Standing]
    waivers: list[Waiver]
    trend: list[Release]
    approval: tuple[Approval | None, tuple[str, ...]]
    inputs: list[tuple[str, Digests, dict[str, list[str]]]]
    """The name, digests and versions of the run and of its baseline."""
    version: str
    draws: list[str]


def gather(session: Session, since: datetime | None, in_workspace: bool = False) -> Minutes:
    session.run.analysis.ensure([SCORES, CAUSES])
    folder, name, baseline = session.file.path.parent, session.file.name, session.baseline
    findings, waivers, trend = [], [], []
    if in_workspace or has_decisions(folder):
        workspace = Workspace(folder, session.run.options)
        findings, waivers = standings(workspace, name), workspace.ledger.holding
        earlier = (run for run in workspace.runs(newest_first=True) if natural(run.name) <= natural(name))
        trend = marked([workspace.with_approval(run) for run in islice(earlier, _TREND)])
        if not baseline and (other := workspace.baseline_of(name)):
            baseline = session.open_beside(folder / other)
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
        verdict=Comparison(baseline, session, waivers=waivers).verdict() if baseline else None,
        findings=findings,
        waivers=waivers,
        trend=[] if session.viewer.blind else trend,
        approval=check_approval(session) if has_decisions(folder) else (None, ()),
        inputs=[(side.file.name, digests(side), versions_of(side)) for side in (session, baseline) if side],
        version=version("cafa-tui"),
        draws=[
            " ".join(row) for row in session.store.rows("select time[:10], reviewer, note from draws order by rowid")
        ],
        reviewers=[name for (name,) in reviewers.rows],
        disputes=fetch_trials(session, [number for (number,) in disputed]),
        edited=session.table(sql("compare/edited_outcomes", edited=literal(OUTCOME_EDITED))).records(),
        backlog=fixes(session, _BACKLOG),
    )
