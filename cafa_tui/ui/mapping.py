"""The screen for a file that is no run: say which column is which, see the result, and go on to Triage."""

from collections.abc import Sequence
from dataclasses import replace

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding

from cafa_tui.errors import CafaError, UnmappedError
from cafa_tui.model import BY_MEANING, Table
from cafa_tui.reports.imports import quadrant_counts
from cafa_tui.reports.tables import say
from cafa_tui.reports.text import counted
from cafa_tui.review.importing.draft import Draft, Recipe
from cafa_tui.ui import themes
from cafa_tui.ui.widgets.grid import Column, Grid
from cafa_tui.ui.widgets.lines import Lines, fit, paragraph

_JUDGE = "judge"
_QUESTIONS = {
    "test_id": "Test id",
    "reference_text": "What was said",
    "asr_transcript": "What was heard",
    "condition": "Condition, such as noise",
    "expected_intent": "Intent expected",
    "text.intent": "Intent found, as text",
    "audio.intent": "Intent found, as audio",
    "text.passed": "Pass or fail, as text",
    "audio.passed": "Pass or fail, as audio",
    _JUDGE: "Judge by",
    "expected_entities_json": "Entities expected",
    "text.entities": "Entities found, as text",
    "audio.entities": "Entities found, as audio",
    "turn": "Turn of the call",
    "risk_tier": "Risk",
    "language": "Language",
}
_NAMES = list(_QUESTIONS)
_JUDGES = {"": "the two outcomes", "intent": "the intent alone", "meaning": "meaning (no outcomes)"}
_MARKS = {"1": Text("✓", "green"), "0": Text("✗", "bold red")}


class MappingApp(App[Recipe], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [
        Binding("down,j,tab", "move(1)", priority=True),
        Binding("up,k,shift+tab", "move(-1)", priority=True),
        Binding("right,space", "choose(1)"),
        Binding("left", "choose(-1)"),
        Binding("x,delete,backspace", "choose(0)"),
        Binding("enter", "accept"),
        Binding("q,escape,ctrl+c,ctrl+q", "quit", priority=True),
    ]

    def __init__(self, draft: Draft, theme: str = "dark") -> None:
        super().__init__()
        themes.use(self, theme)
        self._draft, self._recipe = draft, draft.recipe
        self._examples: dict[str, str] = {}
        self._result, self._rows = Text(), Table([], [])
        self._grid = Grid(
            lambda _: [
                Column("The run needs", 25),
                Column("Your column", 22, stretch=1),
                Column("Such as", 10, stretch=3),
            ],
            self._cells,
        )
        self._preview = Lines(self._preview_lines)

    def compose(self) -> ComposeResult:
        source = self._draft.source
        known = f" It is {source.shape.title}." if source.shape else ""
        title = f" {source.name} has {counted(self._draft.records, 'record')}.{known} Which column is which?"
        keys = {"↑↓": "row", "←→": "column", "x": "none", "enter": f"make {self._draft.out.name}", "q": "quit"}
        hints = Text("  ").join(Text.assemble((key, "bold blue"), say(f" {text}")) for key, text in keys.items())
        self._grid.styles.max_height, self._grid.styles.height = len(_NAMES) + 1, "3fr"
        self._preview.styles.height = "2fr"
        yield Lines(lambda *_: [say(title, "bold")], "header")
        yield from (self._grid, self._preview, Lines(lambda *_: [Text.assemble(" ", hints)], "footer"))

    def on_mount(self) -> None:
        self._try()

    def _cells(self, row: int, _columns: Sequence[Column]) -> list[Text]:
        name = _NAMES[row]
        column = _JUDGES.get(self._recipe.judge, "") if name == _JUDGE else self._recipe.maps.get(name, "")
        chosen = say(column, "bold") if column else Text("—", "dim")
        return [Text(_QUESTIONS[name]), chosen, say(self._examples.get(column, ""), "dim")]

    def _try(self) -> None:
        self._examples = {column: self._draft.example(column) for column in self._recipe.maps.values()}
        try:
            summary, self._rows = self._draft.preview(self._recipe)
            part = "The first" if summary.counts["trials"] < self._draft.records else "It gives"
            found = f"{part} {counted(summary.counts['trials'], 'trial')}: {quadrant_counts(summary.counts)}."
            self._result = Text.assemble((found, "bold green"), (f" {BY_MEANING}" if summary.notices else "", "yellow"))
        except CafaError as error:
            advice = error.advice if isinstance(error, UnmappedError) else str(error)
            self._result, self._rows = say(advice, "bold yellow"), Table([], [])
        self._grid.show(len(_NAMES), self._grid.row)
        self._preview.redraw()

    def _preview_lines(self, width: int, _height: int) -> list[Text]:
        room = (width - 30) // 2

        def line(cells: Sequence[Text]) -> Text:
            return Text(" ").join([Text(), *map(fit, cells, (14, 4, 5, room, room))])

        lines = [Text("─" * width, "dim"), *paragraph(self._result, self.console, width)]
        lines += [line([Text(name, "bold") for name in self._rows.columns])]
        for test, text, audio, said, heard in self._rows.rows:
            lines.append(
                line([say(test), _MARKS.get(text, Text("?")), _MARKS.get(audio, Text("?")), say(said), say(heard)])
            )
        return lines

    def action_move(self, rows: int) -> None:
        self._grid.move(rows)

    def action_choose(self, step: int) -> None:
        """A step of 0 chooses none."""
        name, recipe = _NAMES[self._grid.row], self._recipe
        options = list(_JUDGES) if name == _JUDGE else ["", *self._draft.columns]
        current = recipe.judge if name == _JUDGE else recipe.maps.get(name, "")
        chosen = options[(options.index(current) + step) % len(options)] if step and current in options else ""
        if name == _JUDGE:
            self._recipe = replace(recipe, judge=chosen)
        else:
            self._recipe = replace(
                recipe, maps={key: value for key, value in (recipe.maps | {name: chosen}).items() if value}
            )
        self._try()

    def action_accept(self) -> None:
        if self._rows.rows:
            self.exit(self._recipe)
        else:
            self.bell()
