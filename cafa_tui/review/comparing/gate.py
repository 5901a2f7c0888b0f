"""The release gate's rules. Whatever cannot be judged fails."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cafa_tui.model import BY_MEANING, DOWNSTREAM, SPEECH, Row

PASS, FAIL, INVESTIGATE, OFF = "pass", "fail", "investigate", "off"
# 0.05 - 0.03 is a hair above 0.02 in floating point, and a change exactly at a limit passes.
_DIGITS = 10
CHANCE = 0.05
# The checks that other code asks for. A check's name may go on after one of these, as in "ASR-IFR by condition".
ASR_IFR, CEER, CIER = "ASR-IFR", "CEER", "CIER"
TEXT_ACCURACY, AUDIO_ACCURACY = "Text control accuracy", "Audio accuracy"
HIGH_RISK, CRITICAL = "New high-risk failures", "New L4 failures"
SAME_SUITE, INCOMPLETE, EXPIRED = "Same suite", "Incomplete trials", "Expired waivers"


@dataclass(frozen=True)
class Check:
    name: str
    status: str
    baseline: float | None = None
    candidate: float | None = None
    change: float | None = None
    limit: float | None = None
    owner: str = ""
    detail: str = ""
    unit: str = "count"
    """How its figures are written: `count`, `share` or `score`."""

    def is_of(self, kind: str) -> bool:
        return self.name.startswith(kind)


class Slice(NamedTuple):
    """The value of a column under which ASR-IFR rose."""

    column: str
    value: str
    before: float
    after: float
    p_value: float


@dataclass
class Verdict:
    baseline: str
    candidate: str
    checks: list[Check]
    custom_weights: str = ""
    paired: Row = field(default_factory=dict)
    """Given two runs: what they share, what broke and what was fixed."""
    versions: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """For each side, the values of each of its `*_version` columns."""
    remarks: list[str] = field(default_factory=list)
    trials: dict[str, list[Row]] = field(default_factory=dict)
    """Those that broke, were fixed, and so on."""
    notices: list[str] = field(default_factory=list)
    waivers: list[Row] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return all(check.status != FAIL for check in self.checks)

    @property
    def next_step(self) -> str:
        failed, doubtful = (
            [check for check in self.checks if check.status == status] for status in (FAIL, INVESTIGATE)
        )
        if failed:
            owner = f", which is for {failed[0].owner}" if failed[0].owner else ""
            return f"Do not release yet. Start with {failed[0].name}{owner}, then compare again."
        return "It may be released." + (
            f" Have a look at {', '.join(c.name for c in doubtful)} first." if doubtful else ""
        )


def _usable(value: float | None) -> bool:
    return value is not None and math.isfinite(value) and value >= 0


def _option(key: str) -> str:
    return "--" + key.replace("_", "-")


def _limited(
    name: str, key: str, values: tuple[float | None, float | None], limit: float | None, owner: str, unit: str = "share"
) -> Check:
    """A rise, or for an accuracy a drop, against its limit."""
    before, after = values
    change = None
    if before is not None and after is not None and _usable(before) and _usable(after):
        change = round(after - before, _DIGITS)
    dropping = key.endswith("drop")
    worse = change and (-change if dropping else change)
    status, detail = PASS, ""
    if limit is None:
        status = OFF
    elif not _usable(limit):
        status, owner, detail = FAIL, "", f"The limit is {limit}. Give {_option(key)} a finite number, 0 or more."
    elif worse is None:
        bad = [(side, v) for side, v in (("baseline", before), ("candidate", after)) if not _usable(v)]
        found = " and ".join(f"{'missing' if value is None else value} in the {side}" for side, value in bad)
        hint = (
            " Add entity columns, pass --no-ceer-gate, or put max_ceer_delta = false under [gate] in the policy."
            if key == "max_ceer_delta"
            else ""
        )
        status, owner, detail = FAIL, "", f"It cannot be judged: it is {found}.{hint}"
    elif worse > limit:
        status = FAIL
        amount, past = (f"{100 * x:.3g} points" if unit == "share" else f"{x:.3g}" for x in (worse, worse - limit))
        detail = f"It {'fell' if dropping else 'rose'} by {amount}, which is {past} past the limit."
    return Check(name, status, before, after, change, limit, owner, detail, unit)


def _cier_end(side: Row, end: str) -> float | None:
    """A sample's interval, if there is one. A tier that waits to be confirmed counts as none."""
    estimate = None if side.get("unconfirmed_count") else side.get(f"cier_estimate_{end}")
    found: float | None = side.get(f"cier_confirmed_{end}", side.get(f"cier_suite_{end}"))
    return found if estimate is None else estimate


