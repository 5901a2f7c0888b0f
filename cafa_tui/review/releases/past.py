"""One test across the runs of a workspace."""

from typing import NamedTuple

from cafa_tui.db.store import literal
from cafa_tui.model import SEPARATOR, Row
from cafa_tui.review.deciding.fingerprints import test_key
from cafa_tui.review.deciding.ledger import Finding
from cafa_tui.review.releases.release import Release
from cafa_tui.review.releases.standings import FAILS
from cafa_tui.review.releases.workspace import Workspace
from cafa_tui.review.trials.trial import Trial


class Past(NamedTuple):
    """One test across a workspace."""

    runs: list[Row]
    """Each one's name, and the test's attribution and tier there."""
    findings: list[Finding]
    waived: list[str]


def past_of(workspace: Workspace, runs: list[Release], trial: Trial) -> Past:
    session = trial.session
    key = session.store.value(f"select {test_key(session)} from run where trial_no = {trial.number}")
    query = f"select place, arg_max(attribution, {FAILS}) as attribution, max(tier) as tier from tests "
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
