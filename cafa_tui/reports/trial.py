"""One trial's drill-down as a page and as JSON."""

from typing import Any

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from cafa_tui.model import BY_MEANING, EXPLANATIONS, TIERS
from cafa_tui.reports.clips import Waveform
from cafa_tui.reports.diffs import LEGEND, Alignment, outcome_text, sentence, status_text, what_changed
from cafa_tui.reports.figures import NAMES
from cafa_tui.reports.tables import COLOURS, TIER_STYLES, history_table, say, table, tier_text
from cafa_tui.reports.text import UNDEFINED, counted, decimal, percent
from cafa_tui.review.releases.past import Past
from cafa_tui.review.trials.clip import Clip, better_alternative
from cafa_tui.review.trials.drilldown import Drilldown
from cafa_tui.review.trials.trial import Trial
from cafa_tui.scoring.causes.naming import CAUSES
from cafa_tui.scoring.entities.cells import COSTS, EntityRow
from cafa_tui.scoring.masking import masks

_MOST_ROWS = 40
_FIELDS = (
    *("trial_no", "test_id", "condition", "attribution", "impact_level", "labelled_by", "disputed", "second_look"),
    *("expected_intent", "predicted_intent", "text_control_pass", "audio_task_success", "wer", "substitutions"),
    *("deletions", "insertions", "ceer", "ceer_error_count", "ceer_reference_count", "semantic_wer", "entity_wer"),
)


def label_sentence(trial: Trial) -> str:
    if trial["disputed"]:
        return f"{trial.tier} stands, disputed: {trial['labelled_by']}"
    return f"{trial.tier} {TIERS[trial.tier]}, by {trial['labelled_by']}" if trial.tier else "no tier yet"


def why_sentence(trial: Trial) -> str:
    """A guess says that it is one."""
    cause = trial["failure_cause"]
    if not (cause and trial.culprit and trial.evidence.words[1]):
        return CAUSES[cause].meaning if cause else ""
    return (
        f"{CAUSES[cause].meaning}: {trial.culprit[:200]} "
        f"({'proved by replay' if trial['culprit_proved'] else 'a guess'})"
    )


def consequence_sentence(trial: Trial) -> str:
    expected, predicted = trial.shown("expected_intent"), trial.shown("predicted_intent")
    taken = f"{expected} → {predicted}" if predicted and expected != predicted else ""
    return ", ".join(filter(None, (taken, trial["entity_changes"]))) or "the same words"


def fix_sentence(trial: Trial) -> str:
    return f"{trial['fix_group']}. {CAUSES[trial['failure_cause']].remedy}" if trial["failure_cause"] else ""


def words_sentence(trial: Trial) -> str:
    edits = ", ".join(f"{trial[name]} {name[0].upper()}" for name in ("substitutions", "deletions", "insertions"))
    return f"WER {percent(trial['wer'])} ({edits} over {counted(trial['reference_words'], 'word')})"


def entities_sentence(trial: Trial) -> str:
    if trial["ceer_reference_count"] is None:
        return "not annotated, so outside CEER"
    errors = counted(trial["ceer_error_count"], "error")
    return f"CEER {decimal(trial['ceer'])} ({errors} over {trial['ceer_reference_count']} expected)"


def meaning_sentence(trial: Trial) -> str:
    if trial.evidence.meaning is None:
        return f"not analysed: {trial['spoken_language']} has no rules"
    return f"semantic WER {percent(trial['semantic_wer'])}, entity WER {percent(trial['entity_wer'])}"


def _heading(title: str, remark: str = "") -> Rule:
    return Rule(Text.assemble((title, "bold"), say(f"  {remark}" if remark else "")), align="left", style="dim")


