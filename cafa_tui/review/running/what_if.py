"""Asks an NLU about one trial, with other words in place of those heard."""

from typing import NamedTuple

from cafa_tui.errors import CafaError
from cafa_tui.review.running.both_paths import outcomes
from cafa_tui.review.trials.trial import Trial
from cafa_tui.scoring.entities.cells import EntityRow, compare, read_cell
from cafa_tui.systems.asking import Asker, Question
from cafa_tui.systems.transports import CallError


class WhatIf(NamedTuple):
    passes: bool
    intent: str
    entities: list[EntityRow]


def what_if(trial: Trial, nlu: Asker, text: str) -> WhatIf:
    """What the NLU makes of a text, had that been heard."""
    expected = trial["expected_intent"], trial["expected_entities_json"], trial["spoken_language"]
    try:
        answer = nlu.call(Question(text, expected[2]))
    except CallError as error:
        raise CafaError(trial.hide(f"The NLU {error}.")) from error
    (outcome,) = outcomes(trial.session.store, [(expected, answer)], trial.session.policy.outcome == "entities")
    rows = compare(read_cell(expected[1]) or (), read_cell(answer.entities) or (), trial.evidence.language)
    return WhatIf(outcome == "1", answer.text or "", trial.evidence.shown_rows(rows, trial.reveal))
