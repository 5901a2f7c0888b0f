"""Opens a run for the app, refusing all that can be refused before the screen is taken over."""

from dataclasses import replace
from pathlib import Path

from cafa_tui.analysis.causes import CAUSES
from cafa_tui.analysis.scores import SCORES
from cafa_tui.errors import CafaError
from cafa_tui.model import View
from cafa_tui.review.deciding.ledger import Ledger
from cafa_tui.review.guard import checked_condition
from cafa_tui.review.releases.workspace import Workspace
from cafa_tui.review.run import Options
from cafa_tui.review.session import Session, Viewer, open_session
from cafa_tui.review.trials.selection import named
from cafa_tui.review.trials.suggestions import check_rules, teacher

_LOOKED_AT = 20


def score_if_quick(session: Session) -> Session:
    """A larger run is scored behind the first screen, whose quadrants need no scores."""
    if session.file.trials <= SCORES.batch:
        session.run.analysis.ensure([SCORES, CAUSES] if session.file.trials <= CAUSES.batch // 2 else [SCORES])
    return session


def newest_run(folder: Path, options: Options) -> tuple[Path, Path | None] | None:
    """A workspace's newest run and its baseline, if the folder has a run."""
    workspace = Workspace(folder, options)
    # If none of so many files is a run, it is likelier a folder with a file for each clip.
    runs = filter(workspace.opens, reversed(workspace.names[-_LOOKED_AT:]))
    if not (newest := next(runs, None)):
        return None
    baseline = workspace.baseline_of(newest) if workspace.ledger.approvals else next(runs, None)
    return folder / newest, folder / baseline if baseline else None


def open_for_app(
    path: Path,
    options: Options,
    viewer: Viewer,
    baseline: Path | None,
    view: View,
    test_id: str | None,
    condition: str | None,
    trial_no: int | None = None,
    on_triage: bool = True,
) -> tuple[Session, int | None]:
    """Also returns the trial to open on."""
    if condition is not None and test_id is None:
        raise CafaError("--condition picks one trial of a test.", "Add --trial ID, or use --where \"condition = '…'\".")
    session = open_session(path, replace(options, progress=None, background=True), viewer=viewer)
    session.baseline = session.open_beside(baseline) if baseline else None
    if on_triage:
        score_if_quick(session)
    Ledger(path.parent)  # One of a newer format is refused here.
    checked_condition(session, view.where)
    session.teacher = teacher
    check_rules(session)
    return session, None if test_id is None and trial_no is None else named(session, test_id, condition, trial_no)[0]
