"""How much a difference weighs: nothing if it is one of form, and most if a value, a name or a "not" changed."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from rapidfuzz.distance import Levenshtein, Prefix

from cafa_tui.scoring.languages.language import Language
from cafa_tui.scoring.meaning.equivalence import Words
from cafa_tui.scoring.meaning.spelling import romanised, spell

GRAVE, PLAIN, SMALL = 2.0, 1.0, 0.25
_ADDED = 0.5
"""Of a word's weight, where it was only added. References leave out much that callers say."""
_SHORTEST_STEM = 4
_NAME = re.compile(r"(?=[^a-z ])(?:(?<=[^\s.?!¿¡] )[^\W\d_a-z][^\W\d_A-Z]+|^[A-Z][a-z]+(?= [A-Z][a-z]|\.?$))")


class Scales:
    """The weights of one language."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._light, self._opposites = self._spelled(language.light), self._spelled(language.opposites)
        self._grave = self._spelled([*language.negations, *language.actions, language.yes]) - self._light
        self._grave |= {code.lower() for code in language.currencies.values()}
        self._ending = re.compile(f"(?:{language.endings.translate(language.letters)})?")
        self._negating = re.compile(language.negating.translate(language.letters) or "$^")
        self.weigh = lru_cache(maxsize=1 << 14)(self._weigh)  # A recogniser makes the same mistakes again and again.

    def _spelled(self, words: Iterable[str]) -> frozenset[str]:
        return frozenset([spell(word, self._language)[0][0] for word in words])

    def names_in(self, text: str) -> frozenset[str]:
        """Capitalised words that open no sentence. German capitalises every noun, which then weighs as a name does."""
        found = () if text.islower() else _NAME.findall(text)
        return self._spelled([word.lower() for word in found if word[0].isupper()]) - self._light

    def has_content(self, words: Iterable[str]) -> bool:
        return not self._light.issuperset(words)

    def _is_inflection(self, one: str, other: str) -> bool:
        """One word with two endings, of which neither negates."""
        stem = Prefix.similarity(one, other)
        if stem < _SHORTEST_STEM or len(self._negating.findall(one)) != len(self._negating.findall(other)):
            return False
        cuts = range(max(stem - 2, _SHORTEST_STEM), stem + 1)
        return any(self._ending.fullmatch(one[cut:]) and self._ending.fullmatch(other[cut:]) for cut in cuts)

    def _weight(self, word: str, names: Collection[str]) -> float:
        if word in self._grave or word in names or not word[0].isalpha() or word[-1].isdigit():
            return GRAVE
        return GRAVE if self._language.negating and self._negating.search(word) else PLAIN

    def _weigh(self, said: Words, heard: Words, names: Collection[str], in_address: bool) -> float:
        """`in_address` is for a turn with an e-mail address, where every letter counts and no accent does."""
        lost = [word for word in said if word not in self._light]
        gained = [word for word in heard if word not in self._light]
        if not (lost or gained):
            return 0 if not (said and heard) else SMALL if self._opposites.isdisjoint(said + heard) else PLAIN
        if lost and gained:
            one, other = "".join(lost), "".join(gained)
            if one == other and len(lost) > 1 < len(gained):
                return 0
            if one.isascii() != other.isascii() and (in_address or self._language.by_character):
                one, other = romanised(one), romanised(other)
                if one == other:
                    return 0
            plain = not in_address and all(word not in names for word in lost)
            if plain and len(lost) == len(gained) and all(map(self._is_inflection, lost, gained)):
                return SMALL
        weight = max(sum([self._weight(word, names) for word in lost]), PLAIN if said else 0)
        if gained:
            weights = [self._weight(word, ()) for word in gained]
            weight = max(weight, sum([each if each == GRAVE else each * _ADDED for each in weights]))
        # Words that nearly sound the same are often understood anyway. Digits never are.
        if lost and gained and (one + other).isalpha() and self._grave.isdisjoint(lost + gained):
            weight *= max(min(2 * Levenshtein.normalized_distance(romanised(one), romanised(other)), 1), SMALL)
        return weight
