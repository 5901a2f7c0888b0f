"""Where things go wrong: the metrics under each value of a column, and a heat map of tests against those values."""

from collections.abc import Sequence
from dataclasses import replace

from rich.text import Text
from textual.app import ComposeResult

from cafa_tui.model import CONTEXT, DOWNSTREAM, HEALTHY, INCOMPLETE, SPEECH, Group, Row, Table, View
from cafa_tui.reports.figures import cier_sentence
from cafa_tui.reports.tables import COLOURS, say
from cafa_tui.reports.text import bar, counted, decimal, interval, percent, span
from cafa_tui.review.figures.dimensions import CONDITION, Dimension, dimension
from cafa_tui.review.figures.groups import FAILED, grouping_columns, heat_map
from cafa_tui.review.figures.metrics import group_titles, measure
from cafa_tui.review.session import Session
from cafa_tui.review.trials.selection import with_value
from cafa_tui.ui.dialogs.questions import Choice, Picker
from cafa_tui.ui.state.app_state import AppState
from cafa_tui.ui.views.base import GridView, Navigator, rule
from cafa_tui.ui.widgets.grid import Column, Grid, numbers
from cafa_tui.ui.widgets.lines import Lines

_MOST_VALUES = 300
_SYMBOLS = {SPEECH: "S", DOWNSTREAM: "D", CONTEXT: "c", HEALTHY: "·", INCOMPLETE: "?"}
_HEAT = {"L4": "bold black on red", "L3": "bold magenta", "L2": "yellow", "L1": "dim", "L0": "dim"}
# The trials behind each figure, and the order that explains it.
_BEHIND = {
    "asr_ifr": View(quadrant=SPEECH),
    "wer": View(groups=(Group("misheard", "word_errors > 0"),), order="wer", descending=True),
    "ceer": View(groups=(Group("entity errors", "ceer_error_count > 0"),), order="ceer", descending=True),
    "cier": View(groups=(Group("failures", FAILED),), order="impact_level", descending=True),
}


def _ends(name: str, width: int) -> str:
    """Conditions tend to start alike, so a long name keeps its end too."""
    return name if len(name) <= width else f"{name[: (width - 2) // 2]}…{name[-((width + 1) // 2) :]}"


