"""The app: it starts the main screen, and hands it keys strictly in the order in which they were typed."""

import asyncio
import gc
import signal
from concurrent.futures import Future
from contextlib import suppress

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.screen import Screen
from textual.widget import Widget

from cafa_tui.db.tasks import Pause
from cafa_tui.errors import CafaError
from cafa_tui.model import Calling, View
from cafa_tui.review.session import Session
from cafa_tui.ui import themes
from cafa_tui.ui.dialogs.tiers import ask_reviewer
from cafa_tui.ui.loading import Loading, LoadingScreen
from cafa_tui.ui.screen import MainScreen
from cafa_tui.ui.state.watcher import Watcher


class CafaApp(App[None], inherit_bindings=False):
    TITLE = "cafa-tui"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c,ctrl+q", "quit", priority=True)]

    def __init__(
        self,
        session: Session | Loading,
        view: View | None = None,
        first: int | None = None,
        theme: str = "dark",
        calling: Calling | None = None,
        in_folder: bool = False,
    ) -> None:
        super().__init__()
        self.animation_level = "none"
        self._view, self._first = view or View(), first
        self._leaving = False
        themes.use(self, theme)
        self._session, self._calling, self._in_folder = session, calling, in_folder
        self._typed_ahead: list[events.Event] = []
        self.refusal: Exception | None = None

    @property
    def is_loading(self) -> bool:
        return isinstance(self._session, Loading)

    def get_default_screen(self) -> Screen[None]:
        if isinstance(self._session, Loading):
            return LoadingScreen(self._session.overview)
        self.main = MainScreen(self, self._session)
        self.state = self.main.state
        self.state.calling = self._calling
        self.state.in_workspace |= self._in_folder
        return self.main

    async def on_mount(self) -> None:
        # Told to end, it puts the terminal back and saves, as it does for q.
        with suppress(NotImplementedError, RuntimeError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.call_later, self.action_quit)
        if isinstance(self._session, Loading):
            self._session.opened.add_done_callback(lambda opened: self.call_later(self._loaded, opened))
        else:
            await self._begin()

    async def _loaded(self, opened: Future[tuple[Session, int | None]]) -> None:
        if self._leaving:
            return
        try:
            self._session, self._first = opened.result()
        except (CafaError, MemoryError, OSError) as error:  # The command line has a message for each.
            self.refusal, self._leaving = error, True
            self.exit()
            return
        gc.freeze()
        self.add_mode("main", self.get_default_screen)
        with self.batch_update():
            await self.switch_mode("main")
            await self._begin()
        self.screen.refresh()
        for event in self._typed_ahead:
            await self.on_event(event)

    async def _begin(self) -> None:
        view, first = self._view, self._first
        session = self.state.session
        await self.main.triage.show(view, first)
        if first:
            await self.main.do_view("Trial")
        elif self._in_folder:
            await self.main.do_view("Releases")
        self.state.say(next(iter(session.notices), ""))
        self.call_after_refresh(self.state.begin)
        self.call_after_refresh(Watcher(self.state).begin)
        self.main.prepare_views()
        if session.viewer.blind and not session.viewer.name:
            await ask_reviewer(self.state)

    async def on_event(self, event: events.Event) -> None:
        """Textual sends a key down to a widget and back up to its binding, and later keys can overtake it."""
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
        elif self.is_loading:
            await self._keep_for_later(event)
        elif not self._leaving:
            Pause.begin()
            active = self.active_bindings.get(event.key) if isinstance(event, events.Key) else None
            bound = active and await self.run_action(active.binding.action, active.node)
            if not bound and (field := self.focused):
                await super().on_event(event)
                await _drained(field)

    async def _keep_for_later(self, event: events.Key | events.Paste) -> None:
        """After other keys, a q may be part of something that is being typed."""
        key = event.key if isinstance(event, events.Key) else ""
        if key in ("ctrl+c", "ctrl+q") or (key == "q" and not self._typed_ahead):
            await self.action_quit()
        self._typed_ahead.append(event)

    async def action_quit(self) -> None:
        if not self._leaving:
            self._leaving = True
            if not self.is_loading:
                await self.state.autosave.close()
                self.refusal = self.state.autosave.refusal
            self.exit()

    def on_unmount(self) -> None:
        if not self.is_loading:
            self.state.close()


async def _drained(widget: Widget) -> None:
    """Waits until a text field has dealt with what it was sent."""
    reached = asyncio.Event()
    if widget.call_later(reached.set):
        with suppress(TimeoutError):
            await asyncio.wait_for(reached.wait(), 1)


def run_app(
    session: Session | Loading, view: View, first: int | None, theme: str, calling: Calling, in_folder: bool
) -> list[str]:
    """Returns what to say on leaving."""
    # Collecting cycles stops every thread. Passing over all that has been loaded keeps each pause too short to feel.
    gc.freeze()
    gc.enable()
    app = CafaApp(session, view, first, theme, calling, in_folder)
    app.run()
    if app.refusal:
        raise app.refusal
    if app.return_code:
        raise CafaError("The app stopped on a fault of its own.", "Every label that it showed is safe in the journal.")
    return [] if app.is_loading else app.state.autosave.farewell
