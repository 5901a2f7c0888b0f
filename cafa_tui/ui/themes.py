"""The themes. Reports name the terminal's sixteen colours, and each theme says what those are."""

from typing import Any

from rich.terminal_theme import TerminalTheme
from textual.app import App
from textual.color import Color
from textual.theme import Theme

from cafa_tui.errors import CafaError

# Background, foreground, bars, cursor row, accent; then red, green, yellow, blue, magenta, cyan.
_COLOURS = {
    "dark": "#14181f #e4e8ee #262d3a #31415e #7ab8ff #ff8078 #7ee08a #f2cc60 #7ab8ff #e0a0ff #62d8e0",
    "light": "#ffffff #15191f #e2e6ec #cfe0fa #0b57c2 #b8141f #136c2e #7a5600 #0b57c2 #7d2bb8 #00677a",
    "high-contrast": "#000000 #ffffff #303030 #0000af #ffff00 #ff8787 #5fff5f #ffff00 #87d7ff #ffafff #00ffff",
}
NAMES = list(_COLOURS)


def use(app: App[Any], name: str) -> None:
    if name not in _COLOURS:
        raise CafaError(f"There is no theme called {name!r}.", f"Choose {', '.join(NAMES)}.")
    background, foreground, panel, cursor, accent, *hues = _COLOURS[name].split()
    theme = Theme(
        name,
        primary=accent,
        accent=accent,
        secondary=cursor,
        background=background,
        surface=background,
        panel=panel,
        foreground=foreground,
        dark=name != "light",
    )
    back, fore, *palette = (Color.parse(colour).rgb for colour in (background, foreground, *hues))
    app.ansi_theme_dark = app.ansi_theme_light = TerminalTheme(back, fore, [back, *palette, fore])
    app.register_theme(theme)
    app.theme = name
