"""Which columns are likely to be which, by their names. A person confirms them: an import never guesses."""

import re
from collections.abc import Sequence

from cafa_tui.runs.columns import column_name

_EXPECTED = r"(expected|gold|true|target|correct|reference)"
_TEXT = r"(text|typed|chat|control|nlu_only)"
_PASSED = r"(pass(ed)?|pass_fail|result|success|ok|outcome|status|correct|match)"
_ENTITIES = r"(entities|slots|parameters|params)(_json)?"
_WORDS = r"(text|transcript(ion)?|utterance|sentence|phrase|words)"
# The first name that fits a heading takes it, so the narrower patterns stand first.
LIKELY = {
    "test_id": r"(test|case|test_case|utt(erance)?|call|conversation|clip|sample|"
    r"record)?_?(id|no|number|name)|case|test"
    r"|test_case|clip|(audio_)?file(_?(name|path))?",
    "turn": r"turn(_(no|number|index))?",
    "condition": r"(\w+_)?(condition|channel|environment|noise)",
    "reference_text": rf"({_EXPECTED}|ref|spoken|test|user|input|caller)_{_WORDS}|reference|ref|truth|ground_truth"
    r"|utterance|sentence|phrase|prompt|script|(\w+_)?said",
    "asr_transcript": rf"(asr|stt|pred(icted)?|recogni[sz]ed|actual|hyp)(_({_WORDS}|best|output|result))?"
    r"|transcript(ion)?|hypothesis|(\w+_)?heard",
    "expected_intent": rf"{_EXPECTED}_intent(_name)?|intent_expected|goal",
    "expected_entities_json": rf"{_EXPECTED}_{_ENTITIES}",
    "text.intent": rf"{_TEXT}_(\w+_)?intent|(\w+_)?intent_(\w+_)?{_TEXT}",
    "text.entities": rf"{_TEXT}_(\w+_)?{_ENTITIES}",
    "text.passed": rf"{_TEXT}_(\w+_)?{_PASSED}|{_PASSED}_(\w+_)?{_TEXT}",
    "audio.intent": r"(\w+_)?intent(_(name|audio|voice|speech))?|nlu_name|matched",
    "audio.entities": rf"(\w+_)?{_ENTITIES}",
    "audio.passed": rf"(\w+_)?{_PASSED}(_(audio|voice|speech))?",
    "risk_tier": r"risk(_(tier|level))?",
    "language": r"lang(uage)?(_code)?|locale",
}


def is_familiar(name: str) -> bool:
    return len(name) < 60 and any(re.fullmatch(pattern, name) for pattern in LIKELY.values())


def propose(headings: Sequence[str]) -> dict[str, str]:
    """A mapping for one file that holds both paths."""
    found: dict[str, str] = {}
    for name, pattern in LIKELY.items():
        free = (heading for heading in headings if heading not in found.values() and len(heading) < 60)
        if heading := next((heading for heading in free if re.fullmatch(pattern, column_name(heading))), None):
            found[name] = heading
    return found
