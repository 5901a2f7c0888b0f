"""Form against meaning. The pairs are model-written, after the ways in which recognisers format calls."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cafa_tui.scoring.meaning.comparing import analyse
from cafa_tui.scoring.meaning.lexicon import build_lexicon
from cafa_tui.scoring.words import splitting as words

DEFAULTS = build_lexicon({})

# Each line is one utterance, written in ways that must all be equal.
SAME = """
Um, yeah, I'd like to, uh, see my bill. | I would like to see my bill | yes I'd like to see my bill please
Hi, good morning. I need a new PIN. | i need new pin | Hello! I need a new P.I.N., thanks.
[noise] lock it <unk> | lock it | (clears throat) Lock it. | *coughs* lock it [BLANK_AUDIO]
I I I want I want to to pay | I want to pay | I wa- I want to p-p-pay | I-I want to pay | I wanna pay
it's it's gone | It is gone. | its gone | It’s gone
I can't log in | I cannot login | I can not log-in | i cant log in
she's moved | she has moved
my mother's name | my mothers name | my mothers' name
Okay. | OK | O.K. | ok, thanks | Alright. | All right
Yeah. | yes | Yep! | Mm-hmm. | Uh-huh. | yes, yes | Yes, please.
Nope. | no | No, no, no. | No, thank you.
okay that's all bye bye | OK, that is all. Goodbye.
the cheque was cancelled | the check was canceled
an unauthorised charge in my favourite centre | an unauthorized charge in my favorite center
Mr. O'Neil and Mrs. Núñez | mister oneil and missus nunez | Mr O Neil & Mrs Nunez
Dr. Amari | doctor amari
Okafor, O-K-A-F-O-R | okafor o k a f o r | Okafor. O. K. A. F. O. R. | Okafor, OKAFOR | Okafor, O, K, A, F, O, R
that's A L I A | That's A-L-I-A. | that's Alia | That's A, L, I, A.
B E double L | B-E-L-L | Bell
W double O D | W-O-O-D | wood
A N N A and then K I M | Anna, then K-I-M | A-N-N-A, and then Kim
L I Z | l i zed | L-I-Z
M as in Mike, A as in apple | m as in mike a as in apple
J O, uh, A N | J-O-A-N
I A N | I-A-N | Ian
H U M E | H-U-M-E | Hume
Q X seven seven three oh nine | QX77309 | QX-77309 | Q X double seven three zero nine | qx 773 09 | Q-X-7-7-3-0-9
A one two three B | A123B | a 123 b | A-123-B
it is A B dash four four one | it's AB-441 | It is AB 441.
one two K nine | 12K9 | 12 K 9
case C N oh oh four | case CN004 | case CN double oh four | Case C-N-0-0-4.
four P seven | 4P7 | 4 P 7
it is U S four two | it is US42 | it is US-42
it is S O five one | it is SO51
N O one two three | NO123 | NO-123
E R five five | ER55 | ER-55 | ER 55
oh seven seven double oh nine double oh four six one | 07700 900461 | 07700900461 | 0 7 7 0 0 9 0 0 4 6 1
plus four four two oh seven nine four six | +44 20 7946 | +44207946 | plus 44 207946
four one five, five five five, oh one nine eight | (415) 555-0198 | 415.555.0198 | 415-555-0198 | 415 555 0198
one eight hundred five five five twelve twelve | 1-800-555-1212 | 1 (800) 555 1212
triple five, twenty, thirty one | 555 2031 | 5552031
six, um, two, uh, nine | 629 | 6, 2, 9 | Six. Two. Nine.
ending in forty two seventeen | ending in 4217 | ending in 4,217 | ending in 42 17 | ending in 42-17
sort code twenty eleven oh five | sort code 20-11-05 | sort code 201105
it is one two three, four five, six seven eight nine | it is 123-45-6789
ana dot ruiz at mail dot co dot uk | ana.ruiz@mail.co.uk | Ana.Ruiz at mail.co.uk | Ana dot Ruiz @ mail. co. uk
t underscore lee eighty four at post dot net | t_lee84@post.net | T_Lee 84 at post.net
k i m at g mail dot com | kim@gmail.com | K-I-M@gmail.com | k.i.m@gmail.com | K.I.M. at Gmail.com
j dot park at web dot org | j.park@web.org
jo dash ann at web dot org | jo-ann@web.org
sam ninety dot lee at web dot org | sam90.lee@web.org
sam dot ninety at web dot org | sam.90@web.org
forty two north elm street apartment three b | 42 N. Elm St., Apt. 3B | 42 North Elm Street, apartment #3B
twelve oh five west twenty third avenue | 1205 W 23rd Ave | 1205 West 23rd Avenue
nine Saint Mary's Drive | 9 St. Marys Dr.
Austin Texas seven eight seven oh one | Austin, TX 78701
S W one A two A B | SW1A 2AB | sw1a2ab
L S six one S T | LS6 1ST
M one four P P | M1 4PP
P O box ninety | P.O. Box 90 | PO Box 90
July ninth nineteen eighty four | July 9, 1984 | 07/09/1984 | 7/9/84 | 1984-07-09 | the ninth of July, 1984 | 9 Jul 84
July the ninth of nineteen eighty four | July 9th 1984 | July 9th, '84 | July nine eighty four
oh seven oh nine nineteen eighty four | 07/09/1984 | 07-09-1984 | 07091984
seven nine eighty four | 7/9/84 | 07/09/84
seven slash nine slash eighty four | 7/9/84
seven nine nineteen eighty four | July 9, 1984 | 7/9/1984
one fifteen nineteen ninety | 1/15/1990 | 01/15/1990
twenty third of June two thousand and one | 23/06/2001 | June 23rd, 2001 | 23.06.2001
June twenty two thousand five | June 20, 2005 | 20 June 2005
June twenty second two thousand | June 22, 2000
June twenty two two thousand five | June 22, 2005
April first nineteen oh nine | April 1st, 1909
March twenty twenty six | March 2026 | 03/2026 | 03/26
October third, uh, nineteen seventy | October 3rd. 1970. | Oct. 3, 1970
since twenty nineteen | since 2019 | since two thousand nineteen
at three thirty p m | at 3:30 PM | at 3.30pm | at 15:30 | at half past three p.m. | at 330 PM
at nine o'clock | at 9:00 | at 9 | at nine
at ten oh five a m | at 10:05 a.m. | at 10:05am
at 7 pm I called | at seven P.M. I called | at 7:00 p.m., I called
quarter to four | 3:45
a thousand two hundred dollars | $1,200.00 | twelve hundred bucks | 1200 USD | $1.2k | 1,200 dollars
nineteen dollars and five cents | $19.05 | 19 dollars 5 cents | $19 and 5 cents | $19.05 dollars
it was nine ninety nine | it was 9.99 | it was $9.99
thirty pounds fifty | £30.50 | thirty pounds and fifty pence
seventy five cents | $0.75 | 75¢ | $.75
fifty pence | 50p | £0.50
two fifty dollars | $250
one and a half million euros | €1.5 million | €1.5m | 1,500,000 euros
minus twenty dollars | -$20 | $-20 | negative $20 | −20 dollars
three point five percent | 3.5% | 3.50 per cent
my four oh one k | my 401k | my 401(k) | my 401 K
a five dollar fee | a $5 fee | $5 fee
one hundred | a hundred | 100 | hundred
the last four digits | the last 4 digits
twenty four seven | 24/7
one second | 1 second
I'm checking the rate | I am checking rate
someone used it | some one used it
auto pay not auto pay | autopay not auto pay
five fifty five five | 55 5 5
a l dot l e e at web dot org | A-L.L-E-E@web.org | Al. Lee@web.org
five to seven days | 5-7 days
two hundred ten fifty | $210.50
account number one two | account no. 12 | account #12
I need W2 | I need a W-2
ummmm my ca- uhhh the ch- my card | my card
my e-mail and zip code | my email and zipcode
""".strip().splitlines()

# Each line holds utterances that must all differ.
DIFFERENT = """
sixty dollars | sixteen dollars | sixty euros | sixty | sixty cents | -$60 | $6.00 | $600
$12.50 | $1,250 | $125 | $12.05
I can pay | I can't pay | I could pay
it was me | it wasn't me
yes | no | maybe |
okay | no |
uh-huh | uh-uh
lock it | unlock it | block it
it is authorised | it is unauthorised
from savings to checking | from checking to savings
five five one | five one | five five five one | double five two
oh four one | four one | four oh one
0071 | 71 | 710
A123 | 123 | E123 | A132
code A one two three | code one two three
flat 4 A | flat 4 | flat 4 B
M A R I A and that is it | M A R I and that is it
A N N A | A N A | A N N
A A R O N | A R O N
L E E | L E | L I
Jon Reid | John Reid | Jon Reed
Reid, R E I D | Reid, R E E D | Reid
B as in boy | D as in boy
A as in apple | as in apple
QB-6384 | QD-6384 | 6384 | QB-638
ana.ruiz@mail.com | anaruiz@mail.com | ana_ruiz@mail.com | ana.ruiz@mail.net | ana.ruiz1@mail.com
March 5 1990 | May 3 1990 | March 15 1990 | March 5 1919 | March 1990 | March 5
03/05/1990 | 05/03/1990
1/12/1990 | 11/2/1990
3 pm | 3 am | 3:30 pm | 3
3:15 | 3:50
12 Elm Street | 12 Elm Road | 20 Elm Street | 12 North Elm Street | 12 South Elm Street
Mr Lee | Mrs Lee | Ms Lee
today | Tuesday | two days
5% | 5 | $5 | 0.5%
pay it twice | pay it
checking and savings | checking or savings
""".strip().splitlines()

SAME_IN_FRENCH = """
euh je voudrais virer deux cent trente euros s'il vous plaît | Je voudrais virer 230 €. | je voudrais virer 230,00 EUR
douze euros cinquante | 12,50 € | 12 euros et 50 centimes | 12€50
mille cinq cents euros | 1 500 € | 1.500 euros | quinze cents euros
deux millions d'euros | 2 000 000 € | 2 M€
je ne veux pas | je veux pas
je n' ai pas l' argent | Je n’ai pas l'argent.
le premier août deux mille vingt | le 1er aout 2020 | 01/08/2020
le trois mai mille neuf cent quatre-vingt-douze | le 3 mai 1992
zéro six douze trente-quatre soixante et onze quatre-vingts | 06 12 34 71 80 | 06.12.34.71.80
à quinze heures trente | à 15h30 | à 15 h 30 | à 15:30
monsieur Lecœur | M. Lecoeur
luc point roy arobase poste point fr | luc.roy@poste.fr
dix pour cent | 10 %
ouais | oui | d'accord
un euro | 1 €
il y a deux ans | il y a 2 ans
""".strip().splitlines()

DIFFERENT_IN_FRENCH = """
je veux fermer | je ne veux pas fermer | je ne veux plus fermer
deux euros | douze euros | deux cents euros | deux dollars | moins deux euros
un compte | deux comptes
le 3 mai | le 13 mai | le 3 mars
""".strip().splitlines()


def errors(said, heard, language):
    return analyse(said.strip(), heard.strip(), language, DEFAULTS).semantic_errors


def in_both(english, french):
    return [(line, "en") for line in english] + [(line, "fr") for line in french]


@pytest.mark.parametrize(("line", "language"), in_both(SAME, SAME_IN_FRENCH))
def test_form_is_set_aside(line, language):
    first, *others = line.split("|")
    assert [other for other in others if errors(first, other, language) or errors(other, first, language)] == []


@pytest.mark.parametrize(("line", "language"), in_both(DIFFERENT, DIFFERENT_IN_FRENCH))
def test_meaning_is_kept(line, language):
    texts = line.split("|")
    assert [(a, b) for a in texts for b in texts if a != b and not errors(a, b, language)] == []


@pytest.mark.parametrize(
    ("said", "heard", "counts"),
    [
        ("wire sixty dollars", "wire $16", (2, 3)),
        ("stop auto pay now", "stop autopay cow", (1, 4)),
        ("now stop auto pay", "now shop autopay", (2, 4)),
        ("uh the card", "", (1, 1)),
        ("", "lock it", (2, 0)),
        ("um", "", (0, 0)),
    ],
)
def test_only_the_words_that_differ_are_counted(said, heard, counts):
    meaning = analyse(said, heard, "en", DEFAULTS)
    assert (meaning.semantic_errors, meaning.semantic_words) == counts


PIECES = sorted({piece for line in SAME + SAME_IN_FRENCH for piece in line.split()})
TEXTS = st.text() | st.lists(st.sampled_from(PIECES) | st.text("0129 -.,:/$'²٣", max_size=5)).map(" ".join)


@settings(deadline=None)
@given(TEXTS, TEXTS, st.sampled_from(["en", "fr"]))
def test_any_text_is_analysed(said, heard, language):
    meaning = analyse(said, heard, language, DEFAULTS)
    edges = [edge for entity in meaning.said for edge in (entity.start, entity.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(words.compose(said)) for edge in edges)
    assert errors(said, said, language) == 0


@pytest.mark.parametrize(
    "unit", ["one ", "uh ", "the ", "a ", "oh ", "1 hundred ", "9", "1,", "double ", "x- ", "[", "i "]
)
def test_the_longest_transcripts_stay_quick(unit):
    start = time.process_time()
    analyse(unit * 20_000 + "card", "so " + unit * 19_000 + "cart", "en", DEFAULTS)
    assert time.process_time() - start < 5


@pytest.mark.parametrize(
    ("said", "heard"), [("mail me at home", "mail me at @ home"), ("pay 30 bucks", "pay 30 bucks $")]
)
def test_a_word_that_is_repeated_in_another_spelling_is_a_stutter(said, heard):
    assert not errors(said, heard, "en")
