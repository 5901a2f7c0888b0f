import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cafa_tui.scoring.words.alignment import align, count_edits, editops, stretches
from cafa_tui.scoring.words.splitting import compose, excerpt, locate, split


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It’s AUTO-pay, $12.50!", ["it's", "auto", "pay", "12", "50"]),
        ("snake_case", ["snake", "case"]),
        (unicodedata.normalize("NFD", "Déjà payé"), ["déjà", "payé"]),
        ("Оплати счёт", ["оплати", "счёт"]),
        ("बिल भरो", ["बिल", "भरो"]),
        ("还款50元", ["还", "款", "50", "元"]),
        ("カードを", ["カ", "ー", "ド", "を"]),
        ("카드 정지", ["카드", "정지"]),
        (" … ", []),
    ],
)
def test_words(text, words):
    assert split(text) == words


@given(st.text() | st.text(st.characters(max_codepoint=127)))
def test_located_words_are_the_counted_words(text):
    found = locate(text)
    assert [word.folded for word in found] == split(text)
    assert all(split(compose(text)[word.start : word.end]) for word in found)


@given(*[st.lists(st.sampled_from(["a", "b", "cd", "é", "字"]), max_size=9)] * 2)
def test_the_alignment_that_is_shown_has_the_edits_that_are_counted(said, heard):
    pairs = align(said, heard)
    assert tuple(sum(pair.op == op for pair in pairs) for op in "SDI") == count_edits(editops(said, heard))
    assert [said[pair.said] for pair in pairs if pair.said is not None] == said
    found, mended = stretches(editops(said, heard)), list(said)
    for start, stop, heard_start, heard_stop in reversed(found):
        mended[start:stop] = heard[heard_start:heard_stop]
    assert mended == heard
    assert all(one[1] < other[0] for one, other in pairwise(found))


@given(st.text(st.characters(max_codepoint=255) | st.just("’")))
def test_latin_text_has_the_same_words_beside_another_script(text):
    assert split(f"{text} я") == [*split(text), "я"]
    assert locate(f"{text} я")[:-1] == locate(text)


@pytest.mark.parametrize("ending", ["", " я"])
def test_an_excerpt_is_as_it_was_written(ending):
    assert excerpt(f"Payé: $1,250.50 NOW, please{ending}", 1, 5) == "$1,250.50 now"
