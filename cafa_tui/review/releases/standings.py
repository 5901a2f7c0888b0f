"""Where each finding stands, by its tests from run to run."""

from dataclasses import dataclass
from datetime import date

from cafa_tui.db.store import literal
from cafa_tui.model import SEPARATOR, Row
from cafa_tui.review.deciding.ledger import Finding
from cafa_tui.review.releases.release import Release, natural
from cafa_tui.review.releases.workspace import Workspace

OPEN, FIXED, REOPENED, UNTESTED = "open", "fixed", "reopened", "untested"
FAILS = "attribution in ('SPEECH_ATTRIBUTABLE', 'DOWNSTREAM_OR_TEST')"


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
    query = f"select number, place, count(distinct test) as ran, count_if({FAILS})::int as failing from tests "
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
