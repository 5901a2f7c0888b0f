"""The keys that add to the workspace's decisions: a finding, a waiver and an approval."""

import asyncio
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from cafa_tui.errors import CafaError
from cafa_tui.model import Group
from cafa_tui.reports.figures import to_report
from cafa_tui.reports.tables import say, verdict_line
from cafa_tui.reports.text import counted
from cafa_tui.review.releases import findings, signing
from cafa_tui.ui.dialogs.questions import Confirm, Form
from cafa_tui.ui.dialogs.tiers import as_reviewer
from cafa_tui.ui.state.app_state import AppState

FINDING_FIELDS = ("What is to be fixed", "Owner", "Due, as year-month-day, or blank", "Ticket, or blank")


class Decisions:
    def __init__(self, state: AppState, chosen: Callable[[], tuple[Group, str] | None]) -> None:
        self._state, self._chosen = state, chosen

    def _failures(self) -> tuple[Group, str, str]:
        """With their likely owner, and their count in words."""
        if not (chosen := self._chosen()):
            raise CafaError("There are no trials under the cursor.", "Go to a row of the Backlog, Changes or Triage.")
        count = self._state.session.value(f"select count(*) from trials where is_failure and {chosen[0].condition}")
        return *chosen, counted(count, "failure")

    def _made(self, message: str) -> None:
        self._state.in_workspace = True
        self._state.display.reread()
        self._state.say(message)

    async def do_finding(self) -> None:
        session, (group, owner, count) = self._state.session, self._failures()

        async def given(*answers: str) -> None:
            made = await asyncio.to_thread(findings.add_finding, session, group.condition, *answers)
            self._made(f"Opened {made.id}. Releases follows it from now on.")

        fields = dict(zip(FINDING_FIELDS, (group.title, owner, "", ""), strict=True))
        await as_reviewer(self._state, lambda: Form(self._state, f"A finding on {count}", fields, given).open())

    async def do_waive(self) -> None:
        session, (group, _, count) = self._state.session, self._failures()

        async def given(reason: str, until: str, is_wrong: str) -> None:
            work = partial(signing.waive, session, group.condition, until, reason, is_wrong.lower().startswith("y"))
            made = await asyncio.to_thread(work)
            self._made(f"Waived {counted(len(made.tests), 'trial')} until {made.until}.")

        until = (date.today() + timedelta(weeks=2)).isoformat()
        fields = {"Why the gate should leave them out": "", "Until": until, "Is the test itself wrong? yes or no": "no"}
        await as_reviewer(self._state, lambda: Form(self._state, f"Waive {count}: {group.title}", fields, given).open())

    async def do_approve(self) -> None:
        state, session = self._state, self._state.session

        async def agreed() -> None:
            approval, verdict = await asyncio.to_thread(signing.approve, session)
            if verdict and not approval:
                remedy = "In Changes, tab goes to the checks, enter lists a check's trials and W waives them."
                raise CafaError(f"Not approved. {verdict_line(verdict).plain}.", remedy)
            self._made(f"{session.file.name} is approved by {session.viewer.name}.")

        text = say(
            f"It is signed off in your name if it passes the gate against the last approved run. "
            f"{to_report(state.metrics)}"
        )
        await as_reviewer(state, lambda: Confirm(state, f"Approve {session.file.name}?", text, agreed).open())
