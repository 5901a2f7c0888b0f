"""Keeping the app in step with other people, and with whatever else writes the run or its baseline."""

from collections.abc import Callable
from functools import partial

from cafa_tui.errors import CafaError, RunChangedError
from cafa_tui.review.opening import score_if_quick
from cafa_tui.review.session import Session
from cafa_tui.ui.state.app_state import AppState

POLL_SECONDS = 0.5


class Watcher:
    def __init__(self, state: AppState) -> None:
        self._state = state
        self._unreadable: set[str | None] = set()

    def begin(self) -> None:
        self._state.app.set_interval(POLL_SECONDS, self._poll)

    def _poll(self) -> None:
        state = self._state

        def done(changed: bool) -> None:
            if changed:
                state.everything_changed()

        state.display.redraw()
        if "run" not in state.jobs:
            state.jobs.start("run", state.session.run.poll, done, partial(self._run_failed, state.session))
        if (baseline := state.session.baseline) and "baseline" not in state.jobs:
            state.jobs.start(
                "baseline", baseline.run.poll, done, lambda _: self._read_baseline(state.session, baseline)
            )

    @property
    def _asking(self) -> bool:
        """A question is about the run as it was shown, so a changed file waits until it has been answered."""
        return len(self._state.app.screen_stack) > 1

    def _run_failed(self, old: Session, error: CafaError) -> None:
        state = self._state

        def take_over(fresh: Session) -> None:
            if state.session is old and not self._asking:
                state.take_over(fresh)
                self._announce(fresh)

        def refuse(cause: CafaError) -> None:
            state.autosave.failed(CafaError(f"The file changed. {cause}", "Labels stay safe in the journal meanwhile."))

        if not isinstance(error, RunChangedError):
            state.autosave.failed(error)
        elif state.session is old and not self._asking:
            # The change waits its turn among the keys, so that none is half done.
            in_turn = partial(state.app.call_later, take_over)
            self._read("run", old, lambda: score_if_quick(old.reopened()), in_turn, refuse)

    def _read_baseline(self, session: Session, old: Session) -> None:
        state = self._state

        def done(fresh: Session) -> None:
            session.baseline, state.baseline_trouble = fresh, ""
            state.everything_changed()
            self._announce(fresh)

        def refuse(cause: CafaError) -> None:
            error = CafaError(f"The baseline changed. {cause}", "Comparisons are with it as it was before.")
            state.baseline_trouble = str(error)
            state.complain(error)

        self._read("baseline", old, partial(session.open_beside, old.file.path), done, refuse)

    def _read(
        self,
        job: str,
        old: Session,
        work: Callable[[], Session],
        done: Callable[[Session], object],
        refuse: Callable[[CafaError], None],
    ) -> None:
        """A file that cannot be read is left alone until it changes again."""
        signature = old.file.current_signature()

        def failed(error: CafaError) -> None:
            if not isinstance(error, RunChangedError):
                self._unreadable.add(signature)
                refuse(error)

        if signature not in self._unreadable:
            self._state.jobs.start(job, work, done, failed)

    def _announce(self, fresh: Session) -> None:
        self._state.say(f"{fresh.file.name} changed on disk, and was read again.")