def _cier(baseline: Row, candidate: Row, limit: float | None, owner: str) -> Check:
    low, high = _cier_end(baseline, "low"), _cier_end(candidate, "high")
    check = _limited(CIER, "max_cier_delta", (low, high), limit, owner, "score")
    if limit is not None and (baseline.get("custom_weights") or "") != (candidate.get("custom_weights") or ""):
        return replace(check, status=FAIL, owner="", detail="The two sides were scored under different weights.")
    waiting = [
        (side.get("unlabelled_failure_count") or 0) + (side.get("unconfirmed_count") or 0)
        for side in (baseline, candidate)
    ]
    check = replace(check, name=f"{CIER}, worst case") if any(waiting) else check
    if check.status == OFF and any(waiting):
        return replace(
            check, detail="These are the baseline's best case and the candidate's worst, until all is labelled."
        )
    if check.status != FAIL or not any(waiting):
        return check
    detail = (
        f"{check.detail} That takes the worst case for unlabelled failures: label {waiting[1]:,.0f} in the candidate "
        f"and {waiting[0]:,.0f} in the baseline to get the true figure, or label a sample of each."
    )
    return replace(check, detail=detail, owner="reviewers")


def _wer(baseline: Row, candidate: Row, limit: float | None, owner: str) -> Check:
    check = _limited("WER", "max_wer_delta", (baseline.get("wer"), candidate.get("wer")), limit, owner)
    if check.status == OFF and (check.change or 0) > 0:
        return replace(check, status=INVESTIGATE, detail="It rose. WER alone does not block a release.")
    return check


def _counted(name: str, key: str, count: int, limit: float, owner: str, detail: str) -> Check:
    check = _limited(name, key, (0, count), limit, owner, "count")
    return replace(check, detail=detail) if check.status == FAIL and _usable(limit) else check


def high_risk(count: int | None, unknown: list[str], limit: float | None, owner: str) -> Check:
    """`count` is None without two runs and a risk_tier. `unknown` are a run's risk tiers, if none of them is known."""
    name = HIGH_RISK
    if unknown:
        detail = f"It cannot be judged: risk_tier holds only {', '.join(unknown)}. Set high_risk in the policy."
        return Check(name, FAIL, limit=limit or 0, owner="test owners", detail=detail)
    if count is None:
        detail = "It cannot be judged without two runs and their risk_tier."
        return Check(name, OFF) if limit is None else Check(name, FAIL, limit=limit, detail=detail)
    detail = f"High-risk trials that newly fail, or have a new entity error: {count:,}. Mend those first."
    return _counted(name, "max_new_high_risk", count, 0 if limit is None else limit, owner, detail)


def critical(count: int, limit: float | None, owner: str) -> Check:
    detail = f"Trials that passed, now fail, and are labelled L4: {count:,}. Mend those first."
    return _counted(CRITICAL, "max_new_critical", count, limit or 0, owner, detail)


def slices(column: str, risen: list[Slice], limit: float | None, owner: str) -> Check:
    """`risen` are past the limit. Only one that is also beyond chance fails."""
    name = f"{ASR_IFR} by {column}"
    if not risen:
        return Check(name, PASS, limit=limit, unit="share")
    sure = [each for each in risen if each.p_value < CHANCE]
    worst = max(sure or risen, key=lambda each: each.after - each.before)
    named = ", ".join(each.value or "(blank)" for each in (sure or risen)[:8])
    detail = f"It rose past the limit under {named}, " + ("which is beyond chance." if sure else "which may be chance.")
    change = round(worst.after - worst.before, _DIGITS)
    return Check(name, FAIL if sure else INVESTIGATE, worst.before, worst.after, change, limit, owner, detail, "share")


def same_judging(inferred: tuple[int, int]) -> list[Check]:
    """`inferred` counts, for each side, the shared trials whose outcome only that side infers."""
    detail = "One side gives outcomes that the other leaves to be inferred. Fill in audio_task_success on both."
    return [Check("Same judging", FAIL, *inferred, None, 0, "whoever ran the suite", detail)] if any(inferred) else []


def _same_method(baseline: Row, candidate: Row) -> list[Check]:
    methods = [side.get("judged_by") or "the paired method" for side in (baseline, candidate)]
    detail = f"The baseline is judged by {methods[0]} and the candidate by {methods[1]}, so they cannot be compared."
    if methods[0] != methods[1]:
        return [Check("Same method", FAIL, owner="whoever ran the suite", detail=detail)]
    return [Check("Same method", INVESTIGATE, detail=BY_MEANING)] if candidate.get("judged_by") else []


