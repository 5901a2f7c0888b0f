"""One spelling for what was said, so that the NLU does not judge a recogniser's formatting."""

import re

from text_to_num import alpha2digit  # type: ignore[import-untyped, unused-ignore]

_DIGIT = r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|\d)"
_SPOKEN = (
    (r"\bcan(?:'t|not)\b", "can not"),
    (r"n't\b", " not"),
    (r"\bp[.-]?i[.-]?n\b\.?", "pin"),
    (r"\b(un|de|re)[- ](?=lock|block|freez|activat|set)", r"\1"),
    (r"(?<=\w)-(?=\w)", " "),
    (r"\ba (?=hundred|thousand|dollar)", "one "),
    (rf"\bdouble ({_DIGIT})", r"\1 \1"),
    (rf"(?<=\d)o(?=\d)|\boh?\b(?=,? {_DIGIT})", "0"),
    (rf"({_DIGIT},? )oh?\b", r"\g<1>0"),
)
_NUMERIC = (
    (r"(?<=\d),(?=\d{3}\b)", ""),
    # "16 hundred" has become "16 100".
    (r"(\d+) 1(000?)(?= dollar)", r"\1\2"),
    (r"(\$\d+) 1(000?)\b", r"\1\2"),
    (r"\$?(\d+(?:\.\d+)?) (?:dollar|buck)s?\b", r"$\1"),
    (r"(\$\d+),?(?: and)? (\d) cents?\b", r"\1.0\2"),
    (r"(\$\d+),?(?: and)? (\d\d) cents\b", r"\1.\2"),
    (r"(\$\d+)\.00\b", r"\1"),
)


def written_form(text: str) -> str:
    """Lower case, contractions opened, numbers in digits, and money as `$19.50`."""
    spoken = _rewrite(text.lower().replace("’", "'"), _SPOKEN)
    return _rewrite(alpha2digit(spoken, "en", threshold=0), _NUMERIC)


def _rewrite(text: str, rules: tuple[tuple[str, str], ...]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text
