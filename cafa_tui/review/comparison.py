"""Sets a candidate beside its baseline, each a run or a summary, and puts them through the gate."""

import csv
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cafa_tui.errors import CafaError
from cafa_tui.model import Group, Row
from cafa_tui.policy import Policy, load_policy
from cafa_tui.review.gate import Verdict, judge, mcnemar, same_suite
from cafa_tui.review.metrics import OVERALL, overall
from cafa_tui.review.session import Options, Review, open_review
from cafa_tui.runs.columns import column_name
from cafa_tui.runs.delimited import DELIMITERS
from cafa_tui.runs.store import literal, sql

Limits = Mapping[str, float | None]
_PAIRING = threading.Lock()
_PAIRED = "trial_no in (select trial_no from pairs)"


def _paired(title: str, condition: str) -> Group:
    return Group(title, f"trial_no in (select trial_no from pairs where {condition})")


BROKE = _paired("broke", "change = 'broke'")
FIXED = _paired("fixed", "change = 'fixed'")
NEW_HIGH_RISK = _paired("new high-risk entity errors", "new_high_risk")


def moved(was: str, now: str) -> Group:
    return _paired(f"still {now}" if was == now else f"{was} → {now}", f"was = {literal(was)} and now = {literal(now)}")


def compare_runs(baseline: Review, candidate: Review, limits: Limits, common: bool = False) -> Verdict:
    """Leaves `pairs` in the candidate's store, where `BROKE` and the other groups find it."""
    store = candidate.store
    with _PAIRING:
        if not store.value("select count(*) from information_schema.tables where table_name = 'pairs'"):
            candidate.take("baseline", baseline, sql("compared"))
            pairs = candidate.scoped(sql("pairs", compared=sql("compared")))
            store.run(f"create table pairs as {pairs}; drop table baseline")
    shared, broke, fixed, risky = store.rows(
        "select count(*), count(*) filter (change = 'broke'), count(*) filter (change = 'fixed'), "
        "count(*) filter (new_high_risk) from pairs"
    )[0]
    if common:
        baseline.take("pairs", candidate, "select baseline_no as trial_no from pairs")
    before, after = (overall(side, _PAIRED if common else "true") for side in (baseline, candidate))
    checks = [
        same_suite((baseline.file.trials, candidate.file.trials), shared, common),
        *judge(before, after, risky, limits, candidate.policy.owners),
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
    return candidate.store.table(query, limit).records()


def _number(cell: str) -> float | None:
    with suppress(ValueError):
        return float(cell.replace(",", "."))
    return None


def read_summary(path: Path, encoding: str) -> Row | None:
    """The overall row of a summary.csv, ours or the reference's. None if the file is something else."""
    with suppress(OSError, UnicodeError, LookupError, csv.Error), path.open(encoding=encoding, newline="") as file:
        header = file.readline(100_000)
        header = file.readline(100_000) if header.lstrip("\ufeff").startswith("sep=") else header
        delimiter = max(DELIMITERS, key=header.count)
        names = [column_name(name) for name in next(csv.reader([header], delimiter=delimiter), [])]
        if {"asr_ifr", "intent_accuracy"}.isdisjoint(names) or {"reference_text", "asr_transcript"} <= set(names):
            return None
        rows = [row for row in csv.reader(file, delimiter=delimiter) if "".join(row).strip()]
        totals = [row for row in rows if OVERALL in (cell.strip().upper() for cell in row)] or rows[: len(rows) == 1]
        if not totals or len(totals[-1]) != len(names):
            raise CafaError(f"{path.name} has no whole {OVERALL} row.", "Make it again with cafa-tui score --out.")
        cells = dict(zip(names, totals[-1], strict=True))
        return {name: cell if name == "custom_weights" else _number(cell) for name, cell in cells.items()}
    return None


def compare_files(
    baseline: Path, candidate: Path, options: Options, given: Limits, common: bool
) -> tuple[Verdict, list[Review]]:
    """Also returns the sides that are runs, the candidate last. The candidate's policy holds for both."""
    policy: Policy = load_policy(options.policy, candidate)
    limits = {**policy.limits, **given}
    options = replace(options, read_only=True)
    sides = [
        read_summary(path, options.encoding) or open_review(path, options, policy) for path in (baseline, candidate)
    ]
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