def expired_waivers(failing: int) -> list[Check]:
    detail = f"{failing:,} still fail, and their waiver has run out. Mend them, or waive them again."
    return [Check(EXPIRED, FAIL, candidate=failing, limit=0, detail=detail)] if failing else []


def edited_outcomes(count: int, by_hand: int) -> list[Check]:
    """`by_hand` are those whose tier is still in its cell, while the system's answer has not changed."""
    detail = (
        f"Labelled failures that now pass with the same transcript: {count:,}. cafa-tui history lists them. "
        "If the outcome is right, label each again."
    )
    return (
        [Check("Edited outcomes", FAIL if by_hand else INVESTIGATE, None, count, None, 0, "reviewers", detail)]
        if count
        else []
    )


def _complete(baseline: Row, candidate: Row) -> Check:
    counts = [side.get("incomplete_count") or 0 for side in (baseline, candidate)]
    if not any(counts):
        return Check(INCOMPLETE, PASS, 0, 0, limit=0)
    detail = "Trials with an unknown outcome are incomplete, and may hide failures. Run them again."
    return Check(INCOMPLETE, FAIL, counts[0], counts[1], None, 0, "whoever ran the suite", detail)


def same_suite(sizes: tuple[float | None, float | None], shared: int | None, common: bool, rewritten: int = 0) -> Check:
    """`shared` is unknown when a side is a summary, and then only the sizes can be compared."""
    if shared is None:
        same = sizes[0] == sizes[1] and _usable(sizes[0]) and bool(sizes[0])
        detail = "The sizes differ, or are missing. Give both runs and --common-trials to compare what they share."
    else:
        enough = shared > 0 and 2 * shared >= max(size or 0 for size in sizes)
        same = enough and (common or sizes[0] == sizes[1] == shared)
        remedy = "Only those are compared." if common else "--common-trials compares those alone."
        detail = f"They share {shared:,} trials (same test, condition, reference text and expected answer). "
        if rewritten:
            detail += f"The expected intent or entities differ in {rewritten:,}, which makes each another test. "
        detail += remedy if enough else "That is under half, so run the whole suite again."
    differ = not same or sizes[0] != sizes[1] or shared not in (None, sizes[0])
    return Check(SAME_SUITE, PASS if same else FAIL, *sizes, owner="test owners", detail=detail if differ else "")


def judge(
    baseline: Row,
    candidate: Row,
    of_trials: list[Check],
    limits: Mapping[str, float | None],
    owners: Mapping[str, str],
) -> list[Check]:
    """`of_trials` are the checks that need both runs, and take their place among the rest."""
    larger = max(limits["max_asr_ifr_delta"] or 0, limits["max_text_control_drop"] or 0)
    limits = {**limits, "max_task_drop": larger if limits["max_task_drop"] is None else limits["max_task_drop"]}

    def check(name: str, field: str, key: str, owner: str) -> Check:
        values = baseline.get(field), candidate.get(field)
        found = _limited(name, key, values, limits[key], owners[owner], "score" if field == "ceer" else "share")
        if field != "ceer" and any((value or 0) > 1 for value in values):
            return replace(found, status=FAIL, owner="", detail="It cannot be judged: a share cannot be above 1.")
        before, after = (side.get("ceer_reference_count") for side in (baseline, candidate))
        if (
            field == "ceer"
            and found.status == PASS
            and baseline.get("n") == candidate.get("n")
            and before
            and after
            and after < before
        ):
            detail = f"The candidate expects only {after:,.0f} of the baseline's {before:,.0f} entities."
            return replace(found, status=FAIL, owner="test owners", detail=f"{detail} Restore the annotations.")
        return found

    return [
        *_same_method(baseline, candidate),
        _complete(baseline, candidate),
        check(ASR_IFR, "asr_ifr", "max_asr_ifr_delta", SPEECH),
        check(CEER, "ceer", "max_ceer_delta", SPEECH),
        check(TEXT_ACCURACY, "text_control_accuracy", "max_text_control_drop", DOWNSTREAM),
        check(AUDIO_ACCURACY, "intent_accuracy", "max_task_drop", SPEECH),
        *of_trials,
        _cier(baseline, candidate, limits["max_cier_delta"], "the owners of the labelled failures"),
        _wer(baseline, candidate, limits["max_wer_delta"], owners[SPEECH]),
    ]
