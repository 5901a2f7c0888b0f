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
from cafa_tui.review import exports, labelling
from cafa_tui.review.labelling import Decision
from cafa_tui.review.merging import apply_merge, plan_merge
from cafa_tui.ui import themes
from cafa_tui.ui.desk import Desk
from cafa_tui.ui.dialogs import Confirm, Form, Reader
from cafa_tui.ui.help import help_page
from cafa_tui.ui.labelling import as_reviewer, ask_reviewer, preview
from cafa_tui.ui.saving import ask_path
from cafa_tui.ui.triage import TriageView
from cafa_tui.ui.view import BaseView, GridView


class Commands:
    def __init__(self, desk: Desk, triage: TriageView, current: Callable[[], BaseView]) -> None:
        self.desk, self._triage, self._current = desk, triage, current

    async def do_undo(self, redo: bool) -> None:
        def done(result: tuple[int, int, int | None]) -> None:
            size, reverted, first = result
            self.desk.everything_changed()
            self._triage.go_to(first)
            did = f"{'Redid' if redo else 'Undid'} {counted(reverted, 'trial')}."
            kept = f" {size - reverted:,} changed since, and stay as they are." * (size > reverted)
            self.desk.say(did + kept if size else f"There is nothing to {'redo' if redo else 'undo'}.")

        self.desk.jobs.start("record", partial(labelling.take_back, self.desk.review, redo), done)
        await self.desk.jobs.wait("record")

    async def do_passing(self) -> None:
        planner = partial(labelling.plan_passing, self.desk.review, "true", Decision())
        await preview(self.desk, "Label the passes: L0 if exact, L2 with a wrong entity, else L1", planner)

    async def offer_passing(self) -> None:
        await self.desk.jobs.wait("metrics")
        if self.desk.metrics["labelled_count"] < self.desk.metrics["n"] and not self.desk.review.read_only:
            await self.do_passing()

    async def do_carry(self) -> None:
        review = self.desk.review
        if review.baseline is None:
            raise CafaError("There is no baseline to carry labels from.", "Open the run with --baseline EARLIER_RUN.")
        planner = partial(labelling.plan_carry, review, review.baseline, "true", Decision())
        await preview(self.desk, f"Carry labels over from {review.baseline.file.name}", planner)

    async def do_take_file(self) -> None:
        planner = partial(labelling.plan_file_tiers, self.desk.review, "true", Decision())
        await preview(self.desk, "Take the file's tiers", planner)

    async def do_merge(self) -> None:
        desk, review = self.desk, self.desk.review

        async def named(typed: str) -> None:
            merge = await asyncio.to_thread(plan_merge, review, review.file.path.parent / typed)

            async def agreed() -> None:
                await asyncio.to_thread(apply_merge, review, merge)
                desk.everything_changed()
                desk.say(f"Took in the labels of {counted(merge.trials, 'trial')}.")

            await Confirm(desk, "Merge", merge_lines(merge), agreed).open()

        form = Form(desk, "Merge another copy", {"Its file, or its .labels.sqlite journal": ""}, named)
        await as_reviewer(desk, form.open)

    async def do_reviewer(self) -> None:
        await ask_reviewer(self.desk)

    def do_reveal(self) -> None:
        self.desk.review.reveal = not self.desk.review.reveal
        self.desk.reread()
        self.desk.say("Long numbers and secrets show. v masks them." if self.desk.review.reveal else "Masked again.")

    def do_theme(self) -> None:
        app = self.desk.app
        themes.use(app, themes.NAMES[(themes.NAMES.index(app.theme) + 1) % len(themes.NAMES)])
        self.desk.say(f"Theme: {app.theme}")

    async def do_minutes(self) -> None:
        from cafa_tui.reports.documents import write_minutes
        from cafa_tui.review.history import read_since
        from cafa_tui.review.minutes import gather

        def write(path: Path, since: str) -> None:
            write_minutes(gather(review, read_since(since)), path)

        review, since = self.desk.review, {"Decisions since: today, 2h, 7d, a date, or blank for all": "today"}
        await ask_path(self.desk, "Minutes, as .html or .md", f"minutes-{date.today()}.html", write, since)

    async def do_export(self) -> None:
        review, view, listing = self.desk.review, self._current(), self._triage.trials.listing

        def write(path: Path) -> None:
            if view is not self._triage and isinstance(view, GridView):
                if (table := view.table()) is None:
                    raise CafaError("This view has nothing to export yet.")
                exports.write_table(review, path, [table])
            elif listing:
                exports.write_listing(listing, path)

        await ask_path(self.desk, "Export this view as CSV", f"{review.file.path.stem}-view.csv", write)

    async def do_notices(self) -> None:
        notices = self.desk.notices or ["There are none."]
        await Reader(self.desk, "Notices", lambda _: Group(*(Group(say(notice), "") for notice in notices))).open()

    async def do_help(self) -> None:
        await Reader(self.desk, "Help", partial(help_page, self.desk.review.policy)).open()

    def do_save(self) -> None:
        if self.desk.review.read_only:
            labelling.check_may_label(self.desk.review)
        self.desk.review.book.decided = True
        self.desk.save(f"{self.desk.review.file.name} holds every label.")

    async def do_quit(self) -> None:
        await self.desk.app.action_quit()
