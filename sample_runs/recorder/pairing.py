"""One trial: the text control and the audio path, through the same NLU and the same judge."""

import json
from collections.abc import Callable, Mapping

from .suite import Case

Understanding = tuple[str, Mapping[str, object]]
"""An intent and its entities."""

Nlu = Callable[[str], Understanding]


def succeeds(case: Case, understanding: Understanding) -> bool:
    """A task succeeds when the intent is right and the entities are exactly those expected."""
    intent, entities = understanding
    return intent == case.intent and case.entities in (None, dict(entities))


def pair(case: Case, transcripts: Mapping[str, str], understand: Nlu) -> list[dict[str, str]]:
    """A test's rows, given its transcript under each condition."""
    # Asked once, so that even an NLU that samples gives every condition the same control.
    control = succeeds(case, understand(case.text))
    rows = []
    for condition, transcript in transcripts.items():
        intent, entities = understand(transcript)
        rows.append(
            {
                "test_id": case.test_id,
                "condition": condition,
                "reference_text": case.text,
                "asr_transcript": transcript,
                "expected_intent": case.intent,
                "predicted_intent": intent,
                "text_control_pass": str(int(control)),
                "audio_task_success": str(int(succeeds(case, (intent, entities)))),
                "expected_entities_json": _cell(case.entities),
                "predicted_entities_json": _cell(entities),
                "impact_level": "",
                "risk_tier": case.risk_tier,
                "language": case.language,
            }
        )
    return rows


def _cell(entities: Mapping[str, object] | None) -> str:
    return "" if entities is None else json.dumps(dict(entities), ensure_ascii=False, sort_keys=True, default=str)
