"""The numbers of a text, written or spoken, found broadly enough to hide them."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from cafa_tui.scoring.masking import vocabulary as known
from cafa_tui.scoring.words.splitting import compose, locate

DIGIT = re.compile(r"\d")
_GROUPED = r"\d{1,3}(?P<mark>[,.'])\d{3}(?:(?P=mark)\d{3})*(?:[.,]\d\d?)?"
_WRITTEN = re.compile(rf"(?:{_GROUPED}|\d+[.,]\d\d?)(?![.,]?\d)")
_SPACED = r"\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?:[.,]\d\d?)?"
_SPACED_AMOUNT = re.compile(
    rf"(?<=[{known.CURRENCY_SIGNS}]){_SPACED}(?!\d)|(?<!\d\s)\b{_SPACED}(?=\s?(?:[{known.CURRENCY_SIGNS}]|euro|dollar))"
)
_DAY, _MONTH = r"(?:[0-2]?\d|3[01])", r"(?:0?\d|1[0-2])"
_DATE_OR_TIME = re.compile(
    rf"(?<![\d/.:-])(?:(?:19|20)\d\d-{_MONTH}-{_DAY}(?:[T ]\d\d:\d\d[\d:.+Z-]*)?"
    rf"|(?:{_DAY}[/.-]{_MONTH}|{_MONTH}[/.-]{_DAY})[/.-](?:19|20)\d\d|{_DAY}/{_DAY}(?:/\d\d)?|\d\d?:\d\d(?::\d\d)?)"
    r"(?![/.:-]?\d)"
)
_LONGEST_PLAIN_AMOUNT = 12


class Numeral(NamedTuple):
    """One number, among the words from `start` to `stop`."""

    start: int
    stop: int
    digits: str
    shaped: bool = False
    """It has thousands marks or scale words, as a quantity has."""


class Turn:
    """A text with its words. `gaps[i]` is what stands before word `i`, and the last gap ends the text."""

    def __init__(self, text: str, language: str) -> None:
        self.text, self.located = compose(text), locate(text)
        self.words = [word.folded for word in self.located]
        ends, starts = [0, *(word.end for word in self.located)], [word.start for word in self.located]
        self.gaps = [self.text[end:start] for end, start in zip(ends, [*starts, len(self.text)], strict=True)]
        self._starts, self._values = starts, known.number_words(language)
        self._has_figures = not "".join(self.words).isalpha()
        self.numerals = self._numerals()
        self.amounts = {each.start for place, each in enumerate(self.numerals) if self._is_amount(place)}
        self.dates = self._dates()
        """Like `amounts`, by the first word of each numeral."""

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def _words_in(self, match: re.Match[str]) -> range:
        return range(bisect_left(self._starts, match.start()), bisect_left(self._starts, match.end()))

    def _written(self, numbers: re.Pattern[str]) -> Iterable[re.Match[str]]:
        return numbers.finditer(self.text) if self._has_figures else ()

    def _numerals(self) -> list[Numeral]:
        found, at = [], 0
        spaced = {self._words_in(match).start: match for match in self._written(_SPACED_AMOUNT)}
        while at < len(self.words):
            word = self.words[at]
            if not word.isalpha() and DIGIT.search(word):
                match = spaced.get(at) or _WRITTEN.match(self.text, self._starts[at])
                stop = self._words_in(match).stop if match else at + 1
                digits = "".join(str(int(digit)) for digit in DIGIT.findall("".join(self.words[at:stop])))
                scaled = known.SCALES.get(self.word(stop), 0) >= 1000
                found.append(Numeral(at, stop + scaled, digits, scaled or (stop > at + 1 and len(digits) > 3)))
            elif word in known.REPEATERS and (following := self._single(at + 1)):
                found.append(Numeral(at, at + 1, following * known.REPEATERS[word]))
            elif word in self._values or word in known.LEADING_SCALES:
                found.append(self._spoken(at))
            at = max(at + 1, found[-1].stop if found else 0)
        return found

    def _single(self, at: int) -> str:
        word = str(self._values.get(self.word(at), self.word(at)))
        return word if len(word) == 1 and word.isdigit() else ""

    def _spoken(self, start: int) -> Numeral:
        """As many words as make one number: "forty one" is one, and "forty one eleven" is two."""
        total = part = 0
        room, largest, at = 10**12, 10**12, start
        while at == start or "," not in self.gaps[at] or room >= 1000:
            step = at + (at > start and self.word(at) in known.CONJUNCTIONS)
            word = self.word(step)
            value, scale = self._values.get(word), known.SCALES.get(word)
            if word.startswith("vingt") and part % 100 == 4:
                part, room = part + 76, 20  # quatre-vingt
            elif value is not None and (at == start or 0 < value < room):
                part += value
                tens = 20 if word == "soixante" else 10 if value % 10 == 0 and word != "ten" else 0
                room = 0 if not value else 100 if value % 100 == 0 else tens
            elif scale and step == at and scale <= 100 and part % (10 * scale) < (10 if scale == 10 else 100):
                unit = part % (10 if scale == 10 else 100)
                part, room = part - unit + (unit or 1) * scale, scale
            elif scale and step == at and 100 < scale < largest:
                total, part, room, largest = total + (part or 1) * scale, 0, scale, scale
            else:
                break
            at = step + 1
        return Numeral(start, at, str(total + part), total > 0)

    def _is_amount(self, place: int) -> bool:
        start, stop, digits, shaped = self.numerals[place]
        if len(digits) > _LONGEST_PLAIN_AMOUNT and not shaped:
            return False
        signs = self.gaps[start].rstrip()[-1:] + self.gaps[stop].strip()[:1] * (not self.word(stop).isdigit())
        if any(sign in known.CURRENCY_SIGNS for sign in signs) or self.word(stop) in known.CURRENCY_WORDS:
            return True
        # With no currency, only a number that stands by itself can be an amount.
        neighbours = self.numerals[max(place - 1, 0) : place + 2]
        if any(other.stop == start or other.start == stop for other in neighbours):
            return False
        before = self.words[max(start - 2, 0) : start]
        cued = not known.MONEY_CUES.isdisjoint(before) and before[-1] != "to" and known.CARD_CUES.isdisjoint(before)
        round_or_priced = digits.endswith("000") or (stop > start + 1 and len(self.words[stop - 1]) == 2)
        return (cued and (shaped or len(digits) < 9 or round_or_priced)) or (shaped and round_or_priced)

    def _dates(self) -> set[int]:
        found = {at for match in self._written(_DATE_OR_TIME) for at in self._words_in(match)}
        starts = [each.start for each in self.numerals]
        for month in (at for at, word in enumerate(self.words) if word in known.MONTHS):
            place = bisect_left(starts, month)
            for each in self.numerals[max(place - 1, 0) : place]:
                if each.stop >= month - 1 and len(each.digits) <= 2 and int(each.digits) <= 31:
                    found.add(each.start)
            # A day and a year have six digits at most, and a year ends the date.
            end, room = month + 1, 6
            for each in self.numerals[place : place + 4]:
                is_year = len(each.digits) == 4 and each.digits[:2] in ("19", "20")
                if each.start > end + 2 or len(each.digits) > room or not (is_year or len(each.digits) <= 2):
                    break
                found.add(each.start)
                ends_date = is_year or (room < 6 and len(each.digits) == 1)
                end, room = each.stop, 0 if ends_date else room - len(each.digits)
        return found
