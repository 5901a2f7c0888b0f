"""One trial in full. It follows the cursor of the Triage view."""

from dataclasses import replace
from functools import partial

from rich.console import Group, RenderableType
from rich.table import Table
from textual.app import ComposeResult

from cafa_tui.reports.trial import context_sections, evidence_sections
from cafa_tui.review.trials.drilldown import Drilldown, drill_down
from cafa_tui.ui.state.app_state import AppState
from cafa_tui.ui.views.base import Navigator
from cafa_tui.ui.views.triage import TriageView
from cafa_tui.ui.views.trial_actions import TrialActions
from cafa_tui.ui.widgets.lines import Page

_SIDE_BY_SIDE = 150


class TrialView(TrialActions):
    hints = ("0", "1", "2", "3", "4", "esc", "←", "→", "E", "p", "t", "i", "R", "e", "u", "v", "n")

    def __init__(self, state: AppState, navigator: Navigator) -> None:
        super().__init__(state, navigator)
        self._triage: TriageView = navigator.triage
        self.trials = self._triage.trials
        self._shown: Drilldown | None = None
        self._page = Page(self._build)

    def compose(self) -> ComposeResult:
        yield self._page

    def status(self) -> str:
        return self._triage.status() + (" · ↓ more" if self._page.scroll_y < self._page.max_scroll_y else "")

    def _build(self, width: int) -> RenderableType:
        if self._shown is None:
            return "There is no trial here. Press esc."
        roomy = self.app.size.height >= 44
        parts = [
            evidence_sections(self._shown, roomy),
            context_sections(self._shown, roomy) if self._shown.siblings else "…",
        ]
        if width < _SIDE_BY_SIDE:
            return Group(*parts)
        both = Table.grid(expand=True, padding=(0, 3))
        both.add_column(ratio=1)
        both.add_column(ratio=1)
        both.add_row(*parts)
        return both

    def _show(self, page: Drilldown | None) -> None:
        self._shown = page
        self._page.redraw()
        self.state.display.redraw()

    def redraw(self) -> None:
        if self.trials.current() is not (self._shown and self._shown.trial):
            self.load()

    def load(self) -> None:
        """The evidence is there at once. What needs the rest of the run follows."""
        trial, old = self.trials.current(), self._shown
        if trial and old and old.trial.number == trial.number and old.trial.reveal == trial.reveal:
            self._shown = replace(old, trial=trial, suggestion=None)
        else:
            self._shown = Drilldown(trial) if trial else None
            self._page.scroll_home(animate=False, immediate=True)
        self._page.redraw()
        self.state.jobs.cancel("TrialView")

        def done(page: Drilldown) -> None:
            self._show(replace(page, trial=trial or page.trial))
            if page.similar_count is None or self.state.in_workspace:
                work = partial(drill_down, page.trial, True, self.state.in_workspace)
                self.state.jobs.start(
                    "similar",
                    work,
                    lambda whole: self._show(replace(whole, trial=trial or page.trial)),
                    after=self.state.debounce,
                )

        self.state.jobs.cancel("similar")
        if trial:
            self.state.jobs.start(
                "TrialView",
                partial(drill_down, trial, wait=False),
                done,
                after=self.state.debounce * self.state.is_large,
            )

    def labelled(self, advance: bool) -> None:
        self._triage.moved()

    def do_sideways(self, step: int) -> None:
        self._triage.do_move(step)

    async def do_next_unlabelled(self) -> None:
        await self._triage.do_next_unlabelled()

    def do_move(self, lines: int) -> None:
        self._page.move(lines)

    def do_page(self, pages: int) -> None:
        self._page.page(pages)
