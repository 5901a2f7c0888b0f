"""Spoken and written forms in each language. The pairs are model-written."""

import re

import pytest
from support import failure, row, save

from cafa_tui.scoring.meaning.comparing import analyse
from cafa_tui.scoring.meaning.lexicon import Lexicon

PAIRS = """
en Goodbye. ≠ Hello.
en Okay, thanks. ≠
en Thank you. ≠ you
en Thank you. = Thanks.
en I forgot my pin to the card ≠ I forgot my Pinto the card
en log in to the app = log into the app
en the last two payments ≠ the last 22 payments
en the second twenty ≠ the 220
en on the twenty first = on the 21st
en nine nine point nine five euros = €99.95
en call one eight hundred two two two three three three three = Call 1-800-222-3333.
en at ten o clock = at 10:00
en two and a quarter thousand pounds = £2,250
en account 88 $ 45 = account 88 $45
en three fifty dollar fees ≠ $350 fees
en three fifty dollar fees = 3 $50 fees
en one two slash oh five slash two thousand one = 12/05/2001
en it's b for bravo a as in alpha seven = It's BA7.
en the i._r._s. called = The IRS called.
en turn alerts on ≠ turn alerts off
en turn it on ≠ turn it
en log in ≠ log
en transfer to Ana ≠ transfer for Ana
en transfer from savings ≠ transfer savings
en I can pay ≠ I could pay
en it is about fifty = it's about 50
es el cinco de mayo de dos mil veinte = el 5 de mayo de 2020
es a las tres y media = a las 3:30
es un millón de euros = 1.000.000 €
es veintiún dólares = 21 dólares
es no cancele mi tarjeta ≠ cancele mi tarjeta
es C de casa N de Nancy uno uno siete = CN117
es tres coma cinco por ciento = 3,5 %
es bloquear ≠ desbloquear
es Gracias. ≠
de zweitausendfünfhundert Euro = 2.500 €
de zwölf Euro fünfzig = 12,50 €
de um halb drei = um 2:30 Uhr
de fünfzehn Uhr dreißig = 15:30 Uhr
de eine Million Euro = 1.000.000 Euro
de bitte nicht sperren ≠ bitte sperren
de vierzehn Euro ≠ vierzig Euro
de null eins sieben zwo = 0172
de anna punkt meier at web punkt de = anna.meier@web.de
de am ersten Juni zweitausendzwanzig = am 01.06.2020
tr iki bin beş yüz lira = 2.500 TL
tr yüzyirmi lira = 120 lira
tr iptal etmek istiyorum ≠ iptal etmek istemiyorum
tr on beş ≠ elli
tr IŞIK = ışık
vi một trăm linh năm nghìn = 105.000
vi một triệu hai trăm nghìn đồng = 1.200.000 đồng
vi mười lăm ≠ năm mươi
vi không hủy thẻ ≠ hủy thẻ
vi không chín một hai = 0912
zh 一百零五元 = 105元
zh 两万三千块 = 23000元
zh 一万五 = 15000
zh 三点五元 = 3.5元
zh 幺三九零一 = 13901
zh 我要买 ≠ 我要卖
zh 十四 ≠ 四十
zh 準備好了 = 准备好了
zh 十一月二十三号 = 11月23号
es diez pesos con cincuenta centavos = 10,50 pesos
"""


def errors(said, heard, language="en"):
    return analyse(said, heard, language, Lexicon()).semantic_errors


@pytest.mark.parametrize("line", PAIRS.strip().splitlines())
def test_form_is_zero_and_a_lost_meaning_never_is(line):
    language, said, sign, heard = re.fullmatch(r"(\w\w) (.*?) ([=≠]) ?(.*)", line).groups()
    assert (errors(said, heard, language) == 0) == (sign == "=")


def test_an_amount_a_name_or_a_not_weighs_more_than_another_word_and_that_more_than_an_ending():
    said = "we did not get the forty dollars from Ortiz for those tickets"
    changes = ("forty", "four"), ("Ortiz", "Blake"), ("not ", ""), ("tickets", "chairs"), ("tickets", "ticket")
    *grave, plain, small = (errors(said, said.replace(*change)) for change in changes)
    assert min(grave) > plain > small > 0


@pytest.mark.parametrize(
    ("one", "other", "language", "ceer"),
    [
        ("2027-01-04T08:15:00+00:00", "2027-01-04T08:15:00.00Z", "en", 0),
        ("Friday 9 PM", "friday 9 p.m.", "en", 0),
        ("gate twenty two", "gate 22", "en", 0),
        ("gate twenty two", "gate 23", "en", 2),
        ("jo.kim@mail.org", "jo dot kim at mail dot org", "en", 0),
        ("jo.kim@mail.org", "jokim@mail.org", "en", 2),
        ("plan A", "plan", "en", 2),
        (700, "setecientos", "es", 0),
        (42, "zweiundvierzig", "de-AT", 0),
        (150, "一百五十", "zh", 0),
    ],
)
def test_entity_values_are_read_as_texts_are(cli, one, other, language, ceer):
    assert cli("score", save([row(expected={"x": one}, found={"x": other}, language=language)])).json["ceer"] == ceer


def test_turkish_has_its_own_capitals_in_wer(cli):
    save([row(said="IŞIK İzmir", heard="ışık izmir", language="tr"), row("B", "IT", "it", language="en")])
    assert cli("score", "run.csv").json["wer"] == 0


def test_a_trials_figures_agree(cli):
    save(
        [
            failure("A", "pay sixty dollars today", "play $60 today"),
            failure("B", "my pin is four one two six", "my pin is $41.20"),
        ]
    )
    amount, pin = cli("sql", "run.csv", "select entity_errors, text_entity_changes from trials", "--json").json
    assert (amount, pin["text_entity_changes"]) == ({"entity_errors": 1, "text_entity_changes": ["action"]}, ["digits"])
