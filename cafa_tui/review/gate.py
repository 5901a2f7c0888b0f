"""The release gate's rules. Whatever cannot be judged fails."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from cafa_tui.model import DOWNSTREAM, SPEECH, Row

PASS, FAIL, INVESTIGATE, OFF = "pass", "fail", "investigate", "off"
# 0.05 - 0.03 is a hair above 0.02 in floating point, and a change exactly at a limit passes.
_DIGITS = 10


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


@dataclass
class Verdict:
    baseline: str
    candidate: str
    checks: list[Check]
    custom_weights: str = ""
    paired: Row = field(default_factory=dict)
    """Given two runs: what they share, what broke and what was fixed."""

    @property
    def passed(self) -> bool:
        return all(check.status != FAIL for check in self.checks)


def _usable(value: float | None) -> bool:
    return value is not None and math.isfinite(value) and value >= 0


def _option(key: str) -> str:
    return "--" + key.replace("_", "-")


def _limited(name: str, key: str, values: tuple[float | None, float | None], limit: float | None, owner: str) -> Check:
    """A rise, or for the text control a drop, against its limit."""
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
        hint = " Add entity columns, or pass --no-ceer-gate." if key == "max_ceer_delta" else ""
        status, owner, detail = FAIL, "", f"It cannot be judged: it is {found}.{hint}"
    elif worse > limit:
        status = FAIL
        detail = f"It {'fell' if dropping else 'rose'} by {worse:.3g}, which is {worse - limit:.3g} past the limit."
    return Check(name, status, before, after, change, limit, owner, detail)


def _cier(baseline: Row, candidate: Row, limit: float | None, owner: str) -> Check:
    values = baseline.get("cier_suite_low"), candidate.get("cier_suite_high")
    check = _limited("CIER", "max_cier_delta", values, limit, owner)
    if limit is not None and (baseline.get("custom_weights") or "") != (candidate.get("custom_weights") or ""):
        return replace(check, status=FAIL, owner="", detail="The two sides were scored under different weights.")
    waiting = [side.get("unlabelled_failure_count") or 0 for side in (baseline, candidate)]
    check = replace(check, name="CIER, worst case") if any(waiting) else check
    if check.status == OFF and any(waiting):
        return replace(
            check, detail="These are the baseline's best case and the candidate's worst, until all is labelled."
        )
    if check.status != FAIL or not any(waiting):
        return check
    detail = (
        f"{check.detail} That takes the worst case for unlabelled failures: label {waiting[1]:,.0f} in the candidate "
        f"and {waiting[0]:,.0f} in the baseline to get the true figure."
    )
    return replace(check, detail=detail, owner="reviewers")


def _wer(baseline: Row, candidate: Row, limit: float | None, owner: str) -> Check:
    check = _limited("WER", "max_wer_delta", (baseline.get("wer"), candidate.get("wer")), limit, owner)
    if check.status == OFF and (check.change or 0) > 0:
        return replace(check, status=INVESTIGATE, detail="It rose. WER alone does not block a release.")
    return check


def _high_risk(count: int | None, limit: float | None, owner: str) -> Check:
    name = "New high-risk entity errors"
    if limit is None and count:
        return Check(name, INVESTIGATE, None, count, count, None, owner, "--max-new-high-risk makes these block.")
    if limit is not None and count is None:
        return Check(name, FAIL, limit=limit, detail="It cannot be judged without two runs and their risk_tier.")
    return _limited(name, "max_new_high_risk", (0, count), limit, owner)


def _complete(baseline: Row, candidate: Row) -> Check:
    counts = [side.get("incomplete_count") or 0 for side in (baseline, candidate)]
    if not any(counts):
        return Check("Incomplete trials", PASS, 0, 0, limit=0)
    detail = "Trials with an unknown outcome are incomplete, and may hide failures. Run them again."
    return Check("Incomplete trials", FAIL, counts[0], counts[1], None, 0, "whoever ran the suite", detail)


def same_suite(sizes: tuple[float | None, float | None], shared: int | None, common: bool) -> Check:
    """`shared` is unknown when a side is a summary, and then only the sizes can be compared."""
    if shared is None:
        same = sizes[0] == sizes[1] and _usable(sizes[0]) and bool(sizes[0])
        detail = "The sizes differ, or are missing. Give both runs and --common-trials to compare what they share."
    else:
        same = sizes[0] == sizes[1] == shared or (common and shared > 0)
        remedy = "Only those are compared." if common else "--common-trials compares those alone."
        detail = f"They share {shared:,} trials (same test, condition and reference text). {remedy}"
    differ = not same or sizes[0] != sizes[1] or shared not in (None, sizes[0])
    return Check("Same suite", PASS if same else FAIL, *sizes, owner="test owners", detail=detail * differ)


def judge(
    baseline: Row,
    candidate: Row,
    new_high_risk: int | None,
    limits: Mapping[str, float | None],
    owners: Mapping[str, str],
) -> list[Check]:
    def check(name: str, field: str, key: str, owner: str) -> Check:
        values = baseline.get(field), candidate.get(field)
        found = _limited(name, key, values, limits[key], owners[owner])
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
        _complete(baseline, candidate),
        check("ASR-IFR", "asr_ifr", "max_asr_ifr_delta", SPEECH),
        check("CEER", "ceer", "max_ceer_delta", SPEECH),
        check("Text control accuracy", "text_control_accuracy", "max_text_control_drop", DOWNSTREAM),
        _cier(baseline, candidate, limits["max_cier_delta"], "the owners of the labelled failures"),
        _high_risk(new_high_risk, limits["max_new_high_risk"], owners[SPEECH]),
        _wer(baseline, candidate, limits["max_wer_delta"], owners[SPEECH]),
    ]


def mcnemar(broke: int, fixed: int) -> float:
    """The exact two-sided chance of a split at least this uneven, were each change a coin's toss."""
    n, fewer = broke + fixed, min(broke, fixed)
    reach = 5 * (math.isqrt(n) + 1)  # Ten standard deviations: the terms further out are lost in rounding.
    tail = math.fsum(
        math.exp(math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1) - n * math.log(2))
        for k in range(max(fewer - reach, 0), fewer + 1)
    )
    return min(1.0, 2 * tail)
