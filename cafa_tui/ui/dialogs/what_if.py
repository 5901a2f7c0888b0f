"""Editing what was heard, with the NLU's answer below."""

from functools import partial

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from cafa_tui.errors import CafaError
from cafa_tui.reports.diffs import outcome_text, status_text
from cafa_tui.reports.tables import say, table
from cafa_tui.review.running.what_if import WhatIf, what_if
from cafa_tui.review.trials.trial import Trial
from cafa_tui.systems.asking import Asker
from cafa_tui.ui.dialogs.questions import Dialog, field
from cafa_tui.ui.state.app_state import AppState

_PAUSE = 0.12


class WhatIfDialog(Dialog):
    hints = (("esc", "close; nothing is saved", "cancel"),)

    def __init__(self, state: AppState, trial: Trial, nlu: Asker) -> None:
        super().__init__(state, "What if this had been heard?")
        self._trial, self._nlu = trial, nlu
        self._field, self._answer = field(trial.heard), Static("…")
        self._field.select_on_focus = False

    def body(self) -> ComposeResult:
        yield Static(Text.assemble(("said: ", "dim"), say(self._trial.said[:400])))
        yield from (self._field, self._answer, Static())

    def on_mount(self) -> None:
        self.action_accept()

    def on_input_changed(self) -> None:
        self.action_accept()

    def action_accept(self) -> None:
        def failed(error: CafaError) -> None:
            self._answer.update(say(error, "yellow"))

        work = partial(what_if, self._trial, self._nlu, self._field.value)
        self.state.jobs.start("what if", work, self._show, failed, after=_PAUSE)

    def _show(self, found: WhatIf) -> None:
        rows = [("intent", self._trial.shown("expected_intent"), self._trial.hide(found.intent) or "∅", Text())]
        rows += [(row.name, row.expected or "∅", row.predicted or "∅", status_text(row)) for row in found.entities[:8]]
        verdict = outcome_text("It would pass" if found.passes else "It would fail", found.passes)
        self._answer.update(Group(verdict, table(["", "Expected", "The NLU says", ""], rows)))

    def action_cancel(self) -> None:
        self.state.jobs.cancel("what if")
        super().action_cancel()
