"""Reads amounts of money."""

from decimal import Decimal
from functools import cache

from msgspec.structs import replace

from cafa_tui.scoring.languages.language import SYMBOLS, Term
from cafa_tui.scoring.languages.registry import language_of
from cafa_tui.scoring.meaning.numbers import EXACT, decimal, negated, number_at, plain, sign_at
from cafa_tui.scoring.meaning.spelling import UNJOINED
from cafa_tui.scoring.meaning.tokens import Found, Number, Tokens, is_numeral

_LONGEST_AMOUNT = 16  # words


@cache
def _first_words(code: str) -> dict[str, int]:
    """Of the names of currencies, each with the length of the longest that it opens."""
    names = sorted(map(str.split, language_of(code).currencies), key=len)
    return {words[0]: min(len(words), 3) for words in names}


def currency_at(tokens: Tokens, at: int) -> tuple[str, int] | None:
    """The code of the currency named at a token, and where its name ends."""
    words, currencies = tokens.words, tokens.language.currencies
    if longest := _first_words(tokens.language.code).get(words[at]):
        for end in range(at + longest, at, -1):
            code = currencies.get(" ".join(words[at:end]))
            # "US$" is one sign, while "pay us $5" holds a pronoun.
            if code and not (len(words[at]) < 3 and end > at + 1 and words[at + 1] == "$" and tokens.gaps[at + 1]):
                return code, end
    return None


def currency_after(tokens: Tokens, at: int) -> tuple[str, int] | None:
    """The currency of the number that ends at `at`."""
    words, gaps = tokens.words, tokens.gaps
    if gaps[at] != " " and not tokens.linked(at):
        return None
    at += words[at] in tokens.language.of and words[at - 1] in tokens.language.scales
    found = currency_at(tokens, at)
    # In "card 1234 $50" the sign belongs to what follows.
    if found and gaps[at] and words[found[1] - 1] in SYMBOLS and is_numeral(words[found[1]]):
        return None if not gaps[found[1]] or (gaps[found[1]] == " " and not tokens.language.decimal_comma) else found
    return found


def read_amount(tokens: Tokens, at: int) -> Found | None:
    """An amount that starts with its number: "twelve dollars and fifty cents", "50p"."""
    language = tokens.language
    number = number_at(tokens, at)
    if number is None:
        if tokens.words[at] not in language.ones or tokens.words[at + 1] in SYMBOLS:
            return None
        number = Number("1", at + 1, True)
    if number.ordinal:
        return None
    if currency := currency_after(tokens, number.end):
        return _with_cents(tokens, number.value, *currency)
    if (codes := _cents_at(tokens, number.end)) and len(number.value) < 9:
        return _amount(plain(EXACT.divide(Decimal(number.value), 100)), codes, number.end + 1)
    following = tokens.words[number.end]
    if following not in language.cardinals and following not in SYMBOLS:
        return None
    if _first_words(language.code).keys().isdisjoint(tokens.words[number.end : number.end + _LONGEST_AMOUNT]):
        return None
    return _count_of_amounts(tokens, number) or (_spoken_price(tokens, number) if number.spelled else None)


def _count_of_amounts(tokens: Tokens, count: Number) -> Found | None:
    """The two of "two twenty dollar bills", which is no part of the amount after it."""
    plural, at = tokens.language.plural, count.end
    if not (plural and count.within(2, 20) and tokens.linked(at)):
        return None
    second = number_at(tokens, at)
    after = currency_after(tokens, second.end) if second else None
    end = after[1] if after else (found := read_prefixed_amount(tokens, at)) and found.end
    if (
        end
        and tokens.next_word(end).endswith(plural)
        and not (tokens.ends_phrase(end) or tokens.words[end - 1].endswith(plural))
    ):
        return Found(at, ((count.value + UNJOINED,),), "number", count.value)
    return None


def read_prefixed_amount(tokens: Tokens, at: int) -> Found | None:
    """An amount that starts with its currency: "$12.50", "-€5", "USD 20"."""
    negative, start = sign_at(tokens, at)
    currency = currency_at(tokens, start)
    if currency is None:
        return None
    code, after = currency
    symbol = tokens.words[after - 1] in SYMBOLS
    if not tokens.linked(after) or not (symbol or len(tokens.words[start]) <= 3):
        return None
    number = number_at(tokens, after)
    if number is None or number.ordinal:
        return None
    value, end = negated(number.value) if negative else number.value, number.end
    # "$50 dollars" and "$50 CAD" name the currency twice.
    again = currency_after(tokens, end) if symbol else None
    if again and tokens.words[end] not in SYMBOLS and (again[0] == code or code == "USD"):
        code, end = again
    return _with_cents(tokens, value, code, end, bare=False)


def _cents_at(tokens: Tokens, at: int) -> Term | None:
    word = tokens.words[at]
    if word not in tokens.language.cents or not tokens.linked(at):
        return None
    if word == "p":  # that of "50p", but not of "4P7" or "5p.m."
        following = tokens.words[at + 1]
        if tokens.gaps[at] or following == "m" or not tokens.stands_apart(at - 1, at + 1):
            return None
    return tokens.language.cents[word]


def _with_cents(tokens: Tokens, value: str, code: str, end: int, bare: bool = True) -> Found:
    joined = tokens.words[end] in (tokens.language.conjunction, tokens.language.with_cents) and bool(tokens.words[end])
    cents = number_at(tokens, end + joined) if "." not in value else None
    if cents and cents.within(0, 99) and not cents.ordinal:
        named = _cents_at(tokens, cents.end) is not None
        # "twelve pounds fifty", but not "twelve pounds fifty times".
        last = cents.end == tokens.count if joined else tokens.ends_phrase(cents.end)
        implied = bare and last and len(cents.value) == 2 and tokens.linked(end)
        if named or implied:
            return _amount(f"{value}.{cents.value:0>2}", (code,), cents.end + named)
    return _amount(value, (code,), end)


def _spoken_price(tokens: Tokens, first: Number) -> Found | None:
    """The words "two fifty dollars" mean 250, or perhaps 2.50."""
    second = number_at(tokens, first.end) if first.within(1, 99) and tokens.linked(first.end) else None
    if not second or not second.within(10, 99) or not (currency := currency_after(tokens, second.end)):
        return None
    found = _amount(first.value + second.value, currency[:1], currency[1])
    return replace(found, terms=((*found.terms[0], decimal(first.value, second.value)), found.terms[1]))


def _amount(value: str, codes: Term, end: int) -> Found:
    size = decimal(*value.lstrip("-").split("."))
    value = negated(size) if value[0] == "-" else size
    return Found(end, ((value,), _lower_case(codes)), "amount", f"{value} {codes[0]}")


@cache
def _lower_case(codes: Term) -> Term:
    return tuple(map(str.lower, codes))
