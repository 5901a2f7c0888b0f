"""Waivers, and the approval of a release."""

from importlib.metadata import version
from pathlib import Path

from cafa_tui.analysis.scores import SCORES
from cafa_tui.errors import CafaError
from cafa_tui.review.comparing.comparison import Comparison, versions_of
from cafa_tui.review.comparing.gate import Verdict
from cafa_tui.review.deciding.fingerprints import digests, tests_in
from cafa_tui.review.deciding.ledger import Approval, Waiver, read_date
from cafa_tui.review.deciding.recording import decide, ledger_of, storable
from cafa_tui.review.releases.approvals import Approvals
from cafa_tui.review.releases.release import changes_since
from cafa_tui.review.releases.workspace import Workspace, has_decisions
from cafa_tui.review.run import Options
from cafa_tui.review.session import Session
from cafa_tui.runs.file import as_listed


def waive(session: Session, condition: str, until: str, reason: str, test_is_wrong: bool = False) -> Waiver:
    """It covers only what is known to fail, so that the same test is still watched under its other conditions."""
    known = "true" if test_is_wrong else "(is_failure or ceer_error_count > 0)"
    tests, ledger = tests_in(session, f"{known} and {condition}"), ledger_of(session)
    if not tests or not reason.strip():
        raise CafaError(
            "A waiver needs a reason and at least one failure.", "For a stale test that passes, add --test-is-wrong."
        )
    fields = {"until": read_date(until), "reason": storable(session, reason), "test_is_wrong": test_is_wrong}
    uid = decide(session, ledger, "waiver", **fields, tests=tests)
    return next(each for each in ledger.waivers if each.uid == uid)


def last_approved(candidate: Path, options: Options) -> Path | None:
    if not has_decisions(candidate.parent):
        return None
    name = Workspace(candidate.parent, options).last_approved(as_listed(candidate).name)
    return candidate.with_name(name) if name else None


def approve(
    session: Session, baseline: Path | None = None, no_ceer_gate: bool = False, common: bool = False
) -> tuple[Approval | None, Verdict | None]:
    """There is no approval if the gate fails, and no verdict on the first run."""
    if session.viewer.blind:
        raise CafaError("A run cannot be approved in a blind review.", "Open it without --blind.")
    ledger, verdict = ledger_of(session), None
    waivers = ledger.holding
    baseline = baseline or last_approved(session.file.path, session.run.options)
    if baseline:
        both = Comparison(session.open_beside(baseline), session, waivers=ledger.for_the_gate)
        evidence = digests(session).evidence
        approved = {each.evidence for each in ledger.approvals}
        if evidence not in approved and approved and digests(both.baseline).evidence == evidence:
            raise CafaError(f"Not approved. {baseline.name} is the same run.", "Leave --baseline out, or name another.")
        verdict = both.verdict({"max_ceer_delta": None} if no_ceer_gate else {}, common)
        if not verdict.passed:
            return None, verdict
    session.run.analysis.ensure([SCORES])
    if fault := session.run.analysis.first_fault:
        raise CafaError(f"Not approved. {fault.cause}", fault.remedy)
    uid = decide(
        session,
        ledger,
        "approval",
        labels=digests(session).labels,
        policy=session.policy.digest,
        versions=versions_of(session) | {"cafa-tui": [version("cafa-tui")]},
        baseline=baseline.name if baseline else "",
        options=[name for name, given in (("--no-ceer-gate", no_ceer_gate), ("--common-trials", common)) if given],
        waivers=[each.uid for each in waivers],
    )
    return next(each for each in ledger.approvals if each.uid == uid), verdict


def check_approval(session: Session) -> tuple[Approval | None, tuple[str, ...]]:
    """The run's approval, and what has changed since. It is worked out afresh, and never taken from the cache."""
    found, name = digests(session), session.file.name

    def home_of(approval: Approval) -> str | None:
        if approval.run != name and _still_there(session, approval):
            return approval.run
        return name if approval.evidence == found.evidence else None

    if not (approval := Approvals(ledger_of(session), home_of).of(name, found.evidence)):
        return None, ()
    return approval, changes_since(approval, found.evidence, found.labels, session.policy)


def _still_there(session: Session, approval: Approval) -> bool:
    try:
        return (
            digests(session.open_beside(session.file.path.with_name(Path(approval.run).name))).evidence
            == approval.evidence
        )
    except (CafaError, ValueError):
        return False
