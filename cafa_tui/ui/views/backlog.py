"""Failures in groups, gravest first: the list that a meeting leaves with."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from cafa_tui.model import Group, Row, Table, View
from cafa_tui.reports.diffs import shortened
from cafa_tui.reports.fixes import fix_record, fix_remarks
from cafa_tui.reports.tables import say, tier_text
from cafa_tui.reports.text import UNDEFINED, bar, counted, decimal, percent
from cafa_tui.review.figures.fixes import fixes
from cafa_tui.review.figures.groups import GROUPINGS, backlog
from cafa_tui.review.labelling.decisions import Decision
from cafa_tui.review.trials.selection import condition_of
from cafa_tui.ui.dialogs.questions import Form
from cafa_tui.ui.dialogs.tiers import as_reviewer, ask_remarks, preview_decision
from cafa_tui.ui.state.app_state import AppState
from cafa_tui.ui.views.base import GridView, Navigator, Sample
from cafa_tui.ui.widgets.grid import Column, Grid, numbers
from cafa_tui.ui.widgets.lines import Lines, clickable, paragraph

_EXPORTED = ("title", "consequence", "trials", "unlabelled", "worst_tier", "wer_rank", "ceer_rank", "owner", "note")


class BacklogView(GridView):
    hints = ("0", "1", "2", "3", "4", "F", "enter", "e", "g", "u", "]", "m", "w")

    def __init__(self, state: AppState, navigator: Navigator) -> None:
        super().__init__(state, navigator)
        self._by = next(iter(GROUPINGS))
        self._rows: list[Row] = []
        self._rerank, self._longest, self._search = True, 1.0, ""
        self._just_labelled: Row | None = None
        self.grids = [Grid(self._columns, self._cells)]
        self._intro, self._about, self._sample = Lines(self._introduction), Lines(self._about_lines), Sample(state)

    def compose(self) -> ComposeResult:
        self._intro.styles.height, self._about.styles.height, self._sample.styles.height = 2, 2, "30%"
        yield from (self._intro, self.grid, self._about, self._sample)

    def _about_lines(self, width: int, _height: int) -> list[Text]:
        if not self._rows or self._by != "fix":
            return []
        row = self._rows[self.grid.row]
        about = Text.assemble(say(row["remedy"], "bold"), " ", say(fix_remarks(row)))
        return paragraph(about, self.app.console, width)

    def _introduction(self, _width: int, _height: int) -> list[Text]:
        choices = (
            clickable(Text(f" {by} ", "bold reverse" if by == self._by else ""), "group", by) for by in GROUPINGS
        )
        weights = self.state.session.policy.custom_weights
        key = "█ sums tier weights; ░ could be added by unlabelled failures; " + (
            "Wins is ASR-IFR." if self._by == "fix" else "# is a rank."
        )
        return [
            Text.assemble(" Failures by ", *choices, ("  g", "bold blue"), " for the next"),
            Text.assemble(" ", (key, "dim"), say(f" {weights}", "yellow")),
        ]

    def _columns(self, width: int) -> list[Column]:
        wide = width >= 120
        ranks = [
            numbers("WER rank" if wide else "WER#", (str(row["wer_rank"]) for row in self._rows)),
            numbers("CEER rank" if wide else "CEER#", (str(row["ceer_rank"]) for row in self._rows)),
        ]
        if self._by == "fix":
            ranks = [Column("Wins", 5, right=True), *([Column("Concentrates", 12, stretch=3)] if wide else [])]
        return [
            numbers("#", [str(len(self._rows))]),
            Column(self._by.capitalize(), 12, stretch=7),
            Column("Consequence", 11, stretch=int(wide)),
            numbers("Trials", (f"{row['trials']:,}" for row in self._rows)),
            *(
                [numbers("To label", (f"{row['unlabelled']:,}" for row in self._rows))]
                if wide or self._by != "fix"
                else []
            ),
            *ranks,
            Column("Owner", 20 if wide else 9),
            *([Column("Worst", 5), Column("Note", 5, stretch=1)] if wide else []),
        ]

    def _cells(self, place: int, columns: Sequence[Column]) -> list[Text]:
        row, longest = self._rows[place], self._longest
        figure = decimal(row["consequence"], 2 if (row["consequence"] or 0) < 100 else 0).rjust(5)
        room = columns[2].width - len(figure) - 1
        known = bar(row["consequence"], room, longest).rstrip()
        possible = max(round(room * row["consequence_high"] / longest) - len(known), bool(row["unlabelled"]))
        middle = [Text(f"{row['unlabelled']:,}", "bold yellow") if row["unlabelled"] else Text("✓", "green")]
        if self._by != "fix":
            middle += [Text(f"{row['wer_rank']}"), Text(f"{row['ceer_rank'] or UNDEFINED}")]
        elif columns[4].title == "Wins":
            middle = [Text(percent(row["asr_ifr_gain"] or None))]
        else:
            middle += [Text(percent(row["asr_ifr_gain"] or None)), say(row["concentrates"])]
        return [
            Text(str(row["rank"]), "dim"),
            Text(shortened(row["title"], columns[1].width)),
            Text.assemble((figure, "bold"), " ", (known[: room - bool(possible)], "red"), ("░" * possible, "yellow")),
            Text(f"{row['trials']:,}"),
            *middle,
            say(row["owner"], "" if row["assigned"] else "dim"),
            tier_text(row["worst_tier"]),
            say(row["note"]),
        ][: len(columns)]

    def left(self) -> None:
        super().left()
        self._rerank = True

    def load(self) -> None:
        def done(rows: list[Row]) -> None:
            current = self._rows[self.grid.row]["name"] if self._rows else None
            rows = [row | {"rank": rank} for rank, row in enumerate(rows, 1)]
            if not self._rerank:
                # Rows never move under the cursor while someone labels. Their ranks do.
                places = {row["name"]: place for place, row in enumerate(self._rows)}
                rows.sort(key=lambda row: places.get(row["name"], len(places)))
            self._rows, self._rerank = rows, False
            self._longest = max((row["consequence_high"] for row in rows), default=0) or 1
            place = next((place for place, row in enumerate(rows) if row["name"] == current), 0)
            self.grid.show(
                len(rows),
                place,
                "No group matches. Press esc." if self._search else "No audio path failed in this run.",
            )

        if not self._rows:
            self.grid.show(0, empty="Grouping the failures…")
        holding = condition_of(self.state.session, View(search=self._search))
        find = fixes if self._by == "fix" else partial(backlog, by=self._by)
        self.fetch(partial(find, self.state.session, holding=holding, text=self._search), done)

    @property
    def _group(self) -> Group | None:
        return self._rows[self.grid.row]["group"] if self._rows else None

    def chosen(self) -> tuple[Group, str] | None:
        row = self._rows[self.grid.row] if self._rows else None
        return (replace(row["group"], title=row["title"]), row["owner"]) if row else None

    def moved(self) -> None:
        self._sample.show(self._group)
        self._about.redraw()
        super().moved()

    def status(self) -> str:
        if not self._rows:
            return ""
        total, shuffled = self._rows[0]["groups"], any(row["rank"] != n for n, row in enumerate(self._rows, 1))
        top = f"the top {len(self._rows):,} of " if total > len(self._rows) else ""
        return (
            f"{self.grid.row + 1:,} of "
            f"{top}{counted(total, 'fix', 'fixes') if self._by == 'fix' else counted(total, 'group')}"
            + (f" · “{self._search}”" if self._search else "")
            + (" · o ranks them again" if shuffled else "")
        )

    def table(self) -> Table:
        if self._by == "fix" and self._rows:
            records = list(map(fix_record, self._rows))
            return Table(list(records[0]), [tuple(record.values()) for record in records])
        return Table([self._by, *_EXPORTED[1:]], [tuple(row[name] for name in _EXPORTED) for row in self._rows])

    async def do_search(self) -> None:
        async def search(text: str) -> None:
            self._search = text
            await self.do_order()

        await Form(
            self.state, "Search", {"Words in a group's name, or in one of its failures": self._search}, search
        ).open()

    async def do_back(self) -> None:
        if self._search:
            self._search = ""
            await self.do_order()
        else:
            await self.navigator.do_view("Triage")

    async def do_group(self, by: str | None = None) -> None:
        names = list(GROUPINGS)
        self._by = by or names[(names.index(self._by) + 1) % len(names)]
        self._intro.redraw()
        await self.do_order()

    async def do_order(self) -> None:
        self._rows, self._rerank = [], True
        self.load()
        await self.loaded()

    async def do_open(self) -> None:
        if self._group:
            await self.navigator.open_trials(View(groups=(self._group,)))

    async def _decide(self, group: Group | None, decision: Decision) -> None:
        def advance() -> None:
            if decision.tier:
                self._just_labelled, self.state.labelled_at = self._rows[self.grid.row], self.state.key_count
                self.do_move(1)

        if group:
            await preview_decision(self.state, group.title, group.condition, decision, advance)

    async def do_label(self, tier: str) -> None:
        await self._decide(self._group, Decision(tier))

    async def do_clear(self) -> None:
        await self._decide(self._group, Decision(clear=True))

    async def do_edit(self) -> None:
        if self._rows:
            row = self._just_labelled if self._just_labelled and self.state.follows_label else self._rows[self.grid.row]
            group, given = row["group"], (row["written_note"], row["note"], row["owner"] if row["assigned"] else "")
            await as_reviewer(
                self.state, partial(ask_remarks, self.state, group.title, *given, partial(self._decide, group))
            )
