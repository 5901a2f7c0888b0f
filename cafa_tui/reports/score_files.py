"""The four files of `score --out`, with every field that the reference scorer writes."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from cafa_tui.model import Row
from cafa_tui.reports.documents import render
from cafa_tui.reports.text import as_csv, as_json
from cafa_tui.review.exports import check_output, write_scored_trials, write_text
from cafa_tui.review.session import Review

NAMES = ("scored_trials.csv", "summary.csv", "summary.json", "report.md")


@dataclass(frozen=True)
class Score:
    review: Review
    where: str
    condition: str
    column: str
    overall: Row
    groups: list[Row]

    def record(self, metrics: Row) -> Row:
        """Metrics as they are written out: the group's name comes last, under its column."""
        fields = {name: value for name, value in metrics.items() if name != "name"}
        if weights := self.review.policy.custom_weights:
            fields["custom_weights"] = weights
        return fields | {f"{self.column}_group" if self.column in fields else self.column: metrics["name"]}


def check_folder(review: Review, folder: Path) -> None:
    for name in NAMES:
        check_output(review, folder / name)


def write_score_files(score: Score, folder: Path) -> None:
    review = score.review
    trials, summary, overall, report = (folder / name for name in NAMES)
    records = [score.record(metrics) for metrics in (*score.groups, score.overall)]
    with ThreadPoolExecutor(1) as meanwhile:
        written = meanwhile.submit(
            write_scored_trials, review, trials, score.condition, "semantic_wer" in score.overall
        )
        text = render("score.md", score=score, policy=review.policy)
        written.result()
    write_text(review, summary, as_csv(list(records[0]), (list(record.values()) for record in records)))
    write_text(review, overall, as_json(records[-1]))
    write_text(review, report, text)
