"""The normal form of an entity value, in which two spellings of one value are equal."""

import unicodedata
from functools import cache, lru_cache

from msgspec import Struct

from cafa_tui.scoring.languages.registry import language_of

_CACHED_LENGTH = 200


class Value(Struct, frozen=True, order=True):
    """Two values are equal when `text` is equal, and the currencies are equal or either is ""."""

    text: str
    currency: str


def canonical(value: str, language: str = "en") -> Value:
    """Numbers become plain decimals, dates ISO dates and codes unbroken strings; other text is case-folded."""
    # Most values are distinct numbers and names, for which even a cache costs more than the answer.
    if value.isascii():
        if value.isdigit():
            return Value(value, "")
        if value.isalpha() and (word := value.lower()) not in _number_words(language) and not _is_unspaced(language):
            return Value(word, "")
        whole, _, fraction = value.partition(".")
        if whole.isdigit() and fraction.isdigit():
            return Value(f"{whole.lstrip('0') or '0'}.{fraction.rstrip('0')}".rstrip("."), "")
    if value.replace(" ", "").isalpha():
        names = unicodedata.normalize("NFC", unicodedata.normalize("NFC", value).casefold()).split()
        if _number_words(language).isdisjoint(names) and min(map(len, names)) > 1 and not _is_unspaced(language):
            return Value(" ".join(names), "")
    return (_remembered if len(value) < _CACHED_LENGTH else _read)(value, language)


@cache
def _number_words(language: str) -> frozenset[str]:
    known = language_of(language)
    return known.cardinals.union(known.ordinals, known.scales, known.zeros, known.repeaters)


@cache
def _is_unspaced(language: str) -> bool:
    """Whether a number may hide inside what looks like one word."""
    return bool(language_of(language).compound) or language_of(language).by_character


def _read(value: str, language: str) -> Value:
    from cafa_tui.scoring.entities.literals import read_literal

    return Value(*read_literal(" ".join(unicodedata.normalize("NFC", value).split()), language))


_remembered = lru_cache(maxsize=1 << 16)(_read)
