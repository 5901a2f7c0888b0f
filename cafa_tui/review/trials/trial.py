"""A few trials in full, analysed on the spot, so that a screen never waits for the whole run."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cafa_tui.analysis.registry import ANALYSES
from cafa_tui.db.store import among, values
from cafa_tui.model import DOWNSTREAM, Group, Row
from cafa_tui.review.session import Session
from cafa_tui.runs.columns import NAMING, RECOGNITION
from cafa_tui.scoring.causes.naming import FOR_THE_NLU_TEAM
from cafa_tui.scoring.entities.cells import EntityRow, readable
from cafa_tui.scoring.evidence import Evidence, Step, evidence_of
from cafa_tui.scoring.masking.masks import HIDDEN
from cafa_tui.scoring.words.alignment import Stretch

_WHOLE = (
    "select trials.*, guarded_cells, culprit_places from trials join run "
    "using (trial_no) left join causes using (trial_no)"
)


@dataclass
class Trial:
    """A row of `trials` and its evidence. Its properties are masked unless the review reveals; `row` never is."""

    session: Session
    row: Row
    evidence: Evidence
    reveal: bool

    def __getitem__(self, column: str) -> Any:
        return self.row[column]

    @property
    def number(self) -> int:
        return int(self.row["trial_no"])

    @property
    def tier(self) -> str | None:
        tier: str | None = self.row["impact_level"]
        return tier

    @property
    def said(self) -> str:
        return self.evidence.text(0, self.reveal)

    @property
    def heard(self) -> str:
        return self.evidence.text(1, self.reveal)

    @property
    def note(self) -> str:
        return self.shown("label_note")

    @property
    def owner(self) -> str:
        whose = DOWNSTREAM if self.row["failure_cause"] in FOR_THE_NLU_TEAM else self.row["attribution"]
        return self.shown("label_owner") or self.session.policy.owners.get(whose, "")

    @cached_property
    def culprits(self) -> list[Stretch]:
        bounds = list(map(int, (self.row["culprit_places"] or "").split()))
        return list(zip(bounds[::4], bounds[1::4], bounds[2::4], bounds[3::4], strict=True))

    @cached_property
    def culprit(self) -> str:
        """As in `fifty → fifteen`."""
        return ", ".join(self.evidence.stretch_texts(self.culprits, self.reveal))

    def shown(self, column: str) -> str:
        """A column of text."""
        sides = {"reference_text": 0, "asr_transcript": 1}
        cells = {"expected_entities_json": 0, "predicted_entities_json": 1}
        text: str = self.row[column] or ""
        if self.reveal or column in NAMING:
            return text
        if column in ("culprit_words", "culprit_heard"):
            sides_of = (each.split(" → ") for each in self.evidence.stretch_texts(self.culprits, reveal=False))
            return " … ".join(each[column == "culprit_heard"] for each in sides_of).replace("∅", "")
        if column == "fix_group":
            return text
        if column in RECOGNITION:
            return HIDDEN if text else ""
        if column in cells and self.number in self.session.run.analysis.broken:
            return HIDDEN
        if column in sides:
            return self.evidence.text(sides[column], reveal=False)
        return self.evidence.hidden_cell(cells[column]) if column in cells else self.evidence.hide(text, column)

    def hide(self, text: str) -> str:
        """Something written about this trial."""
        return text if self.reveal else self.evidence.hide(text)

    @property
    def is_masked(self) -> bool:
        return not self.reveal and any(self.evidence.masks)

    @cached_property
    def changes(self) -> list[str]:
        """The culprit comes first."""
        return self.evidence.confusions(self.reveal, self.culprits)

    @property
    def steps(self) -> list[Step]:
        return self.evidence.steps(self.reveal)

    @cached_property
    def entities(self) -> list[EntityRow]:
        return self.evidence.annotated_rows(self.reveal)

    @cached_property
    def text_entities(self) -> list[EntityRow]:
        return self.evidence.text_rows(self.reveal)

    @property
    def command(self) -> str:
        session, names = self.session, {name: self.row[name] for name in ("test_id", "condition")}
        twins = "select count(*) from run where test_id = $test_id and condition = $condition"
        repeated = session.file.has_repeats and session.store.value(twins, **names) > 1
        return session.command(names["test_id"], names["condition"], self.number if repeated else None)


def on_the_spot(session: Session, numbers: Sequence[int], query: str) -> list[Row]:
    """Runs a query in which `trials` holds only these, with every column worked out.

    An analysis of the whole run cannot be done on the spot. In a large run, its columns are null until it has ended.
    """
    runner, chosen = session.run.analysis, among(numbers)
    analyses = [each for each in ANALYSES if each.in_trials]
    alone = [each for each in analyses if not each.context]
    tables = {each.table: f"from {each.table} where {runner.is_done(each)} and {chosen}" for each in analyses}
    tables |= {
        each.table: values(each.table, rows) for each, rows in zip(alone, runner.rows_now(alone, chosen), strict=True)
    }
    tables |= {name: f"from {name} where {chosen}" for name in ("run", "labels")}
    return session.store.table(session.scoped(query, analyses, False, **tables)).records()


def fetch_trials(session: Session, numbers: Sequence[int]) -> list[Trial]:
    rows = {row["trial_no"]: row for row in on_the_spot(session, numbers, _WHOLE)} if numbers else {}
    return [Trial(session, rows[number], _evidence(session, rows[number]), session.viewer.reveal) for number in numbers]


def _evidence(session: Session, row: Row) -> Evidence:
    cells = readable(row["expected_entities_json"] or "", row["predicted_entities_json"] or "")
    return evidence_of(
        row["reference_text"],
        row["asr_transcript"],
        *cells,
        row["spoken_language"],
        row["guarded_cells"],
        session.run.analysis.settings,
    )


def sample(session: Session, group: Group, count: int) -> list[Trial]:
    """A few of a group's first trials, of different tests where it has them."""
    first = f"select trial_no, test_id from trials where {group.condition} order by trial_no limit 200"
    turn = "row_number() over (partition by test_id order by trial_no)"
    found = session.table(f"select trial_no from ({first}) order by {turn}, trial_no limit {count}")
    return fetch_trials(session, [number for (number,) in found.rows])
