"""The four files of `score --out`, with every field that the reference scorer writes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cafa_tui.model import OVERALL, Row
from cafa_tui.reports.text import as_json
from cafa_tui.review.exports import check_output, write_text, writing_scored_trials
from cafa_tui.review.session import Session
from cafa_tui.spreadsheets import as_csv

NAMES = ("scored_trials.csv", "summary.csv", "summary.json", "report.md")


@dataclass(frozen=True)
class Score:
    session: Session
    where: str
    columns: tuple[str, ...]
    overall: Row
    groups: list[Row]
    titles: list[tuple[str, ...]]
    """Each group's value in each of the columns."""

    @property
    def titled(self) -> list[Row]:
        return [group | {"name": ", ".join(title)} for group, title in zip(self.groups, self.titles, strict=True)]

    def records(self) -> list[Row]:
        """The groups and then the whole, as they are written out: a group's name comes last, under its columns."""
        records = []
        for metrics, title in zip(
            [*self.groups, self.overall], [*self.titles, (OVERALL,) * len(self.columns)], strict=True
        ):
            fields = {name: value for name, value in metrics.items() if name != "name"}
            if weights := self.session.policy.custom_weights:
                fields["custom_weights"] = weights
            names = (f"{column}_group" if column in fields else column for column in self.columns)
            records.append(fields | dict(zip(names, title, strict=True)))
        return records


def write_score_files(
    session: Session, folder: Path, condition: str, meaning: bool, score: Callable[[], Score]
) -> Score:
    """`score` is called while the trials are being written."""
    from cafa_tui.reports.documents import render

    trials, summary, overall, report = paths = [folder / name for name in NAMES]
    for path in paths:
        check_output(session, path)
    with writing_scored_trials(session, trials, condition, meaning):
        result = score()
        text = render("score.md", score=result, policy=session.policy)
    records = result.records()
    write_text(session, summary, as_csv(list(records[0]), (list(record.values()) for record in records)))
    write_text(session, overall, as_json(records[-1]))
    write_text(session, report, text)
    return result
