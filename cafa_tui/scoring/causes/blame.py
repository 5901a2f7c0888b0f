"""Which stretch is likeliest to have broken a trial, going by the rest of the run."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cafa_tui.scoring.causes.suspects import Pair
from cafa_tui.scoring.masking import vocabulary as known
from cafa_tui.scoring.words.alignment import Stretch


class Counts(NamedTuple):
    """A row of queries/analysis/clues.sql."""

    texts: int = 0
    fatal: float = 0
    survived: int = 0


_NONE = Counts()


class Clues:
    """What a run says about its words."""

    def __init__(
        self, rows: Iterable[tuple[str, str, int, float, int]], stock: Iterable[str], proofs: Mapping[str, str]
    ) -> None:
        self.stock, self.proofs = frozenset(stock), proofs
        self.under: dict[tuple[str, str], Counts] = {}
        self.overall: dict[str, Counts] = {}
        for word, intent, texts, fatal, survived in rows:
            self.under[word, intent] = Counts(texts, fatal, survived)
            so_far = self.overall.get(word, _NONE)
            self.overall[word] = Counts(so_far.texts + texts, so_far.fatal + fatal, so_far.survived + survived)

    def cue(self, word: str, intent: str) -> float:
        """From 0 to 1: how much more often the word goes with this intent than any word does."""
        texts = self.under.get((word, intent), _NONE).texts
        if not texts or not intent:
            return 0
        usual = self.under["", intent].texts / self.overall[""].texts
        return max(texts / (self.overall[word].texts + 2) - usual, 0)

    def harm(self, word: str, intent: str) -> float:
        """From 0 to 1: how often losing the word went with a failure, under this intent above all."""
        overall, here = self.overall.get(word, _NONE), self.under.get((word, intent), _NONE)
        usually = (overall.fatal + 0.5) / (overall.fatal + overall.survived + 1.5)
        return (here.fatal + usually) / (here.fatal + here.survived + 1)

    def rarity(self, word: str) -> float:
        """From 0, for a word in every text, to 1."""
        texts = self.overall.get("", _NONE).texts + 2
        return 1 - math.log(self.overall.get(word, _NONE).texts + 1) / math.log(texts)


class Failure(NamedTuple):
    """What went wrong, apart from the words."""

    expected: str
    predicted: str
    wrong_intent: bool
    entity: str
    """The name of the first that is wrong."""
    lost: frozenset[str]
    """The words of the entities that were expected and not found."""
    gained: frozenset[str]
    naming: frozenset[str]
    """The words of those entities' names, such as `pin`."""


def is_number(word: str, language: str) -> bool:
    return word[0].isdigit() or word in known.number_words(language) or word in known.SCALES or word in known.ORDINALS


def negations(words: list[str]) -> int:
    return sum(word in known.NEGATIONS or word.endswith("n't") for word in words)


def word_weight(word: str, failure: Failure, clues: Clues) -> float:
    """How much the loss of one word is to blame."""
    cue = clues.cue(word, failure.expected) if failure.wrong_intent else 0
    named = word in failure.lost or word in failure.naming
    return 2 * cue + clues.harm(word, failure.expected) + clues.rarity(word) + min(len(word), 6) / 6 + named


def signs(pair: Pair, stretch: Stretch, is_form: bool, failure: Failure, clues: Clues) -> tuple[float, ...]:
    """What speaks for a stretch's guilt, in the order of `_WEIGHTS`."""
    said, heard = pair.words(stretch)
    expected, wrong = failure.expected, failure.wrong_intent
    of_value = not (failure.lost.isdisjoint(said) and failure.gained.isdisjoint(heard))
    if not of_value and any(word[0].isdigit() for word in failure.lost | failure.gained):
        of_value = any(is_number(word, pair.language) for word in said + heard)
    before = pair.said_words[stretch[1] : stretch[1] + 2]

    def strongest(words: list[str], intent: str) -> float:
        return max((clues.cue(word, intent) for word in words), default=0) if wrong else 0

    return (
        is_form,
        of_value and not is_form,
        not failure.naming.isdisjoint(said) or not failure.lost.isdisjoint(before),
        strongest(said, expected),
        strongest(heard, expected),
        strongest(heard, failure.predicted),
        max((clues.harm(word, expected) for word in said), default=0.3),
        max((min(len(word), 6) / 6 for word in said), default=0),
        math.log(len(said) + len(heard)),
        negations(said) != negations(heard),
    )


# Set by hand, then moved halfway to a fit on what replay proves. docs/causes.md says how they were checked.
_WEIGHTS = (-3, 3, 1.5, 3.5, -2, 1.5, 3, 0.5, 0.5, 2)


def ranked(pair: Pair, suspects: Mapping[Stretch, bool], failure: Failure, clues: Clues) -> list[Stretch]:
    """The likeliest first."""

    def blame(stretch: Stretch) -> float:
        found = signs(pair, stretch, suspects[stretch], failure, clues)
        return sum(weight * sign for weight, sign in zip(_WEIGHTS, found, strict=True))

    return sorted(suspects, key=blame, reverse=True) if len(suspects) > 1 else list(suspects)
