"""Opens a run for the app, refusing all that can be refused before the screen is taken over."""

from dataclasses import replace
from pathlib import Path

from cafa_tui.errors import CafaError
from cafa_tui.model import View
from cafa_tui.review.analysis import SCORES
from cafa_tui.review.guard import checked_condition
from cafa_tui.review.selection import named
from cafa_tui.review.session import Options, Review, open_review
from cafa_tui.review.suggestions import rule_query


def score_if_quick(review: Review) -> Review:
    """A larger run is scored behind the first screen, whose quadrants need no scores."""
    if review.file.trials <= SCORES.batch:
        review.analysis.ensure([SCORES])
    return review


def open_for_app(
    path: Path,
    options: Options,
    baseline: Path | None,
    view: View,
    test_id: str | None,
    condition: str | None,
    trial_no: int | None = None,
) -> tuple[Review, int | None]:
    """Also returns the trial to open on."""
    if condition is not None and test_id is None:
        raise CafaError("--condition picks one trial of a test.", "Add --trial ID, or use --where \"condition = '…'\".")
    review = score_if_quick(open_review(path, replace(options, progress=None, gentle=True)))
    review.baseline = score_if_quick(review.open_beside(baseline)) if baseline else None
    checked_condition(review, view.where)
    rule_query(review)
    return review, None if test_id is None and trial_no is None else named(review, test_id, condition, trial_no)[0]
