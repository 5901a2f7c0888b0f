"""All that the app writes: the labels, soon after each and once more on leaving, and the files that people ask for."""

from collections.abc import Callable
from pathlib import Path

from textual.app import App
from textual.timer import Timer

from cafa_tui.errors import CafaError, RunChangedError
from cafa_tui.reports.figures import to_report
from cafa_tui.reports.text import counted
from cafa_tui.review.figures.metrics import label_figures
from cafa_tui.review.session import Session
from cafa_tui.ui.state.jobs import Jobs

IDLE_SECONDS = 2.0


class Autosave:
    def __init__(
        self,
        app: App[None],
        jobs: Jobs,
        session: Callable[[], Session],
        say: Callable[[str | None], None],
        complain: Callable[[CafaError], None],
    ) -> None:
        self._app, self._jobs, self._session, self._say, self._complain = app, jobs, session, say, complain
        self.trouble = ""
        """Why the file cannot be written or read again, for as long as that lasts."""
        self.refusal: CafaError | None = None
        self.farewell: list[str] = []
        """Like `refusal`, it is printed once the screen is gone."""
        self._closing = False
        self._idle: Timer | None = None

    @property
    def status(self) -> str:
        labels = self._session().run.labels
        if labels.read_only:
            return "read-only"
        if self.trouble:
            return "NOT SAVED"
        return "in journal" if labels.unsaved or labels.holds_back else "saved"

    def failed(self, error: CafaError) -> None:
        """A file that has merely changed is no trouble: it is about to be read again."""
        if not isinstance(error, RunChangedError) and self.trouble != str(error):
            self.trouble = str(error)
            self._complain(error)
        self._say(None)

    def when_idle(self) -> None:
        if self._idle:
            self._idle.stop()
        if self._session().run.labels.unsaved:
            self._idle = self._app.set_timer(IDLE_SECONDS, self.save)

    def save(self, message: str | None = None) -> None:
        session = self._session()

        def done(_: None) -> None:
            file, self.trouble = session.file, ""
            copied = f"Labels are in {file.labelled_copy.name}; {file.name} is never rewritten."
            self._say(copied if not file.text and session.run.labels.last else message)
            self.when_idle()

        # A save is never cancelled. One that is asked for meanwhile follows when it ends.
        if "save" not in self._jobs:
            self._jobs.start("save", session.save, done, self.failed)

    def write(self, path: Path, work: Callable[[], None]) -> None:
        def done(_: None) -> None:
            self.farewell.append(f"Wrote {path}.")
            self._say(f"Wrote {path}")

        def failed(error: CafaError) -> None:
            self._say("")
            (self._refuse if self._closing else self._complain)(error)

        self._jobs.start(f"write {path}", work, done, failed)

    def _refuse(self, error: CafaError) -> None:
        self.refusal = self.refusal or error

    async def close(self) -> None:
        self._closing, jobs, session = True, self._jobs, self._session()
        for name in ("analysis", "pairing", "run", "baseline", "imports"):
            jobs.cancel(name)
        for name in jobs.names():
            if name.startswith("write "):
                await jobs.wait(name)
        if session.run.labels.unsaved or session.run.labels.overwritten:
            self._say("Writing the labels back…")
            await jobs.wait("save")
            jobs.start("save", session.save_merging, self._say_farewell, self._refuse)
            await jobs.wait("save")
        else:
            self._say_farewell(session)

    def _say_farewell(self, session: Session) -> None:
        metrics, file, labels = label_figures(session), session.file, session.run.labels
        if labels.holds_back:
            self.farewell.append(f"{file.name} was left as it is. Its later labels are in {file.journal.name}.")
        elif labels.last and not labels.read_only:
            where = file.name if file.text else file.labelled_copy.name
            self.farewell.append(f"{counted(metrics['labelled_count'], 'label')} saved in {where}.")
        self.farewell.append(f"{to_report(metrics)} {session.policy.custom_weights}".strip())
