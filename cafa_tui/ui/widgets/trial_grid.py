"""The table of trials: a window on a listing, fetched a page at a time."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text

from cafa_tui.reports.diffs import what_changed
from cafa_tui.reports.figures import NAMES
from cafa_tui.reports.tables import COLOURS, say, tier_text
from cafa_tui.reports.text import cell, decimal, percent
from cafa_tui.review.labelling.decisions import prefetch_identities
from cafa_tui.review.trials.selection import GRAVEST, Listing
from cafa_tui.review.trials.trial import Trial, fetch_trials
from cafa_tui.ui.state.jobs import DEBOUNCE, Jobs
from cafa_tui.ui.widgets.grid import Column, Grid

_PAGE = 32
_PAGES_KEPT = 30


def _tier(trial: Trial) -> Text:
    mark = "≠" if trial["disputed"] else "?" if trial["second_look"] else ""
    return Text.assemble(tier_text(trial.tier), " ", (mark, "bold yellow"), ("*" if trial["label_note"] else ""))


def _other(trial: Trial, name: str) -> Text:
    value = trial[name]
    return say(trial.shown(name)[:400] if isinstance(value, str) else cell(value))


_CELLS: dict[str, Callable[[Trial], Text]] = {
    "impact_level": _tier,
    "attribution": lambda trial: Text(NAMES[trial["attribution"]], COLOURS.get(trial["attribution"], "")),
    "reference_text": lambda trial: say(trial.said[:400]),
    "label_owner": lambda trial: say(trial.owner, "" if trial["label_owner"] else "dim"),
    "label_note": lambda trial: say(trial.note),
    "ceer": lambda trial: Text(decimal(trial["ceer"])),
    **{name: lambda trial, name=name: Text(percent(trial[name])) for name in ("wer", "semantic_wer", "entity_wer")},
}
# These are shown in the panes, where they are masked together.
_NO_COLUMN = (
    "reference_text",
    "asr_transcript",
    "expected_entities_json",
    "predicted_entities_json",
    "word_errors",
    GRAVEST,
    "sample_order",
)


def _page_of(listing: Listing, page: int) -> list[Trial]:
    return fetch_trials(listing.session, listing.numbers(page * _PAGE, (page + 1) * _PAGE))


class TrialGrid(Grid):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(self._choose_columns, self._trial_cells)
        self._jobs = jobs
        self.listing: Listing | None = None
        self.marks: set[int] = set()
        self.just_labelled: int | None = None
        self.outdated: set[int] = set()
        """Trials that have just been labelled, of which only the tier has been brought up to date."""
        self._pages: dict[int, list[Trial]] = {}
        self.prepare = self._fetch
        self.is_marked = lambda row: bool((trial := self._cached(row)) and trial.number in self.marks)

    def show_listing(self, listing: Listing | None, row: int = 0, empty: str = "") -> None:
        self.listing = listing
        self._drop_pages()
        self.show(listing.count if listing else 0, row, empty)

    def forget(self) -> None:
        self._drop_pages()
        self.redraw()

    def _fetch(self, start: int, stop: int) -> None:
        """The rows in sight are fetched at once, and the page after them meanwhile."""
        if not (listing := self.listing):
            return
        last = (stop - 1) // _PAGE
        for page in range(start // _PAGE, last + 1):
            if page not in self._pages:
                self._keep(page, _page_of(listing, page))
        if last + 1 not in self._pages and (last + 1) * _PAGE < listing.count and "prefetch" not in self._jobs:
            work = partial(_page_of, listing, last + 1)
            self._jobs.start("prefetch", work, partial(self._keep, last + 1), after=4 * DEBOUNCE)

    def _keep(self, page: int, trials: list[Trial]) -> None:
        if len(self._pages) > _PAGES_KEPT:
            del self._pages[max(self._pages, key=lambda kept: abs(kept - page))]
        self._pages.setdefault(page, trials)
        self._jobs.start(f"foresee {page % 4}", partial(prefetch_identities, trials), lambda _: None, after=DEBOUNCE)

    def _drop_pages(self) -> None:
        self._jobs.cancel("prefetch")
        self._pages.clear()
        self.outdated.clear()

    def _cached(self, row: int) -> Trial | None:
        page = self._pages.get(row // _PAGE, [])
        return page[row % _PAGE] if row % _PAGE < len(page) else None

    def current(self) -> Trial | None:
        self._fetch(self.row, self.row + 1)
        return self._cached(self.row)

    def put(self, trials: list[Trial]) -> None:
        """Replaces the fetched rows of these trials."""
        fresh = {trial.number: trial for trial in trials}
        for number, page in self._pages.items():
            for place, trial in enumerate(page):
                if trial.number in fresh and trial.session is fresh[trial.number].session:
                    page[place] = fresh[trial.number]
                    self.redraw_row(number * _PAGE + place)

    def _choose_columns(self, width: int) -> list[Column]:
        if self.listing is None:
            return []
        view, lengths = self.listing.view, self.listing.session.file.widths
        wide = width >= 150
        longest = 24 if wide else 14
        columns = [
            Column("Tier", 5, "impact_level"),
            Column("Test", max(min(lengths["test_id"], longest), 5), "test_id"),
            Column("Condition", max(min(lengths["condition"], longest + 1), 10), "condition"),
            *([Column("Whose", 10, "attribution")] if width >= 110 else []),
            Column("WER", 6, "wer", right=True),
            *([Column("CEER", 5, "ceer", right=True)] if lengths["expected_entities_json"] and width >= 95 else []),
            *(
                [Column("Risk", min(max(lengths["risk_tier"], 5), 11 if wide else 6), "risk_tier")]
                if lengths["risk_tier"] and width >= 95
                else []
            ),
            Column("What changed", 8, "word_errors", stretch=4),
            *([Column("Said", 8, "reference_text", stretch=5), Column("Owner", 12, "label_owner")] if wide else []),
            *([Column("Note", 5, "label_note", stretch=1)] if wide else []),
        ]
        if view.order and view.order not in (*_NO_COLUMN, *(column.key for column in columns)):
            title = view.order + (" (from text)" if view.order.endswith("_wer") else "")
            columns.insert(3, Column(title, min(len(title) + 1, 25), view.order))
        arrow = "▼" if view.descending else "▲"
        return [column._replace(title=column.title + arrow * (column.key == view.order)) for column in columns]

    def _trial_cells(self, row: int, columns: Sequence[Column]) -> list[Text]:
        trial = self._cached(row)

        def one(trial: Trial, column: Column) -> Text:
            if column.key == "word_errors":
                return what_changed(trial, column.width)
            return _CELLS[column.key](trial) if column.key in _CELLS else _other(trial, column.key)

        return [one(trial, column) for column in columns] if trial else []
