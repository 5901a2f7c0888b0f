"""Reads what is spelled out (account numbers, references, names letter by letter), and numbers that stand alone."""

from functools import cache

from cafa_tui.scoring.languages.language import Language, Term
from cafa_tui.scoring.languages.registry import language_of
from cafa_tui.scoring.meaning.dates import read_day_first, read_numeric_date
from cafa_tui.scoring.meaning.money import read_amount
from cafa_tui.scoring.meaning.numbers import decimal, number_at
from cafa_tui.scoring.meaning.spelling import UNJOINED, spell
from cafa_tui.scoring.meaning.tokens import Found, Tokens, is_numeral

_ZERO_OR_O = ("0", "o")
_MOST_PIECES = 64
_LONG = 7  # from here on, a bare string of digits is an identifier rather than a count


def read_code(tokens: Tokens, at: int) -> Found | None:
    """Two or more letters or groups of digits in a row: "Q X four two", "555-0198", "double oh seven"."""
    words, gaps = tokens.words, tokens.gaps
    if words[at] in tokens.language.letter_words and words[at] == words[at + 1] == words[at + 2]:
        return None  # a stutter
    pieces: list[Term] = []
    last = end = at
    while len(pieces) < _MOST_PIECES and (found := _piece(tokens, end, pieces)):
        if pieces and gaps[end] != " " and not _continues(tokens, end, pieces[-1], found[0]):
            break
        pieces.append(found[0])
        last, end = end, found[1]
    if len(pieces) > 1 and _is_a_word(tokens, last, pieces[-2]):
        pieces.pop()
        end = last
    if not pieces or (len(pieces) == 1 and words[at] not in tokens.language.repeaters and not _is_letter_a(tokens, at)):
        return None
    value = "".join([piece[0] for piece in pieces])
    if _opens_with_a_word(tokens, at, value, pieces):
        return None
    if len(pieces) < 4 and value.isdigit() and (others := _prices_and_ranges(pieces, gaps[last], tokens.language)):
        return Found(end, ((value, "".join([piece[-1] for piece in pieces]), *others),), "digits", value)
    terms = pieces[:1]
    for piece in pieces[1:]:
        terms[-1:] = [(terms[-1][0] + piece[0],)] if len(piece) == len(terms[-1]) == 1 else [terms[-1], piece]
    return Found(end, tuple(terms), "letters" if value.isalpha() else "digits", value.upper())


def read_lone_number(tokens: Tokens, at: int) -> Found | None:
    """A number with no currency and no neighbour, whose kind the words around it decide."""
    language, words = tokens.language, tokens.words
    number, word = number_at(tokens, at), words[at]
    if number is None:
        if not is_numeral(word):
            return None
        digits = "".join(filter(str.isdigit, word))  # "555.123.4567"
        return Found(at + 1, ((digits,),), "digits", digits)
    value, end = number.value, number.end
    alone = end == at + 1
    if alone and word in language.ones:
        return None
    # As written too, for "401k" against "four oh one k", and "some one" against "someone".
    written = "".join(words[at:end])
    terms = ((value, written) if alone or not number.spelled else (value,),)
    if number.ordinal and tokens.linked(end) and number_at(tokens, end):
        terms = ((value + UNJOINED,),)  # "the first three" is not thirteen
    if alone and word in language.not_counts and not number.ordinal:
        # It is more likely the other word that it also is, such as a "not".
        own = spell(word, language)[0]
        return Found(end, ((*own, value),), *(("negation", "true") if word in language.negations else ()))
    if alone and (word in language.not_counts or (word == language.pronoun and _is_a_pronoun(tokens, at))):
        return Found(end, terms)
    near = words[at - 3 : at] if at > 2 else words[:at]
    if value.isdigit() and (written.isdigit() or len(value) > 3):
        cued = len(value) > 2 and not language.code_cues.isdisjoint(near) and language.money_cues.isdisjoint(near)
        if cued or (len(value) > 1 and value[0] == "0") or (alone and len(written) == len(value) >= _LONG):
            return Found(end, terms, "digits", value)
    priced = word[-3:-2] in (".", ",") or not language.money_cues.isdisjoint(near[-2:])
    money = priced and not number.ordinal and tokens.ends_phrase(end)
    return Found(end, terms, "amount" if money else "number", value)


def _is_a_pronoun(tokens: Tokens, at: int) -> bool:
    cued = tokens.words[at - 1] in tokens.language.pronoun_cues and tokens.linked(at)
    return cued or tokens.words[at + 1] in tokens.language.pronoun_tails


def _prices_and_ranges(pieces: list[Term], gap: str, language: Language) -> Term:
    """A spoken "twelve fifty" may be a price, to which a recogniser adds a currency, and "5-7" may be a range."""
    first, rest = pieces[0][0], "".join([piece[0] for piece in pieces[1:]])
    if len(first) > 3 or first[0] == "0" or gap not in (" ", "-"):
        return ()
    others: Term = (
        (first + spell(language.range_word, language)[0][0] + rest,) if gap == "-" and len(pieces) == 2 else ()
    )
    if len(rest) == 2 and (len(pieces) == 2 or rest[0] == "0"):
        price = decimal(first, rest)
        others += price, f"{price}usd", f"{price}gbp", f"{price}eur"
    return others


@cache
def _digits(code: str) -> dict[str, Term]:
    """Written, or said with a word that has no other sense."""
    language = language_of(code)
    words = language.cardinals - language.ones
    spoken = {word: value for word, value in language.spoken_numbers.items() if 0 < value < 10 and word in words}
    return {word: (str(value),) for word, value in spoken.items()} | {digit: (digit,) for digit in "0123456789"}


