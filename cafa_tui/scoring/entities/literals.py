"""Reads a whole entity value as one number, amount, date, time or code, with the rules that read texts."""

import re
import unicodedata
from collections.abc import Iterator

from cafa_tui.scoring.languages.registry import language_of
from cafa_tui.scoring.meaning import codes, dates, money, times
from cafa_tui.scoring.meaning.numbers import number_at, read_compounds
from cafa_tui.scoring.meaning.tokens import Found, Tokens

_MIDNIGHT = re.compile(r"(?<=^\d{4}-\d\d-\d\d)[T ]00:00(?::00(?:\.0+)?)?(?:Z|\+00:00)?$")
_YEAR_AND_MONTH = re.compile(r"(?:19|20)\d\d-(?:0[1-9]|1[0-2])")
_RANGE = re.compile(r"(\d) ?[-–] ?([1-9]\d?)")
# Phone numbers with dots, and sort codes, which would pass for dates.
_GROUPED_DIGITS = re.compile(r"\d{3}\.\d{3}\.\d{4}|\d\d(?:\.\d\d){4}|\d\d?-\d\d?-\d\d")
# Groups of letters and digits, none of them a long word: "gb29 nwbk 6016".
_CODE = re.compile(r"(?=.*[0-9])(?!.*[a-z]{5})[a-z0-9]+(?:[ -][a-z0-9]+)+")
_FRACTION_OF_A_SECOND = re.compile(r"(?<=^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d)\.0+(?=Z|[+-]|$)")


def read_literal(text: str, code: str) -> tuple[str, str]:
    """The normal form and the currency of a composed value whose spacing is already single."""
    language = language_of(code)
    if not text.isascii():
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text).replace("’", "'")
    text = _MIDNIGHT.sub("", _FRACTION_OF_A_SECOND.sub("", text).replace("+00:00", "Z"))
    if _YEAR_AND_MONTH.fullmatch(text):
        return text, ""
    if (ends := _RANGE.fullmatch(text)) and int(ends[1]) < int(ends[2]):
        text = f"{ends[1]} {language.range_word} {ends[2]}"
    if _GROUPED_DIGITS.fullmatch(text):
        return text.replace(".", "").replace("-", ""), ""
    tokens = Tokens(text, language)
    if language.compound:
        read_compounds(tokens)
    opening, closing = tokens.gaps[0], tokens.gaps[tokens.count]
    if tokens.count and closing in ("", ".", "!", "?") and opening in ("", "-", "- ", "("):
        if opening == "- ":
            tokens.gaps[0] = "-"
        for found in _readings(tokens):
            if found and found.end == tokens.count and (opening[:1] == "-") <= (found.value[0] in "-0"):
                value, _, currency = found.value.partition(" ") if found.kind == "amount" else (found.value, "", "")
                return _fold(value), currency
    text = _fold(_with_numerals(tokens))
    if _CODE.fullmatch(text):
        return text.replace(" ", "").replace("-", ""), ""
    return text[:-1] if text[-1:] in ".!?" and text[-2:-1].isalpha() else text, ""


def _fold(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", text.casefold())


def _readings(tokens: Tokens) -> Iterator[Found | None]:
    language, words = tokens.language, tokens.words
    at = int(words[0] == "+")
    yield money.read_prefixed_amount(tokens, at)
    yield money.read_amount(tokens, at)
    if number := number_at(tokens, at):
        yield Found(number.end, (), "number", number.value)
        if " ".join(words[number.end : tokens.count]) in ("%", *language.percent):
            yield Found(tokens.count, (), "number", f"{number.value}%")
    # A date may open with its weekday and an article.
    day = int(words[0] in language.days or words[0] in language.short_days)
    day += words[day] in language.the
    if day == 1 and words[0] in language.the and (number := number_at(tokens, 1)) and number.ordinal:
        yield Found(number.end, (), "number", number.value)
    if tokens.count > day + 1:
        yield dates.read_month_first(tokens, day) if words[day] in language.months else None
        yield dates.read_day_first(tokens, day) if not language.months.keys().isdisjoint(words) else None
    if tokens.count != day + 2:  # "1/2" may be a fraction
        yield dates.read_numeric_date(tokens, day)
    yield times.read_time_by_fraction(tokens, 0) if words[0] in language.clock_fractions else times.read_time(tokens, 0)
    if tokens.count > 2 or "," not in tokens.text:  # "1, 2" is a list
        yield codes.read_code(tokens, at)


def _with_numerals(tokens: Tokens) -> str:
    """The text with its number words as digits: "five days" is "5 days"."""
    language, parts, position, end = tokens.language, [], 0, 0
    for at in range(tokens.count):
        word = tokens.words[at]
        if at >= end and word in language.cardinals and (number := number_at(tokens, at)) and not number.ordinal:
            parts += [tokens.text[position : tokens.starts[at]], number.value]
            end = number.end
            position = tokens.ends[end - 1]
    return "".join(parts) + tokens.text[position:]
