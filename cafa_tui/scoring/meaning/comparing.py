"""What changed in meaning between the text that was said and the text that was heard."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from cafa_tui.scoring.languages.language import Term
from cafa_tui.scoring.languages.registry import language_of
from cafa_tui.scoring.meaning.equivalence import count_errors, counted
from cafa_tui.scoring.meaning.lexicon import Lexicon
from cafa_tui.scoring.meaning.reader import Reader, TextEntity
from cafa_tui.scoring.words import splitting as words

__all__ = ["Meaning", "TextEntity", "analyse"]

_CACHED_LENGTH = 500
_BARE = ("digits", "amount", "number")  # the kinds that a number with no currency can have, the most telling first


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
    counted: list[str]
    words: list[str]
    inside: dict[int, int]  # for each word within an entity, the place of that entity's first word


def analyse(said: str, heard: str, language: str, lexicon: Lexicon) -> Meaning | None:
    """Compares two texts. None in a language that is not analysed."""
    if not language_of(language).reads_meaning:
        return None
    reader = _reader(language, lexicon)
    first = (_remembered if len(said) < _CACHED_LENGTH else _read)(said, reader)
    if said == heard:
        return Meaning(first.entities, first.entities, 0, len(first.inside), 0, len(first.counted))
    # References repeat, while transcripts seldom do and would only crowd them out of the cache.
    second = _read(heard, reader)
    if first.counted or second.counted:
        errors = count_errors(first.terms, second.terms, first.counted, second.counted)
    else:
        errors = _lost_assent(first.terms, second.terms, language_of(language).yes)
    entities = _with_one_kind(first.entities, second.entities)
    return Meaning(*entities, _entity_errors(first, second), len(first.inside), errors, len(first.counted))


@lru_cache(maxsize=8)
def _reader(language: str, lexicon: Lexicon) -> Reader:
    return Reader(language_of(language), lexicon)


def _read(text: str, reader: Reader) -> _Text:
    text = text if text.isascii() else words.compose(text)
    entities, terms = reader.read(text)
    inside: dict[int, int] = {}
    if entities:
        for first, end in (_places_in_ascii if text.isascii() else _places)(text, entities):
            for at in range(first, end):
                inside[at] = first
    return _Text(entities, terms, counted(terms), words.split(text), inside)


_remembered = lru_cache(maxsize=1 << 15)(_read)


def _places(text: str, entities: tuple[TextEntity, ...]) -> list[tuple[int, int]]:
    """The range of WER's words that each entity overlaps."""
    located = words.locate(text)
    starts, ends = [word.start for word in located], [word.end for word in located]
    return [(bisect_right(ends, entity.start), bisect_left(starts, entity.end)) for entity in entities]


def _places_in_ascii(text: str, entities: tuple[TextEntity, ...]) -> list[tuple[int, int]]:
    """The same as `_places`, several times quicker: it counts the starts of words in a mask of the text."""
    mask = b" " + text.encode().translate(_WORD_MASK)
    places, position, count = [], 0, 0
    for _, _, start, end in entities:
        count += mask.count(b" w", position, start + 1)
        first = count - (mask[start : start + 2] == b"ww")
        count += mask.count(b" w", start, end + 1)
        places.append((first, count))
        position = end
    return places


_WORD_MASK = bytes(ord("w" if code < 128 and words.split(chr(code)) else " ") for code in range(256))


def _entity_errors(said: _Text, heard: _Text) -> int:
    """The word errors on a word of either text's entities, or inserted in the middle of one that was said."""
    if not said.inside and not heard.inside:
        return 0
    errors = 0
    for edit in Levenshtein.editops(said.words, heard.words):
        tag, at = edit.tag, edit.src_pos
        in_said = said.inside.get(at, at) < at if tag == "insert" else at in said.inside
        errors += in_said or (tag != "delete" and edit.dest_pos in heard.inside)
    return errors


def _lost_assent(said: list[Term], heard: list[Term], yes: str) -> int:
    """An "okay" is a filler in a sentence, but an answer when nothing else of the turn came through."""
    agreed = [any(yes in term for term in terms) for terms in (said, heard)]
    return int(agreed[0] != agreed[1] and set(said).isdisjoint(heard))


def _with_one_kind(
    said: tuple[TextEntity, ...], heard: tuple[TextEntity, ...]
) -> tuple[tuple[TextEntity, ...], tuple[TextEntity, ...]]:
    """Keeps "four two seven one" and "4271" from showing as digits dropped and a number invented."""
    kinds = {value: kind for kind, value, _, _ in said if kind in _BARE and " " not in value}
    if not kinds:
        return said, heard
    agreed = {
        value: min(kind, kinds[value], key=_BARE.index)
        for kind, value, _, _ in heard
        if value in kinds and kinds[value] != kind and kind in _BARE
    }
    if not agreed:
        return said, heard
    first, second = (
        tuple(e._replace(kind=agreed[e.value]) if e.value in agreed and e.kind in _BARE else e for e in entities)
        for entities in (said, heard)
    )
    return first, second
