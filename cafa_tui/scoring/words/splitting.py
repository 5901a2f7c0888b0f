"""What a word is, in every script."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_WORD = (
    rf"[[{_UNSPACED}]&&[\p{{L}}\p{{N}}\p{{M}}]]"
    rf"|[[\p{{L}}\p{{N}}'’]--[{_UNSPACED}]][[\p{{L}}\p{{N}}\p{{M}}'’]--[{_UNSPACED}]]*"
)
# The same rule for Latin-1, which has no marks, and where a table is ten times quicker than the pattern.
_LATIN = bytes(ord(c.lower() if c.isalnum() or c == "'" else " ") for c in map(chr, range(256)))
_LATIN_LINES = b"\0" + _LATIN[1:]
_GROUPED_NUMBER = re.compile(r"(?<![\w.,])(?:\d{1,3}(?:,\d{3})+(?:\.\d\d?)?|\d+\.\d\d?)(?![.,]?\w)")
_UNBROKEN = re.compile("[^ ]+")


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
    return word.replace("İ", "i").lower().replace("’", "'")


def _blanked(text: str) -> str:
    """Latin-1 text with its words folded, and a space for every other character."""
    return text.replace("’", "'").encode("latin-1").translate(_LATIN).decode("latin-1")


def split(text: str) -> list[str]:
    """The words that WER counts."""
    if text.isascii():
        return text.encode().translate(_LATIN).decode().split()
    try:
        return _blanked(text).split()
    except UnicodeEncodeError:
        return _fold(" ".join(_pattern().findall(compose(text)))).split()


def split_each(texts: list[str]) -> Iterator[list[str]]:
    """As `split` does, and for ASCII in half the time."""
    whole = "\0".join(texts)
    if whole.isascii() and len(lines := whole.encode().translate(_LATIN_LINES).decode().split("\0")) == len(texts):
        return map(str.split, lines)
    return map(split, texts)


def _matches(composed: str) -> "Iterator[re.Match[str] | regex.Match[str]]":
    try:
        return _UNBROKEN.finditer(_blanked(composed))
    except UnicodeEncodeError:
        return _pattern().finditer(composed)


def _with_symbol(composed: str, start: int) -> int:
    return start - 1 if start and composed[start - 1] in "$€£¥₹" else start


def locate(text: str, symbols: bool = False) -> list[Word]:
    """The words of `split`, with their positions in `compose(text)`. `symbols` takes in the `$` of `$50`."""
    text = compose(text)
    return [
        Word(_fold(match[0]), _with_symbol(text, match.start()) if symbols else match.start(), match.end())
        for match in _matches(text)
    ]


def excerpt(text: str, start: int, stop: int) -> str:
    """Some of the words of `split` as they were written, in lower case."""
    text = compose(text)
    found = list(islice(_matches(text), start, stop))
    first, last = found[0].start(), found[-1].end()
    # Part of 1,250,000 says nothing without the rest.
    for whole in _GROUPED_NUMBER.finditer(text, max(first - 30, 0), last + 30) if "," in text or "." in text else ():
        if whole.start() < last and first < whole.end():
            first, last = min(first, whole.start()), max(last, whole.end())
    return text[_with_symbol(text, first) : last].lower()
