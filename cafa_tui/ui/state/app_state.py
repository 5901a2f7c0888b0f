"""What the app knows: the open run, its figures, and what there is to tell."""

from functools import partial
from typing import TYPE_CHECKING, Protocol

from textual.app import App

from cafa_tui.analysis.registry import ANALYSES
from cafa_tui.analysis.scores import SCORES
from cafa_tui.errors import CafaError
from cafa_tui.model import Calling, Row
from cafa_tui.reports.text import plain
from cafa_tui.review.comparing.comparison import Comparison
from cafa_tui.review.deciding.ledger import FILE_NAME, Ledger
from cafa_tui.review.figures.metrics import label_figures, overall
from cafa_tui.review.labelling.sampling import PRECISION
from cafa_tui.review.releases.workspace import Workspace, has_decisions
from cafa_tui.review.session import Session
from cafa_tui.ui.state.autosave import Autosave
from cafa_tui.ui.state.jobs import DEBOUNCE, Jobs

if TYPE_CHECKING:
    from cafa_tui.systems.asking import Asker

_UNMOVED_BY_LABELS = ("wer", "pooled_wer", "ceer", "ceer_reference_count", "asr_ifr_low", "asr_ifr_high")


class Display(Protocol):
    def redraw(self) -> None:
        """The figures, the message or the state of the file have changed."""

    def reread(self) -> None:
        """What the views show of the run is out of date."""

    def replaced(self, old: Session) -> None:
        """The file has been read again, and trial numbers have lost their meaning."""


class AppState:
    def __init__(self, app: App[None], display: Display, session: Session) -> None:
        self.app, self.display, self.session = app, display, session
        self.jobs = Jobs(app, self.complain)
        self.autosave = Autosave(app, self.jobs, lambda: self.session, self.say, self.complain)
        self.scored = session.run.analysis.is_done(SCORES)
        self.metrics: Row = overall(session) if self.scored else label_figures(session)
        self.message = ""
        """Stands in the status line until the next key."""
        self.progress = ""
        self.baseline_trouble = ""
        """Why the baseline cannot be read again, for as long as that lasts."""
        self.key_count, self.labelled_at = 0, -2
        self._comparison: Comparison | None = None
        self.in_workspace = has_decisions(session.file.path.parent)
        self._ledger: tuple[int, Ledger] | None = None
        self.precision = PRECISION
        self.calling: Calling | None = None
        self._nlu: Asker | None = None

    @property
    def nlu(self) -> "Asker":
        """It is started when it is first asked."""
        from cafa_tui.systems.asking import Asker

        if not (self.calling and self.calling.nlu):
            raise CafaError("This needs your NLU.", "Open the run with --nlu SPEC.")
        self._nlu = self._nlu or Asker(self.calling, "nlu")
        return self._nlu

    def close(self) -> None:
        self.jobs.close()
        if self._nlu:
            self._nlu.system.transport.close()

    def begin(self) -> None:
        self._analyse(0)
        if self.session.run.labels.unsaved:
            self.autosave.save()

    @property
    def follows_label(self) -> bool:
        """The key before this one gave a tier."""
        return self.key_count == self.labelled_at + 1

    @property
    def comparison(self) -> Comparison | None:
        session, known = self.session, self._comparison
        waivers = self.ledger.for_the_gate
        if not session.baseline:
            return None
        if not known or (known.candidate, known.baseline, known.waivers) != (session, session.baseline, waivers):
            self._comparison = Comparison(session.baseline, session, waivers=waivers)
        return self._comparison

    @property
    def ledger(self) -> Ledger:
        """It is read again whenever the file has changed."""
        folder = self.session.file.path.parent
        size = (folder / FILE_NAME).stat().st_size if has_decisions(folder) else 0
        if not self._ledger or self._ledger[0] != size:
            try:
                self._ledger = size, Ledger(folder)
            except CafaError as error:
                if not self._ledger:
                    raise
                self._ledger = size, self._ledger[1]
                self._ledger[1].notices.append(error.cause)
        return self._ledger[1]

    def workspace(self) -> Workspace:
        return Workspace(self.session.file.path.parent, self.session.run.options)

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
    def notices(self) -> list[str]:
        return [
            *filter(None, [self.autosave.trouble, self.baseline_trouble]),
            *self.session.notices,
            *self.ledger.notices,
        ]

    def say(self, message: str | None) -> None:
        """None leaves the message as it is, and only draws the lines around it again."""
        self.message = self.message if message is None else message
        self.display.redraw()

    def complain(self, error: CafaError) -> None:
        self.app.clear_notifications()
        self.app.notify("\n".join(map(plain, str(error).splitlines())), severity="error", markup=False, timeout=12)

    def labels_changed(self) -> None:
        self.jobs.start("mirror", self.session.store.do_postponed, lambda _: None, after=DEBOUNCE / 2)
        self._measure()
        self.autosave.when_idle()

    def everything_changed(self) -> None:
        self.display.reread()
        self.labels_changed()

    def take_over(self, fresh: Session) -> None:
        """Goes on with the run as it has been read again."""
        old, self.session, self.scored, self.autosave.trouble = self.session, fresh, False, ""
        self.display.replaced(old)
        self.everything_changed()
        self._analyse(0)

    def _measure(self) -> None:
        scoring = not self.scored and self.session.run.analysis.is_done(SCORES)

        def done(metrics: Row) -> None:
            self.metrics = metrics | {name: self.metrics[name] for name in _UNMOVED_BY_LABELS if not scoring}
            self.scored |= scoring
            self.display.redraw()

        self.jobs.start(
            "metrics", partial(overall if scoring else label_figures, self.session), done, after=self.debounce
        )

    def _analyse(self, place: int) -> None:
        """Works out the analyses one after the other, from this place in the registry on."""
        runner, waiting = self.session.run.analysis, [each for each in ANALYSES if each.in_advance][place:]

        def report(title: str, done: int, total: int) -> None:
            self.progress = f"{title} {done / total:.0%}" if done < total else ""

        def done(_: None) -> None:
            if not self.scored:
                self._measure()
            if not place and self.comparison:
                self.jobs.start("pairing", self.comparison.pairs, lambda _: None, refuse)
            if waiting[0].context and is_late:
                self.display.reread()
            self._analyse(place + 1)

        def refuse(error: CafaError) -> None:
            self.autosave.refusal = error
            self.app.call_later(self.app.action_quit)

        runner.progress, self.progress = report, ""
        is_late = bool(waiting) and not runner.is_done(waiting[0])
        if waiting:
            self.jobs.start("analysis", partial(runner.ensure, waiting[:1]), done, refuse)
