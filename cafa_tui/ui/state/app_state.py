"""The open run, kept scored and saved while the app is in use."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.app import App
from textual.timer import Timer

from cafa_tui.analysis.runner import IN_ADVANCE, SCORES, Pass
from cafa_tui.errors import CafaError, RunChangedError
from cafa_tui.model import Row
from cafa_tui.reports.figures import to_report
from cafa_tui.reports.text import counted, plain
from cafa_tui.review.comparing.comparison import Comparison
from cafa_tui.review.figures.metrics import label_figures, overall
from cafa_tui.review.session import Session
from cafa_tui.ui.state.jobs import DEBOUNCE, Jobs

IDLE_SECONDS = 2.0
_SCORED = ("wer", "pooled_wer", "ceer", "ceer_reference_count", "asr_ifr_low", "asr_ifr_high")


class AppState:
    def __init__(self, app: App[None], session: Session) -> None:
        self.app, self.session = app, session
        self.jobs = Jobs(app, self.complain)
        self.scored = session.analysis.is_done(SCORES)
        self.metrics: Row = overall(session, needs=[SCORES] * self.scored)
        self.message = ""
        """Stands in the status line until the next key."""
        self.progress = ""
        self.trouble = ""
        """Why the file cannot be written or read again, for as long as that lasts."""
        self.baseline_trouble = ""
        """Why the baseline cannot be read again, likewise."""
        self.refusal: CafaError | None = None
        self.redraw: Callable[[], None] = lambda: None
        self.reread: Callable[[], None] = lambda: None
        """Called when what the views show of the run is out of date."""
        self.replaced: Callable[[Session], None] = lambda old: None
        """Called when the file has been read again, and trial numbers have lost their meaning."""
        self.key_count, self.labelled_at = 0, -2
        self.farewell: list[str] = []
        """What to print once the screen is gone."""
        self._closing = False
        self._comparison: Comparison | None = None
        self._idle: Timer | None = None

    @property
    def follows_label(self) -> bool:
        """The key before this one gave a tier."""
        return self.key_count == self.labelled_at + 1

    @property
    def comparison(self) -> Comparison | None:
        session, known = self.session, self._comparison
        if session.baseline and not (known and known.candidate is session and known.baseline is session.baseline):
            self._comparison = Comparison(session.baseline, session)
        return self._comparison

    def begin(self) -> None:
        self._analyse(IN_ADVANCE)
        if self.session.unsaved:
            self.save()

    @property
    def is_large(self) -> bool:
        return self.session.file.trials > SCORES.batch

    @property
    def load_timeout(self) -> float:
        """How long a view may hold up the next keys while it loads. On a small run, they expect it to be there."""
        return 0.01 if self.is_large else 2.0

    @property
    def debounce(self) -> float:
        """How long work on the whole run is held back after a key, so that it does not slow the next one."""
        return 5 * DEBOUNCE if self.is_large else DEBOUNCE

    @property
    def state(self) -> str:
        if self.session.read_only:
            return "read-only"
        if self.trouble:
            return "NOT SAVED"
        return "in journal" if self.session.unsaved or self.session.labels.holds_back else "saved"

    @property
    def notices(self) -> list[str]:
        return [*filter(None, [self.trouble, self.baseline_trouble]), *self.session.notices]

    def say(self, message: str) -> None:
        self.message = message
        self.redraw()

    def complain(self, error: CafaError) -> None:
        self.app.clear_notifications()
        self.app.notify("\n".join(map(plain, str(error).splitlines())), severity="error", markup=False, timeout=12)

    def labels_changed(self) -> None:
        self.measure()
        self._save_when_idle()

    def everything_changed(self) -> None:
        self.reread()
        self.labels_changed()

    def measure(self) -> None:
        """WER and CEER do not depend on labels, so they are worked out once."""
        scoring = not self.scored and self.session.analysis.is_done(SCORES)

        def done(metrics: Row) -> None:
            self.metrics = metrics | {name: self.metrics[name] for name in _SCORED if not scoring}
            self.scored |= scoring
            self.redraw()

        self.jobs.start(
            "metrics", partial(overall if scoring else label_figures, self.session), done, after=self.debounce
        )

    def _analyse(self, passes: tuple[Pass, ...]) -> None:
        def report(title: str, done: int, total: int) -> None:
            self.progress = f"{title} {done / total:.0%}" if done < total else ""

        def done(_: None) -> None:
            if not self.scored:
                self.measure()
            if passes[0] is SCORES and self.comparison:
                self.jobs.start("pairing", self.comparison.pairs, lambda _: None, refuse)
            self._analyse(passes[1:])

        def refuse(error: CafaError) -> None:
            self.refusal = error
            self.app.call_later(self.app.action_quit)

        self.session.analysis.progress, self.progress = report, ""
        if passes:
            self.jobs.start("analysis", partial(self.session.analysis.ensure, passes[:1]), done, refuse)

    def failed(self, error: CafaError) -> None:
        """A file that has merely changed is no trouble: it is about to be read again."""
        if not isinstance(error, RunChangedError) and self.trouble != str(error):
            self.trouble = str(error)
            self.complain(error)
        self.redraw()

    def take_over(self, fresh: Session) -> None:
        """Goes on with the run as it has been read again."""
        old = self.session
        fresh.reveal = old.reveal
        fresh.identify(old.reviewer, old.blind)
        self.session, self.scored, self.trouble = fresh, False, ""
        self.replaced(old)
        self.everything_changed()
        self._analyse(IN_ADVANCE)

    def _save_when_idle(self) -> None:
        if self._idle:
            self._idle.stop()
        if self.session.unsaved:
            self._idle = self.app.set_timer(IDLE_SECONDS, self.save)

    def save(self, message: str = "") -> None:
        def done(_: None) -> None:
            file, self.trouble = self.session.file, ""
            copied = f"Labels are in {file.labelled_copy.name}; {file.name} is never rewritten."
            self.say(copied if not file.text and self.session.labels.last else message or self.message)
            self._save_when_idle()

        # A save is never cancelled. One that is asked for meanwhile follows when it ends.
        if "save" not in self.jobs:
            self.jobs.start("save", self.session.save, done, self.failed)

    def write(self, path: Path, work: Callable[[], None]) -> None:
        """Writes a file in the background. Quitting waits for it."""

        def done(_: None) -> None:
            self.farewell.append(f"Wrote {path}.")
            self.say(f"Wrote {path}")

        def failed(error: CafaError) -> None:
            self.say("")
            self.complain(error)
            if self._closing:
                self.refusal = self.refusal or error

        self.jobs.start(f"write {path}", work, done, failed)

    async def close(self) -> None:
        """The last write-back. If it fails, `refusal` says why once the screen is gone."""

        def failed(error: CafaError) -> None:
            self.refusal = self.refusal or error

        self._closing = True
        for name in ("analysis", "pairing", "run", "baseline", "imports"):
            self.jobs.cancel(name)
        for name in self.jobs.names():
            if name.startswith("write "):
                await self.jobs.wait(name)
        session = self.session
        if session.unsaved or session.overwritten:
            self.say("Writing the labels back…")
            await self.jobs.wait("save")
            self.jobs.start("save", session.save_merging, self._say_farewell, failed)
            await self.jobs.wait("save")
        else:
            self._say_farewell(session)

    def _say_farewell(self, session: Session) -> None:
        metrics, file = label_figures(session), session.file
        if session.labels.holds_back:
            self.farewell.append(f"{file.name} was left as it is. Its later labels are in {file.journal.name}.")
        elif session.labels.last and not session.read_only:
            where = file.name if file.text else file.labelled_copy.name
            self.farewell.append(f"{counted(metrics['labelled_count'], 'label')} saved in {where}.")
        self.farewell.append(" ".join(filter(None, [to_report(metrics), session.policy.custom_weights])))