class ConditionsView(GridView):
    hints = ("enter", "g", "tab", "]", "m", "w")

    def __init__(self, state: AppState, navigator: Navigator) -> None:
        super().__init__(state, navigator)
        self._column, self._by = "condition", CONDITION
        self._groups: list[Row] = []
        self._tests: list[tuple[str, dict[str, Row]]] = []
        self._bars = Grid(self._bar_columns, self._bar_cells, by_cell=True)
        self._heat = Grid(self._heat_columns, self._heat_cells, by_cell=True)
        self.grids = [self._bars, self._heat]
        self._heat.active = False
        self._detail = Lines(self._detail_lines)

    def compose(self) -> ComposeResult:
        self._bars.styles.max_height, self._detail.styles.height = "45%", 2
        yield from (self._bars, self._detail, self._heat)

    def _title(self, group: Row) -> str:
        return group["title"] or "(blank)"

    def _bar_columns(self, width: int) -> list[Column]:
        wide = width >= 120
        names = max([len(self._column), *(len(self._title(group)) for group in self._groups)])
        return [
            Column(self._column.capitalize(), min(names, 30 if wide else 16)),
            numbers("Trials", (f"{group['n']:,}" for group in self._groups)),
            Column("ASR-IFR, 95% interval" if wide else "ASR-IFR, 95%", 21, "asr_ifr", stretch=2),
            Column("WER", 9, "wer", stretch=1),
            Column("CEER", 8, "ceer", stretch=1),
            Column("CIER", 11, "cier", stretch=1),
        ]

    def _bar_cells(self, place: int, columns: Sequence[Column]) -> list[Text]:
        group = self._groups[place]
        suite = span(group["cier_suite_low"], group["cier_suite_high"])
        figures = {
            "asr_ifr": f"{percent(group['asr_ifr']):>5} {interval(group['asr_ifr_low'], group['asr_ifr_high']):>9}",
            "wer": percent(group["wer"]).rjust(max(len(percent(each["wer"])) for each in self._groups)),
            "ceer": decimal(group["ceer"]),
            "cier": f"{suite:<{11 if any(g['unlabelled_failure_count'] for g in self._groups) else 5}}",
        }
        ranges = {"asr_ifr": ("asr_ifr", "asr_ifr_high"), "cier": ("cier_suite_low", "cier_suite_high")}
        cells = [say(self._title(group)), Text(f"{group['n']:,}")]
        for column in columns[2:]:
            low, high = ranges.get(column.key, (column.key, column.key))
            room, longest = max(column.width - len(figures[column.key]) - 1, 0), max(g[high] or 0 for g in self._groups)
            solid = bar(group[low], room, longest).rstrip()[:room]
            rest = "░" * (round(room * (group[high] or 0) / (longest or 1)) - len(solid)) if low != high else ""
            cells.append(Text.assemble(figures[column.key], (" " if room else ""), (solid, "blue"), (rest, "dim blue")))
        return cells

    def _detail_lines(self, width: int, _height: int) -> list[Text]:
        detail = Text()
        if self._groups:
            group = self._groups[self._bars.row]
            weights = self.state.session.policy.custom_weights
            detail = say(f"  {self._title(group)}: CIER {cier_sentence(group)}. {weights}", "dim")
        key = Text.assemble(("Worst tests: ", "bold"), ("S", "red"), " speech  ", ("D", "yellow"), " downstream  ")
        return [detail, rule(Text.assemble(key, ("c", "magenta"), " context  · healthy"), width)]

    def _heat_columns(self, width: int) -> list[Column]:
        names = max([4, *(len(test) for test, _ in self._tests)])
        each = max(min(width * 3 // 5 // max(len(self._groups), 1) - 1, 16), 7)
        rest = width - 4 - len(self._groups) * (each + 1 + (width >= 150))
        return [
            Column("Test", max(min(rest, 90), min(names, 20))),
            *(Column(_ends(self._title(group), each), each) for group in self._groups),
        ]

    def _heat_cells(self, place: int, columns: Sequence[Column]) -> list[Text]:
        """Only the gravest are filled in, so that they stand out."""
        test, found = self._tests[place]
        cells = [Text.assemble(say(test), " ", say(next(iter(found.values()))["said"][:200], "dim"))]
        for group, column in zip(self._groups, columns[1:], strict=False):
            worst = found.get(group["name"])
            text = f" {_SYMBOLS[worst['attribution']]} {worst['tier'] or ''}" if worst else ""
            style = _HEAT.get(worst["tier"], COLOURS.get(worst["attribution"], "")) if worst else ""
            cells.append(Text(text.ljust(column.width), style))
        return cells

    def replaced(self, old: Session) -> None:
        if self._column not in self.state.session.columns():
            self._column, self._groups, self._tests = "condition", [], []
            for grid in self.grids:
                grid.show(0)

    def load(self) -> None:
        session, column = self.state.session, self._column

        def work() -> tuple[Dimension, list[Row], dict[str, dict[str, Row]]]:
            by = dimension(session, [column])
            groups = measure(session, by)[1][:_MOST_VALUES]
            titled = [
                group | {"title": title}
                for group, (title,) in zip(groups, group_titles(session, by, groups), strict=True)
            ]
            return by, titled, heat_map(session, by)

        def done(result: tuple[Dimension, list[Row], dict[str, dict[str, Row]]]) -> None:
            self._by, self._groups, self._tests = result[0], result[1], list(result[2].items())
            self._bars.styles.height = len(self._groups) + 1
            self._bars.show(len(self._groups), self._bars.row)
            self._heat.show(len(self._tests), self._heat.row)

        if not self._groups:
            self._tests = []
            self._bars.show(0, empty="Scoring each group…")
            self._heat.show(0)
        self.fetch(work, done)

    def moved(self) -> None:
        self._detail.redraw()
        super().moved()

    def status(self) -> str:
        if self._heat.active and self._tests:
            value = f" under {self._title(self._groups[self._heat.column - 1])}" if self._heat.column else ""
            return f"{self._tests[self._heat.row][0]}{value}"
        return f"{counted(len(self._groups), 'value')} · ←→ pick a figure" if self._groups else ""

    def table(self) -> Table | None:
        if not self._groups:
            return None
        return Table(
            [self._column, *list(self._groups[0])[1:-1]],
            [(self._title(g), *list(g.values())[1:-1]) for g in self._groups],
        )

    def do_pane(self) -> None:
        self.activate(self._bars if self._heat.active else self._heat)

    async def do_group(self) -> None:
        async def chosen(column: str) -> None:
            self._column, self._groups = column, []
            self.load()
            await self.loaded()

        await Picker(
            self.state, "Group by", [Choice(name, name) for name in grouping_columns(self.state.session)], chosen
        ).open()

    def _value(self, place: int) -> Group:
        return with_value(self._by.expression, self._groups[place]["name"], self._title(self._groups[place]))

    async def do_open(self) -> None:
        if self._bars.active and self._groups:
            view = _BEHIND.get(self._bars.columns[self._bars.column].key, View())
            await self.navigator.open_trials(replace(view, groups=(self._value(self._bars.row), *view.groups)))
        elif self._tests:
            test = self._tests[self._heat.row][0]
            value = [self._value(self._heat.column - 1)] if self._heat.column else []
            await self.navigator.open_trials(View(groups=(with_value("test_id", test, test), *value)))
