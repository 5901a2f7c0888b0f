"""Sensitive names, and the quick tests that spare most trials the rules of masking. These never clear a secret."""

import re
from functools import cache, lru_cache

from cafa_tui.scoring.digits import BRIDGES, LONG, digits_of
from cafa_tui.scoring.entities import Entity, read_cell, written
from cafa_tui.scoring.words import split

_LONG_MARK = "#" * LONG
_SPELLED_BELOW = 5
_KEPT_WORDS = 50_000
# An escape, a Python call or string, a list that may have empty items, or an exponent.
_READS_OTHERWISE = re.compile(r"[\\('[]|\d\.?[eE]")
_SUFFIXES = "s|code|number|hash|value"
_SUFFIX = re.compile(f"(?<=.)(?:{_SUFFIXES})$")


def _spellings(sensitive: tuple[str, ...]) -> str:
    """The names as a pattern: `mot de passe` or `motdepasse`, and `pin` or `p i n`."""
    parts = [
        words[0] if len(words) == 1 and len(words[0]) < _SPELLED_BELOW else words
        for words in map(split, sensitive)
        if words
    ]
    return "|".join("[ _]?".join(map(re.escape, each)) for each in parts)


@cache
def keyword_pattern(sensitive: tuple[str, ...]) -> re.Pattern[str]:
    """Finds a sensitive name among words joined by spaces."""
    return re.compile(rf"\b(?:{_spellings(sensitive)})(?:'s|{_SUFFIXES})?(?![^\W\d])")


class Screen(dict[str, str]):
    """It keeps the marks of the words that it has met, since nothing is quicker to look them up in than a dict."""

    def __init__(self, sensitive: tuple[str, ...]) -> None:
        names = [words for words in map(split, sensitive) if words]
        self._parts = re.compile("|".join(re.escape(max(words, key=len)) for words in names))
        self._short = " ".join(words[0] for words in names if len(words) == 1 and len(words[0]) < _SPELLED_BELOW)
        self._ending = re.compile(rf"(?:{_spellings(sensitive)})(?:{_SUFFIXES})?(?![^\W\d_])")
        self.is_sensitive = lru_cache(4096)(self._is_sensitive)
        self.clears_cell = lru_cache(1 << 15)(self._clears_cell)

    def _is_sensitive(self, name: str) -> bool:
        """An entity's name has lost its case by now, so `atmPin` is known by its ending."""
        return bool(self._ending.search(name.lower()))

    def __missing__(self, word: str) -> str:
        if len(self) > _KEPT_WORDS:
            self.clear()
        mark = self[word] = self._mark(word)
        return mark

    def _mark(self, word: str) -> str:
        """A `#` for each digit that a word can add to a number, or a space if it ends one.

        A word that could be a sensitive name counts as a long number. One that could help to spell a name is `?`.
        """
        digits = digits_of(word) or BRIDGES.get(word, "" if word == "and" else None)
        spelling = any(piece and _SUFFIX.sub("", piece) in self._short for piece in re.split(r"[\d']", word))
        if self._parts.search(word) or (spelling and digits is not None):
            return _LONG_MARK
        return "#" * len(digits) if digits is not None else "?" if spelling else " "

    def clears(self, words: list[str]) -> bool:
        marks = "".join(map(self.__getitem__, words))
        return _LONG_MARK not in marks and "??" not in marks

    def _clears_cell(self, cell: str) -> bool:
        """Plain JSON has the words of its entities, so most cells need not be read."""
        return self.clears(split(written(read_cell(cell) or ()) if _READS_OTHERWISE.search(cell) else cell))

    def clears_names(self, entities: tuple[Entity, ...] | None) -> bool:
        """Then none of these entities hides a word of the texts."""
        for name, value in entities or ():  # noqa: SIM110 - all() takes twice as long
            if self.is_sensitive(name) or not isinstance(value, str):
                return False
        return True


screen_for = cache(Screen)