def _summary(page: Drilldown) -> Table:
    trial, attribution = page.trial, page.trial["attribution"]
    label = say(label_sentence(trial), TIER_STYLES.get(trial.tier or "", ""))
    if page.suggestion:
        label.append(say(f" · suggested {page.suggestion.tier}: {page.suggestion.reason}", "italic"))
    intents = trial.shown("expected_intent"), trial.shown("predicted_intent")
    rows: list[tuple[str, object]] = [
        ("Trial", say(f"{trial['test_id']} under {trial['condition']}", "bold")),
        ("Whose", Text.assemble((attribution, COLOURS.get(attribution, "")), f": {EXPLANATIONS[attribution]}")),
        (
            "Outcome",
            Text.assemble(
                outcome_text("text control", trial["text_control_pass"]),
                "  ",
                outcome_text("audio path", trial["audio_task_success"]),
            ),
        ),
        ("Judged", say(BY_MEANING, "yellow") if trial.session.file.judged_by else ""),
        ("Intent", say(f"expected {intents[0] or '∅'}, got {intents[1] or '∅'}") if any(intents) else ""),
        ("Why", say(why_sentence(trial), "bold")),
        ("", better_alternative(trial)),
        ("Fix", fix_sentence(trial)),
        ("Tier", label),
        ("Check", say(f"worth a second look: {trial['second_look']}", "yellow") if trial["second_look"] else ""),
        ("Owner", trial.owner),
        ("Note", trial.note),
    ]
    return table(["", ""], [(Text(name, "dim"), value) for name, value in rows if value])


def _entity_table(rows: list[EntityRow], headings: list[str]) -> list[RenderableType]:
    more = [f"{len(rows) - _MOST_ROWS:,} more; show --json has them all."] if len(rows) > _MOST_ROWS else []
    rows = sorted(rows, key=lambda row: not COSTS[row.status])[:_MOST_ROWS] if more else rows
    cells = [
        [row.name, row.expected or "∅", row.predicted or "∅", status_text(row), COSTS[row.status]][: len(headings)]
        for row in rows
    ]
    return [table(headings, cells, right=[4]), *more] if rows else []


def _trial_table(trials: list[Trial], current: Trial, roomy: bool, with_test: bool = False) -> Table:
    def name(trial: Trial) -> str:
        return (f"{trial['test_id']} " if with_test else "") + str(trial["condition"])

    rows = [
        [
            say(("▶ " if trial.number == current.number and trial.session is current.session else "  ") + name(trial)),
            Text(NAMES[trial["attribution"]], COLOURS.get(trial["attribution"], "")),
            tier_text(trial.tier),
            percent(trial["wer"]),
            Text("\n").join(
                [what_changed(trial), *([sentence(trial, 1, 100)] if roomy and trial["word_errors"] else [])]
            ),
        ]
        for trial in trials
    ]
    return table([""] * 5, rows)


def turn_marks(dialogue: list[Trial]) -> list[str]:
    """Once a turn has failed, the call is off its path, and later failures may only follow from that."""
    first = next((turn for turn in dialogue if turn["is_failure"]), None)
    return ["first failure" if turn is first else "follows it" if turn["is_failure"] else "" for turn in dialogue]


def _dialogue(page: Drilldown) -> list[RenderableType]:
    rows = [
        [
            say(("▶ " if turn.number == page.trial.number else "  ") + turn.shown("turn")),
            outcome_text("", turn["audio_task_success"]),
            Text("\n").join([sentence(turn, 0, 200), *([sentence(turn, 1, 200)] if turn["word_errors"] else [])]),
            Text(mark, "bold red" if mark == "first failure" else "dim"),
        ]
        for turn, mark in zip(page.dialogue, turn_marks(page.dialogue), strict=True)
    ]
    return [_heading("The call", counted(len(rows), "turn")), table([""] * 4, rows), ""] if len(rows) > 1 else []


def _past(past: Past) -> list[RenderableType]:
    runs = [
        [
            row["run"],
            Text(NAMES.get(row["attribution"], "not run"), COLOURS.get(row["attribution"], "dim")),
            tier_text(row["tier"]),
        ]
        for row in past.runs
    ]
    findings = [say(f"{each.id} {each.title} ({each.owner or 'no owner'})", "bold") for each in past.findings]
    waivers = [say(f"Waived {each}") for each in past.waived]
    return [_heading("Across the releases"), *findings, *waivers, table([""] * 3, runs), ""]


