"""What a meeting's minutes say."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from cafa_tui.errors import CafaError
from cafa_tui.model import Row
from cafa_tui.review.groups import backlog
from cafa_tui.review.metrics import by_group, overall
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
    reviewers: list[str]
    disputes: list[Trial]
    backlog: list[Row]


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


def gather(review: Review, since: datetime | None) -> Minutes:
    start = since.isoformat(timespec="milliseconds").replace("+00:00", "Z") if since else ""
    decided = f"({sql('decisions')})"
    rows = review.table(
        f"select owner, count(*) over (partition by owner), trial_no, reviewers from {decided} where notable "
        f"qualify row_number() over (partition by owner order by tier desc, trial_no) <= {_DECISIONS_AN_OWNER} "
        "order by owner, tier desc, trial_no",
        since=start,
    ).rows
    owners: dict[str, Owner] = {}
    for (name, count, _, reviewers), trial in zip(rows, fetch_trials(review, [row[2] for row in rows]), strict=True):
        owners.setdefault(name, Owner(name, count, [])).decisions.append((trial, reviewers))
    disputed = review.table(f"select trial_no from trials where disputed order by 1 limit {_DISPUTES}").rows
    reviewers = review.table("select distinct reviewer from label_history where time >= $since order by 1", since=start)
    return Minutes(
        review,
        written=datetime.now(UTC),
        since=since,
        before=overall(review, needs=(), labels=sql("earlier_labels", time=literal(start))),
        after=overall(review),
        conditions=by_group(review, "condition"),
        owners=list(owners.values()),
        plain_passes=review.value(f"select count(*) from {decided} where not notable", since=start),
        reviewers=[name for (name,) in reviewers.rows],
        disputes=fetch_trials(review, [number for (number,) in disputed]),
        backlog=backlog(review, "confusion", _BACKLOG),
    )
