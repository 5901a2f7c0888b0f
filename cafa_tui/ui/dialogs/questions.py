"""Questions. An answer is acted on before the next key is read, so typing ahead is safe."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from cafa_tui.errors import CafaError
from cafa_tui.reports.tables import say
from cafa_tui.reports.text import plain
from cafa_tui.ui.state.app_state import AppState
from cafa_tui.ui.widgets.grid import Column, Grid
from cafa_tui.ui.widgets.lines import Asked, Lines, Page, clickable

Then = Callable[..., Awaitable[None]]


class Dialog(ModalScreen[None]):
    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("escape", "cancel"),
        Binding("enter", "accept", priority=True),
        Binding("ctrl+c,ctrl+q", "app.quit", priority=True),
    ]
    hints: Sequence[tuple[str, str, str]] = (("enter", "ok", "accept"), ("esc", "cancel", "cancel"))

    def __init__(self, state: AppState, title: str) -> None:
        super().__init__()
        self.state, self.heading = state, title

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title = say(self.heading)
            yield from self.body()
            yield Lines(lambda _width, _height: [self._hint_line()])

    def _hint_line(self) -> Text:
        hints = (clickable(Text.assemble((key, "bold blue"), f" {text}"), action) for key, text, action in self.hints)
        return Text("   ").join(hints)

    def show_hints(self, hints: Sequence[tuple[str, str, str]]) -> None:
        self.hints = hints
        self.query(Lines).last().redraw()

    async def open(self) -> None:
        await self.state.app.push_screen(self)
        self.set_focus(next(iter(self.query(Input)), None))

    def on_asked(self, asked: Asked) -> None:
        asked.stop()
        self.app.call_later(self.app.run_action, asked.action, self)

    def action_cancel(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()

    async def answer(self, then: Then, *values: Any) -> None:
        if self.app.screen is self:
            self.action_cancel()
            try:
                await then(*values)
            except CafaError as error:
                self.state.complain(error)


def field(value: str = "", allowed: str | None = None) -> Input:
    made = Input(plain(value), restrict=allowed, compact=True)
    made.cursor_blink = False
    return made


class Form(Dialog):
    """One or more lines of text."""

    BINDINGS = [Binding("tab,down", "field(1)"), Binding("shift+tab,up", "field(-1)")]

    def __init__(
        self,
        state: AppState,
        title: str,
        fields: dict[str, str],
        then: Then,
        allowed: str | None = None,
        above: str = "",
    ) -> None:
        super().__init__(state, title)
        self._fields, self._then, self._allowed, self._above = fields, then, allowed, above
        self.hints = (*self.hints, *([("tab", "next field", "field(1)")] if len(fields) > 1 else []))

    def body(self) -> ComposeResult:
        if self._above:
            yield from (Static(say(self._above.strip(), "bold")), Static())
        for label, value in self._fields.items():
            yield Static(say(label))
            yield field(value, self._allowed)

    def action_field(self, step: int) -> None:
        fields = list(self.query(Input))
        place = fields.index(self.focused) if isinstance(self.focused, Input) else -step
        self.set_focus(fields[(place + step) % len(fields)])

    async def action_accept(self) -> None:
        await self.answer(self._then, *(each.value.strip() for each in self.query(Input)))


class Confirm(Dialog):
    """Says what is about to happen."""

    def __init__(self, state: AppState, title: str, text: RenderableType, then: Then) -> None:
        super().__init__(state, title)
        self._text, self._then = text, then

    def body(self) -> ComposeResult:
        yield Static(self._text)
        yield Static()

    async def action_accept(self) -> None:
        await self.answer(self._then)


class Choice(NamedTuple):
    name: str
    value: Any
    remark: str = ""


class Picker(Dialog):
    """A list that narrows as one types. `other` turns text that is no choice into one."""

    BINDINGS = [
        Binding("down", "move(1)"),
        Binding("up", "move(-1)"),
        Binding("pagedown", "move(12)"),
        Binding("pageup", "move(-12)"),
    ]
    hints = (("↑↓", "or type to choose", "move(1)"), *Dialog.hints)

    def __init__(
        self,
        state: AppState,
        title: str,
        choices: Sequence[Choice],
        then: Then,
        other: Callable[[str], Choice] | None = None,
        typed: str = "",
    ) -> None:
        super().__init__(state, title)
        self._all, self._then, self._other = choices, then, other
        self._shown: list[Choice] = []
        self._narrowed_by: str | None = None
        self._field = field(typed)
        names = min(max(len(choice.name) for choice in choices) + 2, 52)
        self._grid = Grid(
            lambda _: [Column("", 72 if other else names), Column("", 1, stretch=1)],
            lambda row, _: [say(self._shown[row].name), say(self._shown[row].remark, "dim")],
            headed=False,
        )

    def body(self) -> ComposeResult:
        yield self._field
        yield self._grid

    def on_mount(self) -> None:
        self._narrow()

    def on_input_changed(self) -> None:
        self._narrow()

    def _narrow(self) -> None:
        typed = self._field.value.strip()
        if typed != self._narrowed_by:
            self._narrowed_by, words = typed, typed.lower().split()
            found = [c for c in self._all if all(word in f"{c.name} {c.remark}".lower() for word in words)]
            self._shown = sorted(found, key=lambda choice: not choice.name.lower().startswith(typed.lower()))
            if self._other and typed:
                self._shown.append(self._other(typed))
            self._grid.show(len(self._shown), empty="Nothing matches.")

    def action_move(self, rows: int) -> None:
        self._narrow()
        self._grid.move(rows)

    def on_grid_clicked(self, clicked: Grid.Clicked) -> None:
        self.app.call_later(self.action_accept)

    async def action_accept(self) -> None:
        self._narrow()
        if self._shown:
            await self.answer(self._then, self._shown[self._grid.row].value)


class Reader(Dialog):
    """A long text."""

    BINDINGS = [
        Binding("down,j", "move(1)"),
        Binding("up,k", "move(-1)"),
        Binding("pagedown,space", "page(1)"),
        Binding("pageup", "page(-1)"),
        Binding("home", "page(-9999)"),
        Binding("end", "page(9999)"),
        Binding("q,question_mark,exclamation_mark", "cancel"),
    ]
    hints = (("↑↓ space", "scroll", "page(1)"), ("esc", "close", "cancel"))

    def __init__(self, state: AppState, title: str, build: Callable[[int], RenderableType]) -> None:
        super().__init__(state, title)
        self._page = Page(build)

    def body(self) -> ComposeResult:
        yield self._page

    def action_move(self, lines: int) -> None:
        self._page.move(lines)

    def action_page(self, pages: int) -> None:
        self._page.page(pages)

    def action_accept(self) -> None:
        self.action_cancel()
