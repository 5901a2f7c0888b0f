"""Widgets that draw lines of Rich text, which is never parsed as markup."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget


@dataclass
class Asked(Message):
    """Someone clicked what a key also does."""

    action: str
    argument: object = None


def clickable(text: Text, action: str, argument: object = None) -> Text:
    text.stylize(Style(meta={"asked": (action, argument)}))
    return text


def fit(text: Text, width: int, right: bool = False) -> Text:
    """Exactly `width` cells wide."""
    fitted = text[: 4 * width] if len(text) > 4 * width else text.copy()
    fitted.truncate(max(width, 0), overflow="ellipsis" if width > 0 else "crop")
    padding = " " * (width - fitted.cell_len)
    return Text.assemble(padding, fitted) if right else Text.assemble(fitted, padding)


def spread(left: Text, right: Text, width: int, fill: Text | None = None) -> Text:
    """Two texts at the ends of a line. The left one gives way."""
    room = max(width - right.cell_len, 0)
    if left.cell_len >= room:
        return fit(Text.assemble(fit(left, room - 1), " ", right), width)
    gap = room - left.cell_len
    return Text.assemble(left, Text(fill.plain * gap, fill.style) if fill else " " * gap, right)


def paragraph(text: Text, console: Console, width: int) -> list[Text]:
    """Wrapped, with a margin on either side."""
    return [Text.assemble(" ", line) for line in text.wrap(console, max(width - 2, 9))]


def strip(text: Text, console: Console, width: int, style: Style) -> Strip:
    return Strip(Text.assemble(text).render(console)).apply_style(style).adjust_cell_length(width, style)


class Lines(Widget):
    """Draws what a function returns for its size. The function is called at most once for each `redraw`."""

    ALLOW_SELECT = False

    def __init__(self, draw: Callable[[int, int], Sequence[Text]], id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw
        self._drawn: tuple[Size, list[Strip]] | None = None

    def redraw(self) -> None:
        self._drawn = None
        self.refresh()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._drawn = None

    def render_line(self, y: int) -> Strip:
        size = self.size
        if not self._drawn or self._drawn[0] != size:
            self._drawn = size, self._strips(*size)
        return self._drawn[1][min(y, size.height)]

    def _strips(self, width: int, height: int) -> list[Strip]:
        """One for each line, and a blank one after them."""
        lines, console, style = self._draw(width, height)[:height], self.app.console, self.rich_style
        fitted = [fit(line, width) if cell_len(line.plain.rstrip()) > width else line for line in lines]
        strips = [strip(line, console, width, style) for line in fitted]
        return strips + [Strip.blank(width, style)] * (height + 1 - len(strips))

    def on_click(self, event: events.Click) -> None:
        if asked := event.style.meta.get("asked"):
            self.post_message(Asked(*asked))


class Page(ScrollView, can_focus=False):
    """Scrolls through a Rich renderable, which is laid out once for each width."""

    ALLOW_SELECT = False

    def __init__(self, build: Callable[[int], RenderableType]) -> None:
        super().__init__()
        self._build = build
        self._strips: list[Strip] = []

    def redraw(self) -> None:
        width, console = self.scrollable_content_region.width - 1, self.app.console
        if width > 10:
            options = console.options.update(width=width, height=None, highlight=False, markup=False)
            self._strips = Strip.from_lines(console.render_lines(self._build(width), options))
            self.virtual_size = Size(width, len(self._strips))
            self.refresh()

    def on_resize(self) -> None:
        self.redraw()

    def move(self, lines: int) -> None:
        self.scroll_to(y=max(0, min(self.scroll_y + lines, self.max_scroll_y)), animate=False, immediate=True)

    def page(self, pages: int) -> None:
        self.move(pages * max(self.size.height - 1, 1))

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        line = self._strips[y] if y < len(self._strips) else Strip([])
        return line.apply_style(self.rich_style).adjust_cell_length(self.size.width, self.rich_style)
