"""The first screen: quadrants, trials with their tiers, and the evidence for the one under the cursor."""

from dataclasses import replace
from functools import partial

from textual.app import ComposeResult

from cafa_tui.errors import CafaError
from cafa_tui.model import Group, View
from cafa_tui.reports.figures import sample_sentence, to_report
from cafa_tui.reports.text import counted
from cafa_tui.review.guard import checked_condition
from cafa_tui.review.labelling import sampling
from cafa_tui.review.session import Session
from cafa_tui.review.trials.filters import WORST_FIRST, filters, orders
from cafa_tui.review.trials.selection import Listing, counterpart, renumbered
from cafa_tui.review.trials.suggestions import Suggestion, suggest
from cafa_tui.review.trials.trial import Trial
from cafa_tui.ui.dialogs.questions import Choice, Form, Picker
from cafa_tui.ui.dialogs.tiers import as_reviewer, ask_tier, preview_decision
from cafa_tui.ui.state.app_state import AppState
from cafa_tui.ui.views.base import GridView, Navigator
from cafa_tui.ui.views.trial_actions import TrialActions
from cafa_tui.ui.widgets.grid import Grid
from cafa_tui.ui.widgets.lines import Asked, Lines
from cafa_tui.ui.widgets.panes import pane_lines
from cafa_tui.ui.widgets.quadrants import top_height, top_lines
from cafa_tui.ui.widgets.trial_grid import TrialGrid

_LISTING_SECONDS = 1.0


