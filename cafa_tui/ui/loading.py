"""What shows while a large run is being read: its quadrants, where the Triage view is about to have them."""

from concurrent.futures import Future
from dataclasses import dataclass

from rich.text import Text
from textual.app import ComposeResult
from textual.screen import Screen

from cafa_tui.reports.tables import say
from cafa_tui.reports.text import counted, percent
from cafa_tui.review.overview import Overview
from cafa_tui.review.session import Session
from cafa_tui.ui.widgets.lines import Lines
from cafa_tui.ui.widgets.quadrants import quadrant_lines


@dataclass(frozen=True)
class Loading:
    overview: Overview
    opened: Future[tuple[Session, int | None]]
    """The run, and the trial to open on."""


class LoadingScreen(Screen[None], inherit_bindings=False):
    def __init__(self, overview: Overview) -> None:
        super().__init__()
        self._overview = overview

    def compose(self) -> ComposeResult:
        name, metrics, _ = self._overview
        size = counted(metrics["n"] + metrics["incomplete_count"], "trial")
        yield Lines(lambda *_: [Text.assemble(" ", say(name, "bold"), f" · {size}")], "header")
        yield Lines(self._body, "views")
        yield Lines(lambda *_: [Text.assemble(" ", ("q", "bold blue"), " quit")], "footer")

    def _body(self, width: int, _height: int) -> list[Text]:
        _, metrics, policy = self._overview
        share = percent(metrics["speech_attributable_count"] / metrics["n"])
        return [
            *quadrant_lines(metrics, policy.owners, None, width, self.app.size.height),
            Text.assemble(" ASR-IFR ", (share, "bold"), (f" of {metrics['n']:,}", "dim")),
            Text(),
            Text(" Reading the trials…", "dim"),
        ]
