"""Findings: failures that someone has taken on, followed by their tests from run to run."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from cafa_tui.db.store import literal
from cafa_tui.errors import CafaError
from cafa_tui.model import SEPARATOR, Group, Row
from cafa_tui.review.figures.fixes import fixes
from cafa_tui.review.releases.fingerprints import among_tests, digests, test_key, tests_in
from cafa_tui.review.releases.ledger import Finding, Ledger, read_date
from cafa_tui.review.releases.workspace import Release, Workspace, natural
from cafa_tui.review.session import Session
from cafa_tui.review.trials.trial import Trial
from cafa_tui.scoring.masking.masks import hide_text

OPEN, FIXED, REOPENED, UNTESTED = "open", "fixed", "reopened", "untested"
_FAILS = "attribution in ('SPEECH_ATTRIBUTABLE', 'DOWNSTREAM_OR_TEST')"


@dataclass(frozen=True)
class Standing:
    """A finding in one run."""

    finding: Finding
    status: str
    failing: int
    is_new: bool
    """It was opened on this run."""

    @property
    def is_overdue(self) -> bool:
        return self.status != FIXED and "" < self.finding.due < date.today().isoformat()

    def record(self) -> Row:
        each = self.finding
        fields = {"id": each.id, "title": each.title, "owner": each.owner or None, "due": each.due or None}
        fields |= {"ticket": each.ticket or None, "opened_in": each.run, "opened_by": each.reviewer}
        return fields | {
            "status": self.status,
            "failing": self.failing,
            "tests": len(each.tests),
            "overdue": self.is_overdue,
        }


def ledger_of(session: Session) -> Ledger:
    return Ledger(session.file.path.parent)


def storable(session: Session, text: str) -> str:
    """The file is for sharing, so what is typed into it is masked for good."""
    return hide_text(" ".join(text.split()), session.policy.sensitive)


def decide(session: Session, ledger: Ledger, kind: str, **fields: object) -> str:
    if session.run.options.read_only:
        raise CafaError(
            f"{session.file.name} is open read-only, so nothing was changed.", "Open it without --read-only."
        )
    about = {"run": session.file.name, "evidence": digests(session).evidence}
    return ledger.add(kind, session.viewer.name, session.file.real, **(about | fields))


def fix_named(session: Session, typed: str) -> Row:
    """By its whole name, or by a part that only one has."""
    rows, wanted = fixes(session, session.file.trials), typed.strip().casefold()
    found = [row for row in rows if wanted in (row["name"].casefold(), row["title"].casefold())]
    found = found or [row for row in rows if wanted.strip('"') in row["name"].casefold()]
    if len(found) != 1:
        names = "; ".join(row["name"] for row in (found or rows)[:6])
        cause = f"{len(found)} fixes are" if found else "No fix is"
        raise CafaError(f"{cause} called {typed!r}.", f"Give a name from cafa-tui backlog, such as: {names}.")
    return found[0]


def add_finding(
    session: Session, condition: str, title: str, owner: str = "", due: str = "", ticket: str = ""
) -> Finding:
    tests, ledger = tests_in(session, f"is_failure and {condition}"), ledger_of(session)
    if not tests or not title.strip():
        raise CafaError("A finding needs a title and at least one failure.", "Give both.")
    fields = {
        "title": storable(session, title),
        "owner": owner.strip(),
        "due": due and read_date(due),
        "ticket": ticket.strip(),
    }
    uid = decide(session, ledger, "finding", **fields, tests=tests)
    return next(each for each in ledger.findings if each.uid == uid)


def edit_finding(workspace: Workspace, typed: str, reviewer: str, **changes: str | None) -> Finding:
    """None leaves a field as it is, and "" empties it."""
    ledger, given = workspace.ledger, {name: value.strip() for name, value in changes.items() if value is not None}
    finding = ledger.finding(typed)
    if not given or given.get("title") == "":
        raise CafaError(
            "There is nothing to change, or the title is empty.", "Give --title, --owner, --due or --ticket."
        )
    if workspace.read_only:
        raise CafaError("The folder is open read-only, so nothing was changed.", "Open it without --read-only.")
    if given.get("due"):
        given["due"] = read_date(given["due"])
    if "title" in given:
        given["title"] = hide_text(" ".join(given["title"].split()), workspace.policy.sensitive)
    ledger.add("edit", " ".join(reviewer.split()), ledger.path, finding=finding.uid, **given)
    return ledger.finding(typed)


def standings(workspace: Workspace, through: str | None = None) -> list[Standing]:
    """In the newest run, or in the one named. A finding is fixed only where all its tests ran and passed."""
    findings = workspace.ledger.findings
    homes = {
        each.uid: run.name if (run := workspace.run_of(each.run, each.evidence)) else each.run for each in findings
    }
    findings = [each for each in findings if through is None or natural(homes[each.uid]) <= natural(through)]
    if not findings:
        return []
    first, runs = min(natural(homes[each.uid]) for each in findings), list[Release]()
    for run in workspace.runs(newest_first=True):
        if runs and natural(run.name) < first:
            break
        if through is None or natural(run.name) <= natural(through):
            runs.append(run)
    followed = " union all ".join(
        f"select {each.number} as number, unnest({literal([SEPARATOR.join(test) for test in each.tests])}) as test"
        for each in findings
    )
    query = f"select number, place, count(distinct test) as ran, count_if({_FAILS})::int as failing from tests "
    query += f"join ({followed}) using (test) where attribution <> 'INCOMPLETE' group by all"
    counts = {(row["number"], row["place"]): (row["ran"], row["failing"]) for row in workspace.query_tests(runs, query)}
    found = []
    for each in findings:
        since = [place for place, run in enumerate(runs) if natural(run.name) > natural(homes[each.uid])]
        ran, failing = counts.get((each.number, 0), (0, 0))
        was_fixed = any(counts.get((each.number, place)) == (len(each.tests), 0) for place in since)
        status = (REOPENED if was_fixed else OPEN) if failing else FIXED if ran == len(each.tests) else UNTESTED
        found.append(Standing(each, status, failing, is_new=not since))
    return found


def finding_group(session: Session, finding: Finding) -> Group:
    return Group(f"{finding.id} {finding.title}", among_tests(session, finding.tests))


class Past(NamedTuple):
    """One test across a workspace."""

    runs: list[Row]
    """Each one's name, and the test's attribution and tier there."""
    findings: list[Finding]
    waived: list[str]


def past_of(workspace: Workspace, runs: list[Release], trial: Trial) -> Past:
    session = trial.session
    key = session.store.value(f"select {test_key(session)} from run where trial_no = {trial.number}")
    query = f"select place, arg_max(attribution, {_FAILS}) as attribution, max(tier) as tier from tests "
    found = {
        row.pop("place"): row
        for row in workspace.query_tests(runs, f"{query} where test = {literal(key)} group by all")
    }
    rows = [{"run": run.name} | found.get(place, {"attribution": None, "tier": None}) for place, run in enumerate(runs)]
    for row in rows:
        row["tier"] = trial.tier if row["run"] == session.file.name else None if session.viewer.blind else row["tier"]
    test, ledger = tuple(key.split(SEPARATOR)), workspace.ledger
    waived = [f"until {each.until}: {each.reason}" for each in ledger.holding if test in each.tests]
    return Past(rows, [each for each in ledger.findings if test in each.tests], waived)