class TriageView(TrialActions, GridView):
    lists_trials = True
    hints = (
        "0",
        "1",
        "2",
        "3",
        "4",
        "enter",
        "u",
        "n",
        "/",
        "S",
        "]",
        "f",
        "L",
        "e",
        "space",
        "b",
        "o",
        "a",
        "m",
        "ctrl+p",
    )

    def __init__(self, state: AppState, navigator: Navigator) -> None:
        super().__init__(state, navigator)
        self.view = View()
        self.trials = TrialGrid(state.jobs)
        self.grids = [self.trials]
        self._trial: Trial | None = None
        self._suggestion: Suggestion | None = None
        self._top = Lines(lambda width, _: top_lines(state, self.view.quadrant, width, self.app.size.height))
        self._panes = Lines(lambda *size: pane_lines(self.app.console, self._trial, self._suggestion, *size))
        self._top_shows: object = None
        self._former: tuple[Listing, int] | None = None
        """The rows and the cursor to go back to, while new rows are being listed."""
        self._wanted: tuple[View, int | None, int] = self.view, None, 0
        """What was last asked of `_list`."""

    def compose(self) -> ComposeResult:
        yield from (self._top, self.trials, self._panes)

    def on_mount(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        width, height = self.app.size
        self._top.styles.height = top_height(self.state, width, height)
        least = 6 if self.state.session.file.widths["expected_entities_json"] else 5
        self._panes.styles.height = min(height // 4 + 1, 9) if height >= 28 else least if height >= 22 else 4

    @property
    def marks(self) -> set[int]:
        return self.trials.marks

    def status(self) -> str:
        view, state = self.view, self.state
        if view == sampling.SAMPLE and (sample := state.session.run.labels.sample):
            needed = sampling.labels_needed(sample, state.metrics, state.precision)
            more = " S draws more." if needed != 0 and state.metrics["sample_labelled_count"] == sample.size else ""
            return f"Sample: {sample_sentence(state.metrics, sample.size, needed, state.precision)}{more}"
        parts = [view.quadrant, *(group.title for group in view.groups), view.where, view.search and f"“{view.search}”"]
        what = " · ".join(filter(None, parts)) or "All trials"
        place = f"{self.trials.row + 1:,} of {self.trials.count:,}" if self.trials.count else "0"
        return f"{place} · {what}" + (f" · {len(self.marks):,} marked" if self.marks else "")

    def redraw(self) -> None:
        shows = self.state.metrics, self.state.scored, self.view.quadrant
        if shows != self._top_shows:
            self._top_shows = shows
            self._top.redraw()

    def load(self) -> None:
        self.trials.forget()
        self.moved()

    def replaced(self, old: Session) -> None:
        """The cursor and the marks follow their trials, which stay listed even if they no longer meet the filter."""
        session = self.state.session
        if session.file.path != old.file.path:
            self.trials.marks, self.trials.just_labelled, self.trials.listing, self._former = set(), None, None, None
            self._list(View())
            return
        view, cursor, row = (self.view, self._trial.number, self.trials.row) if self._trial else self._wanted
        now = renumbered(old, session, self.marks | {cursor} if cursor else self.marks)
        cursor = cursor and (now.get(cursor) or counterpart(old, session, cursor))
        self.trials.marks = {now[number] for number in self.marks if number in now}
        self.trials.just_labelled = None
        self._former, self.trials.listing, self.view = None, None, view.without_numbers()
        self._list(replace(self.view, also=tuple(filter(None, {cursor, *self.marks}))), cursor, row)

    def _list(self, view: View, trial_no: int | None = None, otherwise: int = 0) -> None:
        """The cursor goes to that trial if it is listed, and `otherwise` to that row."""
        session, old, row = self.state.session, self.trials.listing, self.trials.row

        def work() -> tuple[Listing, int]:
            listing = Listing(session, view)
            found = listing.position(trial_no) if trial_no else None
            return listing, otherwise if found is None else found

        def done(result: tuple[Listing, int]) -> None:
            self.view = replace(view, also=())
            self.trials.show_listing(*result, "No trial matches. Press a to show all.")
            if self._former:
                self._former[0].close()
            self._former = None
            self.moved()

        def failed(error: CafaError) -> None:
            if self._former:
                self._give_up()
            elif view != View():
                self._give_up()
                error = CafaError("That filter or order does not fit the file, so all trials show.", error.cause)
            self.state.complain(error)

        # Until the new rows are there, no key can land on the old ones.
        self._former = (old, row) if old else self._former
        self._wanted = view, trial_no, otherwise
        self.trials.show_listing(None, empty="Finding the trials… esc cancels.")
        self.moved()
        self.state.jobs.start("listing", work, done, failed)

    def _give_up(self) -> None:
        """Goes back to the former rows or, where there are none, to all trials."""
        if self._former:
            self.trials.show_listing(*self._former)
            self._former, self._wanted = None, (self.view, None, 0)
            self.moved()
        else:
            self._list(View(), *self._wanted[1:])

    async def show(self, view: View, trial_no: int | None = None) -> None:
        """A listing that comes quickly is waited for, so that the next keys land on it."""
        self._list(view, trial_no)
        with self.app.batch_update():
            await self.state.jobs.wait("listing", max(_LISTING_SECONDS, self.state.load_timeout))
        # Textual does not paint what changed during a batch until something else changes.
        self.screen.check_idle()

    def moved(self) -> None:
        def suggested(suggestion: Suggestion | None) -> None:
            self._suggestion = suggestion
            self._panes.redraw()

        trial = self.trials.current()
        if trial is not self._trial:
            self._trial, self._suggestion = trial, None
            self._panes.redraw()
            self.state.jobs.cancel("suggestion")
            if trial and not trial.tier:
                self.state.jobs.start("suggestion", partial(suggest, trial), suggested, after=self.state.debounce)
        super().moved()

    def labelled(self, advance: bool) -> None:
        if advance:
            self.trials.move(1)
        if self.view == sampling.SAMPLE:
            self.state.message = ""  # The status line says when to stop.
        self.moved()

    def go_to(self, trial_no: int | None) -> None:
        row = self.trials.listing.position(trial_no) if self.trials.listing and trial_no else None
        if row is not None:
            self.trials.go(row)
            self.moved()

    async def do_next_unlabelled(self) -> None:
        listing = self.trials.listing
        # A tier has already moved the cursor on, perhaps to the very trial that is wanted.
        row = listing.next_unlabelled(self.trials.row - self.state.follows_label) if listing else None
        if row is None and self.view == sampling.SAMPLE:
            await self.do_sample()
            return
        if row is None and listing and self.view != View():
            await self.show(View())
            row = self.trials.listing.next_unlabelled(-1) if self.trials.listing else None
        if row is not None:
            self.trials.go(row)
            self.moved()
        elif self.trials.listing:
            self.state.say("Every failure has a tier.")
            await self.navigator.offer_passing()

    async def do_sample(self) -> None:
        state, session = self.state, self.state.session
        sample = session.run.labels.sample
        done, size = state.metrics["sample_labelled_count"] or 0, sample.size if sample else 100
        size = min(
            max(size, done + ((sample and sampling.labels_needed(sample, state.metrics, state.precision)) or 0)),
            sampling.LARGEST,
        )

        def drawn(_: object) -> None:
            state.message = ""
            state.everything_changed()
            self.app.call_later(walk)

        async def walk() -> None:
            await self.show(sampling.SAMPLE)
            self.trials.go((self.trials.listing and self.trials.listing.next_unlabelled(-1)) or 0)
            self.moved()

        async def given(count: str, precision: str) -> None:
            try:
                wanted, state.precision = int(count), max(float(precision.lstrip("±").replace(",", ".")), 0.0001)
            except ValueError as error:
                raise CafaError("Those must be numbers, such as 100 and 0.02.") from error
            state.say("Drawing the sample…")
            state.jobs.start("record", partial(sampling.draw, session, wanted), drawn)
            await state.jobs.wait("record")

        so_far = f"{to_report(state.metrics)}\n" if state.metrics["cier_estimate"] is not None else ""
        fields = {"How many failures to draw in all. Label them in order, and stop when told": str(size)}
        fields["How precise CIER must be, plus or minus"] = f"{state.precision:g}"
        await as_reviewer(state, lambda: Form(state, "Label a random sample", fields, given, above=so_far).open())

    def do_mark(self) -> None:
        if trial := self.trials.current():
            self.marks.symmetric_difference_update({trial.number})
            self.do_move(1)

    async def do_bulk(self) -> None:
        if (listing := self.trials.listing) and listing.count:
            what = f"the {counted(listing.count, 'trial')} in this view"
            decide = partial(preview_decision, self.state, what, listing.group.condition)
            await as_reviewer(self.state, partial(ask_tier, self.state, f"Which tier for {what}?", decide))

    async def do_search(self) -> None:
        async def search(text: str) -> None:
            await self.show(replace(self.view, search=text))

        await Form(
            self.state, "Search", {"Words in a text, test, condition, intent or note": self.view.search}, search
        ).open()

    async def do_filter(self, typed: str = "") -> None:
        async def chosen(choice: Group | str) -> None:
            if isinstance(choice, Group):
                await self.show(replace(self.view, groups=tuple(dict.fromkeys((*self.view.groups, choice)))))
                return
            try:
                checked_condition(self.state.session, choice)
            except CafaError:
                await self.do_filter(choice)
                raise
            await self.show(replace(self.view, where=choice, groups=self.view.groups if choice else ()))

        choices = [*(Choice(group.title, group) for group in filters(self.state.session)), Choice("no filter", "")]
        title = "Filter: choose, or type SQL such as wer > 0.5"
        await Picker(self.state, title, choices, chosen, lambda text: Choice(f"SQL: {text}", text), typed).open()

    async def do_order(self, column: str | None = None) -> None:
        if column is None:
            choices = [Choice("failures first", ""), *(Choice(name, name) for name in orders(self.state.session))]
            await Picker(self.state, "Order by (the same again reverses it)", choices, self.do_order).open()
        else:
            descending = not self.view.descending if column == self.view.order else column in WORST_FIRST
            await self.show(replace(self.view, order=column or None, descending=descending and bool(column)))

    async def do_open(self) -> None:
        if self.trials.current():
            await self.navigator.do_view("Trial")

    async def step_back(self) -> bool:
        """Drops the latest thing that narrows the view, if there is one."""
        view = self.view
        if self.state.jobs.cancel("listing"):
            self._give_up()
        elif self.marks:
            self.marks.clear()
            self.trials.redraw()
        else:
            wider = (replace(view, search=""), replace(view, groups=view.groups[:-1]), replace(view, where=""), View())
            if (wanted := next((each for each in wider if each != view), None)) is None:
                return False
            await self.show(wanted, self._trial.number if self._trial else None)
        return True

    def on_grid_clicked(self, clicked: Grid.Clicked) -> None:
        if clicked.row is None:
            self.post_message(Asked("order", clicked.column.key))
        elif clicked.column.key == "impact_level":
            clicked.prevent_default()
            self.moved()
            self.post_message(Asked("pick_tier"))

    async def do_pick_tier(self) -> None:
        if trial := self.trials.current():
            await ask_tier(self.state, f"Tier of {trial['test_id']} {trial['condition']}", self._decide)
