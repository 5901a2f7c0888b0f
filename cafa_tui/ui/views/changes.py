"""The run against its baseline: the gate's verdict, and what moved."""

from collections.abc import Sequence
from dataclasses import astuple, fields
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult

from cafa_tui.model import Group, Table, View
from cafa_tui.reports.tables import (
    STATUS_STYLES,
    check_advice,
    check_cells,
    paired_sentence,
    say,
    verdict_line,
    waiver_sentence,
)
from cafa_tui.review.comparing.gate import CIER, FAIL, INVESTIGATE, OFF, PASS, Check, Verdict
from cafa_tui.review.labelling.decisions import Decision, Plan, plan_carry
from cafa_tui.review.session import Session
from cafa_tui.ui.state.app_state import AppState
from cafa_tui.ui.views.base import GridView, Navigator, Sample
from cafa_tui.ui.widgets.grid import Column, Grid
from cafa_tui.ui.widgets.lines import Lines, fit, paragraph


class _Move(NamedTuple):
    title: str
    trials: int | None
    group: Group | None


class ChangesView(GridView):
    hints = ("enter", "tab", "W", "A", "C", "]", "m", "w")

    def __init__(self, state: AppState, navigator: Navigator) -> None:
        super().__init__(state, navigator)
        self._verdict: Verdict | None = None
        self._rows: list[_Move] = []
        self._carry = _Move("Labels to carry over (C)", None, None)
        self._checks = Grid(self._check_columns, self._check_cells)
        self._moves = Grid(
            lambda _: [Column("Trials", 9, right=True), Column("What changed", 10, stretch=1)],
            lambda row, _: [
                Text("…" if (n := self._rows[row].trials) is None else f"{n:,}", "bold"),
                say(self._rows[row].title),
            ],
        )
        self.grids = [self._moves, self._checks]
        self._checks.active = False
        self._top, self._advice, self._sample = Lines(self._top_lines), Lines(self._advice_lines), Sample(state)

    def compose(self) -> ComposeResult:
        self._top.styles.height, self._checks.styles.height, self._advice.styles.height = 2, 9, 2
        self._sample.styles.height = "1fr"
        yield self._top
        if self.state.session.baseline:
            yield from (self._checks, self._advice, self._moves, self._sample)

    def on_resize(self) -> None:
        height = self.app.size.height
        self._sample.display = height >= 36
        self._checks.styles.height = min(len(self._verdict.checks) + 1 if self._verdict else 9, (height - 10) // 2)
        self._top.styles.height = len(self._top_lines(*self.app.size))

    def _top_lines(self, width: int, _height: int) -> list[Text]:
        if self._verdict:
            sentences = [f"{self._verdict.next_step} {paired_sentence(self._verdict.paired)}", *self._verdict.remarks]
            sentences += map(waiver_sentence, self._verdict.waivers[-2:])
            paired = [line for each in sentences for line in paragraph(say(each), self.app.console, width)]
            return [fit(Text.assemble(" ", verdict_line(self._verdict)), width - 1), *paired]
        if self.state.session.baseline:
            lines = [Text("Comparing with the baseline…")]
        else:
            lines = [Text("There is no baseline to compare with."), Text("Open the run with --baseline EARLIER_RUN.")]
        return [Text.assemble(" ", line) for line in lines]

    def _check_columns(self, width: int) -> list[Column]:
        numbers = [Column(title, 9, right=True) for title in ("Baseline", "Candidate", "Change")]
        columns = [Column("Release gate", 25), *numbers, Column("Limit", 6, right=True), Column("Result", 11)]
        return columns + ([Column("Why", 5, stretch=1)] if width >= 150 else []) if self._verdict else []

    def _check_cells(self, row: int, columns: Sequence[Column]) -> list[Text]:
        assert self._verdict
        check = self._verdict.checks[row]
        return [*check_cells(check), say(check_advice(check))][: len(columns)]

    def _advice_lines(self, width: int, height: int) -> list[Text]:
        if not self._verdict:
            return []
        check = self._verdict.checks[self._checks.row]
        weights = self._verdict.custom_weights if check.is_of(CIER) else ""
        advice = Text.assemble(
            (f"{check.name}: ", STATUS_STYLES[check.status]), say(f"{check_advice(check) or check.status} {weights}")
        )
        return paragraph(advice, self.app.console, width)[:height]

    def replaced(self, old: Session) -> None:
        self._verdict, self._rows = None, []
        self.state.jobs.cancel("carry")
        for grid in self.grids:
            grid.show(0)
        self._top.redraw()

    def load(self) -> None:
        """The verdict comes first, since finding the labels to carry over takes longer."""
        session, baseline, comparison = self.state.session, self.state.session.baseline, self.state.comparison

        def planned(plan: Plan) -> None:
            title = f"Labels to carry over (C); {plan.changed_failures:,} changed failures need a new look"
            self._carry = _Move(title, len(plan.changes), None)
            self._list_moves()

        def judged(verdict: Verdict) -> None:
            verdict.checks.sort(key=lambda check: (FAIL, INVESTIGATE, PASS, OFF).index(check.status))
            self._verdict = verdict
            self._checks.show(len(verdict.checks), self._checks.row)
            self.on_resize()
            self._top.redraw()
            self._list_moves()
            if baseline and not session.viewer.blind:
                work = partial(plan_carry, session, baseline, "true", Decision())
                self.state.jobs.start("carry", work, planned, after=self.state.debounce)

        if comparison:
            self.fetch(comparison.verdict, judged)

    def _list_moves(self) -> None:
        comparison = self.state.comparison
        assert self._verdict and comparison
        paired, groups = self._verdict.paired, comparison.groups()
        self._rows = [
            _Move("Broke: the audio path passed, and now fails", paired["broke_count"], groups["broke"]),
            _Move("Fixed: the audio path failed, and now passes", paired["fixed_count"], groups["fixed"]),
            _Move(
                "High risk: newly failing, or with a new entity error",
                paired["new_high_risk_count"],
                groups["new_high_risk"],
            ),
            _Move("Broke, and labelled L4", paired["new_critical_count"], groups["new_critical"]),
            *([self._carry] if not self.state.session.viewer.blind else []),
        ]
        for move in sorted(paired["moves"], key=lambda move: move["was"] == move["now"]):
            group = comparison.moved(move["was"], move["now"])
            self._rows.append(_Move(group.title, move["trials"], group))
        self._moves.show(len(self._rows), self._moves.row)

    def moved(self) -> None:
        self._advice.redraw()
        self._sample.show(self._group)
        super().moved()

    @property
    def _group(self) -> Group | None:
        if self._checks.active and self._verdict and (comparison := self.state.comparison):
            return comparison.behind(self._verdict.checks[self._checks.row])
        return self._rows[self._moves.row].group if self._rows else None

    def chosen(self) -> tuple[Group, str] | None:
        return (self._group, "") if self._group else None

    def status(self) -> str:
        return f"{self._moves.row + 1} of {len(self._rows)} changes" if self._rows and self._moves.active else ""

    def table(self) -> Table | None:
        if self._verdict is None:
            return None
        return Table([field.name for field in fields(Check)], list(map(astuple, self._verdict.checks)))

    def do_pane(self) -> None:
        self.activate(self._moves if self._checks.active else self._checks)
        self.moved()

    async def do_open(self) -> None:
        if self._group:
            await self.navigator.open_trials(View(groups=(self._group,)))
        elif self._rows and self._moves.active:
            await self.navigator.do_carry()
