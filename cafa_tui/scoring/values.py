"""The normal form of an entity value, in which two spellings of one value are equal."""

import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple


class Value(NamedTuple):
    """Two values are equal when `text` is equal, and the currencies are equal or either is ""."""

    text: str
    currency: str


def canonical(value: str, language: str = "en") -> Value:
    """Numbers become plain decimals, dates ISO dates and codes unbroken strings; other text is case-folded."""
    # Most values are distinct integers and names, for which even a cache costs more than the answer.
    if value.isascii():
        if value.isdigit():
            return tuple.__new__(Value, (value, ""))
        if value.isalpha() and (word := value.lower()) not in _number_words(language):
            return tuple.__new__(Value, (word, ""))
        whole, _, fraction = value.partition(".")
        if whole.isdigit() and fraction.isdigit():
            return tuple.__new__(Value, (f"{whole.lstrip('0') or '0'}.{fraction.rstrip('0')}".rstrip("."), ""))
    return (_remembered if len(value) < 200 else _read)(value, language)


@cache
def _number_words(language: str) -> frozenset[str]:
    from cafa_tui.scoring.literals import language_of

    known = language_of(language)
    return known.cardinals | known.ordinals


def _read(value: str, language: str) -> Value:
    from cafa_tui.scoring.literals import read_literal

    return Value(*read_literal(" ".join(unicodedata.normalize("NFC", value).split()), language))


_remembered = lru_cache(maxsize=1 << 16)(_read)
