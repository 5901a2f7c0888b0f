"""One run of a workspace: its figures, its verdict and its approval."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from cafa_tui.model import Row
from cafa_tui.policy import Policy
from cafa_tui.review.deciding.ledger import Approval


def natural(name: str) -> tuple[list[str], str]:
    """week-9 before week-10, and v1 before v1.1."""
    return [
        part.zfill(30) if part.isdecimal() else part for part in re.split(r"(\d+)", Path(name).stem.casefold())
    ], name


@dataclass(frozen=True)
class Release:
    name: str
    key: str
    """Its name in the cache."""
    trouble: str = ""
    """Why it cannot be read. It then has nothing more."""
    figures: Row | None = None
    suite: str = ""
    evidence: str = ""
    labels: str = ""
    lessons: str = "[]"
    baseline: str = ""
    failed_checks: list[str] | None = None
    """None where there is nothing to compare it with."""
    approval: Approval | None = None
    changed: tuple[str, ...] = ()
    """What is no longer as it was approved."""
    differs: tuple[str, ...] = ()
    """From the run before, so that the two are no trend."""

    @property
    def verdict(self) -> str | None:
        return None if self.failed_checks is None else "FAIL" if self.failed_checks else "PASS"


def changes_since(approval: Approval, evidence: str, labels: str, policy: Policy) -> tuple[str, ...]:
    # The labels' digest takes in their evidence, so it says nothing more once that has changed.
    first = ("evidence",) if approval.evidence != evidence else ("labels",) if approval.labels != labels else ()
    return first + (("policy",) if approval.policy != policy.digest else ())


def marked(releases: list[Release]) -> list[Release]:
    """In their order, each with how it differs from the one before."""
    result: list[Release] = []
    before = None
    for run in sorted(releases, key=lambda each: natural(each.name)):
        if run.figures and before and before.figures:
            policies = {
                each.approval.policy if each.approval and "policy" in each.changed else "" for each in (run, before)
            }
            differences = {
                "suite": run.suite != before.suite,
                "judged_by": run.figures.get("judged_by") != before.figures.get("judged_by"),
                "policy": len(policies) > 1,
            }
            run = replace(run, differs=tuple(name for name, differs in differences.items() if differs))
        before = run if run.figures else before
        result.append(run)
    return result
