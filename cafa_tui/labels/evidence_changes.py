"""How a trial's evidence has changed since it was labelled, in words, from the two digests alone."""

import hashlib
import re

OUTCOME_EDITED = "its outcome went from fail to pass, with the same transcript"
RETYPED = "a spreadsheet retyped its text as a number or a date"
# What a spreadsheet makes of a cell that it takes for a long number or a date: 7.73E+15, 05-Mar, 3/5/2026.
RETYPED_CELL = r"\d([.,]\d+)?E\+\d+|\d\d?-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d|\d\d?/\d\d?/\d{4}"
_PARTS = ("the reference text", "the transcript", "the expected answer", "the system's answer", "an outcome")


def _was_retyped(text: str, former: str) -> bool:
    padded = (hashlib.md5(("0" * zeros + text).encode()).hexdigest() for zeros in range(1, 9) if text.isdigit())
    return bool(re.fullmatch(RETYPED_CELL, text)) or any(digest.startswith(former) for digest in padded)


def describe_change(before: str, after: str, said: str, heard: str) -> str:
    """The digests are those of `evidence` in queries/, or the earlier one is of format 1 and has no parts."""
    old, new = before.split(":"), after.split(":")
    if len(old) != len(new):
        return "its evidence changed"
    if any(old[side] != new[side] and _was_retyped(text, old[side]) for side, text in enumerate((said, heard))):
        return RETYPED
    changed = [name for name, one, other in zip(_PARTS, old, new, strict=True) if one != other]
    if old[1] == new[1] and (old[4][1], new[4][1]) == ("0", "1"):
        return OUTCOME_EDITED + (f"; {' and '.join(changed[:-1])} changed too" if changed[:-1] else "")
    return f"{' and '.join(changed) or 'its place among its repeats'} changed"
