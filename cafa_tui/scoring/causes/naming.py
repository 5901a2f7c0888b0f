"""A failure's cause, and the fixes that it could be counted under, from the narrowest to the widest."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct
from rapidfuzz.distance import JaroWinkler

from cafa_tui.scoring.causes.blame import Clues, Failure, is_number, negations, word_weight
from cafa_tui.scoring.causes.suspects import Pair
from cafa_tui.scoring.entities.values import canonical
from cafa_tui.scoring.masking import vocabulary as known
from cafa_tui.scoring.words.alignment import Stretch


class Cause(NamedTuple):
    name: str
    meaning: str
    fix: str
    """The widest fix, which takes what no narrower one does."""
    remedy: str


CAUSES = {
    "nothing_heard": Cause(
        "nothing",
        "nothing was heard",
        "Nothing is heard",
        "Check voice detection and the no-input timeout on short or quiet turns.",
    ),
    "start_lost": Cause(
        "start lost",
        "the start was lost",
        "The start of the turn is lost",
        "Keep audio from before speech is detected, and check barge-in.",
    ),
    "end_lost": Cause(
        "end lost", "the end was lost", "The end of the turn is lost", "Wait longer in silence before ending the turn."
    ),
    "invented": Cause(
        "invented",
        "words were invented",
        "Words are added that nobody said",
        "Drop low-confidence results, and send no silence or noise.",
    ),
    "wrong_language": Cause(
        "other script",
        "it was heard in another script",
        "Speech is heard as another language",
        "Tell the recogniser the language.",
    ),
    "number": Cause(
        "wrong number",
        "a number changed",
        "Other numbers are misheard",
        "Read numbers back to the caller, or offer the keypad.",
    ),
    "negation": Cause(
        "“not” changed",
        "a “not” came or went",
        "A “not” or a “no” comes or goes",
        "Confirm before acting, and boost the negated phrases.",
    ),
    "word": Cause(
        "wrong word",
        "a word was misheard",
        "Other words are misheard",
        "Boost the words (backlog --hints), or teach the NLU what is heard.",
    ),
    "garbled": Cause(
        "garbled",
        "most of the turn is wrong",
        "Most of the turn is garbled",
        "Check the line and the noise, and ask again at low confidence.",
    ),
    "form": Cause(
        "form only",
        "the meaning arrived, and the NLU tripped on how it was written",
        "The NLU trips on how the words are written",
        "Normalise text before the NLU, and train it on the recogniser's spelling.",
    ),
    "not_repeatable": Cause(
        "not repeatable",
        "the same words gave another outcome",
        "The same words get another answer",
        "Freeze the system: no sampling, and one version.",
    ),
    "nlu": Cause(
        "the NLU",
        "it fails as text too",
        "The NLU misses other requests, even as text",
        "Add these to its training data, or mend the test.",
    ),
}
FOR_THE_NLU_TEAM = ("form", "not_repeatable", "nlu")
_GARBLED, _LEAST_GARBLED = 0.6, 4
_LEAST_REPEATS = 3
_NAMES = "Names are misheard"
_TEENS_AND_TENS = [{f"1{digit}", f"{digit}0"} for digit in "3456789"]


class Diagnosis(Struct, frozen=True):
    cause: str
    fixes: Sequence[str] = ()
    term: str | None = None
    """The word that mattered most, and then what was heard in its place. Neither is ever a secret."""
    sound: str | None = None


def _script(words: list[str]) -> str:
    names = (unicodedata.name(word[0], "").partition(" ")[0] for word in words if word[0].isalpha())
    found = Counter("CJK" if name in ("HIRAGANA", "KATAKANA") else name for name in names).most_common(1)
    return found[0][0] if found else ""


def _loops(pair: Pair) -> bool:
    heard = pair.heard_words
    if len(heard) < len(pair.said_words) + 2 * _LEAST_REPEATS - 1:
        return False
    (phrase, count), *_ = Counter(pairwise(heard)).most_common(1)
    return count >= _LEAST_REPEATS + min(map(pair.said_words.count, phrase))


def of_the_whole(pair: Pair, clues: Clues, is_secret: Callable[[Stretch], bool]) -> Diagnosis | None:
    """The causes that need no culprit to be picked."""
    if pair.said_words and not pair.heard_words:
        short = ["Short answers are not heard at all"] if len(pair.said_words) <= 3 else []
        return Diagnosis("nothing_heard", short)
    if pair.said.strip() == pair.heard.strip():
        return Diagnosis("not_repeatable")
    if not (pair.said.isascii() and pair.heard.isascii()):
        scripts = _script(pair.said_words), _script(pair.heard_words)
        # A name or an address in Latin letters is at home in any script.
        if (
            all(scripts)
            and scripts[0] != scripts[1]
            and scripts[0] not in {_script([word]) for word in pair.heard_words}
        ):
            return Diagnosis("wrong_language")
    if _loops(pair):
        return Diagnosis("invented", ["The recogniser repeats itself in a loop"])
    heard = pair.heard.strip(" .!?").lower()
    if heard in clues.stock and 2 * len(set(pair.heard_words) & set(pair.said_words)) <= len(set(pair.heard_words)):
        phrase = "One sentence" if is_secret((0, 0, 0, len(pair.heard_words))) else f"“{heard[:80]}”"
        return Diagnosis("invented", [f"{phrase} is heard for unrelated tests"])
    return None


def of_the_nlu(failure: Failure) -> Diagnosis:
    if failure.wrong_intent or not failure.entity:
        return Diagnosis("nlu", [f"The NLU misses {failure.expected}, even as text"] if failure.expected else [])
    return Diagnosis(
        "nlu", [f"The NLU misreads {failure.entity}, even as text", "The NLU misreads other entities, even as text"]
    )


def _of_a_number(pair: Pair, stretch: Stretch, failure: Failure) -> Diagnosis:
    said, heard = ("".join(filter(str.isdecimal, canonical(text, pair.language).text)) for text in pair.texts(stretch))
    if len(said) == len(heard) and {said[:2], heard[:2]} in _TEENS_AND_TENS and pair.language == "en":
        return Diagnosis("number", ["“-teen” and “-ty” are confused, as in fifteen and fifty"])
    around = pair.said_words[max(stretch[0] - 3, 0) : stretch[1] + 3]
    if failure.entity:
        kind = f"The {failure.entity} is misheard"
    elif not known.CURRENCY_WORDS.isdisjoint(around) or any(sign in pair.said for sign in known.CURRENCY_SIGNS):
        kind = "Amounts are misheard"
    elif sum(len(word) if word.isdigit() else is_number(word, pair.language) for word in around) > 3:
        kind = "Digits of a long number are " + ("lost" if len(heard) < len(said) else "misheard or added")
    else:
        return Diagnosis("number")
    return Diagnosis("number", [kind])


def _is_spelled(words: list[str]) -> bool:
    letters = [len(word) == 1 and word.isalpha() and word < "\u2e80" for word in words]
    # As in "C de casa" or "B as in boy".
    by_example = any(
        letter and word in ("de", "as", "for", "wie", "comme") for letter, word in zip(letters, words[1:], strict=False)
    )
    return by_example or any(one and other for one, other in pairwise(letters))


def _kind_of_word(pair: Pair, stretch: Stretch, word: str, failure: Failure) -> str | None:
    """What a misheard word is a part of."""
    if failure.entity and not failure.wrong_intent:
        return f"The {failure.entity} is misheard"
    if failure.expected and stretch[0] == 0:
        return "Other first words are misheard: the start may be cut"
    if failure.wrong_intent and failure.expected:
        return f"Other words that carry {failure.expected} are misheard"
    if "@" in pair.said or not (
        known.DOTS.isdisjoint(pair.said_words) or known.DOMAINS.isdisjoint(pair.said_words[stretch[0] :])
    ):
        return "E-mail addresses are misheard"
    if _is_spelled(pair.said_words[max(stretch[0] - 1, 0) : stretch[1] + 1]):
        return "Letters that are spelled out are misheard"
    # German capitalises every noun. A first word is a name if the next is one too.
    name = rf"[^.?!¿¡] {re.escape(word.title())}\b|^{re.escape(word.title())} [A-Z][a-zà-ÿ]"
    if (
        pair.language != "de"
        and len(word) > 1
        and word.title() != word
        and word.title() in pair.said
        and re.search(name, pair.said)
    ):
        return _NAMES
    if len(pair.said_words) <= 2:
        return "Answers of a word or two, such as yes, are misheard"
    if "?" in pair.said:
        return "Words of a caller's question are misheard"
    return None


def of_a_stretch(
    pair: Pair,
    suspects: Mapping[Stretch, bool],
    stretch: Stretch,
    failure: Failure,
    clues: Clues,
    is_secret: Callable[[Stretch], bool],
) -> Diagnosis:
    said, heard = pair.words(stretch)
    if suspects.get(stretch):
        return Diagnosis("form", ["The NLU trips on numbers written as figures"])
    word = max(said, key=lambda each: word_weight(each, failure, clues)) if len(said) > 1 else "".join(said)
    if negations(said) != negations(heard) and len(said) + len(heard) <= 6:
        return Diagnosis("negation")
    if not heard and (stretch[0] == 0 or stretch[1] == len(pair.said_words)):
        return Diagnosis("start_lost" if stretch[0] == 0 else "end_lost")
    # A number that is wrong is one thing wrong, however many words it has.
    lost = [word for each, is_form in suspects.items() if not is_form for word in pair.said_words[each[0] : each[1]]]
    if len(lost) >= _LEAST_GARBLED:
        wrong = sum(not (is_number(word, pair.language) or word in known.CURRENCY_WORDS) for word in lost)
        if wrong >= _LEAST_GARBLED and wrong > _GARBLED * len(pair.said_words):
            return Diagnosis("garbled")
    numbers = [any(is_number(each, pair.language) for each in side) for side in (said, heard)]
    if all(numbers) or (is_number(word, pair.language) if word else numbers[1]):
        return _of_a_number(pair, stretch, failure)
    if not said:
        return Diagnosis("invented")
    wider = list(filter(None, [_kind_of_word(pair, stretch, word, failure)]))
    if is_secret(stretch):
        return Diagnosis("word", wider or ["Words of a secret or an address are misheard"])
    # Without intents and entities, a common word is no more than a bystander. One letter is no word to boost.
    if not (failure.expected or failure.entity) and (len(word) < 4 or (wider and wider[0] != _NAMES)):
        return Diagnosis("word", wider)
    sound = max(heard, key=partial(JaroWinkler.similarity, word), default=None)
    return Diagnosis("word", [f"“{word}” is misheard", *wider], word, sound)
