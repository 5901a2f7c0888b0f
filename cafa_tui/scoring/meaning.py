"""What changed in meaning between the text that was said and the text that was heard."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from cafa_tui.scoring import words
from cafa_tui.scoring.english import ENGLISH
from cafa_tui.scoring.equivalence import count_errors, counted
from cafa_tui.scoring.french import FRENCH
from cafa_tui.scoring.language import Term
from cafa_tui.scoring.lexicon import Lexicon
from cafa_tui.scoring.reading import Reader, TextEntity

__all__ = ["Meaning", "TextEntity", "analyse"]

_LANGUAGES = {"en": ENGLISH, "fr": FRENCH}


class Meaning(NamedTuple):
    """Each text's entities, and the two halves of `entity_wer` and of `semantic_wer`."""

    said: tuple[TextEntity, ...]
    heard: tuple[TextEntity, ...]
    entity_errors: int
    entity_words: int
    semantic_errors: int
    semantic_words: int


class _Text(NamedTuple):
    entities: tuple[TextEntity, ...]
    terms: list[Term]
    words: list[str]
    inside: set[int]


def analyse(said: str, heard: str, language: str, lexicon: Lexicon) -> Meaning | None:
    """Compares two texts. None in a language that is not analysed."""
    if language not in _LANGUAGES:
        return None
    reader = _reader(language, lexicon)
    first, second = _read(said, reader), _read(heard, reader)
    errors = sum(
        (tag != "insert" and i in first.inside) or (tag != "delete" and j in second.inside)
        for tag, i, j in Levenshtein.editops(first.words, second.words).as_list()
    )
    semantic = count_errors(first.terms, second.terms)
    return Meaning(first.entities, second.entities, errors, len(first.inside), semantic, len(counted(first.terms)))


@lru_cache(maxsize=8)
def _reader(language: str, lexicon: Lexicon) -> Reader:
    return Reader(_LANGUAGES[language], lexicon)


@lru_cache(maxsize=1 << 14)
def _read(text: str, reader: Reader) -> _Text:
    entities, terms = reader.read(words.compose(text))
    located = words.locate(text)
    starts, ends = [word.start for word in located], [word.end for word in located]
    inside = {at for e in entities for at in range(bisect_right(ends, e.start), bisect_left(starts, e.end))}
    return _Text(entities, terms, [word.folded for word in located], inside)
