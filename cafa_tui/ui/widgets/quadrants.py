"""The top of the Triage view: the four quadrants, and the metrics."""

import re
from collections.abc import Mapping

from rich.text import Text

from cafa_tui.model import EXPLANATIONS, INCOMPLETE, Row
from cafa_tui.reports import figures
from cafa_tui.reports.figures import Figure
from cafa_tui.reports.tables import COLOURS, say
from cafa_tui.reports.text import bar, percent
from cafa_tui.ui.state.app_state import AppState
from cafa_tui.ui.widgets.lines import clickable, fit, spread

_AXIS = 13
_BESIDE = 130
"""From this width on, the metrics stand beside the quadrants."""


def _is_tall(height: int) -> bool:
    return height >= 34


def top_height(state: AppState, width: int, height: int) -> int:
    quadrants, weights = 7 if _is_tall(height) else 5, bool(state.session.policy.custom_weights)
    return max(quadrants, 6 + weights) if width >= _BESIDE else quadrants + 2 + weights


def _box(metrics: Row, owners: Mapping[str, str], name: str, width: int, chosen: bool, tall: bool) -> list[Text]:
    colour = COLOURS[name]
    top_left, top_right, bottom_left, bottom_right, across, down = "┏┓┗┛━┃" if chosen else "╭╮╰╯─│"
    count, waiting = figures.count_of(metrics, name), figures.unlabelled_in(metrics, name)
    owner = say(owners[name] or "no action")
    remaining = Text.assemble(" ", (f"{waiting:,} to label", "bold"), " ") if waiting else Text()

    def edge(opening: str, left: Text, right: Text, closing: str, fill: str = across) -> Text:
        inside = spread(
            Text.assemble(" ", left, (" " if left.cell_len + right.cell_len < width - 3 else "")),
            right,
            width - 2,
            Text(fill, colour),
        )
        return clickable(Text.assemble((opening, colour), inside, (closing, colour)), "quadrant", name)

    title = Text(name, f"bold {colour}{' reverse' * chosen}")
    title.stylize("underline", 0, 1)
    share = Text(f"{percent(count / metrics['n'])} ", "dim")
    return [
        edge(top_left, title, Text(f" {count:,} ", "bold"), top_right),
        *([edge(down, Text(EXPLANATIONS[name], "dim"), share if width > 44 else Text(), down, " ")] if tall else []),
        edge(bottom_left, owner, remaining, bottom_right),
    ]


def _quadrants_width(width: int) -> int:
    return width - 1 if width < _BESIDE else min(width - 52, 120)


def quadrant_lines(metrics: Row, owners: Mapping[str, str], chosen: str | None, width: int, height: int) -> list[Text]:
    """For a screen of this size."""
    each, tall = (_quadrants_width(width) - _AXIS) // 2, _is_tall(height)
    incomplete = metrics["incomplete_count"]
    corner = Text(f" {incomplete:,} incomplete", "bold yellow") if incomplete else Text()
    first = spread(clickable(corner, "quadrant", INCOMPLETE), Text(), max(_AXIS + 2, corner.cell_len + 2))
    lines = [
        Text.assemble(fit(Text.assemble(first, ("audio passes", "dim")), _AXIS + each + 2), ("audio fails", "dim"))
    ]
    for heading, names in zip((" text passes", " text fails"), figures.GRID, strict=True):
        left, right = (_box(metrics, owners, name, each, name == chosen, tall) for name in names)
        for place, parts in enumerate(zip(left, right, strict=True)):
            lines.append(Text.assemble(fit(Text(heading if place == tall else "", "dim"), _AXIS), *parts))
    return lines


def _figure(figure: Figure, name_width: int = 0) -> Text:
    if not figure.name:
        return Text(f"{'':<{name_width + bool(name_width)}}({figure.value} {figure.over})", "dim")
    return Text.assemble(f"{figure.name:<{name_width}} ", (figure.value, "bold"), (f" {figure.over}".rstrip(), "dim"))


def _progress(metrics: Row, room: int) -> Text:
    total, waiting = figures.failures(metrics), metrics["unlabelled_failure_count"]
    if not waiting and metrics["labelled_count"] < metrics["n"]:
        return clickable(Text.assemble(("P", "bold blue"), (" labels the passes", "bold")), "passing")
    if not waiting:
        return Text("all labelled ✓", "green")
    words = f"{figures.coverage(metrics)} labelled" if room > 36 else f"{waiting:,} to label"
    drawn = bar(total - waiting, max(min(room - len(words) - 2, 24), 0), total).replace(" ", "░")
    return Text.assemble((drawn, "blue"), " ", words)


def _metrics_below(metrics: Row, first: list[Figure], second: list[Figure], room: int) -> list[Text]:
    """Two lines. Where they are tight, words and the repeated count of trials give way, so that no number is cut."""

    def line(row: list[Figure]) -> Text:
        return Text("  ").join(map(_figure, row))

    def with_progress(text: Text) -> Text:
        return text.append("  ").append(_progress(metrics, room - text.cell_len))

    (ifr, wer, ceer), (cier, labelled) = first, second
    terse = ceer._replace(over=re.sub(r"(?<=\d) \w+$", "", ceer.over))
    upper = first, [ifr, wer._replace(over="mean"), ceer], [ifr, wer._replace(over=""), terse]
    lower = (
        second,
        [cier._replace(over=re.sub(r"( of)? [\d,]+$", "", cier.over)), labelled],
        [cier._replace(over=""), labelled],
    )
    forms = [line(row) for row in upper], [with_progress(line(row)) for row in lower]
    return [next((text for text in texts if text.cell_len <= room), texts[-1]) for texts in forms]


def top_lines(state: AppState, chosen: str | None, width: int, screen_height: int) -> list[Text]:
    metrics = state.metrics
    left = quadrant_lines(metrics, state.session.policy.owners, chosen, width, screen_height)
    ifr, *scored = figures.headline(metrics)
    first = [ifr, *(figure if state.scored else Figure(figure.name, "…", "scoring") for figure in scored)]
    second = [figures.cier(metrics), figures.labelled_cier(metrics)]
    if figures.is_estimated(metrics):
        second[1] = Figure("", "sample of", f"{metrics['sample_labelled_count']:,}")
    weights = [say(state.session.policy.custom_weights, "yellow")] if state.session.policy.custom_weights else []
    if width < _BESIDE:
        lines = _metrics_below(metrics, first, second, width - 1) + weights
        return left + [Text.assemble(" ", line) for line in lines]
    split = _quadrants_width(width)
    beside = [*(_figure(figure, 8) for figure in first + second), _progress(metrics, width - split - 3), *weights]
    left += [Text()] * (len(beside) - len(left))
    beside = [Text()] * (len(left) - len(beside)) + beside
    return [Text.assemble(fit(line, split + 3), figure) for line, figure in zip(left, beside, strict=True)]
