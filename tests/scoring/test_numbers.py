"""The number reader that serves both entity values and texts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cafa_tui.scoring.languages.english import ENGLISH
from cafa_tui.scoring.languages.french import FRENCH
from cafa_tui.scoring.meaning.numbers import number_at
from cafa_tui.scoring.meaning.tokens import Tokens

SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


def read(text, language=ENGLISH):
    """The value of the number that opens a text, and the words after it."""
    tokens = Tokens(text, language)
    number = number_at(tokens, 0)
    return number and (number.value, " ".join(tokens.words[number.end : tokens.count]))


def spoken(number, link):
    for size, name in ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = number % size
            tail = f"{link if rest < 100 else ' '}{spoken(rest, link)}" if rest else ""
            return f"{spoken(number // size, link)} {name}{tail}"
    if number < 20:
        return SMALL.split()[number]
    return TENS.split()[number // 10 - 2] + (f"-{spoken(number % 10, link)}" if number % 10 else "")


@given(st.integers(0, 10**12 - 1), st.sampled_from([" ", " and "]))
@settings(deadline=None)
def test_any_spoken_integer(number, link):
    assert read(spoken(number, link)) == (str(number), "")


@pytest.mark.parametrize(
    ("text", "value", "rest"),
    [
        ("30 billion", "30000000000", ""),
        ("three point two five million", "3250000", ""),
        ("4 million 200 thousand", "4200000", ""),
        ("6 hundred and 12", "612", ""),
        ("a thousand and one", "1001", ""),
        ("two trillion", "2000000000000", ""),
        ("half a million", "500000", ""),
        ("a quarter of a million", "250000", ""),
        ("two and a half", "2.5", ""),
        ("two dozen", "24", ""),
        ("five grand", "5000", ""),
        ("nought point oh five", "0.05", ""),
        ("two thousand, three hundred", "2300", ""),
        ("thirty, two", "30", "two"),
        ("one hundred and then", "100", "and then"),
        ("two hundred and three hundred", "200", "and three hundred"),
        ("six point plan", "6", "point plan"),
        ("thirty first time", "31", "time"),
        ("12B", "12", "b"),
        ("007", "007", ""),
        ("minus 3.50", "-3.5", ""),
    ],
)
def test_english(text, value, rest):
    assert read(text) == (value, rest)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("soixante et onze", "71"),
        ("quatre-vingt-dix-sept", "97"),
        ("nonante deux", "92"),
        ("trois virgule zéro cinq", "3.05"),
        ("un million et demi", "1500000"),
        ("1,5 milliard", "1500000000"),
        ("12 345,6", "12345.6"),
        ("vingt et unième", "21"),
    ],
)
def test_french(text, value):
    assert read(text, FRENCH) == (value, "")


@pytest.mark.parametrize("text", ["hundreds of", "a card", "point taken", "minus", "half", "1.2.3", ""])
def test_no_number(text):
    assert read(text) is None
