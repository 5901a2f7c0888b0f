"""The keys that do the same in every view."""

import asyncio
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

from rich.console import Group

from cafa_tui.errors import CafaError
from cafa_tui.reports.tables import merge_lines, say
from cafa_tui.reports.text import counted
from cafa_tui.review import exports
from cafa_tui.review.labelling import decisions
from cafa_tui.review.labelling.decisions import Decision
from cafa_tui.review.labelling.merge import apply_merge, plan_merge
from cafa_tui.review.trials.trial import fetch_trials
from cafa_tui.ui import themes
from cafa_tui.ui.dialogs.file_name import ask_path
from cafa_tui.ui.dialogs.help import help_page
from cafa_tui.ui.dialogs.questions import Confirm, Form, Reader
from cafa_tui.ui.dialogs.tiers import as_reviewer, ask_reviewer, preview
from cafa_tui.ui.state.app_state import AppState
from cafa_tui.ui.views.base import BaseView, GridView
from cafa_tui.ui.views.triage import TriageView


class Commands:
    def __init__(self, state: AppState, triage: TriageView, current: Callable[[], BaseView]) -> None:
        self.state, self._triage, self._current = state, triage, current

    async def do_undo(self, redo: bool) -> None:
        def done(result: tuple[int, int, int | None]) -> None:
            size, reverted, first = result
            self.state.everything_changed()
            self._triage.go_to(first)
            did = f"{'Redid' if redo else 'Undid'} {counted(reverted, 'trial')}"
            for trial in fetch_trials(self.state.session, [first] if first else []):
                which = f"{trial['test_id']} {trial['condition']}"
                did += f": {which} is now {trial.tier or 'unlabelled'}" if reverted == 1 else f", from {which} on"
            did += "."
            kept = f" {size - reverted:,} changed since, and stay as they are." if size > reverted else ""
            self.state.say(did + kept if size else f"There is nothing to {'redo' if redo else 'undo'}.")

        self.state.jobs.start("record", partial(decisions.take_back, self.state.session, redo), done)
        await self.state.jobs.wait("record")

    async def do_passing(self) -> None:
        planner = partial(decisions.plan_passing, self.state.session, "true", Decision())
        await preview(self.state, "Label the passes: L0 if exact, L2 with a wrong entity, else L1", planner)

    async def offer_passing(self) -> None:
        await self.state.jobs.wait("metrics")
        if (
            self.state.metrics["labelled_count"] < self.state.metrics["n"]
            and not self.state.session.run.labels.read_only
        ):
            await self.do_passing()

    async def do_carry(self) -> None:
        session = self.state.session
        if session.baseline is None:
            raise CafaError("There is no baseline to carry labels from.", "Open the run with --baseline EARLIER_RUN.")
        planner = partial(decisions.plan_carry, session, session.baseline, "true", Decision())
        await preview(self.state, f"Carry labels over from {session.baseline.file.name}", planner)

    async def do_take_file(self) -> None:
        planner = partial(decisions.plan_file_tiers, self.state.session, "true", Decision())
        await preview(self.state, "Take the file's tiers", planner)

    async def do_merge(self) -> None:
        state, session = self.state, self.state.session

        async def named(typed: str) -> None:
            merge = await asyncio.to_thread(plan_merge, session, session.file.path.parent / typed)

            async def agreed() -> None:
                await asyncio.to_thread(apply_merge, session, merge)
                state.everything_changed()
                state.say(f"Took in the labels of {counted(merge.trials, 'trial')}.")

            await Confirm(state, "Merge", merge_lines(merge), agreed).open()

        form = Form(state, "Merge another copy", {"Its file, or its .labels.sqlite journal": ""}, named)
        await as_reviewer(state, form.open)

    def do_replay(self) -> None:
        from cafa_tui.reports.imports import replay_sentence
        from cafa_tui.review.running.proving import Replayed, prove

        state = self.state

        def done(result: Replayed) -> None:
            state.everything_changed()
            state.say(" ".join([replay_sentence(result), *result.notices]))

        assert state.nlu and state.calling
        state.say("Replaying…")
        state.jobs.start("replay", partial(prove, state.session, state.calling), done)

    async def do_reviewer(self) -> None:
        await ask_reviewer(self.state)

    def do_reveal(self) -> None:
        self.state.session.viewer.reveal = not self.state.session.viewer.reveal
        self.state.display.reread()
        self.state.say(
            "Long numbers and secrets show. v masks them." if self.state.session.viewer.reveal else "Masked again."
        )

    def do_theme(self) -> None:
        app = self.state.app
        themes.use(app, themes.NAMES[(themes.NAMES.index(app.theme) + 1) % len(themes.NAMES)])
        self.state.say(f"Theme: {app.theme}")

    async def do_minutes(self) -> None:
        from cafa_tui.reports.documents import write_minutes
        from cafa_tui.review.labelling.history import read_since
        from cafa_tui.review.minutes import gather

        def write(path: Path, since: str) -> None:
            write_minutes(gather(session, read_since(since), self.state.in_workspace), path)

        session, since = self.state.session, {"Decisions since: today, 2h, 7d, a date, or blank for all": "today"}
        await ask_path(self.state, "Minutes, as .html or .md", f"minutes-{date.today()}.html", write, since)

    async def do_export(self) -> None:
        session, view, listing = self.state.session, self._current(), self._triage.trials.listing

        def write(path: Path) -> None:
            if view is not self._triage and isinstance(view, GridView):
                if (table := view.table()) is None:
                    raise CafaError("This view has nothing to export yet.")
                exports.write_table(session, path, [table])
            elif listing:
                exports.write_listing(listing, path)

        await ask_path(self.state, "Export this view as CSV", f"{session.file.path.stem}-view.csv", write)

    async def do_notices(self) -> None:
        notices = self.state.notices or ["There are none."]
        await Reader(self.state, "Notices", lambda _: Group(*(Group(say(notice), "") for notice in notices))).open()

    async def do_help(self) -> None:
        await Reader(self.state, "Help", partial(help_page, self.state.session.policy)).open()

    def do_save(self) -> None:
        if self.state.session.run.labels.read_only:
            decisions.check_may_label(self.state.session)
        self.state.session.run.labels.decided = True
        self.state.autosave.save(f"{self.state.session.file.name} holds every label.")

    async def do_quit(self) -> None:
        await self.state.app.action_quit()