def _piece(tokens: Tokens, at: int, before: list[Term]) -> tuple[Term, int] | None:
    language, words, gaps = tokens.language, tokens.words, tokens.gaps
    word = words[at]
    # Most pieces are a digit before another, and this spares them the reading of numbers.
    digits = _digits(language.code)
    is_among_digits = word in digits and words[at + 1] in digits and gaps[at] == " " == gaps[at + 1]
    if is_among_digits and language.points.isdisjoint(words[at : at + 10]):
        return digits[word], at + 1
    if word in language.repeaters:
        unit = tokens.next_word(at + 1)
        single = None if unit in language.repeaters or not unit else _piece(tokens, at + 1, [("0",)])
        if single is None or len(single[0][0]) != 1:
            return None
        spelling = _ZERO_OR_O[::-1] if unit in language.zeros and before and before[-1][0].isalpha() else single[0]
        return tuple(letter * language.repeaters[word] for letter in spelling), single[1]
    if word in language.zeros:
        return _zero(tokens, at, before[-1][0] if before else "")
    if len(word) == 1 and word.isalpha() and word not in language.spoken_numbers and word not in language.scales:
        return ((word,), at + 1) if word.isascii() or gaps[at + 1] == "-" else None
    if number := number_at(tokens, at):
        if number.ordinal and not number.spelled and not gaps[at] and before:
            return (word,), at + 1  # the "1ST" of a postcode
        if number.ordinal or not number.value.isdigit() or (before and _starts_another(tokens, at, number.end)):
            return None
        if (
            language.scales.get(words[at + 1]) == 100
            and number.end > at + 2
            and words[at + 2] != language.conjunction
            and len(number.value) == 3
        ):
            # In "one eight hundred five five five", the first five is not part of 805.
            return (number.value, f"{number.value[0]}00{int(number.value[1:])}"), number.end
        return ((word,), at + 1) if before and words[number.end - 1] == "k" else ((number.value,), number.end)
    if word.isalpha() and word.isascii() and ((before and not gaps[at]) or _prefixes_digits(tokens, at)):
        return (word,), at + 1
    return None


def _starts_another(tokens: Tokens, at: int, end: int) -> bool:
    """Whether a number opens an amount or a date, and so is no part of the code before it."""
    language, following = tokens.language, tokens.words[end]
    if not tokens.gaps[at] or following in language.cardinals:
        return False
    if tokens.gaps[end] in ("/", ":") or following in language.months:
        return tokens.gaps[end] == ":" or bool(read_numeric_date(tokens, at) or read_day_first(tokens, at))
    return read_amount(tokens, at) is not None


def _prefixes_digits(tokens: Tokens, at: int) -> bool:
    """The "QX" of "QX42", "QX-42" and "QX 42"."""
    word, gap = tokens.words[at], tokens.gaps[at + 1]
    if not is_numeral(tokens.words[at + 1]) or word in tokens.language.code_cues:
        return False
    if len(word) > 3 or gap != " ":
        return not gap or (gap == "-" and len(word) <= 3)
    return tokens.in_capitals(at) and word != "ok"


def _zero(tokens: Tokens, at: int, before: str) -> tuple[Term, int] | None:
    """An "oh" is a zero among digits, a letter among letters, and otherwise an exclamation."""
    language, word, following = tokens.language, tokens.words[at], tokens.next_word(at + 1)
    number = number_at(tokens, at + 1) if following else None
    digit_next = following in language.zeros or following in language.repeaters or bool(number and number.within(0, 9))
    if before[-1:].isdigit():
        if len(word) > 1 and not tokens.linked(at) and not digit_next:
            return None
        return (("0",) if number else _ZERO_OR_O), at + 1
    if digit_next and (len(word) > 1 or not before or number):
        return _ZERO_OR_O, at + 1
    return (("o",), at + 1) if len(word) == 1 or before else None


def _continues(tokens: Tokens, at: int, last: Term, piece: Term) -> bool:
    if tokens.gaps[at - 1 : at + 1] == ["-", "."]:
        return False  # the dot of "A-L.L-E-E@"
    marks = tokens.gaps[at].strip(" -()\n")
    # Recognisers put commas and full stops between single digits and letters.
    return not marks or (marks in (",", ".", ".,") and len(last[0]) == len(piece[0]) == 1)


def _is_a_word(tokens: Tokens, at: int, before: Term) -> bool:
    """Whether the "a" or "I" that ends a run rather opens the next phrase."""
    gaps = tokens.gaps
    if tokens.words[at] not in tokens.language.letter_words or " " not in gaps[at] or not tokens.next_word(at + 1):
        return False
    return before[0].isdigit() or gaps[at] != gaps[at - 1]


def _is_letter_a(tokens: Tokens, at: int) -> bool:
    """An "a" that no noun follows: "plan A."."""
    words = tokens.words
    return (
        len(words[at]) == 1
        and words[at] in tokens.language.articles
        and not words[at + 1]
        and tokens.gaps[at + 1] in "."
    )


def _opens_with_a_word(tokens: Tokens, at: int, value: str, pieces: list[Term]) -> bool:
    """The likes of "I I", "a 4 digit code", "a W-2" and "il y a" open with a word, not a letter."""
    if tokens.words[at] not in tokens.language.letter_words:
        return False
    if len(value) == 2 and value[1] in tokens.language.letter_words:
        return True
    if tokens.gaps[at + 1] != " " or len(pieces) < 2:
        return False
    if pieces[1][0].isdigit():
        return len(pieces) == 2 and len(value) < 5
    return tokens.gaps[at + 2] in ("", "-", ".") and tokens.words[at + 2] != ""
