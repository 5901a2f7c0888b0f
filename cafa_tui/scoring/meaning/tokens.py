"""Cuts a text into the words, numerals and symbols that the readers work on."""

import re
from itertools import accumulate

from msgspec import Struct

from cafa_tui.scoring.languages.language import SYMBOLS, Language, Term

# Anything but ASCII non-letters, punctuation and emoji: unlike `\w`, this keeps the marks of other scripts.
_LETTERS = r"[^\x00-`{-¿×÷฿\u2000-\u2bff\u3000-\u303f\u3400-\u9fff\ufe00-\uff65\U0001f000-\U0001ffff]+"
_REST = rf"[0-9]++(?:[.,'][0-9]++)*+|[{''.join(SYMBOLS)}₫¢%@&+#_〇\u3400-\u9fff]|\.(?<![\w.]\.)[0-9]+"
# The test for a space, and the first choice, are only short cuts.
_TOKEN = re.compile(rf"(?! )([a-z]++(?=[ ,.?]|$)|{_LETTERS}(?:'{_LETTERS})*|{_REST})")
_ELIDED_TOKEN = re.compile(rf"(?! )({_LETTERS}'?|{_REST})")
# One character for one, so that offsets hold. "İ" is the only letter whose lower case is longer.
_PLAIN = str.maketrans("’‘ʼ−–‑‐\u00a0\u202f\u2009İ", "'''----   i") | str.maketrans("。、", ".,")
_PLAIN |= {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_NOT_PLAIN = re.compile(f"[{re.escape(''.join(map(chr, _PLAIN)))}]")
# The readers look a few tokens ahead, and one behind, without checking for the ends.
_PADDING = 8
_NO_WORDS, _NO_GAPS = [""] * _PADDING, ["."] * _PADDING

LINKS = " -\t\r\n"


class Number(Struct, frozen=True):
    """`value` is a plain decimal; a whole numeral keeps its leading zeros."""

    value: str
    end: int
    spelled: bool = False
    ordinal: bool = False

    def within(self, low: int, high: int) -> bool:
        """Whether this is a whole number from `low` to `high`."""
        return len(self.value) < 5 and self.value.isdigit() and low <= int(self.value) <= high


class Found(Struct, frozen=True):
    """What a reader made of the tokens up to `end`. `kind` is "" when they are no entity."""

    end: int
    terms: tuple[Term, ...]
    kind: str = ""
    value: str = ""


class Tokens:
    """A text's tokens in lower case. `gaps[i]` is the spacing and punctuation before `words[i]`."""

    __slots__ = ("count", "ends", "gaps", "language", "numbers", "starts", "text", "words")

    def __init__(self, text: str, language: Language) -> None:
        folded = text.translate(language.capitals) if language.capitals else text
        if not folded.isascii() and _NOT_PLAIN.search(folded):
            folded = folded.translate(_PLAIN)
        folded = folded.lower().replace("._", ". ")  # Some corpora write an acronym as a._t._m.
        self.text, self.language = text, language
        self.numbers: dict[int, Number | None] = {}
        parts = (_ELIDED_TOKEN if language.elides else _TOKEN).split(folded)
        offsets = list(accumulate(map(len, parts)))
        self.count = len(parts) // 2
        self.words: list[str] = parts[1::2] + _NO_WORDS
        self.gaps: list[str] = parts[::2] + _NO_GAPS
        self.starts, self.ends = offsets[::2], offsets[1::2]
        if language.by_character:
            self._part_characters()

    def _part_characters(self) -> None:
        """The readers would take tokens that touch for parts of one code."""
        for at in range(1, self.count):
            if " " not in self.gaps[at] and not (self.words[at] + self.words[at - 1]).isascii():
                self.gaps[at] += " "

    def linked(self, at: int) -> bool:
        """Whether a token follows the one before it with no punctuation but a hyphen."""
        return not self.gaps[at].strip(LINKS)

    def next_word(self, at: int) -> str:
        """The token at `at` if it is linked to the one before, else ""."""
        return "" if self.gaps[at].strip(LINKS) else self.words[at]

    def ends_phrase(self, at: int) -> bool:
        """Whether what stands at `at` cannot be a noun counted by the number before it."""
        word = self.next_word(at)
        return not word or word in self.language.function_words

    def stands_apart(self, at: int, end: int) -> bool:
        """Whether no other token touches those from `at` to `end`."""
        return bool(self.gaps[at] or not at) and bool(self.gaps[end] or not self.words[end])

    def in_capitals(self, at: int) -> bool:
        """Whether a token is in capitals while the text around it is not."""
        start, end = self.starts[at], self.ends[at]
        around = self.text[max(start - 20, 0) : start] + self.text[end : end + 20]
        return self.text[start:end].isupper() and not around.isupper()

    def remove(self, at: int) -> None:
        """Takes a token out along with its commas, as if it had not been said."""
        around = self.gaps[at] + self.gaps.pop(at + 1)
        self.gaps[at] = ". " if "." in around.replace("...", "") else "- " if around[:2] == "- " else " "
        if around.endswith(" -"):
            self.gaps[at] += "-"
        del self.words[at], self.starts[at], self.ends[at]
        self.count -= 1


def is_numeral(word: str) -> bool:
    return "." <= word < ":"
