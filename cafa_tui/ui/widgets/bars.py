"""The lines above and below every view."""

from collections.abc import Sequence

from rich.text import Text

from cafa_tui.reports.tables import say
from cafa_tui.reports.text import counted
from cafa_tui.ui.keys import BY_NAME
from cafa_tui.ui.state.app_state import AppState
from cafa_tui.ui.views.registry import tabs
from cafa_tui.ui.widgets.lines import clickable, fit, spread


def header(state: AppState, current: str, width: int) -> Text:
    session = state.session
    who = say(
        session.viewer.name or ("no reviewer" if width >= 90 or not state.in_workspace else "no name"),
        "bold" if session.viewer.name else "dim",
    )
    saved = Text(state.autosave.status, "bold reverse red" if state.autosave.trouble else "")
    modes = [Text("by meaning", "bold yellow")] if session.file.judged_by else []
    if session.viewer.blind:
        modes.append(Text("blind", "bold yellow"))
    if session.viewer.reveal:
        modes.append(Text("REVEALED", "bold red"))
    name = clickable(fit(who, min(who.cell_len, max(width // 7, 11))), "reviewer")
    right = Text(" · ").join([name, *modes, clickable(saved, "save")]).append(" ")
    pad = " " if width >= 100 else ""
    names = [
        clickable(Text(f"{pad}{tab}{pad}", ("bold reverse" if tab == current else "")), "view", tab)
        for tab in tabs(state.in_workspace)
    ]
    middle = Text(" ").join([Text(), *names])
    # The tabs stay where they are when the state beside them changes.
    room = max(width - middle.cell_len - max(right.cell_len, width // 7 + 14 * (width >= 100)) - 2, 0)
    title = say(session.file.name, "bold")
    size = f" · {counted(session.file.trials, 'trial')} "
    title.append(size if title.cell_len + len(size) <= room else "", "not bold")
    return spread(Text.assemble(" ", fit(title, min(title.cell_len, room)), middle), right, width)


def _hints(names: Sequence[str], room: int) -> tuple[Text, Sequence[str]]:
    """As many as fit, and the rest."""
    line = Text()
    for place, name in enumerate(names):
        shown, _, own = name.partition(" ")
        key = BY_NAME[shown]
        gap = " " if name.isdigit() and room < 90 else "  "
        hint = clickable(Text.assemble((key.shown, "bold blue"), f" {own or key.hint}"), key.action, key.argument)
        if line.cell_len + len(gap) + hint.cell_len > room:
            return line, names[place:]
        line.append(gap if place else " ").append(hint)
    return line, ()


def footer(state: AppState, status: str, hints: Sequence[str], width: int) -> list[Text]:
    """The status line, then the keys. Keys that do not fit stand at the end of the status line."""
    always, _ = _hints(("?", "q"), width)
    keys, rest = _hints(hints, width - always.cell_len - 2)
    count = len(state.notices)
    alerts = [clickable(Text(f"! {counted(count, 'notice')}", "bold yellow"), "notices")] if count else []
    right = Text("  ").join([Text(), *alerts, *([Text(state.progress, "dim")] if state.progress else [])])
    left = Text.assemble(" ", say(state.message, "bold") if state.message else say(status))
    more, _ = _hints(rest, width - left.cell_len - right.cell_len - 3)
    return [spread(left, Text.assemble(right, " ", more, " "), width), spread(keys, always.append(" "), width)]
