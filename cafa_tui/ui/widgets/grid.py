"""A table of any length, which holds only the rows in sight."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from cafa_tui.reports.tables import say
from cafa_tui.ui.widgets.lines import fit, strip

_GUTTER = 2


class Column(NamedTuple):
    title: str
    width: int
    key: str = ""
    stretch: int = 0
    """Its share of the room that is left over."""
    right: bool = False


def numbers(title: str, written: Iterable[str]) -> Column:
    """A column that is wide enough for each of them, since a number that is cut is another number."""
    return Column(title, max(map(len, [title, *written])), right=True)


class Grid(ScrollView, can_focus=False):
    """`cells` is called while painting, so it must not query: `prepare` is told beforehand which rows are needed."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES = {"grid--heading", "grid--cursor"}

    @dataclass
    class Clicked(Message):
        grid: "Grid"
        row: int | None
        """None for the heading."""
        column: Column
        double: bool

    def __init__(
        self,
        columns: Callable[[int], Sequence[Column]],
        cells: Callable[[int, Sequence[Column]], Sequence[Text]],
        id: str | None = None,
        by_cell: bool = False,
        headed: bool = True,
    ) -> None:
        super().__init__(id=id)
        self._columns, self._cells, self.by_cell = columns, cells, by_cell
        self._head, self._gap = int(headed), 1
        self.prepare: Callable[[int, int], None] = lambda _start, _stop: None
        self.is_marked: Callable[[int], bool] = lambda _row: False
        self.count = self.row = self.column = 0
        self.active = True
        self.empty = ""
        self.columns: list[Column] = []
        self._first = 1
        """The first column after the frozen one, when not all of them fit."""
        self._strips: dict[int, Strip] = {}

    @property
    def _rows_in_sight(self) -> int:
        return max(self.size.height - self._head, 1)

    def show(self, count: int, row: int = 0, empty: str = "") -> None:
        self.count, self.empty = count, empty
        self.virtual_size = Size(0, count + self._head)
        self.redraw()
        self.go(row)

    def redraw(self) -> None:
        width = (self.size.width or self.app.size.width) - 1
        wanted, self._gap = self._columns(width), 2 if width >= 150 else 1
        spare = max(width - _GUTTER - sum(column.width + self._gap for column in wanted), 0)
        shares = sum(column.stretch for column in wanted) or 1
        self.columns = [column._replace(width=column.width + spare * column.stretch // shares) for column in wanted]
        self.column = min(self.column, max(len(wanted) - 1, 0))
        self._first = max(min(self._first, self.column), 1)
        self._strips.clear()
        self._prepare()
        self.refresh()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def _prepare(self) -> None:
        top = min(self.scroll_offset.y, max(self.count - self._rows_in_sight, 0))
        self.prepare(top, min(top + self._rows_in_sight, self.count))

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._prepare()

    def on_resize(self) -> None:
        self.redraw()
        self.go(self.row)

    def redraw_row(self, row: int) -> None:
        self._strips.pop(row, None)
        self.refresh(Region(0, row - self.scroll_offset.y + self._head, self.size.width, 1))

    def go(self, row: int) -> None:
        """Keeps a row or two in sight on either side, so that people see what they have just done and what is next."""
        old, self.row = self.row, max(0, min(row, self.count - 1))
        margin = min(2, (self._rows_in_sight - 1) // 3)
        top = max(min(self.scroll_offset.y, self.row - margin), self.row + margin + 1 - self._rows_in_sight, 0)
        self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.redraw_row(old)
        self.redraw_row(self.row)

    def move(self, rows: int) -> None:
        self.go(self.row + rows)

    def page(self, pages: int) -> None:
        self.move(pages * self._rows_in_sight)

    def sideways(self, step: int) -> None:
        self.column = max(0, min(self.column + step, len(self.columns) - 1))
        while self._first < self.column and self._edges()[self.column] > self.size.width:
            self._first += 1
        self.redraw()

    def _edges(self) -> dict[int, int]:
        """Where each column that has not scrolled away ends."""
        edges, x = {}, _GUTTER
        for place, column in enumerate(self.columns):
            if place == 0 or place >= self._first:
                edges[place] = x = x + column.width + self._gap
        return edges

    def _line(self, gutter: str, cells: Sequence[Text], chosen: int | None = None) -> Text:
        line = Text(gutter)
        for place in self._edges():
            if place < len(cells) and line.cell_len < self.size.width:
                text = fit(cells[place], self.columns[place].width, self.columns[place].right)
                if place == chosen:
                    text = Text.assemble((text.plain, "bold reverse"))
                line.append(text).append(" " * self._gap)
        return line

    def render_line(self, y: int) -> Strip:
        row, console, width = self.scroll_offset.y + y - self._head, self.app.console, self.size.width
        if y < self._head:
            heading = self._line("‹ " if self._first > 1 else "  ", [say(column.title) for column in self.columns])
            if max(self._edges().values(), default=0) > width + self._gap:
                heading = Text.assemble(fit(heading, width - 3), " ›")
            return strip(heading, console, width, self.rich_style + self.get_component_rich_style("grid--heading"))
        if row >= self.count:
            return strip(say(f"  {self.empty}" if y == 2 and not self.count else ""), console, width, self.rich_style)
        if row not in self._strips:
            if len(self._strips) > 500:
                self._strips.clear()
            current = row == self.row and self.active
            gutter = ("▶" if current else " ") + ("●" if self.is_marked(row) else " ")
            line = self._line(gutter, self._cells(row, self.columns), self.column if current and self.by_cell else None)
            style = self.get_component_rich_style("grid--cursor") if current else self.rich_style
            self._strips[row] = strip(line, console, width, style)
        return self._strips[row]

    def on_click(self, event: events.Click) -> None:
        row = self.scroll_offset.y + event.y - self._head
        on_row = event.y >= self._head
        if self.columns and (not on_row or row < self.count):
            edges = self._edges()
            place = next((place for place, edge in edges.items() if event.x < edge), max(edges))
            if on_row:
                self.column = place
                old, self.row = self.row, row
                self.redraw_row(old)
                self.redraw_row(row)
            self.post_message(self.Clicked(self, row if on_row else None, self.columns[place], event.chain > 1))
