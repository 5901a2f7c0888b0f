"""The Python API. docs/api.md describes it."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from cafa_tui.analysis.meanings import MEANINGS
from cafa_tui.analysis.pool import start_workers
from cafa_tui.analysis.scores import SCORES
from cafa_tui.db.store import relation_of
from cafa_tui.errors import CafaError
from cafa_tui.model import Metrics, Progress, Row, Table
from cafa_tui.policy import LIMITS
from cafa_tui.review.comparing.comparison import Comparison, compare_summaries, open_sides
from cafa_tui.review.comparing.gate import Verdict
from cafa_tui.review.deciding.ledger import Ledger
from cafa_tui.review.figures.metrics import overall
from cafa_tui.review.guard import checked_condition
from cafa_tui.review.labelling import decisions
from cafa_tui.review.queries import run_query, saved_queries
from cafa_tui.review.releases.signing import last_approved
from cafa_tui.review.run import Options
from cafa_tui.review.session import Session, Viewer, open_session
from cafa_tui.review.trials.drilldown import drill_down
from cafa_tui.review.trials.selection import named
from cafa_tui.review.trials.suggestions import teacher
from cafa_tui.review.trials.trial import fetch_trials

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

File = str | os.PathLike[str]


@dataclass(frozen=True)
class Result(Table):
    """It iterates as one dict a row."""

    def __iter__(self) -> Iterator[Row]:
        return iter(self.records())

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def relation(self) -> "DuckDBPyRelation":
        """For `.df()`, `.pl()` or `.arrow()`."""
        return relation_of(self)


class OpenRun:
    """What `open_run` returns."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for session in filter(None, (self.session, self.session.baseline)):
            session.run.close()

    @property
    def notices(self) -> list[str]:
        return self.session.notices

    def metrics(self, where: str = "", meaning: bool = False) -> Metrics:
        found = overall(
            self.session, checked_condition(self.session, where), (SCORES, MEANINGS) if meaning else (SCORES,)
        )
        return Metrics(**{name: value for name, value in found.items() if name != "name"})

    def sql(self, query: str, limit: int | None = None) -> Result:
        """One SELECT, or the name of a saved query."""
        saved, name = saved_queries(), query.strip().removesuffix(".sql").replace("-", "_")
        if name.isidentifier() and name not in saved:
            raise CafaError(f"No saved query is called {name}.", f"They are {', '.join(saved)}.")
        return Result(**vars(run_query(self.session, saved[name].text if name in saved else query, limit)))

    def trial(
        self, test_id: str | None = None, condition: str | None = None, trial_no: int | None = None
    ) -> dict[str, Any]:
        """What `show --json` prints."""
        from cafa_tui.reports.trial import trial_json

        first = named(self.session, test_id, condition, trial_no)[:1]
        return trial_json(drill_down(fetch_trials(self.session, first)[0], wait=True))

    def label(
        self,
        tier: str | None,
        trial: str | None = None,
        condition: str | None = None,
        *,
        where: str = "",
        note: str | None = None,
        owner: str | None = None,
        clear: bool = False,
        overwrite: bool = False,
    ) -> int:
        """Records labels and writes them back. Returns how many trials changed."""
        session = self.session
        decisions.check_may_label(session)
        if trial is None and not where.strip():
            raise CafaError("No trials were chosen.", "Give a trial, or where.")
        decision = decisions.Decision(None if tier is None else decisions.read_tier(session, tier), clear, note, owner)
        chosen, is_one = decisions.choose(session, where, trial, condition)
        return self.apply(decisions.plan_decision(session, chosen, decision, overwrite or is_one))

    def apply(self, plan: decisions.Plan) -> int:
        changed = len(decisions.apply(self.session, plan.changes))
        self.session = self.session.save_merging()
        return changed


def open_run(
    path: File,
    *,
    reviewer: str = "",
    baseline: File | None = None,
    policy: File | None = None,
    encoding: str = "utf-8",
    language: str = "en",
    reveal: bool = False,
    blind: bool = False,
    progress: Progress | None = None,
) -> OpenRun:
    start_workers(Path(path))
    options = Options(encoding, language, Path(policy) if policy else None, progress=progress)
    session = open_session(Path(path), options, viewer=Viewer(reviewer, blind, reveal))
    session.baseline = session.open_beside(Path(baseline)) if baseline else None
    session.teacher = teacher
    return OpenRun(session)


def compare(
    baseline: File | None,
    candidate: File,
    *,
    where: str = "",
    common_trials: bool = False,
    slices: Sequence[str] = (),
    policy: File | None = None,
    encoding: str = "utf-8",
    language: str = "en",
    listed: int | None = None,
    progress: Progress | None = None,
    **limits: float | None,
) -> Verdict:
    """With no baseline, it is the last approved run beside the candidate. That folder's waivers count.

    `limits` are named as in the policy, and None switches one off. `listed` is the most trials to name in a list.
    """
    options = Options(encoding, language, Path(policy) if policy else None, progress=progress)
    ledger, earlier = (
        Ledger(Path(candidate).parent),
        Path(baseline) if baseline else last_approved(Path(candidate), options),
    )
    if earlier is None:
        raise CafaError(
            f"No other run beside {candidate} has been approved.", "Pass --baseline, or run cafa-tui approve."
        )
    paths = earlier, Path(candidate)
    if unknown := limits.keys() - LIMITS.keys():
        raise CafaError(f"There is no limit called {min(unknown)}.", f"They are {', '.join(LIMITS)}.")
    sides = open_sides(*paths, options)
    runs = [side for side in sides if isinstance(side, Session)]
    try:
        if len(runs) == 2:
            both = Comparison(runs[0], runs[1], where, ledger.for_the_gate)
            verdict = both.verdict(limits, common_trials, slices)
            verdict.trials = {key: both.members(group, listed) for key, group in both.groups().items()}
        elif common_trials or where or slices:
            raise CafaError(
                "--common-trials, --where and --slice need the trials, and a summary has none.", "Give both runs."
            )
        else:
            verdict = compare_summaries(paths, sides, options, limits)
        verdict.notices = [f"{side.file.name}: {notice}" for side in runs for notice in side.notices] + ledger.notices
        return verdict
    finally:
        for side in runs:
            side.run.close()
