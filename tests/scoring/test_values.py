"""The normal form of entity values."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cafa_tui.scoring.entities.values import Value, canonical

# Each line is a language, then spellings of one value.
EQUAL = """
en | 700 | 700.00 | seven hundred | $700 | 700 dollars | USD 700 | 700USD | US$700 | +700 | Seven Hundred Dollars.
en | 2000 | 2,000 | 2 000 | 2'000 | 2k | two thousand | 2,000.00 | 2.000,00
en | 1234567.5 | 1,234,567.50 | 12,34,567.5 | 1.234.567,50
en | -40 | −40 | minus forty | -$40 | $-40 | -40.00 | - 40 | negative 40 dollars | –40
en | 0 | -0 | 0.00 | zero | -0.0
en | 0.25 | .25 | $.25 | point two five | twenty five cents | 0,25
en | 3 | third | 3rd | the third | THREE | ３
en | 1 | one | first
en | 2024-11-02 | November 2, 2024 | 2 Nov 2024 | the second of November twenty twenty four | 11/02/2024 | 2024/11/2
en | 2024-11-02 | Saturday, November 2nd, 2024 | Sat, 2 Nov 2024 | 2024-11-02T00:00:00 | 02-Nov-2024 | Nov. 2, 2024
en | 2024-11-23 | 23/11/2024 | 11/23/24 | 23.11.2024 | 23 Nov 24
en | 2024-11 | November 2024 | nov 2024
en | 1-5 | 1 - 5 | 1–5 | 1 to 5 | one to five
en | 101112 | 10-11-12 | 10 11 12
en | November 2 | 2nd of November | nov second
en | 15:00 | 3 pm | 3:00 P.M. | three pm | 15:00:00
en | 0071 | 0 0 7 1 | 00-71 | zero zero seven one | oh oh seven one | double oh seven one
en | 4155550198 | (415) 555-0198 | 415.555.0198 | 415 555 0198
en | 4000123412341234 | 4000 1234 1234 1234 | 4000-1234-1234-1234
en | QX7709 | qx-7709 | Q X seven seven zero nine | QX 7709 | qx 7709
en | ABCD1234 | abcd-1234 | ABCD 1234
en | GB29NWBK6016 | GB29 NWBK 6016 | gb29 nwbk 6016
en | 12K | 12k
en | Reid | REID | R E I D | r-e-i-d |  reid
en | Zoé Roy | ZOE\u0301  ROY
en | Straße | STRASSE
en | savings | Savings.
en | O'Neil | o’neil
en | 4% | four percent | 4.0 %
en | 5 days | five days
fr | 1234.5 | 1 234,50 | 1\u202f234,5 € | 1.234,50 | mille deux cent trente-quatre euros cinquante
fr | 1.125 | 1,125
fr | 1000 | 1,000 | mille | 1 000
fr | 1 | un | une | premier | 1er
fr | 2024-11-02 | 2 novembre 2024 | le deux novembre deux mille vingt-quatre | 02/11/2024
de | 12.5 | 12,50 | 12,50 € | EUR 12.50
de | 2024-11-02 | 02.11.2024
ja | 1500 | 1,500 | ¥1,500 | １５００
""".strip().splitlines()

DIFFERENT = """
en | 40 | -40 | .40 | 040 | 4.0 | 40% | 400 | 40 days | 40- | (40) | <40 | ~40 | 4/0
en | $40 | €40 | £40 | 40 CAD | forty cents
en | 98765432109876543210 | 98765432109876543211 | 98765432109876543210.1
en | 0.1000000000000000000000000000000000000000000001 | 0.1
en | Zoé | Zoe | Zoë
en | 2024-11-02 | 2024-02-11 | November 2 | November 2024 | 20241102 | 2024-11-02T10:00:00
en | 1/2 | 12 | 1.2 | 1, 2 | January 2 | 1:2
en | 10.0.1.11 | 10.0.11.1 | 100111
en | 3 pm | 3 am | 3 | 300
en | a.b@c.org | ab@c.org | a-b@c.org
en | true | false | 1 | 0 | yes
en | a | 1 | oh | 0 | um | [um] |
en | 1-5 | 15 | 5-1 | 1.5
en | 5-10 | 510 | 9:55
en | A+ | A- | A
en | -A1 | A1
nl | 03/05/2024 | 2024-03-05 | 2024-05-03
de | five | 5
""".strip().splitlines()


def equal(first, second):
    return first.text == second.text and len({first.currency, second.currency} - {""}) < 2


def read(line):
    language, *spellings = (part.strip() for part in line.split("|"))
    return {spelling: canonical(spelling, language) for spelling in spellings}


@pytest.mark.parametrize("line", EQUAL)
def test_spellings_of_one_value_are_equal(line):
    values = read(line)
    first = next(iter(values.values()))
    assert {spelling: value for spelling, value in values.items() if not equal(first, value)} == {}


@pytest.mark.parametrize("line", DIFFERENT)
def test_different_values_stay_apart(line):
    values = read(line)
    assert [(a, b) for a in values for b in values if a < b and equal(values[a], values[b])] == []


@given(
    st.lists(st.sampled_from(["Zoé", "ROY", "Straße", "oh", "double", "half", "a", "dozen", "May", "İ"]), min_size=1)
)
def test_the_quick_path_for_names_agrees_with_the_reader(names):
    assert canonical(" ".join(names)) == canonical("\t" + " ".join(names))


def test_the_currency_is_kept_beside_the_amount():
    assert canonical("£1,020.50") == Value("1020.5", "GBP")


@given(st.decimals(allow_nan=False, allow_infinity=False, places=4), st.sampled_from(["en", "fr", "de"]))
@settings(deadline=None)
def test_a_json_number_keeps_its_value_in_every_language(number, language):
    assert type(number)(canonical(format(number, "f"), language).text) == number


@given(st.text() | st.text("0129 -+.,:/$€%'kpm²٣"), st.sampled_from(["en", "fr", "de", ""]))
@settings(deadline=None)
def test_any_text_has_a_normal_form(text, language):
    assert canonical(text, language) == canonical(f" {text} ", language)


def test_loading_a_policy_and_reading_integers_load_no_reader():
    code = (
        "import sys; from cafa_tui import policy; from cafa_tui.scoring.entities import values;"
        "policy.default_policy(); values.canonical('12');"
        "assert not {'text_to_num', 'cafa_tui.scoring.meaning.reader'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
