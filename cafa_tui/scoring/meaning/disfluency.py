"""Sets aside what speech adds to a sentence: noises, hesitations, broken-off words and repeats."""

import re
from functools import cache
from itertools import pairwise
from operator import eq

from cafa_tui.scoring.languages.language import Term
from cafa_tui.scoring.languages.registry import LANGUAGES
from cafa_tui.scoring.meaning.spelling import UNJOINED, unaccented
from cafa_tui.scoring.meaning.tokens import Tokens, is_numeral

_LONGEST_REPEAT = 8


@cache
def _tags() -> re.Pattern[str]:
    """A transcriber may describe a noise in any language."""
    sounds = "|".join(language.sounds for language in LANGUAGES.values() if language.sounds)
    described = rf"[(*{{](?:[^\W\d]| ){{0,30}}?\b(?:in|un)?(?:{sounds})(?:[^\W\d]| ){{0,30}}[)*}}]"
    return re.compile(r"\[[^\[\]0-9]{0,60}\]|</?[^<>0-9@\s]{1,30}>|" + described, re.IGNORECASE)


def without_tags(text: str) -> str:
    """Blanks `[noise]`, `<unk>` and `(laughs)`, keeping every offset."""
    if "[" in text or "<" in text or "(" in text or "*" in text or "{" in text:
        return _tags().sub(lambda tag: " " * len(tag[0]), text)
    return text


def drop_hesitations(tokens: Tokens, suspects: frozenset[str]) -> None:
    """Removes them before anything is read, since they fall inside numbers too. It also joins what is one token."""
    words, gaps, language = tokens.words, tokens.gaps, tokens.language
    for at in range(tokens.count - 1, -1, -1):
        if words[at] not in suspects and not language.suffix_mark:
            continue
        joined = language.joined.get(f"{words[at - 1]} {words[at]}")
        if joined and not gaps[at].strip(" -'"):
            words[at - 1], tokens.ends[at - 1], after = joined, tokens.ends[at], gaps[at + 1]
            tokens.remove(at)
            gaps[at] = after
        elif words[at] in language.hesitations and not joined:
            opens_code = is_numeral(words[at + 1]) and (gaps[at + 1] in ("", "-") or tokens.in_capitals(at))
            if not opens_code and (gaps[at] or not at):
                tokens.remove(at)
        elif language.suffix_mark and gaps[at] == language.suffix_mark and is_numeral(words[at - 1]):
            tokens.remove(at)


def drop_examples(tokens: Tokens) -> None:
    """Of "K as in kite", only the letter is left."""
    words, language = tokens.words, tokens.language
    for at in range(tokens.count - 3, -1, -1):
        letter = words[at]
        if len(letter) != 1 or not letter.isalpha():
            continue
        for link in map(str.split, language.as_in):
            end = at + 1 + len(link)
            is_word = (
                letter in language.letter_words and len(link) == 1 and not tokens.text[tokens.starts[at]].isupper()
            )
            if words[at + 1 : end] == link and unaccented(words[end]).startswith(letter) and not is_word:
                after = tokens.gaps[end + 1]
                for _ in range(len(link) + 1):
                    tokens.remove(at + 1)
                tokens.gaps[at + 1] = after
                break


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


def may_repeat(words: tuple[str, ...]) -> bool:
    """A quick test: a repeat has a word twice in a row, or the same two words twice."""
    again = len(words) - len(set(words))
    if again and any(map(eq, words, words[1:])):
        return True
    return again > 1 and len(set(pairwise(words))) < len(words) - 1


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
            if (
                repeated
                and "".join(phrase).replace(UNJOINED, "").isalpha()
                and spelled.isdisjoint(places[start : start + 2 * size])
            ):
                for at in places[start : start + size]:
                    terms[at] = ("", *filter(None, terms[at]))
                break
