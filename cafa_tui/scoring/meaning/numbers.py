"""The one number reader: numerals, number words, and any mix of the two."""

import re
from decimal import Context, Decimal
from functools import lru_cache

from cafa_tui.scoring.languages.language import SYMBOLS, Language
from cafa_tui.scoring.languages.registry import language_of
from cafa_tui.scoring.meaning.tokens import Number, Tokens

_LONGEST = 40  # characters; a longer numeral is an identifier, on which no sum is done
EXACT = Context(prec=4 * _LONGEST)
_GROUPED = re.compile(r"([1-9][0-9]{0,2}(?:,[0-9]{2})*([,.'])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)[.,]([0-9]+))?")
_DECIMAL = re.compile(r"([0-9]*)[.,]([0-9]+)")
_LAST_GROUP = re.compile(r"[0-9]{3}(?:[.,][0-9]+)?")
_TEXT2NUM = ("en", "fr", "es", "de", "pt", "it", "nl")
_SUFFIXES = {"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "md": 10**9}


def plain(value: Decimal) -> str:
    return format(EXACT.normalize(value), "f") if value else "0"


def decimal(whole: str, fraction: str = "") -> str:
    """The shortest form of a number, made without arithmetic so that any length stays exact."""
    return f"{whole.lstrip('0') or '0'}.{fraction.rstrip('0')}".rstrip(".")


def negated(value: str) -> str:
    return value[1:] if value[0] == "-" else f"-{value}" if value.strip("0") else value


def number_at(tokens: Tokens, at: int) -> Number | None:
    """The longest number that starts at a token."""
    known = tokens.numbers
    if at in known:
        return known[at]
    signed = tokens.gaps[at][-1:] == "-" or tokens.words[at] in tokens.language.minus
    negative, start = sign_at(tokens, at) if signed else (False, at)
    number = _unsigned(tokens, start)
    if number and negative:
        number = None if number.ordinal else Number(negated(number.value), number.end, number.spelled)
    known[at] = number
    return number


def sign_at(tokens: Tokens, at: int) -> tuple[bool, int]:
    """Whether a minus sign stands at a token, and where the quantity starts."""
    gap, word = tokens.gaps[at], tokens.words[at]
    if word in tokens.language.minus:
        # "au moins dix" is a bound, not a sign.
        return (
            (True, at + 1)
            if tokens.linked(at + 1) and tokens.words[at - 1] not in tokens.language.bounds
            else (False, at)
        )
    if gap[-1:] != "-" or gap[-2:] == "--" or not (word < ":" or word in SYMBOLS):
        return False, at
    before = tokens.words[at - 1]
    # A hyphen that joins two tokens, or that follows a group of digits, is no sign.
    return (at == 0 or before in SYMBOLS or (len(gap) > 1 and not (before.isdigit() and len(gap) == 2))), at


def _unsigned(tokens: Tokens, at: int, below: int = 10**15) -> Number | None:
    language, word = tokens.language, tokens.words[at]
    if "." <= word < ":":
        number = _numeral(tokens, at)
    elif word in language.cardinals or word in language.ordinals:
        number = _spelled(tokens, at)
        if tokens.words[at + 1] in language.spoken_numbers and not language.points.isdisjoint(
            tokens.words[at : at + 10]
        ):
            number = _digits_before_a_point(tokens, at) or number
    elif word == language.conjunction and word in language.spoken_numbers:
        return Number("0", at + 1, True)
    elif word in language.ones or word in language.fractions or word in language.points:
        number = _idiom(tokens, at)
    else:
        return None
    if number is None or number.ordinal or len(number.value) > _LONGEST:
        return number
    following = tokens.words[number.end]
    if following in language.points or following == language.conjunction:
        number = _with_fraction(tokens, number)
        following = tokens.words[number.end]
    return _scaled(tokens, number, below) if following in language.scales or following in _SUFFIXES else number


def _digits_before_a_point(tokens: Tokens, at: int) -> Number | None:
    """The whole part of "one two five point five"."""
    language, digits, end = tokens.language, "", at
    while (
        len(digits) < 9
        and language.spoken_numbers.get(tokens.words[end], 10) < 10
        and (end == at or tokens.linked(end))
    ):
        digits, end = digits + str(language.spoken_numbers[tokens.words[end]]), end + 1
    is_decimal = tokens.next_word(end) in language.points and tokens.next_word(end + 1) in language.spoken_numbers
    return Number(digits, end, True) if len(digits) > 1 and is_decimal else None


def _numeral(tokens: Tokens, at: int) -> Number | None:
    words, gaps, end = tokens.words, tokens.gaps, at + 1
    text = words[at]
    if len(text) < 4 and text.isdigit() and text[0] != "0" and gaps[at] != "-" and not words[at - 1].isdigit():
        while gaps[end] == " " and text.isdigit() and _LAST_GROUP.fullmatch(words[end]):
            text, end = text + words[end], end + 1
    if not at and gaps[0] == "," and tokens.language.decimal_comma and text.isdigit():
        text = f".{text}"
    if not text.isdigit():
        # Where the decimal mark is a comma, only a value that came from JSON has a point for one.
        grouping = words[end] in tokens.language.currencies or (
            tokens.language.from_cldr and (tokens.count > 1 or text.endswith("000"))
        )
        value = _punctuated(text, tokens.language.decimal_comma, grouping)
        return Number(value, end) if value else None
    if not gaps[end] and words[end] in tokens.language.ordinal_suffixes and (gaps[end + 1] or not words[end + 1]):
        return Number(decimal(text), end + 1, ordinal=True)
    dotted = (
        tokens.language.ordinal_dot and gaps[end] == ". " and len(text) < 3 and words[at - 1] in tokens.language.the
    )
    return Number(text, end, ordinal=dotted and bool(words[end]))


def _punctuated(text: str, decimal_comma: bool, money: bool) -> str | None:
    grouped, fractional = _GROUPED.fullmatch(text), _DECIMAL.fullmatch(text)
    if grouped and fractional:
        # One mark before three digits. A lone point stays a decimal point, as JSON numbers are written so.
        thousands = (not decimal_comma or text.endswith("000")) if "," in text else decimal_comma and money
        grouped = grouped if thousands else None
    if grouped:
        return decimal(re.sub("[,.']", "", grouped[1]), grouped[3] or "")
    return decimal(*fractional.groups()) if fractional else None


@lru_cache(maxsize=1 << 14)
def _convert(phrase: str, code: str) -> str:
    """The digits of a phrase that is exactly one number, else ""."""
    language = language_of(code)
    words = [language.respelled.get(word, word) for word in phrase.split()]
    if code not in _TEXT2NUM:
        return _add_up(words, language)
    from text_to_num import alpha2digit  # type: ignore[import-untyped]

    match = re.fullmatch(r"(0|[1-9][0-9]*)[^\s\d]*", alpha2digit(" ".join(words), code, 0))
    return match[1] if match else ""


def _add_up(words: list[str], language: Language) -> str:
    """For the languages that text2num lacks. A scale multiplies what is smaller before it, and the rest is added."""
    parts: list[int] = []
    for word in words if len(words) == 1 else (word for word in words if word != language.conjunction):
        if scale := language.scales.get(word):
            times = 0
            while parts and parts[-1] < scale:
                times += parts.pop()
            if times >= 10 and scale <= 100:
                return ""
            value = (times or 1) * scale
        elif (value := language.spoken_numbers.get(word, -1)) < 0 or (parts and not value):
            return ""
        # Each part must fit in the zeros of the one before.
        if parts and (not parts[-1] or parts[-1] % 10 ** len(str(value))):
            return ""
        parts.append(value)
    if language.by_character and len(parts) > 1 and words[-2] in language.scales and words[-1] not in language.scales:
        parts[-1] *= language.scales[words[-2]] // 10  # 一万五 is 15,000, since 10,005 needs its 零.
    return str(sum(parts)) if parts else ""


def read_compounds(tokens: Tokens) -> None:
    """A number that is written as one word becomes a numeral."""
    language = tokens.language
    for at, word in enumerate(tokens.words):
        if len(word) > 4 and word not in language.cardinals and re.fullmatch(language.compound, word):
            parts = [word] if language.code in _TEXT2NUM else re.findall(language.compound[:-1], word)
            tokens.words[at] = _convert(" ".join(parts), language.code) or word


def _spelled(tokens: Tokens, at: int) -> Number | None:
    """Grows the phrase word by word, since text2num neither says where a number ends nor sees punctuation."""
    language, words, gaps = tokens.language, tokens.words, tokens.gaps
    phrase, end = words[at], at + 1
    value = _convert(phrase, language.code)
    round_part = None
    while words[end - 1] not in language.ordinals:
        step = end + (language.respelled.get(words[end], words[end]) == language.conjunction != "")
        word = words[step]
        if word not in language.cardinals and word not in language.ordinals:
            break
        # "two thousand, five hundred" is one number; "twenty, five" is two.
        if gaps[end] != " " and not tokens.linked(end) and not (gaps[end] == ", " and value.endswith("000")):
            break
        if word in language.cents and (value == "10" or (len(value) == 2 and value >= "20")):
            break
        longer = f"{phrase} {word}" if step == end else f"{phrase} {words[end]} {word}"
        grown = _convert(longer, language.code)
        if not grown:
            if round_part and word in language.scales:  # "two hundred and three hundred"
                value, end = round_part
            break
        phrase, value, end = longer, grown, step + 1
        if word in language.scales:
            round_part = value, end
    return Number(value, end, True, words[end - 1] in language.ordinals) if value else None


def _idiom(tokens: Tokens, at: int) -> Number | None:
    """Numbers that start with no number word: "a hundred", "half a million", "point five"."""
    language, word, following = tokens.language, tokens.words[at], tokens.next_word(at + 1)
    if word in language.ones and following in language.scales:
        return _spelled(tokens, at) or Number("1", at + 1, True)
    if word in language.fractions:
        end = at + 1 + (following in language.of)
        end += tokens.words[end] in language.ones
        return Number(language.fractions[word], end, True) if language.scales.get(tokens.words[end], 0) > 100 else None
    if word in language.ones and following in language.fractions:
        return _idiom(tokens, at + 1)
    if word in language.points and tokens.words[at - 1] not in language.pronoun_cues:
        number = _with_fraction(tokens, Number("0", at, True))
        return number if number.end > at and language.bare_point else None
    return None


def _with_fraction(tokens: Tokens, number: Number) -> Number:
    language, words, at = tokens.language, tokens.words, number.end
    if not number.value.isdigit() or not tokens.linked(at):
        return number
    if words[at] == language.conjunction:
        half = at + 1 + (words[at + 1] in language.ones)
        if words[half] not in language.fractions or (words[half] in language.ordinals and half == at + 1):
            return number
        scale = language.scales.get(words[at - 1], 1)  # "un million et demi"
        return Number(
            plain(EXACT.add(Decimal(number.value), scale * Decimal(language.fractions[words[half]]))), half + 1, True
        )
    digits, end = "", at + 1
    while len(digits) < _LONGEST and (word := tokens.next_word(end)) and word not in language.scales:
        is_zero = word in language.zeros or language.spoken_numbers.get(word) == 0
        if is_zero or (word.isascii() and word.isdigit()):
            digits, end = digits + ("0" if is_zero else word), end + 1
        elif word in language.cardinals and (part := _spelled(tokens, end)) and not part.ordinal:
            scale = next((i for i in range(end, part.end) if language.scales.get(words[i], 0) > 100), part.end)
            digits, end = digits + _convert(" ".join(words[end:scale]), language.code), scale
        else:
            break
    return Number(decimal(number.value, digits), end, True) if digits else number


def _scaled(tokens: Tokens, number: Number, below: int) -> Number:
    """Applies the scale words that text2num leaves apart: "20 billion", "two point five million", "5k"."""
    language, words, gaps, end = tokens.language, tokens.words, tokens.gaps, number.end
    if len(number.value) > _LONGEST:
        return number
    value, last = Decimal(number.value), 1
    if words[end] in _SUFFIXES:
        # Elsewhere the letter is part of a code or a unit: "12B", "AB12K9", "5m".
        money = words[end - 2] in SYMBOLS or tokens.next_word(end + 1) in language.currencies
        alone = tokens.stands_apart(end - 1, end + 1)
        thousands = words[end] == "k" and alone and (not gaps[end] or "." in number.value)
        if thousands or (money and (not gaps[end] or words[end] == "k" or words[end + 1] in SYMBOLS)):
            return Number(plain(EXACT.multiply(value, _SUFFIXES[words[end]])), end + 1, number.spelled)
        return number
    if number.spelled and number.value.isdigit() and words[end] in language.cardinals:
        return number  # text2num has refused this one: "five hundred two hundred"
    while last < (scale := language.scales.get(tokens.next_word(end), 0)) < below:
        value, last, end = EXACT.multiply(value, scale), scale, end + 1
    if last >= 100 and tokens.linked(end):
        rest = _unsigned(tokens, end + (words[end] == language.conjunction), last)
        if rest and not rest.ordinal and words[rest.end] not in language.scales and 0 < Decimal(rest.value) < last:
            value, end = EXACT.add(value, Decimal(rest.value)), rest.end
    return Number(plain(value), end, number.spelled) if last > 1 else number
