"""What changed in meaning between the text that was said and the text that was heard."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from cafa_tui.scoring.languages.language import Term
from cafa_tui.scoring.languages.registry import language_of
from cafa_tui.scoring.meaning.equivalence import counted, differences
from cafa_tui.scoring.meaning.lexicon import Lexicon
from cafa_tui.scoring.meaning.phrasebook import COURTESY
from cafa_tui.scoring.meaning.reader import Reader, TextEntity
from cafa_tui.scoring.meaning.spelling import spell
from cafa_tui.scoring.meaning.weights import PLAIN, Scales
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
    semantic_errors: float
    semantic_words: int
    changes: Sequence[str] = ()
    """The kinds of entity that differ."""


class _Text(NamedTuple):
    entities: tuple[TextEntity, ...]
    terms: list[Term]
    counted: list[str]
    text: str


def analyse(said: str, heard: str, language: str, lexicon: Lexicon) -> Meaning | None:
    """Compares two texts. None in a language that is not analysed."""
    if not language_of(language).reads_meaning:
        return None
    reader = _reader(language, lexicon)
    first, inside, names = (_remembered if len(said) < _CACHED_LENGTH else _read_reference)(said, reader, language)
    if said == heard:
        return Meaning(first.entities, first.entities, 0, len(inside), 0, len(first.counted))
    # References repeat, while transcripts seldom do and would only crowd them out of the cache.
    second = _read(heard, reader)
    errors = _errors(first, second, names, language)
    entities = _with_one_kind(first.entities, second.entities)
    lost, gained = _unmatched(*entities) if errors else ((), ())
    if not (lost or gained):
        return Meaning(*entities, 0, len(inside), errors, len(first.counted))
    changes = sorted({entity.kind for entity in (*lost, *gained)})
    entity_errors = _entity_errors(first.text, second.text, lost, gained)
    return Meaning(*entities, entity_errors, len(inside), errors, len(first.counted), changes)


def says_the_same(one: str, other: str, language: str) -> bool:
    """For entity values, in which no small word may differ."""
    first, second = (_read(text, _reader(language, Lexicon())) for text in (one, other))
    return bool(first.counted and second.counted) and not differences(
        first.terms, second.terms, first.counted, second.counted
    )


@lru_cache(maxsize=16)
def _reader(language: str, lexicon: Lexicon) -> Reader:
    return Reader(language_of(language), lexicon)


@lru_cache(maxsize=16)
def _scales(language: str) -> Scales:
    return Scales(language_of(language))


def _read(text: str, reader: Reader) -> _Text:
    text = text if text.isascii() else words.compose(text)
    entities, terms = reader.read(text)
    return _Text(entities, terms, counted(terms), text)


def _read_reference(text: str, reader: Reader, language: str) -> tuple[_Text, dict[int, int], frozenset[str]]:
    read = _read(text, reader)
    return read, _inside(read.text, read.entities), _scales(language).names_in(read.text)


_remembered = lru_cache(maxsize=1 << 15)(_read_reference)


def _errors(said: _Text, heard: _Text, names: frozenset[str], language: str) -> float:
    scales = _scales(language)
    found = differences(said.terms, heard.terms, said.counted, heard.counted)
    if not scales.has_content(said.counted):
        # The turn is nothing but small words and courtesies, so here they are the meaning.
        lost = _lost_courtesy(said.terms, heard.terms, language)
        return max(sum([PLAIN * max(map(len, each)) for each in found if each[0] or scales.has_content(each[1])]), lost)
    in_address = "at" in said.counted and any(word in said.counted for word in ("com", "org", "net"))
    return round(sum([scales.weigh(each, names, in_address) for each in found]), 3)


def _inside(text: str, entities: Sequence[TextEntity]) -> dict[int, int]:
    """For each word within one of the entities, the place of that entity's first word."""
    places = (_places_in_ascii if text.isascii() else _places)(text, entities) if entities else ()
    return {at: first for first, end in places for at in range(first, end)}


def _places(text: str, entities: Sequence[TextEntity]) -> list[tuple[int, int]]:
    """The range of WER's words that each entity overlaps."""
    located = words.locate(text)
    starts, ends = [word.start for word in located], [word.end for word in located]
    return [(bisect_right(ends, entity.start), bisect_left(starts, entity.end)) for entity in entities]


def _places_in_ascii(text: str, entities: Sequence[TextEntity]) -> list[tuple[int, int]]:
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


def _unmatched(
    said: Sequence[TextEntity], heard: Sequence[TextEntity]
) -> tuple[Sequence[TextEntity], Sequence[TextEntity]]:
    """Each text's entities that the other lacks. An amount with no currency matches any."""
    lost, gained = [], list(heard)
    for entity in said:
        kind, value, _, _ = entity
        for other in gained:
            if other[0] == kind and (
                other[1] == value or (kind == "amount" and (other[1][:-4] == value or value[:-4] == other[1]))
            ):
                gained.remove(other)
                break
        else:
            lost.append(entity)
    return lost, gained


def _entity_errors(said: str, heard: str, lost: Sequence[TextEntity], gained: Sequence[TextEntity]) -> int:
    """The word errors on a word of an entity that the other text lacks, or inserted in the middle of a lost one."""
    errors, in_lost, in_gained = 0, _inside(said, lost), _inside(heard, gained)
    for tag, at, heard_at in Levenshtein.editops(words.split(said), words.split(heard)).as_list():  # type: ignore[misc]
        in_said = in_lost.get(at, at) < at if tag == "insert" else at in in_lost
        errors += in_said or (tag != "delete" and heard_at in in_gained)
    return errors


def _lost_courtesy(said: list[Term], heard: list[Term], language: str) -> float:
    """An "okay" or a "thank you" is a filler in a sentence, but all there is when the turn has nothing else."""
    yes = spell(language_of(language).yes, language_of(language))[0][0]
    kinds = [
        {each for term in terms for each in term if each == yes or each[:1] == COURTESY} for terms in (said, heard)
    ]
    if kinds[0]:
        return PLAIN if kinds[0].isdisjoint(kinds[1]) else 0
    # A "well" that is lost is no loss. A "yes" that nobody said is an answer.
    return PLAIN if yes in kinds[1] and set(said).isdisjoint(heard) else 0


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
    # What is heard in place of a PIN is a wrong PIN, though it may be written like an amount.
    if "digits" in kinds.values() and all(entity.kind not in ("amount", "number") for entity in said):
        agreed |= {value: "digits" for kind, value, _, _ in heard if kind in ("amount", "number")}
    if not agreed:
        return said, heard
    first, second = (
        tuple(e._replace(kind=agreed[e.value]) if e.value in agreed and e.kind in _BARE else e for e in entities)
        for entities in (said, heard)
    )
    return first, second
