"""What was said beside what was heard. Brackets and letters carry the meaning, and colour only helps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from rapidfuzz.distance.Levenshtein import opcodes
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from cafa_tui.reports.tables import say
from cafa_tui.reports.text import plain
from cafa_tui.review.trials.trial import Trial
from cafa_tui.scoring.entities.cells import COSTS, EntityRow
from cafa_tui.scoring.evidence import Step, Token
from cafa_tui.scoring.masking.masks import FILLER

_SIDES = (("[-", "-]", "red"), ("{+", "+}", "cyan"))
_GUTTER = ("said   ", "heard  ", "       ")
_MOST_WORDS = 400
LEGEND = "S substituted · D deleted · I inserted · ! an entity changed here"


def is_critical(step: Step) -> bool:
    return step.op != "=" and any(token and token.critical for token in (step.said, step.heard))


def sentence(trial: Trial, side: int, room: int | None = None) -> Text:
    """One text with its errors in brackets. Given little `room`, it starts shortly before the culprit."""
    opening, closing, colour = _SIDES[side]
    steps, text = trial.steps, Text()
    if room is not None:
        said = [place for place, step in enumerate(steps) if step.said]
        first = next((place for place, step in enumerate(steps) if step.op != "="), 0)
        first = said[min(trial.culprits[0][0], len(said) - 1)] if trial.culprits and said else first
        start = max(first - 3, 0) if max(map(cell_len, trial.evidence.texts)) + 8 > room else 0
        steps, text = steps[start : start + room], Text("…" if start else "")
    spoken = [(step, token) for step in steps if isinstance(token := step[side + 1], Token)]
    for wrong, group in groupby(spoken, lambda pair: pair[0].op != "="):
        for place, (step, token) in enumerate(group):
            if place and token.hidden and token.text == FILLER:
                continue
            text.append(plain(token.before))
            text.append(opening if wrong and not place else "", colour)
            text.append(plain(token.text), f"bold reverse {colour}" if is_critical(step) else colour if wrong else "")
        text.append(closing if wrong else "", colour)
    text.append(plain(trial.evidence.ending(side)))
    return text if text.plain.strip() else Text("(nothing)", "dim italic")


def _word(step: Step, side: int) -> Text:
    token, other = (step.heard, step.said) if side else (step.said, step.heard)
    if token is None:
        return Text("∅", "dim")
    if step.op == "=":
        return say(token.text)
    word = say(token.text, f"{'bold reverse ' if is_critical(step) else ''}{_SIDES[side][2]}")
    if other and len(token.text) < 100 and not (token.hidden or other.hidden):
        for tag, start, end, _, _ in opcodes(list(map(str.lower, token.text)), list(map(str.lower, other.text))):
            word.stylize("underline" if tag != "equal" else "", int(start), int(end))
    return word


def _columns(steps: list[Step]) -> Iterator[tuple[Text, Text, Text]]:
    """Of a long turn, only the first errors, each with a few words on either side."""
    shown: Sequence[int] = range(len(steps))
    if len(steps) > _MOST_WORDS:
        near = {place + by for place, step in enumerate(steps) if step.op != "=" for by in range(-3, 4)}
        shown = [place for place in shown if place in near][:_MOST_WORDS] or shown[:_MOST_WORDS]
    expected = 0
    for place in [*shown, len(steps)]:
        if place > expected:
            yield Text(f"…{place - expected:,} more…", "dim"), Text("…", "dim"), Text()
        for step in steps[place : place + 1]:
            mark = "" if step.op == "=" else step.op + ("!" if is_critical(step) else "")
            yield _word(step, 0), _word(step, 1), Text(mark, "bold" if is_critical(step) else "dim")
        expected = place + 1


@dataclass
class Alignment:
    """Word under word, wrapped by the cells that each word fills."""

    steps: list[Step]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        room = max(options.max_width - len(_GUTTER[0]), 4)
        blocks: list[list[Text]] = []
        used = room
        for column in _columns(self.steps):
            width = min(max(part.cell_len for part in column), room)
            if used + width > room:
                blocks.append([Text.assemble((label, "dim")) for label in _GUTTER])
                used = 0
            for line, part in zip(blocks[-1], column, strict=True):
                part.truncate(width, overflow="ellipsis")
                line.append(" " if used else "").append(part).append(" " * (width - part.cell_len))
            used += width + 1
        for line in (line for block in blocks for line in block):
            line.no_wrap = True
            yield line
        if not blocks:
            yield Text("Nothing was said or heard.", "dim")


def status_text(row: EntityRow) -> Text:
    return Text(row.status, "bold red" if COSTS[row.status] else "dim")


def shortened(confusion: str, width: int) -> str:
    """Takes from the longer side first, so that both what was said and what was heard stay in sight."""
    said, arrow, heard = plain(confusion).partition(" → ")
    sides, room = [Text(said), Text(heard)], width - len(arrow)
    for side, other in (sides, sides[::-1]) if arrow else ():
        side.truncate(max(room - other.cell_len, room // 2, 1), overflow="ellipsis")
    return f"{sides[0].plain}{arrow}{sides[1].plain}"


def what_changed(trial: Trial, width: int = 400) -> Text:
    """A culprit leads, in bold, and is marked as a guess unless it was proved or nothing else differs."""
    if trial.changes:
        first, *others = trial.changes[:20]
        blamed = len(trial.culprits) if trial.evidence.words[1] else 0
        mark = "?" if blamed and others and not trial["culprit_proved"] else ""
        text = say(shortened(first, width - 2 * bool(others) - len(mark)) + mark, "bold" if blamed else "")
        return Text(", ").join(
            [text, *(say(each, "dim" if 0 < blamed <= place else "") for place, each in enumerate(others, 1))]
        )
    return Text("format only" if trial["word_errors"] else "heard word for word", "dim")


def outcome_text(label: str, passed: bool | None) -> Text:
    mark, style = {True: ("✓", "green"), False: ("✗", "bold red"), None: ("?", "yellow")}[passed]
    return Text(f"{label} {mark}", style)
