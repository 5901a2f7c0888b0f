"""What the views have in common."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from rich.text import Text
from textual.containers import Vertical

from cafa_tui.model import Group, Table, View
from cafa_tui.reports.diffs import sentence
from cafa_tui.reports.tables import say, tier_text
from cafa_tui.review.session import Session
from cafa_tui.review.trials.trial import Trial, sample
from cafa_tui.ui.state.app_state import AppState
from cafa_tui.ui.widgets.grid import Grid
from cafa_tui.ui.widgets.lines import Asked, Lines, fit, spread

T = TypeVar("T")


class Navigator(Protocol):
    triage: Any
    """The Triage view, which itself builds on this module."""

    async def do_view(self, name: str) -> None: ...

    async def do_carry(self) -> None: ...

    async def offer_passing(self) -> None: ...

    async def open_trials(self, view: View, trial_no: int | None = None) -> None: ...


class BaseView(Vertical):
    hints: Sequence[str] = ()
    """The keys for the footer, the most useful first. Words after a key replace its usual hint."""

    def __init__(self, state: AppState, navigator: Navigator) -> None:
        super().__init__()
        self.state, self.navigator = state, navigator

    def load(self) -> None:
        """Reads the run: on coming into sight, and whenever the labels change while it is there."""

    def replaced(self, old: Session) -> None:
        """The file has been read again: drops or carries over whatever rests on the old reading."""

    async def loaded(self) -> None:
        await self.state.jobs.wait(type(self).__name__, self.state.load_timeout)

    def left(self) -> None:
        self.state.jobs.cancel(type(self).__name__)

    def chosen(self) -> tuple[Group, str] | None:
        """The trials that a finding or a waiver made here is about, and their likely owner."""
        return None

    def status(self) -> str:
        return ""

    def redraw(self) -> None:
        """The metrics or the state of the file have changed."""


class GridView(BaseView):
    """A view of one or more grids, of which one has the cursor."""

    grids: list[Grid]

    @property
    def grid(self) -> Grid:
        return next((grid for grid in self.grids if grid.active), self.grids[0])

    def activate(self, chosen: Grid | None) -> None:
        for grid in self.grids:
            grid.active = grid is chosen
            grid.redraw()

    def fetch(self, work: Callable[[], T], done: Callable[[T], None]) -> None:
        def shown(result: T) -> None:
            done(result)
            self.moved()

        self.state.jobs.start(type(self).__name__, work, shown)

    def moved(self) -> None:
        self.state.display.redraw()

    def table(self) -> Table | None:
        """What exporting this view writes."""
        return None

    def do_move(self, rows: int) -> None:
        self.grid.move(rows)
        self.moved()

    def do_page(self, pages: int) -> None:
        self.grid.page(pages)
        self.moved()

    def do_sideways(self, step: int) -> None:
        if self.grid.by_cell:
            self.grid.sideways(step)
            self.moved()

    def on_grid_clicked(self, clicked: Grid.Clicked) -> None:
        if clicked.row is not None:
            self.activate(clicked.grid)
            self.moved()
            if clicked.double:
                self.post_message(Asked("open"))


def rule(title: Text, width: int) -> Text:
    return spread(Text.assemble(("─ ", "dim"), title, " "), Text(), width, Text("─", "dim"))


class Sample(Lines):
    """Examples of the group under the cursor, so that nobody labels a group unseen."""

    def __init__(self, state: AppState) -> None:
        super().__init__(self._lines)
        self._state = state
        self._title = ""
        self._trials: list[Trial] = []

    def show(self, group: Group | None) -> None:
        def done(trials: list[Trial]) -> None:
            self._title, self._trials = group.title if group else "", trials
            self.redraw()

        session = self._state.session
        self._state.jobs.start("sample", lambda: sample(session, group, 12) if group else [], done)

    def _lines(self, width: int, height: int) -> list[Text]:
        lines = [rule(say(f"Examples of: {self._title}" if self._trials else "", "bold"), width)]
        name = 30 if width > 120 else 16
        for trial in self._trials[: (height - 1) // 2]:
            room = width - name - 12
            said, heard = (fit(sentence(trial, side, room), room) for side in (0, 1))
            lines.append(
                Text.assemble(
                    " ", fit(tier_text(trial.tier), 3), fit(say(trial["test_id"]), name), (" said  ", "dim"), said
                )
            )
            lines.append(Text.assemble("    ", fit(say(trial["condition"], "dim"), name), (" heard ", "dim"), heard))
        return lines
