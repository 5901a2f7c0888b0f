"""The four files of `score --out`, with every field that the reference scorer writes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cafa_tui.model import Row
from cafa_tui.reports.documents import render
from cafa_tui.reports.text import as_csv, as_json
from cafa_tui.review.exports import check_output, write_text, writing_scored_trials
from cafa_tui.review.session import Review

NAMES = ("scored_trials.csv", "summary.csv", "summary.json", "report.md")


@dataclass(frozen=True)
class Score:
    review: Review
    where: str
    column: str
    overall: Row
    groups: list[Row]

    def record(self, metrics: Row) -> Row:
        """Metrics as they are written out: the group's name comes last, under its column."""
        fields = {name: value for name, value in metrics.items() if name != "name"}
        if weights := self.review.policy.custom_weights:
            fields["custom_weights"] = weights
        return fields | {f"{self.column}_group" if self.column in fields else self.column: metrics["name"]}


def write_score_files(review: Review, folder: Path, condition: str, meaning: bool, score: Callable[[], Score]) -> Score:
    """`score` is called while the trials are being written."""
    trials, summary, overall, report = paths = [folder / name for name in NAMES]
    for path in paths:
        check_output(review, path)
    with writing_scored_trials(review, trials, condition, meaning):
        result = score()
        text = render("score.md", score=result, policy=review.policy)
    records = [result.record(metrics) for metrics in (*result.groups, result.overall)]
    write_text(review, summary, as_csv(list(records[0]), (list(record.values()) for record in records)))
    write_text(review, overall, as_json(records[-1]))
    write_text(review, report, text)
    return result
