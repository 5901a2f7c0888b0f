"""An editor, the saved queries, and their results."""

from collections.abc import Sequence
from functools import partial

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import TextArea
from textual.widgets.text_area import TextAreaTheme

from cafa_tui.errors import CafaError
from cafa_tui.model import Table, View
from cafa_tui.reports.tables import say
from cafa_tui.reports.text import cell, counted
from cafa_tui.review.queries import run_query, saved_queries, trials_in
from cafa_tui.review.session import Session
from cafa_tui.ui.state.app_state import AppState
from cafa_tui.ui.views.base import GridView, Navigator
from cafa_tui.ui.widgets.grid import Column, Grid
from cafa_tui.ui.widgets.lines import Lines, paragraph

ROWS = 10_000
# In the terminal's own colours, which follow the app's theme.
_SYNTAX = {"keyword": "bold blue", "string": "green", "number": "magenta", "comment": "italic yellow"}
_EDITOR_THEME = TextAreaTheme("sql", syntax_styles={kind: Style.parse(style) for kind, style in _SYNTAX.items()})
_OWN = "your own"
_STARTER = """-- The views are trials, entity_diffs, confusions and label_history.
-- "describe trials" lists a view's columns.
select trial_no, test_id, condition, wer
from trials
order by wer desc
limit 100"""


class SqlView(GridView):
    hints = ("enter", "e edit", "ctrl+r", "tab", "esc", "]", "w")

    def __init__(self, state: AppState, navigator: Navigator) -> None:
        super().__init__(state, navigator)
        self._texts = {name: query.text for name, query in saved_queries().items()} | {_OWN: _STARTER}
        self._names = list(self._texts)
        self._loaded = self._names[0]
        self._result, self._ran, self._error = Table([], []), "", ""
        self._saved = Grid(lambda _: [Column("Saved queries", 17)], lambda row, _: [say(self._names[row])], id="saved")
        self._rows = Grid(self._columns, self._cells, by_cell=True)
        self.grids = [self._saved, self._rows]
        self._rows.active = False
        self._editor = TextArea(self._texts[self._loaded])
        self._editor.register_theme(_EDITOR_THEME)
        self._editor.theme, self._editor.cursor_blink = _EDITOR_THEME.name, False
        self._report = Lines(self._report_lines)

    def compose(self) -> ComposeResult:
        self._report.styles.height, self._report.display = "1fr", False
        yield Horizontal(self._saved, self._editor)
        yield from (self._report, self._rows)

    def on_mount(self) -> None:
        self.set_timer(0.1, self._highlight)
        self._saved.show(len(self._names))
        self._rows.show(0, empty="Choose a query and press enter. e edits it.")

    def _highlight(self) -> None:
        """It takes longer than showing the view, so it follows. It moves the cursor, so it comes before any edit."""
        if self._editor.language is None:
            self._editor.language = "sql"

    def _columns(self, width: int) -> list[Column]:
        columns = []
        for place, name in enumerate(self._result.columns):
            values = [row[place] for row in self._result.rows[:200]]
            longest = max([cell_len(name), *(cell_len(cell(value)[:300]) for value in values)])
            numeric = any(isinstance(value, int | float) and not isinstance(value, bool) for value in values)
            columns.append(Column(name, longest, right=numeric))
        # The widest give way, as far as it takes for all to fit or until they are too narrow to read.
        room = width - 2 - len(columns) * (2 if width >= 150 else 1)
        fitting = (most for most in range(width, 30, -1) if sum(min(each.width, most) for each in columns) <= room)
        widest = next(fitting, 30)
        return [each._replace(width=min(each.width, widest)) for each in columns]

    def _cells(self, row: int, _columns: Sequence[Column]) -> list[Text]:
        return [Text(cell(value), "dim" if value is None else "") for value in self._result.rows[row]]

    def _report_lines(self, width: int, _height: int) -> list[Text]:
        errors = (say(line, "red") for line in self._error.splitlines()[:20])
        return [line for error in errors for line in paragraph(error, self.app.console, width)]

    def status(self) -> str:
        if "SqlView" in self.state.jobs:
            return "Running… esc cancels"
        if self.screen.focused is self._editor:
            return "Editing: ctrl+r runs, esc leaves"
        if not self._ran or self._error:
            return "Queries can read, and never write"
        return ("The first " if self._result.truncated else "") + counted(len(self._result.rows), "row")

    def table(self) -> Table | None:
        return run_query(self.state.session, self._ran) if self._ran else None

    def left(self) -> None:
        super().left()
        self.activate(self.grid)

    def replaced(self, old: Session) -> None:
        self.state.jobs.cancel("SqlView")
        self._result = Table([], [])
        self._rows.show(0)

    def load(self) -> None:
        if self._ran:
            self._run(self._ran, self._rows.row)

    def moved(self) -> None:
        name = self._names[self._saved.row]
        if name != self._loaded:
            # An edited query is kept, so that browsing the saved ones loses nothing.
            self._texts[self._loaded], self._loaded = self._editor.text, name
            self._editor.load_text(self._texts[name])
        super().moved()

    def activate(self, chosen: Grid | None) -> None:
        super().activate(chosen)
        if chosen is None:
            self._highlight()
        self.screen.set_focus(None if chosen else self._editor)

    def on_descendant_focus(self) -> None:
        if self.screen.focused is self._editor:
            self.activate(None)
            self.state.display.redraw()

    def _run(self, query: str, row: int = 0) -> None:
        def done(result: Table, error: str = "") -> None:
            self._result, self._ran, self._error = result, "" if error else query, error
            self._report.display, self._rows.display = bool(error), not error
            self._report.redraw()
            self._rows.show(len(result.rows), row, "No rows.")
            self.state.display.redraw()

        def failed(error: CafaError) -> None:
            done(Table([], []), str(error))

        self.state.jobs.start("SqlView", partial(run_query, self.state.session, query, ROWS), done, failed)

    async def do_run(self) -> None:
        self._rows.column = 0
        self._run(self._editor.text)
        await self.state.jobs.wait("SqlView", min(self.state.load_timeout, 0.5))
        if self._result.rows and "SqlView" not in self.state.jobs:
            self.activate(self._rows)

    def do_edit(self) -> None:
        self.activate(None)

    def do_pane(self) -> None:
        self.activate(None if self._saved.active else self._saved if self._rows.active else self._rows)

    async def do_back(self) -> None:
        if self.state.jobs.cancel("SqlView"):
            self.state.say("Cancelled.")
        elif self._saved.active:
            await self.navigator.do_view("Triage")
        else:
            self.activate(self._saved)

    async def do_open(self) -> None:
        if self._saved.active:
            await self.do_run()
        elif self._result.rows:
            group, chosen = trials_in(self._result, self._rows.row)
            await self.navigator.open_trials(View(groups=(group,)), chosen)
