"""Which stretch is likeliest to have broken a trial, going by the rest of the run."""

import math
import pickle
from collections.abc import Iterable, Mapping
from functools import lru_cache
from operator import mul

from msgspec import Struct

from cafa_tui.scoring.causes.suspects import Pair
from cafa_tui.scoring.masking import vocabulary as known
from cafa_tui.scoring.words.alignment import Stretch


class Counts(Struct, frozen=True):
    """A row of queries/analysis/clues.sql."""

    texts: int = 0
    fatal: float = 0
    survived: int = 0


_NONE = Counts()
_NO_CUES: tuple[float, float, float] = 0, 0, 0


class Clues:
    """What a run says about its words."""

    def __init__(
        self, rows: Iterable[tuple[str, str, int, float, int]], stock: Iterable[str], proofs: Mapping[str, str]
    ) -> None:
        rows, self.stock, self.proofs = list(rows), frozenset(stock), proofs
        self._pickled = pickle.dumps((rows, self.stock, proofs))
        self.under: dict[tuple[str, str], Counts] = {}
        self.overall: dict[str, Counts] = {}
        for word, intent, texts, fatal, survived in rows:
            self.under[word, intent] = Counts(texts, fatal, survived)
            so_far = self.overall.get(word, _NONE)
            self.overall[word] = Counts(so_far.texts + texts, so_far.fatal + fatal, so_far.survived + survived)

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        """They go to a worker with every job. Pickling them anew each time would hold up the keys."""
        return _unpickled, (self._pickled,)

    def cue(self, word: str, intent: str) -> float:
        """From 0 to 1: how much more often the word goes with this intent than any word does."""
        texts = self.under.get((word, intent), _NONE).texts
        if not texts or not intent:
            return 0
        usual = self.under["", intent].texts / self.overall[""].texts
        return max(texts / (self.overall[word].texts + 2) - usual, 0)

    def strongest(self, words: list[str], intent: str) -> float:
        return max([self.cue(word, intent) for word in words]) if words else 0

    def harm(self, word: str, intent: str) -> float:
        """From 0 to 1: how often losing the word went with a failure, under this intent above all."""
        overall, here = self.overall.get(word, _NONE), self.under.get((word, intent), _NONE)
        usually = (overall.fatal + 0.5) / (overall.fatal + overall.survived + 1.5)
        return (here.fatal + usually) / (here.fatal + here.survived + 1)

    def rarity(self, word: str) -> float:
        """From 0, for a word in every text, to 1."""
        texts = self.overall.get("", _NONE).texts + 2
        return 1 - math.log(self.overall.get(word, _NONE).texts + 1) / math.log(texts)


@lru_cache(maxsize=1)
def _unpickled(pickled: bytes) -> Clues:
    return Clues(*pickle.loads(pickled))


class Failure(Struct, frozen=True):
    """What went wrong, apart from the words."""

    expected: str
    predicted: str
    wrong_intent: bool
    entity: str = ""
    """The name of the first that is wrong."""
    lost: frozenset[str] = frozenset()
    """The words of the entities that were expected and not found."""
    gained: frozenset[str] = frozenset()
    naming: frozenset[str] = frozenset()
    """The words of those entities' names, such as `pin`."""
    has_figures: bool = False
    """Among the words lost and gained."""


def is_number(word: str, language: str) -> bool:
    return word[0].isdigit() or word in known.number_words(language) or word in known.SCALES or word in known.ORDINALS


def negations(words: list[str]) -> int:
    return len([word for word in words if word in known.NEGATIONS or word[-3:] == "n't"])


def word_weight(word: str, failure: Failure, clues: Clues) -> float:
    """How much the loss of one word is to blame."""
    cue = clues.cue(word, failure.expected) if failure.wrong_intent else 0
    named = word in failure.lost or word in failure.naming
    return 2 * cue + clues.harm(word, failure.expected) + clues.rarity(word) + min(len(word), 6) / 6 + named


def signs(pair: Pair, stretch: Stretch, is_form: bool, failure: Failure, clues: Clues) -> tuple[float, ...]:
    """What speaks for a stretch's guilt, in the order of `_WEIGHTS`."""
    said, heard = pair.words(stretch)
    expected = failure.expected
    of_value = not (failure.lost.isdisjoint(said) and failure.gained.isdisjoint(heard))
    if not of_value and failure.has_figures:
        of_value = any(is_number(word, pair.language) for word in said + heard)
    before = pair.said_words[stretch[1] : stretch[1] + 2]
    cues = _NO_CUES
    if failure.wrong_intent:
        cues = (
            clues.strongest(said, expected),
            clues.strongest(heard, expected),
            clues.strongest(heard, failure.predicted),
        )
    return (
        is_form,
        of_value and not is_form,
        not failure.naming.isdisjoint(said) or not failure.lost.isdisjoint(before),
        *cues,
        max([clues.harm(word, expected) for word in said]) if said else 0.3,
        min(max(map(len, said)), 6) / 6 if said else 0,
        math.log(len(said) + len(heard)),
        negations(said) != negations(heard),
    )


# Set by hand, then moved halfway to a fit on what replay proves. docs/causes.md says how they were checked.
_WEIGHTS = (-3, 3, 1.5, 3.5, -2, 1.5, 3, 0.5, 0.5, 2)


def ranked(pair: Pair, suspects: Mapping[Stretch, bool], failure: Failure, clues: Clues) -> list[Stretch]:
    """The likeliest first."""

    def blame(stretch: Stretch) -> float:
        found = signs(pair, stretch, suspects[stretch], failure, clues)
        return float(sum(map(mul, _WEIGHTS, found)))

    return sorted(suspects, key=blame, reverse=True) if len(suspects) > 1 else list(suspects)
