"""How a word is spelled once its language's differences of form are set aside."""

import unicodedata
from functools import cache

from cafa_tui.scoring.languages.language import Language, Term

UNJOINED = "·"
"""After a spelling, it keeps that from being half of a longer word or number."""


def unaccented(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not "\u0300" <= c <= "\u036f") or word


@cache
def _sound(character: str) -> str:
    """In pinyin, with its tone. Characters that sound the same cannot be told apart in speech."""
    from pypinyin.pinyin_dict import pinyin_dict

    # The mark keeps a toneless syllable apart from the Latin word with its letters.
    return "ʼ" + pinyin_dict[ord(character)].partition(",")[0] if ord(character) in pinyin_dict else character


def romanised(word: str) -> str:
    return word if word.isascii() else unaccented(word).replace("ʼ", "").replace("đ", "d")


def spell(word: str, language: Language) -> tuple[Term, ...]:
    """The terms of a word that no list holds."""
    if not word.isascii():
        word = _sound(word) if language.by_character and len(word) == 1 else word.translate(language.letters)
        word = unaccented(word) if language.drops_accents else word
    stem, _, clitic = word.rpartition("'")
    if stem and clitic in language.clitics:
        return (stem.replace("'", ""),), language.clitics[clitic]
    return ((word.replace("'", "") + (UNJOINED if word in language.unjoined else ""),),)
