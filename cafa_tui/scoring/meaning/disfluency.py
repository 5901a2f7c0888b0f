"""Sets aside what speech adds to a sentence: noises, hesitations, broken-off words and repeats."""

import re

from cafa_tui.scoring.languages.language import Term
from cafa_tui.scoring.meaning.tokens import Tokens, is_numeral

_SOUNDS = """noise|laugh|cough|sigh|throat|silence|pause|music|audible|intelligible|static|beep|breath|sniff|chuckl|
    background|crosstalk|typing|click|ring|sound|bruit|rire|toux|musique|soupir"""
_DESCRIBED = rf"[(*{{][a-z ]{{0,30}}?\b(?:in|un)?(?:{_SOUNDS})[a-z ]{{0,30}}[)*}}]"
_TAG = re.compile(r"\[[^\[\]0-9]{0,60}\]|</?[^<>0-9@\s]{1,30}>|" + _DESCRIBED, re.IGNORECASE | re.VERBOSE)
# These answer a question, though their halves are hesitations.
_GRUNTS = {("uh", "huh"): "mhm", ("mm", "hmm"): "mhm", ("mm", "hm"): "mhm", ("um", "hmm"): "mhm", ("um", "hum"): "mhm"}
_LONGEST_REPEAT = 4


def without_tags(text: str) -> str:
    """Blanks `[noise]`, `<unk>` and `(laughs)`, keeping every offset."""
    if "[" in text or "<" in text or "(" in text or "*" in text or "{" in text:
        return _TAG.sub(lambda tag: " " * len(tag[0]), text)
    return text


def drop_hesitations(tokens: Tokens) -> None:
    """Removes them before anything is read, since they fall inside numbers too."""
    words, gaps, hesitations = tokens.words, tokens.gaps, tokens.language.hesitations
    if hesitations.isdisjoint(words):
        return
    for at in range(tokens.count - 1, -1, -1):
        if (words[at - 1], words[at]) in _GRUNTS and tokens.linked(at):
            words[at - 1] = _GRUNTS[words[at - 1], words[at]]
            tokens.remove(at)
        elif words[at] in hesitations:
            opens_code = is_numeral(words[at + 1]) and (gaps[at + 1] in ("", "-") or tokens.in_capitals(at))
            if not opens_code and (gaps[at] or not at):
                tokens.remove(at)


def is_broken_off(tokens: Tokens, at: int, listed: bool) -> bool:
    """As in "tra- transfer", "c-c-card", "I wa- I want". A `listed` word must be taken up again."""
    word, gap = tokens.words[at], tokens.gaps[at + 1]
    if not word.isalpha() or word in tokens.language.cardinals or is_numeral(tokens.words[at + 1]):
        return False
    if len(word) > 1 and not listed and (gap != "-" or at + 1 == tokens.count):
        return True
    if gap == "-" and len(word) > 3:
        return False
    ahead = tokens.words[at + 1 : at + 4]
    if gap == "-" or len(word) == 1:
        ahead = [next((other for other in ahead if other != word), "")]
        if len(word) == 1 and tokens.gaps[at] == "-" and tokens.words[at - 1] != word:
            return False
    return any(other != word and other.startswith(word) for other in ahead)


def set_repeats_aside(terms: list[Term], spelled: set[int]) -> None:
    """Makes "I want I want to" equal "I want to". Digits and the terms at `spelled` count each time."""
    places = [at for at, term in enumerate(terms) if term[0]]
    words = [terms[at][0] for at in places]
    for start, word in enumerate(words):
        if word not in words[start + 1 : start + 1 + _LONGEST_REPEAT]:
            continue
        for size in range(1, _LONGEST_REPEAT + 1):
            phrase = words[start : start + size]
            repeated = phrase == words[start + size : start + 2 * size]
            if repeated and "".join(phrase).isalpha() and spelled.isdisjoint(places[start : start + 2 * size]):
                for at in places[start : start + size]:
                    terms[at] = ("", *filter(None, terms[at]))
                break
