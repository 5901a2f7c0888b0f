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
from cafa_tui.review import labelling
from cafa_tui.review.labelling import Decision, Plan
from cafa_tui.review.session import Review
from cafa_tui.ui.desk import Desk
from cafa_tui.ui.dialogs import Dialog, Form
from cafa_tui.ui.lines import Lines, clickable

Next = Callable[[], Awaitable[None]]
Planner = Callable[[bool], Plan]
"""Given whether to overwrite."""


async def ask_reviewer(desk: Desk, then: Next | None = None) -> None:
    async def named(name: str) -> None:
        if not name:
            raise CafaError("No name was given, so nothing was changed.")
        review, former = desk.review, desk.review.reviewer
        review.identify(name, review.blind)
        if review.blind and review.reviewer != former:
            # Nobody takes back a tier that they cannot see.
            review.undo_steps, review.redo_steps = [], []
        desk.say(f"{review.reviewer} is labelling. r changes that.")
        if review.blind:
            desk.everything_changed()
        if then:
            await then()

    question = "Your name, which the audit log keeps with each of your labels"
    # Digits before the first letter are tiers that were typed ahead, not part of a name.
    await Form(desk, "Who is labelling?", {question: desk.review.reviewer}, named, allowed=r"(\s*[^\d\s].*)?").open()


async def as_reviewer(desk: Desk, then: Next) -> None:
    if desk.review.reviewer or desk.review.read_only:
        labelling.check_may_label(desk.review)
        await then()
    else:
        await ask_reviewer(desk, then)


class TierChoice(Dialog):
    """The rubric, and one key to answer."""

    BINDINGS = [*(Binding(tier[1], f"choose('{tier}')") for tier in TIERS), Binding("x", "choose('')")]
    hints = (("x", "clears the tier", "choose('')"), ("esc", "cancel", "cancel"))

    def __init__(self, desk: Desk, title: str, then: Callable[[Decision], Awaitable[None]]) -> None:
        super().__init__(desk, title)
        self._then = then

    def body(self) -> ComposeResult:
        choices = Lines(self._choices)
        choices.styles.height = len(self._choices(min(self.app.size.width, 78) - 4, 0)) + 1
        yield choices

    def _choices(self, width: int, _height: int) -> list[Text]:
        lines = []
        for tier, name in TIERS.items():
            rubric = say(self.desk.review.policy.rubric[tier]).wrap(self.app.console, max(width - 11, 9))
            for place, line in enumerate(list(rubric)[:3]):
                key = f"{tier[1]} {name}" * (not place)
                lines.append(clickable(Text.assemble((f"{key:<11}", TIER_STYLES[tier]), line), f"choose('{tier}')"))
        return lines

    async def action_choose(self, tier: str) -> None:
        await self.answer(self._then, Decision(tier or None, clear=not tier))

    def action_accept(self) -> None:
        """A tier has its own key."""


async def ask_tier(desk: Desk, title: str, then: Callable[[Decision], Awaitable[None]]) -> None:
    await TierChoice(desk, title, then).open()


async def ask_remarks(
    desk: Desk, title: str, note: str, shown: str, owner: str, then: Callable[[Decision], Awaitable[None]]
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

    await Form(desk, title, {label: editable, "Owner: the team or person who takes it on": owner}, given).open()


class Preview(Dialog):
    """Nothing is recorded until the plan has been shown and accepted."""

    BINDINGS = [Binding("y", "accept"), Binding("o", "overwrite")]

    def __init__(self, desk: Desk, title: str, planner: Planner, applied: Callable[[], None]) -> None:
        super().__init__(desk, title)
        self._review: Review = desk.review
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
            self._text.update(plan_lines(plan, self._review.policy.custom_weights))
            hints = [("enter", f"change {counted(len(plan.changes), 'trial')}", "accept")] * bool(plan.changes)
            if plan.already_labelled:
                hints.append(("o", "leave those alone" if overwrite else "overwrite those too", "overwrite"))
            self.show_hints([*hints, ("esc", "cancel", "cancel")])

        def failed(error: CafaError) -> None:
            self.action_cancel()
            self.desk.complain(error)

        self._plan = None
        self.desk.jobs.start("preview", partial(self._planner, overwrite), done, failed)
        await self.desk.jobs.wait("preview", self.desk.patience)

    async def action_overwrite(self) -> None:
        if self._plan:
            await self._work_out(not self._plan.overwrite)

    def action_cancel(self) -> None:
        self.desk.jobs.cancel("preview")
        super().action_cancel()

    async def action_accept(self) -> None:
        if self._plan:
            await self.answer(self._apply, self._plan)

    async def _apply(self, plan: Plan) -> None:
        def done(count: int) -> None:
            self._applied()
            self.desk.everything_changed()
            self.desk.say(
                f"Changed {counted(count, 'trial')}. u undoes it in one step." if count else "Nothing changed."
            )

        self.desk.say("Recording…")
        self.desk.jobs.start("record", lambda: len(labelling.apply(self._review, plan.changes)), done)
        await self.desk.jobs.wait("record")


async def preview(desk: Desk, title: str, planner: Planner, applied: Callable[[], None] = lambda: None) -> None:
    await as_reviewer(desk, lambda: Preview(desk, title, planner, applied).open())


async def preview_decision(
    desk: Desk, what: str, condition: str, decision: Decision, applied: Callable[[], None] = lambda: None
) -> None:
    verb = f"Label {decision.tier} {TIERS[decision.tier]}" if decision.tier else "Clear" if decision.clear else "Assign"
    await preview(desk, f"{verb}: {what}", partial(labelling.plan_decision, desk.review, condition, decision), applied)
