"""Keeping the app in step with other people, and with whatever else writes the run or its baseline."""

from collections.abc import Callable
from functools import partial

from cafa_tui.errors import CafaError, RunChangedError
from cafa_tui.review.opening import score_if_quick
from cafa_tui.review.session import Review
from cafa_tui.ui.desk import Desk

POLL_SECONDS = 0.5


class Watcher:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._unreadable: set[str | None] = set()

    def begin(self) -> None:
        self._desk.app.set_interval(POLL_SECONDS, self._poll)

    def _poll(self) -> None:
        desk = self._desk

        def done(changed: bool) -> None:
            if changed:
                desk.everything_changed()

        desk.redraw()
        if "run" not in desk.jobs:
            desk.jobs.start("run", desk.review.poll, done, partial(self._run_failed, desk.review))
        if (baseline := desk.review.baseline) and "baseline" not in desk.jobs:
            desk.jobs.start("baseline", baseline.poll, done, lambda _: self._read_baseline(desk.review, baseline))

    @property
    def _asking(self) -> bool:
        """A question is about the run as it was shown, so a changed file waits until it has been answered."""
        return len(self._desk.app.screen_stack) > 1

    def _run_failed(self, old: Review, error: CafaError) -> None:
        desk = self._desk

        def take_over(fresh: Review) -> None:
            if desk.review is old and not self._asking:
                desk.take_over(fresh)
                self._announce(fresh)

        def refuse(cause: CafaError) -> None:
            desk.failed(CafaError(f"The file changed. {cause}", "Labels stay safe in the journal meanwhile."))

        if not isinstance(error, RunChangedError):
            desk.failed(error)
        elif desk.review is old and not self._asking:
            # The change waits its turn among the keys, so that none is half done.
            in_turn = partial(desk.app.call_later, take_over)
            self._read("run", old, lambda: score_if_quick(old.reopened()), in_turn, refuse)

    def _read_baseline(self, review: Review, old: Review) -> None:
        desk = self._desk

        def done(fresh: Review) -> None:
            review.baseline, desk.baseline_trouble = fresh, ""
            fresh.identify(review.reviewer, review.blind)
            desk.everything_changed()
            self._announce(fresh)

        def refuse(cause: CafaError) -> None:
            error = CafaError(f"The baseline changed. {cause}", "Comparisons are with it as it was before.")
            desk.baseline_trouble = str(error)
            desk.complain(error)

        self._read("baseline", old, partial(review.open_beside, old.file.path), done, refuse)

    def _read(
        self,
        job: str,
        old: Review,
        work: Callable[[], Review],
        done: Callable[[Review], object],
        refuse: Callable[[CafaError], None],
    ) -> None:
        """A file that cannot be read is left alone until it changes again."""
        signature = old.file.current_signature()

        def failed(error: CafaError) -> None:
            if not isinstance(error, RunChangedError):
                self._unreadable.add(signature)
                refuse(error)

        if signature not in self._unreadable:
            self._desk.jobs.start(job, work, done, failed)

    def _announce(self, fresh: Review) -> None:
        self._desk.say(f"{fresh.file.name} changed on disk, and was read again.")
