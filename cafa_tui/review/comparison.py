"""Sets a candidate beside its baseline, each a run or a summary, and puts them through the gate."""

import threading
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from cafa_tui.errors import CafaError
from cafa_tui.model import Group, Row
from cafa_tui.policy import Policy, load_policy
from cafa_tui.review.gate import Verdict, judge, mcnemar, same_suite
from cafa_tui.review.metrics import overall
from cafa_tui.review.session import Options, Review, open_review
from cafa_tui.review.workers import start_workers
from cafa_tui.runs.store import literal, sql
from cafa_tui.runs.summaries import read_summary
from cafa_tui.runs.tasks import together

Limits = Mapping[str, float | None]
_PAIRING = threading.Lock()
_PAIRED = "trial_no in (select trial_no from pairs)"


def _paired(title: str, condition: str) -> Group:
    return Group(title, f"trial_no in (select trial_no from pairs where {condition})", by_number=True)


BROKE = _paired("broke", "change = 'broke'")
FIXED = _paired("fixed", "change = 'fixed'")
NEW_HIGH_RISK = _paired("new high-risk entity errors", "new_high_risk")


def moved(was: str, now: str) -> Group:
    return _paired(f"still {now}" if was == now else f"{was} → {now}", f"was = {literal(was)} and now = {literal(now)}")


def pair_runs(baseline: Review, candidate: Review, again: bool = False) -> None:
    """Leaves `pairs` in the candidate's store, where `BROKE` and the other groups find it."""
    store = candidate.store
    with _PAIRING:
        if again or not store.value("select count(*) from information_schema.tables where table_name = 'pairs'"):
            candidate.take("pairs", baseline, sql("compared"), sql("pairs", compared=sql("compared")))


def renew_baseline(candidate: Review, path: Path) -> Review:
    """Reads a baseline that has changed, and pairs the candidate with it."""
    baseline = candidate.open_beside(path)
    pair_runs(baseline, candidate, again=True)
    return baseline


def compare_runs(baseline: Review, candidate: Review, limits: Limits, common: bool = False) -> Verdict:
    store = candidate.store
    pair_runs(baseline, candidate)
    shared, broke, fixed, risky = store.rows(
        "select count(*), count(*) filter (change = 'broke'), count(*) filter (change = 'fixed'), "
        "count(*) filter (new_high_risk) from pairs"
    )[0]
    if common:
        baseline.take("pairs", candidate, "select baseline_no as trial_no from pairs")
    before, after = (overall(side, _PAIRED if common else "true") for side in (baseline, candidate))
    rated = any(
        side.store.rows("select 1 from run where is_given(risk_tier) limit 1") for side in (baseline, candidate)
    )
    checks = [
        same_suite((baseline.file.trials, candidate.file.trials), shared, common),
        *judge(before, after, risky if rated else None, limits, candidate.policy.owners),
    ]
    moves = store.table("select was, now, count(*) as trials from pairs group by all order by trials desc, was, now")
    paired = {
        "shared": shared,
        "broke_count": broke,
        "fixed_count": fixed,
        "new_high_risk_count": risky,
        "mcnemar_p": mcnemar(broke, fixed),
        "moves": moves.records(),
    }
    return Verdict(baseline.file.name, candidate.file.name, checks, candidate.policy.custom_weights, paired)


def members(candidate: Review, group: Group, limit: int | None = None) -> list[Row]:
    query = f"select trial_no, test_id, condition from run where {group.condition} order by trial_no"
    return candidate.store.table(f"{query} limit {literal(limit)}").records()


def compare_files(
    baseline: Path, candidate: Path, options: Options, given: Limits, common: bool
) -> tuple[Verdict, list[Review]]:
    """Also returns the sides that are runs, the candidate last. The candidate's policy holds for both."""
    policy: Policy = load_policy(options.policy, candidate)
    limits = {**policy.limits, **given}

    def read(path: Path) -> Review | Row:
        return read_summary(path, options.encoding) or open_review(path, replace(options, read_only=True), policy)

    start_workers(candidate)
    sides = together(partial(read, baseline), partial(read, candidate))
    runs = [side for side in sides if isinstance(side, Review)]
    if len(runs) == 2:
        return compare_runs(runs[0], runs[1], limits, common), runs
    if common:
        raise CafaError("--common-trials needs the trials, and a summary has none.", "Give both runs.")
    weights: Row = {"custom_weights": policy.custom_weights}
    before, after = (overall(side) | weights if isinstance(side, Review) else side for side in sides)
    checks = [
        same_suite((before.get("n"), after.get("n")), None, False),
        *judge(before, after, None, limits, policy.owners),
    ]
    return Verdict(str(baseline), str(candidate), checks, policy.custom_weights), runs
