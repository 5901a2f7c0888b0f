"""What changed in meaning between the text that was said and the text that was heard."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from msgspec import Struct
from rapidfuzz.distance import Editops

from cafa_tui.scoring.languages.language import Language, Term
from cafa_tui.scoring.languages.registry import language_of, splitter
from cafa_tui.scoring.meaning.entity_changes import Entities, entity_errors, unmatched, with_one_kind, word_places
from cafa_tui.scoring.meaning.equivalence import differences
from cafa_tui.scoring.meaning.lexicon import Lexicon
from cafa_tui.scoring.meaning.phrasebook import COURTESY
from cafa_tui.scoring.meaning.reader import Reader, Reading, TextEntity
from cafa_tui.scoring.meaning.spelling import spell
from cafa_tui.scoring.meaning.weights import PLAIN, Scales
from cafa_tui.scoring.words.alignment import editops

__all__ = ["Meaning", "TextEntity", "analyse", "comparer"]

_CACHED_LENGTH = 500


class Meaning(Struct, frozen=True):
    """Each text's entities, and the two halves of `entity_wer` and of `semantic_wer`."""

    said: Entities
    heard: Entities
    entity_errors: int
    entity_words: int
    semantic_errors: float
    semantic_words: int
    changes: list[str] = []
    """The kinds of entity that differ."""


class _Reference(Struct, frozen=True):
    """All that is worked out once for a text that was said."""

    reading: Reading
    entity_places: dict[int, range]
    entity_words: int
    names: frozenset[str]
    has_content: bool
    has_address: bool


class Comparer:
    """For the texts of one language, with one policy's word lists."""

    def __init__(self, language: Language, lexicon: Lexicon) -> None:
        self._language, self._scales = language, Scales(language)
        self.read = Reader(language, lexicon).read
        # References repeat, while transcripts seldom do and would only crowd them out of the cache.
        self._remembered = lru_cache(maxsize=1 << 15)(self._reference)

    def _reference(self, said: str) -> _Reference:
        reading = self.read(said)
        places, words = word_places(reading.text, reading.entities), reading.counted
        return _Reference(
            reading,
            places,
            len(set(chain(*places.values()))),
            self._scales.names_in(reading.text),
            self._scales.has_content(words),
            "at" in words and ("com" in words or "org" in words or "net" in words),
        )

    def compare(self, said: str, heard: str, edits: Editops | None = None) -> Meaning:
        """`edits` are those of WER, if they are at hand."""
        reference = self._remembered(said) if len(said) < _CACHED_LENGTH else self._reference(said)
        first, entity_words = reference.reading, reference.entity_words
        if said == heard:
            return Meaning(first.entities, first.entities, 0, entity_words, 0, len(first.counted))
        second = self.read(heard)
        errors = self._errors(reference, second)
        ours, theirs = with_one_kind(first.entities, second.entities)
        lost, gained = unmatched(ours, theirs) if errors else ([], [])
        if not (lost or gained):
            return Meaning(ours, theirs, 0, entity_words, errors, len(first.counted))
        changes = sorted({entity.kind for entity in lost + gained})
        places = [reference.entity_places[entity.start] for entity in lost]
        edits = editops(*map(splitter(self._language.code), (said, heard))) if edits is None else edits
        in_entities = entity_errors(edits, places, second.text, gained)
        return Meaning(ours, theirs, in_entities, entity_words, errors, len(first.counted), changes)

    def _errors(self, reference: _Reference, heard: Reading) -> float:
        said, scales = reference.reading, self._scales
        found = differences(said.terms, heard.terms, said.counted, heard.counted)
        if not reference.has_content:
            # The turn is nothing but small words and courtesies, so here they are the meaning.
            errors = sum([PLAIN * max(map(len, each)) for each in found if each[0] or scales.has_content(each[1])])
            return max(errors, self._lost_courtesy(said.terms, heard.terms))
        errors = 0
        for lost, gained in found:
            names = () if reference.names.isdisjoint(lost) else reference.names
            errors += scales.weigh(lost, gained, names, reference.has_address)
        return round(errors * 1000) / 1000

    def _lost_courtesy(self, said: Sequence[Term], heard: Sequence[Term]) -> float:
        """An "okay" or a "thank you" is a filler in a sentence, but all there is when the turn has nothing else."""
        yes = spell(self._language.yes, self._language)[0][0]
        kinds = [
            {each for term in terms for each in term if each == yes or each[:1] == COURTESY} for terms in (said, heard)
        ]
        if kinds[0]:
            return PLAIN if kinds[0].isdisjoint(kinds[1]) else 0
        # A "well" that is lost is no loss. A "yes" that nobody said is an answer.
        return PLAIN if yes in kinds[1] and set(said).isdisjoint(heard) else 0


@lru_cache(maxsize=16)
def comparer(language: str, lexicon: Lexicon) -> Comparer:
    return Comparer(language_of(language), lexicon)


def analyse(said: str, heard: str, language: str, lexicon: Lexicon) -> Meaning | None:
    """Compares two texts. None in a language that is not analysed."""
    return comparer(language, lexicon).compare(said, heard) if language_of(language).reads_meaning else None


def says_the_same(one: str, other: str, language: str) -> bool:
    """For entity values, in which no small word may differ."""
    first, second = map(comparer(language, Lexicon()).read, (one, other))
    return bool(first.counted and second.counted) and not differences(
        first.terms, second.terms, first.counted, second.counted
    )
