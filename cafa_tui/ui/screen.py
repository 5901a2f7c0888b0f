"""The one screen: it holds the views, and passes each key to the one in sight."""

from dataclasses import replace
from functools import partial
from inspect import isawaitable
from pkgutil import resolve_name
from typing import Any

from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import Screen

from cafa_tui.errors import CafaError
from cafa_tui.model import View
from cafa_tui.review.session import Session
from cafa_tui.ui.commands import Commands
from cafa_tui.ui.dialogs.decisions import Decisions
from cafa_tui.ui.dialogs.questions import Choice, Picker
from cafa_tui.ui.keys import KEYS, RARE
from cafa_tui.ui.state.app_state import AppState
from cafa_tui.ui.views.base import BaseView
from cafa_tui.ui.views.registry import VIEWS, tabs
from cafa_tui.ui.views.triage import TriageView
from cafa_tui.ui.widgets.bars import footer, header
from cafa_tui.ui.widgets.lines import Asked, Lines

_WHILE_TYPING = {"run", "back", "pane", "palette", "save"}


class MainScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = ""
    BINDINGS = [Binding(key.keys, f"key({place})", key.help) for place, key in enumerate(KEYS)]

    def __init__(self, app: App[None], session: Session) -> None:
        super().__init__()
        self.state = state = AppState(app, self, session)
        self.current = "Triage"
        self.triage = TriageView(state, self)
        self.views: dict[str, BaseView] = {"Triage": self.triage}
        self.commands = Commands(state, self.triage, lambda: self.view)
        self.decisions = Decisions(state, lambda: self.view.chosen())
        self._came_from: tuple[str, View, int | None] | None = None
        self._header = Lines(lambda width, _: [header(state, self._tab, width)], "header")
        self._status = Lines(lambda width, _: self._foot(width)[:1])
        self._footer = Lines(lambda width, _: self._foot(width)[1:], "footer")
        self._shows: dict[Lines, object] = {}

    def compose(self) -> ComposeResult:
        yield from (self._header, Vertical(self.triage, id="views"), self._status, self._footer)

    @property
    def view(self) -> BaseView:
        return self.views[self.current]

    @property
    def _tab(self) -> str:
        return "Triage" if self.current == "Trial" else self.current

    def _foot(self, width: int) -> list[Any]:
        back = ["esc"] if self._came_from and self.current == "Triage" else []
        return footer(self.state, self.view.status(), [*self.view.hints[:5], *back, *self.view.hints[5:]], width)

    def redraw(self) -> None:
        """Repaints only the lines whose content has changed."""
        state, session = self.state, self.state.session
        self.view.redraw()
        place = self.current, self._came_from
        for lines, shows in (
            (
                self._header,
                (
                    self._tab,
                    session.file.name,
                    state.in_workspace,
                    state.autosave.status,
                    session.viewer.name,
                    session.viewer.reveal,
                    session.file.trials,
                ),
            ),
            (self._status, (place, state.message, state.progress, state.notices, self.view.status())),
            (self._footer, place),
        ):
            if self._shows.get(lines) != shows:
                self._shows[lines] = shows
                lines.redraw()

    def reread(self) -> None:
        self.triage.load()
        if self.view is not self.triage:
            self.view.load()

    def replaced(self, old: Session) -> None:
        if self._came_from:
            self._came_from = self._came_from[0], self._came_from[1].without_numbers(), None
        for view in self.views.values():
            view.replaced(old)

    def _handler(self, action: str) -> Any:
        owners = (self.view, self, self.commands, self.decisions)
        return next((found for owner in owners if (found := getattr(owner, f"do_{action}", None))), None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action != "key" or not isinstance(parameters[0], int):
            return True
        name = KEYS[parameters[0]].action
        return self._handler(name) is not None and (self.focused is None or name in _WHILE_TYPING)

    async def action_key(self, place: int) -> None:
        await self.perform(KEYS[place].action, KEYS[place].argument)

    def on_asked(self, asked: Asked) -> None:
        self.app.call_later(self.perform, asked.action, asked.argument)

    async def perform(self, action: str, argument: object = None) -> None:
        handler = self._handler(action)
        if handler is None or self.app.screen is not self:
            return
        self.state.message = ""
        self.state.key_count += 1
        if action in ("back", "turn", "view", "open"):
            self.app.clear_notifications()
        try:
            result = handler() if argument is None else handler(argument)
            if isawaitable(result):
                await result
        except CafaError as error:
            self.state.complain(error)
        self.redraw()

    def prepare_views(self) -> None:
        """Once the first screen is up. The Trial view is mounted too, since it is opened most."""
        modules = [f"cafa_tui.ui.views.{place}" for place in VIEWS.values()]

        def done(_: object) -> None:
            self.app.call_later(self._mount_view, "Trial")

        self.state.jobs.start("imports", lambda: list(map(resolve_name, modules)), done, after=0.3)

    async def _mount_view(self, name: str) -> None:
        if name not in self.views and self.is_running and self.query("#views"):
            view = resolve_name(f"cafa_tui.ui.views.{VIEWS[name]}")(self.state, self)
            view.display = False
            await self.query_one("#views").mount(view)
            self.views[name] = view

    async def do_view(self, name: str) -> None:
        await self._mount_view(name)
        self.set_focus(None)
        self.view.left()
        self.view.display, self.current = False, name
        self.view.display = True
        self._came_from = self._came_from if name in ("Triage", "Trial") else None
        if self.view is not self.triage:
            self.view.load()
            await self.view.loaded()
        self.redraw()

    async def do_turn(self, step: int) -> None:
        names = tabs(self.state.in_workspace)
        await self.do_view(names[(names.index(self._tab) + step) % len(names)])

    async def open_trials(self, view: View, trial_no: int | None = None) -> None:
        trial = self.triage.trials.current()
        self._came_from = self.current, self.triage.view, trial.number if trial else None
        await self.triage.show(view, trial_no)
        await self.do_view("Triage")

    async def do_back(self) -> None:
        if self.current != "Triage":
            await self.do_view("Triage")
        elif self._came_from and not self.triage.marks:
            (name, view, trial_no), self._came_from = self._came_from, None
            await self.triage.show(view, trial_no)
            await self.do_view(name)
        else:
            await self.triage.step_back()

    async def do_quadrant(self, name: str) -> None:
        groups = () if self._came_from else self.triage.view.groups
        await self._show(replace(self.triage.view, quadrant=name, groups=groups))

    async def do_all(self) -> None:
        await self._show(View())

    async def _show(self, view: View) -> None:
        self._came_from = None
        await self.triage.show(view)
        if self.current != "Triage":
            await self.do_view("Triage")

    async def _in_triage(self, action: str) -> None:
        """Typing follows these keys, and must never run as commands, so they work from every view."""
        await self.do_view("Triage")
        await getattr(self.triage, f"do_{action}")()

    async def do_search(self) -> None:
        await self._in_triage("search")

    async def do_filter(self) -> None:
        await self._in_triage("filter")

    async def do_sample(self) -> None:
        await self._in_triage("sample")

    async def do_order(self) -> None:
        await self._in_triage("order")

    async def offer_passing(self) -> None:
        await self.commands.offer_passing()

    async def do_carry(self) -> None:
        await self.commands.do_carry()

    async def do_palette(self) -> None:
        usable = (key for key in (*KEYS, *RARE) if key.hint and key.action != "palette" and self._handler(key.action))
        choices = [Choice(key.help, partial(self.perform, key.action, key.argument), key.shown) for key in usable]
        choices += [Choice(f"Go to {tab}", partial(self.perform, "view", tab)) for tab in tabs(self.state.in_workspace)]
        await Picker(self.state, "Commands", choices, lambda command: command()).open()
