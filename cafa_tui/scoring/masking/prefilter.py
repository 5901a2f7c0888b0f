"""Sensitive names, and the quick test that spares most trials the rules of masking. It never clears a secret."""

import re
from functools import cache, lru_cache

from cafa_tui.scoring.entities.cells import read_cell, written
from cafa_tui.scoring.masking import vocabulary as known
from cafa_tui.scoring.masking.numerals import DIGIT
from cafa_tui.scoring.words.splitting import split

LONG = 9
"""So many digits together are hidden."""
ASKED = "(asked)"
"""Among a trial's guarded cells, if its prompt, its intent or the turn before it names a secret."""
_SPELLED_BELOW = 5
_KEPT_WORDS = 50_000
# An escape, a Python call or string, a list that may have empty items, or an exponent.
_READS_OTHERWISE = re.compile(r"[\\('[]|\d\.?[eE]")
_SUFFIXES = "s|code|number|hash|value"
_SUFFIX = re.compile(f"(?<=.)(?:{_SUFFIXES})$")
_BIRTH_NAME = re.compile(r"birth_?(?:date|day)|of_?birth|(?<![a-z])dob(?![a-z])|naissance|nacimiento|geburts")
_BIRTH_YEAR = re.compile(r"19\d\d|200\d|19|nineteen")
_CUES = known.PHONE_CUES | known.BIRTH_CUES | known.ADDRESS_CUES | known.DOTS | known.DOMAINS - {"de", "es"}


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


def question_pattern(sensitive: tuple[str, ...]) -> str:
    """For SQL, whose patterns cannot look ahead."""
    return f"(^|[^a-z])({_spellings((*sensitive, 'card number', 'account number'))})({_SUFFIXES})?([^a-z]|$)"


@lru_cache(maxsize=4096)
def is_sensitive(name: str, sensitive: tuple[str, ...]) -> bool:
    """Of an entity or a column. Its name has lost its case by now, so `atmPin` is known by its ending."""
    ending = rf"(?:{_spellings(sensitive)})(?:{_SUFFIXES})?(?![^\W\d_])"
    return bool(re.search(ending, name.lower()) or _BIRTH_NAME.search(name.lower()))


class SecretPrefilter(dict[str, str]):
    """It keeps the marks of the words that it has met, since nothing is quicker to look them up in than a dict."""

    def __init__(self, sensitive: tuple[str, ...], language: str) -> None:
        names = [words for words in map(split, sensitive) if words]
        self._parts = re.compile("|".join(re.escape(max(words, key=len)) for words in names))
        self._short = " ".join(words[0] for words in names if len(words) == 1 and len(words[0]) < _SPELLED_BELOW)
        self._numbers = known.number_words(language) | {word: scale // 10 for word, scale in known.SCALES.items()}
        self._numbers |= {word: known.SCALES[word] for word in known.LEADING_SCALES}
        self.clears_cell = lru_cache(1 << 15)(self._clears_cell)

    def __missing__(self, word: str) -> str:
        if len(self) > _KEPT_WORDS:
            self.clear()
        mark = self[word] = self._mark(word)
        return mark

    def _mark(self, word: str) -> str:
        """A `#` for each digit that a word can add, and a long number's worth for one that can announce a secret.

        A word that could help to spell a sensitive name is `?`.
        """
        digits = len(DIGIT.findall(str(self._numbers.get(word, word)))) + known.REPEATERS.get(word, 0)
        spelling = any(piece and _SUFFIX.sub("", piece) in self._short for piece in re.split(r"[\d']", word))
        if self._parts.search(word) or word in _CUES or _BIRTH_YEAR.fullmatch(word) or (spelling and digits):
            return "#" * LONG
        return "#" * digits or ("?" if spelling else " ")

    def clears(self, text: str, words: list[str]) -> bool:
        marks = "".join(map(self.__getitem__, words))
        return marks.count("#") < LONG and "??" not in marks and "@" not in text

    def _clears_cell(self, cell: str) -> bool:
        """Plain JSON has the words of its entities, so most cells need not be read."""
        text = written(read_cell(cell) or ()) if _READS_OTHERWISE.search(cell) else cell
        return self.clears(text, split(text)) and not _BIRTH_NAME.search(text.lower().replace(" ", "_"))


prefilter = cache(SecretPrefilter)
