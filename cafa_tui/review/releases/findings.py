"""Opening and editing findings: failures that someone has taken on."""

from cafa_tui.errors import CafaError
from cafa_tui.model import Group, Row
from cafa_tui.review.deciding.fingerprints import among_tests, tests_in
from cafa_tui.review.deciding.ledger import Finding, read_date
from cafa_tui.review.deciding.recording import decide, ledger_of, storable
from cafa_tui.review.figures.fixes import fixes
from cafa_tui.review.releases.workspace import Workspace
from cafa_tui.review.session import Session
from cafa_tui.scoring.masking.masks import hide_text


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


def finding_group(session: Session, finding: Finding) -> Group:
    return Group(f"{finding.id} {finding.title}", among_tests(session, finding.tests))
