"""The foot of the Triage view: what was said beside what was heard."""

from rich.console import Console
from rich.text import Text

from cafa_tui.reports.diffs import outcome_text, sentence, status_text
from cafa_tui.reports.figures import NAMES
from cafa_tui.reports.tables import COLOURS, say
from cafa_tui.reports.trial import label_sentence
from cafa_tui.review.trials.suggestions import Suggestion
from cafa_tui.review.trials.trial import Trial
from cafa_tui.scoring.causes.naming import CAUSES
from cafa_tui.scoring.entities.cells import COSTS, EntityRow
from cafa_tui.ui.widgets.lines import clickable, fit, spread

_BORDER = "dim"
_UNANNOTATED = ("negation", "action")


def _entity_rows(trial: Trial) -> list[tuple[EntityRow, bool]]:
    """Errors first. Beside annotations, the texts add only the errors that annotations rarely cover."""
    annotated = {row.name for row in trial.entities}
    read = [row for row in trial.text_entities if row.name not in annotated]
    rows = [(row, False) for row in trial.entities]
    rows += [(row, True) for row in read if not annotated or (row.name in _UNANNOTATED and COSTS[row.status])]
    return sorted(rows, key=lambda pair: not COSTS[pair[0].status])


def _facts(trial: Trial, side: int, width: int, room: int) -> list[Text]:
    rows = _entity_rows(trial)
    names = min(max([len("intent"), *(len(row.name) for row, _ in rows)]) + 1, 14)
    outcome = ("text control", "text_control_pass") if side == 0 else ("audio path", "audio_task_success")
    intent = trial.shown(("expected_intent", "predicted_intent")[side])
    wrong = side and intent != trial.shown("expected_intent") and not trial["audio_task_success"]
    left = Text.assemble(fit(Text("intent", "dim"), names), say(intent or "∅", "bold red" if wrong else ""))
    left = left if trial["expected_intent"] or trial["predicted_intent"] else Text()
    verdict = outcome_text(outcome[0], trial[outcome[1]])
    if left.cell_len + verdict.cell_len >= width:
        verdict = outcome_text(outcome[0].split()[0], trial[outcome[1]])
    lines = [spread(left, verdict, width)]
    for place, (row, from_text) in enumerate(rows[: room - 1]):
        value = (row.expected, row.predicted)[side] or ("false" if from_text and row.name == "negation" else "∅")
        left = Text.assemble(
            fit(say(row.name, "dim"), names - 1), " ", say(value, ("bold" if COSTS[row.status] else ""))
        )
        more = len(rows) - place - 1 if place == room - 2 else 0
        remark = ", ".join((["from text"] if from_text else []) + ([f"+{more} more"] if more else []))
        lines.append(spread(left, status_text(row) if side else Text(remark, "dim"), width))
    return lines


def _remarks(trial: Trial, suggestion: Suggestion | None) -> Text:
    parts = []
    if trial["disputed"]:
        parts.append(say(f"{label_sentence(trial)}; a tier settles it", "bold yellow"))
    elif trial["unconfirmed"]:
        return Text.assemble(
            say(f"{trial.tier}? ", "bold yellow"), ("y", "bold blue"), " confirms; ", say(trial["second_look"])
        )
    elif trial.tier:
        parts.append(say(label_sentence(trial)))
    elif suggestion:
        offer = Text.assemble(
            say(f"suggested {suggestion.tier}: {suggestion.reason} ("), ("y", "bold blue"), " accepts)"
        )
        parts.append(clickable(offer, "accept"))
    if trial["second_look"]:
        parts.append(say(f"second look: {trial['second_look']}", "yellow"))
    parts += ([say(f"owner {trial.owner}")] if trial["label_owner"] else []) + (
        [say(f"“{trial.note}”")] if trial.note else []
    )
    return Text(" · ").join(parts)


def _edge(opening: str, left: Text, right: Text, closing: str, width: int) -> Text:
    left, right = (Text.assemble(" ", part, " ") if part else part for part in (left, right))
    return Text.assemble((opening, _BORDER), spread(left, right, width - 2, Text("─", _BORDER)), (closing, _BORDER))


def pane_lines(
    console: Console, trial: Trial | None, suggestion: Suggestion | None, width: int, height: int
) -> list[Text]:
    if trial is None or width < 30 or height < 4:
        return []
    widths = [(width - 1) // 2 - 3, width - (width - 1) // 2 - 4]
    room = height - 2
    most = max(
        room - 1 - min(sum(bool(COSTS[row.status]) for row, _ in _entity_rows(trial)), room // 2 - (room < 5)), 1
    )
    texts = [list(sentence(trial, side, most * (widths[side] - 4)).wrap(console, widths[side])) for side in (0, 1)]
    used = min(max(map(len, texts)), most)
    columns = []
    for side, lines in enumerate(texts):
        if len(lines) > used:
            lines[used - 1] = Text.assemble(lines[used - 1][: widths[side] - 1], "…")
        lines = (lines + [Text()] * used)[:used] + _facts(trial, side, widths[side], room - used)
        columns.append([fit(line, widths[side]) for line in (lines + [Text()] * room)[:room]])
    audio = clickable(Text.assemble(("p", "bold blue"), " plays"), "play") if trial["audio_path"] else Text()
    if trial.is_masked:
        audio = Text("  ").join(
            filter(None, [clickable(Text.assemble(("v", "bold blue"), " reveals"), "reveal"), audio])
        )
    whose = Text(trial["attribution"], COLOURS.get(trial["attribution"], ""))
    said = Text("Said", "bold")
    if (trial["risk_tier"] or "").strip().lower() in trial.session.policy.high_risk:
        said.append(f": {trial.shown('risk_tier').strip().lower()} risk", "not bold yellow")
    if said.cell_len + whose.cell_len > widths[0] - 3:
        whose.plain = NAMES[trial["attribution"]]
    top = _edge("╭", said, whose, "┬", widths[0] + 4)
    heard = Text("Heard", "bold")
    if cause := trial["failure_cause"]:
        sure = "proved" if trial["culprit_proved"] else "guess" if trial.culprits and trial.evidence.words[1] else ""
        heard.append(f": {CAUSES[cause].name}" + (f" ({sure})" if sure else ""), "not bold")
    top.append(_edge("", heard, audio, "╮", widths[1] + 4))
    body = [
        Text.assemble(("│ ", _BORDER), said, (" │ ", _BORDER), heard, (" │", _BORDER))
        for said, heard in zip(*columns, strict=True)
    ]
    return [top, *body, _edge("╰", _remarks(trial, suggestion), Text(), "╯", width)]
