"""Text entities, the word errors that touch them, and the policy's word lists."""

import pickle

import pytest

from cafa_tui.errors import CafaError
from cafa_tui.scoring.meaning.comparing import analyse
from cafa_tui.scoring.meaning.lexicon import build_lexicon
from cafa_tui.scoring.words import splitting as words

DEFAULTS = build_lexicon({})


def entities(text, language="en", lexicon=DEFAULTS):
    return [(entity.kind, entity.value) for entity in analyse(text, "", language, lexicon).said]


@pytest.mark.parametrize(
    ("said", "heard", "counts"),
    [
        ("it was sixty dollars", "it was sixteen dollars", (1, 2)),
        ("it was sixty dollars", "he was sixty dollars", (0, 2)),
        ("it was me", "it was not me", (1, 0)),
        ("it was two hundred", "it was two bad hundred", (1, 2)),
        ("it was €1,200.50", "it was €1,200.15", (1, 3)),
        ("good day", "good bay", (0, 0)),
    ],
)
def test_entity_errors_are_the_word_errors_that_touch_an_entity(said, heard, counts):
    meaning = analyse(said, heard, "en", DEFAULTS)
    assert (meaning.entity_errors, meaning.entity_words) == counts


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("don't freeze my debit card", [("negation", "true"), ("action", "freeze"), ("account", "debit card")]),
        ("send forty to my current account", [("action", "send"), ("amount", "40"), ("account", "checking")]),
        ("I'm checking my post, no problem", []),
        ("card 9921 $30", [("digits", "9921"), ("amount", "30 USD")]),
        ("nine nine two one thirty dollars", [("digits", "9921"), ("amount", "30 USD")]),
        ("it is Q X double seven oh nine I think", [("digits", "QX7709")]),
        ("a 4 digit code", [("number", "4")]),
        ("two kids and 3 cats", [("number", "2"), ("number", "3")]),
        ("which one, the first one or a new one", []),
        ("hundreds of times", []),
        ("I'm not sure", [("negation", "true")]),
        ("you may go", []),
        ("oh, I see", []),
        ("born July ninth nineteen eighty four", [("date", "1984-07-09")]),
        ("on the twelfth, or Friday", [("date", "day 12"), ("date", "friday")]),
        ("three weeks ago at 4 pm", [("date", "3 weeks ago"), ("date", "16:00")]),
        ("on June 2 50 dollars", [("date", "June 2"), ("amount", "50 USD")]),
        ("ten dollars twenty times", [("amount", "10 USD"), ("number", "20")]),
    ],
)
def test_english_entities(text, found):
    assert entities(text) == found


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("ne bloquez pas mon livret A", [("action", "bloquer"), ("negation", "true"), ("account", "livret a")]),
        ("une carte pour un ami", []),
        ("soixante cents", [("amount", "0.6 EUR")]),
        ("au moins dix euros", [("amount", "10 EUR")]),
        ("le 04/07/2021", [("date", "2021-07-04")]),
        ("il y a trois jours", [("date", "il y a 3 jours")]),
    ],
)
def test_french_entities(text, found):
    assert entities(text, "fr") == found


def test_one_value_has_one_kind_on_both_sides():
    meaning = analyse("it is six three eight four", "it is 6384", "en", DEFAULTS)
    said, heard = ([(entity.kind, entity.value) for entity in side] for side in (meaning.said, meaning.heard))
    assert said == heard == [("digits", "6384")]


def test_offsets_refer_to_the_composed_text():
    text = "İ [noise] cafe\u0301 uh -$5.50 on May, um, third"
    spans = [words.compose(text)[entity.start : entity.end] for entity in analyse(text, "", "en", DEFAULTS).said]
    assert spans == ["-$5.50", "May, um, third"]


def test_other_languages_are_not_analysed():
    assert analyse("zwei Euro", "drei Euro", "nl", DEFAULTS) is None


def test_a_policy_adds_and_removes_words():
    lists = {
        "actions": ["Top up"],
        "accounts": {"nest egg": ["rainy day fund"]},
        "negations": ["hardly"],
        "fillers": ["innit"],
        "same": {"atm": ["cash machine"]},
        "remove": ["pay", "please"],
    }
    lexicon = pickle.loads(pickle.dumps(build_lexicon({"en": lists})))
    assert hash(lexicon) == hash(build_lexicon({"en": lists}))
    found = entities("hardly paid, top up the rainy day fund", lexicon=lexicon)
    assert found == [("negation", "true"), ("action", "top up"), ("account", "nest egg")]
    assert analyse("the cash machine innit", "the ATM", "en", lexicon).semantic_errors == 0
    assert analyse("go please", "go", "en", lexicon).semantic_errors == 1


@pytest.mark.parametrize(
    ("overrides", "named"),
    [
        ({"nl": {}}, "words.nl"),
        ({"en": []}, "words.en"),
        ({"en": {"verbs": []}}, "words.en.verbs"),
        ({"en": {"actions": "pay"}}, "words.en.actions"),
        ({"en": {"fillers": [1]}}, "words.en.fillers"),
        ({"en": {"fillers": [" "]}}, "words.en.fillers"),
        ({"fr": {"same": ["a"]}}, "words.fr.same"),
        ({"fr": {"accounts": {"pea": "pea"}}}, "words.fr.accounts.pea"),
    ],
)
def test_a_bad_word_list_is_refused_by_name(overrides, named):
    with pytest.raises(CafaError, match=named) as refusal:
        build_lexicon(overrides)
    assert refusal.value.remedy
