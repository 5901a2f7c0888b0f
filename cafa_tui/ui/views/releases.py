"""The folder's runs with their trend, verdict and approval, and the findings that they are held to."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from cafa_tui.errors import CafaError
from cafa_tui.model import Group, Table, View
from cafa_tui.reports import releases as words
from cafa_tui.reports.tables import say
from cafa_tui.reports.text import counted
from cafa_tui.review.deciding.ledger import EDITABLE
from cafa_tui.review.opening import score_if_quick
from cafa_tui.review.releases.findings import edit_finding, finding_group
from cafa_tui.review.releases.release import Release, marked
from cafa_tui.review.releases.standings import FIXED, Standing, standings
from cafa_tui.review.releases.workspace import Workspace
from cafa_tui.review.session import Session, open_session
from cafa_tui.ui.dialogs.decisions import FINDING_FIELDS, Decisions
from cafa_tui.ui.dialogs.questions import Form
from cafa_tui.ui.dialogs.tiers import as_reviewer
from cafa_tui.ui.state.app_state import AppState
from cafa_tui.ui.views.base import GridView, Navigator
from cafa_tui.ui.widgets.grid import Column, Grid
from cafa_tui.ui.widgets.lines import Lines, fit, paragraph

_SECONDS_A_STEP = 0.2
_WIDE = 120


def _some(releases: Iterator[Release]) -> tuple[list[Release], bool]:
    """As many as come quickly, and whether that is all."""
    start, found = time.monotonic(), []
    for run in releases:
        found.append(run)
        if time.monotonic() - start > _SECONDS_A_STEP:
            return found, False
    return found, True


class ReleasesView(GridView):
    hints = ("enter", "tab", "A", "e edit finding", "W", "m", "]", "w")

    def __init__(self, state: AppState, navigator: Navigator) -> None:
        super().__init__(state, navigator)
        self._runs: list[Release] = []
        """Newest first."""
        self._standings: list[Standing] = []
        self._workspace: Workspace | None = None
        self._is_whole = False
        self._run_grid = Grid(self._run_columns, self._run_cells)
        self._finding_grid = Grid(self._finding_columns, self._finding_cells)
        self.grids, self._finding_grid.active = [self._run_grid, self._finding_grid], False
        self._charts, self._about = Lines(self._chart_lines), Lines(self._about_lines)

    def compose(self) -> ComposeResult:
        self._about.styles.height = 2
        yield from (self._charts, self._run_grid, self._about, self._finding_grid)

    def on_resize(self) -> None:
        height = self.app.size.height
        self._charts.styles.height = min(height // 6, 9)
        self._run_grid.styles.height = min(max(len(self._runs), 2) + 1, (height - 8) // 2 - 1)

    @property
    def _run(self) -> Release | None:
        return self._runs[self._run_grid.row] if self._runs else None

    @property
    def _standing(self) -> Standing | None:
        return self._standings[self._finding_grid.row] if self._standings and self._finding_grid.active else None

    def _chart_lines(self, width: int, height: int) -> list[Text]:
        each, chosen = (width - 1) // 3, self._run.name if self._run else ""
        charts = (words.chart(self._runs[::-1], name, each - 2, height - 1, chosen) for name in words.TRENDS)
        return [Text.assemble(" ", *(fit(part, each) for part in parts)) for parts in zip(*charts, strict=True)]

    def _about_lines(self, width: int, _height: int) -> list[Text]:
        return paragraph(say(words.about(self._run), "dim"), self.app.console, width) if self._run else []

    def _run_columns(self, width: int) -> list[Column]:
        name = min(max((len(run.name) + 2 for run in self._runs), default=8), 18 if width < _WIDE else 40)
        sizes = name, 7, 10, 7, 7, 7, 5, 11, 4, 8
        columns = [
            Column(title, size, title, int(title == "Approval"), right=0 < place < 8)
            for place, (title, size) in enumerate(zip(words.RUN_HEADINGS, sizes, strict=True))
        ]
        return columns if width >= _WIDE else columns[:2] + columns[5:]

    def _run_cells(self, row: int, columns: Sequence[Column]) -> list[Text]:
        cells = dict(zip(words.RUN_HEADINGS, words.run_cells(self._runs[row]), strict=True))
        cells["Run"].stylize("bold underline" if self._runs[row].name == self.state.session.file.name else "")
        return [cells[column.key] for column in columns]

    def _finding_columns(self, width: int) -> list[Column]:
        sizes = (5, 0), (8, 0), (7, 0), (12, 4), (9, 1), (12, 0), (8, 1)
        columns = [
            Column(title, size, stretch=share, right=title == "Failing")
            for title, (size, share) in zip(words.FINDING_HEADINGS, sizes, strict=True)
        ]
        return columns if width >= _WIDE else columns[:-1]

    def _finding_cells(self, row: int, columns: Sequence[Column]) -> list[Text]:
        return words.finding_cells(self._standings[row])[: len(columns)]

    def load(self) -> None:
        """Runs that were not seen before take a while, so they are shown as they come, newest first."""
        self._workspace = workspace = self.state.workspace()
        self._is_whole, releases, found = False, workspace.releases(), list[Release]()

        def show_findings(result: list[Standing]) -> None:
            self._standings, self._is_whole = sorted(result, key=lambda each: each.status == FIXED), True
            self._finding_grid.show(
                len(result), self._finding_grid.row, "No finding yet. F on a row of the Backlog opens one."
            )

        def show_runs(result: tuple[list[Release], bool]) -> None:
            found.extend(result[0])
            if result[1] or len(found) >= len(self._runs):
                self._runs = marked(found)[::-1]
                self.on_resize()
                self._run_grid.show(len(self._runs), self._run_grid.row)
            if result[1]:
                self.fetch(partial(standings, workspace), show_findings)
            else:
                self.fetch(partial(_some, releases), show_runs)

        self._run_grid.empty = "Reading the runs…"
        self.fetch(partial(_some, releases), show_runs)

    async def loaded(self) -> None:
        """It shows what it has, and never holds up a key."""
        await self.state.jobs.wait(type(self).__name__, 0.05)

    def moved(self) -> None:
        self._charts.redraw()
        self._about.redraw()
        super().moved()

    def status(self) -> str:
        waiting = sum(each.status != FIXED for each in self._standings)
        found = f"{counted(len(self._runs), 'run')} · {counted(waiting, 'finding')} not fixed"
        return found if self._is_whole else f"Reading the runs: {len(self._runs):,} so far"

    def table(self) -> Table | None:
        runs = [words.run_record(run) for run in reversed(self._runs) if run.figures]
        records = [each.record() for each in self._standings] if self._standing else runs
        names = list(dict.fromkeys(name for record in records for name in record))
        return Table(names, [tuple(map(record.get, names)) for record in records]) if records else None

    def chosen(self) -> tuple[Group, str] | None:
        return (finding_group(self.state.session, self._standing.finding), "") if self._standing else None

    def do_pane(self) -> None:
        self.activate(self._run_grid if self._finding_grid.active else self._finding_grid)

    async def _go_to(self, run: Release) -> None:
        """Opens it with its baseline, once this run's labels are written back."""
        state, old, workspace = self.state, self.state.session, self._workspace
        if run.trouble or not workspace:
            raise CafaError(run.trouble)

        def switch() -> Session:
            assert workspace
            if old.run.labels.unsaved:
                old.save_merging()
            fresh = open_session(workspace.folder / run.name, old.run.options, old.policy, old.viewer)
            fresh.baseline = fresh.open_beside(workspace.folder / run.baseline) if run.baseline else None
            fresh.teacher = old.teacher
            return score_if_quick(fresh)

        baseline = old.baseline.file.name if old.baseline else ""
        if (run.name, run.baseline) != (old.file.name, baseline):
            await state.jobs.wait("save")
            state.take_over(await asyncio.to_thread(switch))
            await state.jobs.wait("metrics")
            await state.jobs.wait("listing")

    async def do_open(self) -> None:
        if standing := self._standing:
            await self._go_to(next(run for run in self._runs if run.figures))
            await self.navigator.open_trials(View(groups=(finding_group(self.state.session, standing.finding),)))
        elif self._run and self._run_grid.active:
            await self._go_to(self._run)
            await self.navigator.do_view("Triage")

    async def do_approve(self) -> None:
        if self._run:
            await self._go_to(self._run)
            await Decisions(self.state, self.chosen).do_approve()

    async def do_edit(self) -> None:
        if not self._standing:
            raise CafaError("No finding is under the cursor.", "tab goes to the findings.")
        state, finding = self.state, self._standing.finding

        async def given(*answers: str) -> None:
            changes = {name: new for name, new in zip(EDITABLE, answers, strict=True) if new != getattr(finding, name)}
            if changes:
                edit_finding(state.workspace(), finding.id, state.session.viewer.name, **changes)
                self.load()

        fields = dict(zip(FINDING_FIELDS, (getattr(finding, name) for name in EDITABLE), strict=True))
        await as_reviewer(state, lambda: Form(state, finding.id, fields, given).open())