def evidence_sections(page: Drilldown, roomy: bool = False) -> Group:
    trial = page.trial
    clip: list[RenderableType] = (
        [_heading("Clip", page.clip.name), Waveform(page.clip, 6 if roomy else 2), ""] if page.clip else []
    )
    return Group(
        _summary(page),
        "",
        _heading("Words", words_sentence(trial)),
        Alignment(trial.steps),
        *([Text(LEGEND, "dim")] if trial["word_errors"] else []),
        *([Text(f"{masks.LEGEND} · v or --reveal shows them", "dim")] if trial.is_masked else []),
        "",
        *clip,
        _heading("Entities", entities_sentence(trial)),
        *_entity_table(trial.entities, ["Entity", "Expected", "Found", "Result", "Errors"]),
        "",
        _heading("From text", meaning_sentence(trial)),
        *_entity_table(trial.text_entities, ["Kind", "Said", "Heard", "Result"]),
        "",
    )


def context_sections(page: Drilldown, roomy: bool = False) -> Group:
    """With room, each other trial also shows all that was heard."""
    trial = page.trial
    parts: list[RenderableType] = [
        *_dialogue(page),
        _heading("This test under each condition", "quadrant, tier, WER"),
        _trial_table(page.siblings, trial, roomy),
        "",
    ]
    if page.past:
        parts += _past(page.past)
    if other := trial.session.baseline:
        found = _trial_table([page.baseline], trial, roomy) if page.baseline else "It has no such trial."
        parts += [_heading("In the baseline", other.file.name), found, ""]
    if trial.changes and trial["audio_task_success"] is False:
        count = "still being looked for" if page.similar_count is None else counted(page.similar_count, "other")
        parts += [_heading("Failures with the same confusion", count)]
        parts += ([_trial_table(page.similar, trial, roomy, with_test=True)] if page.similar else []) + [""]
    parts += [_heading("Label history", "" if page.history else "none")]
    parts += ([history_table(page.history, with_trial=False)] if page.history else []) + [""]
    columns = [(Text(name, "dim"), value[:2000] or UNDEFINED) for name, value in page.columns.items()]
    return Group(*parts, _heading("Other columns"), table(["", ""], columns))


def _brief(trial: Trial) -> dict[str, Any]:
    fields = {name: trial[name] and trial.shown(name) if name.endswith("_intent") else trial[name] for name in _FIELDS}
    return fields | {"reference_text": trial.said, "asr_transcript": trial.heard, "changes": trial.changes}


def _clip_json(clip: Clip) -> dict[str, Any]:
    measured = {name: value for name, value in clip.sound._asdict().items() if name != "peaks"} if clip.sound else {}
    return measured | {"trouble": clip.trouble or None, "reason": clip.reason or None, "culprit": clip.culprit}


def trial_json(page: Drilldown) -> dict[str, Any]:
    trial = page.trial
    return _brief(trial) | {
        **{name: trial[name] for name in ("failure_cause", "culprit_proved", "fix_group")},
        **{name: trial[name] and trial.shown(name) for name in ("culprit_words", "culprit_heard")},
        "clip": page.clip and _clip_json(page.clip),
        "note": trial.note or None,
        "owner": trial.owner or None,
        "suggestion": page.suggestion and page.suggestion._asdict(),
        "alignment": [
            {"op": op, "said": said and said.text, "heard": heard and heard.text} for op, said, heard in trial.steps
        ],
        "entities": [row._asdict() | {"errors": COSTS[row.status]} for row in trial.entities],
        "text_entities": [row._asdict() for row in trial.text_entities] if trial.evidence.meaning else None,
        "conditions": list(map(_brief, page.siblings)),
        "dialogue": [
            _brief(turn) | {"turn": turn.shown("turn"), "mark": mark or None}
            for turn, mark in zip(page.dialogue, turn_marks(page.dialogue), strict=True)
        ],
        "releases": page.past and page.past.runs,
        "findings": [each.id for each in page.past.findings] if page.past else [],
        "baseline": page.baseline and _brief(page.baseline),
        "similar_count": page.similar_count,
        "similar": list(map(_brief, page.similar)),
        "history": page.history,
        "columns": page.columns,
        "command": trial.command,
    }
