"""The steps between a key and a label: who is labelling, and the preview of a bulk action."""

from collections.abc import Awaitable, Callable
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from cafa_tui.errors import CafaError
from cafa_tui.model import TIERS
from cafa_tui.reports.tables import TIER_STYLES, plan_lines, say
from cafa_tui.reports.text import counted, plain
from cafa_tui.review.labelling import decisions
from cafa_tui.review.labelling.decisions import Decision, Plan
from cafa_tui.review.session import Session
from cafa_tui.ui.dialogs.questions import Dialog, Form
from cafa_tui.ui.state.app_state import AppState
from cafa_tui.ui.widgets.lines import Lines, clickable

Next = Callable[[], Awaitable[None]]
Planner = Callable[[bool], Plan]
"""Given whether to overwrite."""


async def ask_reviewer(state: AppState, then: Next | None = None) -> None:
    async def named(name: str) -> None:
        if not name:
            raise CafaError("No name was given, so nothing was changed.")
        session = state.session
        session.identify(name)
        state.say(f"{session.viewer.name} is labelling. r changes that.")
        if session.viewer.blind:
            state.everything_changed()
        if then:
            await then()

    question = "Your name, which the audit log keeps with each of your labels"
    # Digits before the first letter are tiers that were typed ahead, not part of a name.
    await Form(
        state, "Who is labelling?", {question: state.session.viewer.name}, named, allowed=r"(\s*[^\d\s].*)?"
    ).open()


async def as_reviewer(state: AppState, then: Next) -> None:
    if state.session.viewer.name or state.session.run.labels.read_only:
        decisions.check_may_label(state.session)
        await then()
    else:
        await ask_reviewer(state, then)


class TierChoice(Dialog):
    """The rubric, and one key to answer."""

    BINDINGS = [*(Binding(tier[1], f"choose('{tier}')") for tier in TIERS), Binding("x", "choose('')")]
    hints = (("x", "clears the tier", "choose('')"), ("esc", "cancel", "cancel"))

    def __init__(self, state: AppState, title: str, then: Callable[[Decision], Awaitable[None]]) -> None:
        super().__init__(state, title)
        self._then = then

    def body(self) -> ComposeResult:
        choices = Lines(self._choices)
        choices.styles.height = len(self._choices(min(self.app.size.width, 78) - 4, 0)) + 1
        yield choices

    def _choices(self, width: int, _height: int) -> list[Text]:
        lines = []
        for tier, name in TIERS.items():
            rubric = say(self.state.session.policy.rubric[tier]).wrap(self.app.console, max(width - 11, 9))
            for place, line in enumerate(list(rubric)[:3]):
                key = f"{tier[1]} {name}" if not place else ""
                lines.append(clickable(Text.assemble((f"{key:<11}", TIER_STYLES[tier]), line), f"choose('{tier}')"))
        return lines

    async def action_choose(self, tier: str) -> None:
        await self.answer(self._then, Decision(tier or None, clear=not tier))

    def action_accept(self) -> None:
        """A tier has its own key."""


async def ask_tier(state: AppState, title: str, then: Callable[[Decision], Awaitable[None]]) -> None:
    await TierChoice(state, title, then).open()


async def ask_remarks(
    state: AppState, title: str, note: str, shown: str, owner: str, then: Callable[[Decision], Awaitable[None]]
) -> None:
    """A note with masked parts can only be added to, so that its masks never take the place of what they hide."""
    masked = shown != note
    editable, label = ("", "Add to the note (to edit it, press v first)") if masked else (note, "Note")

    async def given(new_note: str, new_owner: str) -> None:
        changed = [
            None if new == plain(old).strip() else new for new, old in ((new_note, editable), (new_owner, owner))
        ]
        if changed != [None, None]:
            await then(Decision(note=f"{note} {new_note}" if masked and new_note else changed[0], owner=changed[1]))

    await Form(state, title, {label: editable, "Owner: the team or person who takes it on": owner}, given).open()


class Preview(Dialog):
    """Nothing is recorded until the plan has been shown and accepted."""

    BINDINGS = [Binding("y", "accept"), Binding("o", "overwrite")]

    def __init__(self, state: AppState, title: str, planner: Planner, applied: Callable[[], None]) -> None:
        super().__init__(state, title)
        self._session: Session = state.session
        self._planner, self._applied = planner, applied
        self._plan: Plan | None = None
        self._text = Static("Working out what this would do…")

    def body(self) -> ComposeResult:
        yield self._text
        yield Static()

    async def open(self) -> None:
        await super().open()
        await self._work_out(overwrite=False)

    async def _work_out(self, overwrite: bool) -> None:
        def done(plan: Plan) -> None:
            self._plan = plan
            self._text.update(plan_lines(plan, self._session.policy.custom_weights))
            hints = [("enter", f"change {counted(len(plan.changes), 'trial')}", "accept")] if plan.changes else []
            if plan.already_labelled:
                hints.append(("o", "leave those alone" if overwrite else "overwrite those too", "overwrite"))
            self.show_hints([*hints, ("esc", "cancel", "cancel")])

        def failed(error: CafaError) -> None:
            self.action_cancel()
            self.state.complain(error)

        self._plan = None
        self.state.jobs.start("preview", partial(self._planner, overwrite), done, failed)
        await self.state.jobs.wait("preview", self.state.load_timeout)

    async def action_overwrite(self) -> None:
        if self._plan:
            await self._work_out(not self._plan.overwrite)

    def action_cancel(self) -> None:
        self.state.jobs.cancel("preview")
        super().action_cancel()

    async def action_accept(self) -> None:
        if self._plan:
            await self.answer(self._apply, self._plan)

    async def _apply(self, plan: Plan) -> None:
        def done(count: int) -> None:
            self._applied()
            self.state.everything_changed()
            self.state.say(
                f"Changed {counted(count, 'trial')}. u undoes it in one step." if count else "Nothing changed."
            )

        self.state.say("Recording…")
        self.state.jobs.start("record", lambda: len(decisions.apply(self._session, plan.changes)), done)
        await self.state.jobs.wait("record")


async def preview(state: AppState, title: str, planner: Planner, applied: Callable[[], None] = lambda: None) -> None:
    await as_reviewer(state, lambda: Preview(state, title, planner, applied).open())


async def preview_decision(
    state: AppState, what: str, condition: str, decision: Decision, applied: Callable[[], None] = lambda: None
) -> None:
    verb = f"Label {decision.tier} {TIERS[decision.tier]}" if decision.tier else "Clear" if decision.clear else "Assign"
    await preview(
        state, f"{verb}: {what}", partial(decisions.plan_decision, state.session, condition, decision), applied
    )
