"""What a word is, in every script."""

import unicodedata
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_WORD = (
    rf"[[{_UNSPACED}]&&[\p{{L}}\p{{N}}\p{{M}}]]"
    rf"|[[\p{{L}}\p{{N}}'’]--[{_UNSPACED}]][[\p{{L}}\p{{N}}\p{{M}}'’]--[{_UNSPACED}]]*"
)
# The same rule for ASCII, where a table is ten times quicker than the pattern.
_ASCII = bytes(ord(c.lower() if c.isascii() and (c.isalnum() or c == "'") else " ") for c in map(chr, range(256)))


class Word(NamedTuple):
    """A word as it is compared, and where it stands in the text."""

    folded: str
    start: int
    end: int


@cache
def _pattern() -> "regex.Pattern[str]":
    import regex

    return regex.compile(_WORD, regex.VERSION1)


def compose(text: str) -> str:
    """The form of a text that positions refer to."""
    return unicodedata.normalize("NFC", text)


def _fold(word: str) -> str:
    return word.lower().replace("’", "'")


def split(text: str) -> list[str]:
    """The words that WER counts."""
    if text.isascii():
        return text.encode().translate(_ASCII).decode().split()
    return [_fold(word) for word in _pattern().findall(compose(text))]


def locate(text: str) -> list[Word]:
    """The words of `split`, with their positions in `compose(text)`."""
    return [Word(_fold(match[0]), *match.span()) for match in _pattern().finditer(compose(text))]
