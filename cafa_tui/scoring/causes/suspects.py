"""The stretches of a transcript that differ from its reference, and putting some of them right."""

import hashlib
from collections.abc import Iterator, Sequence

from msgspec import Struct
from rapidfuzz.distance import Editops

from cafa_tui.scoring.confusions import same_number
from cafa_tui.scoring.masking.numerals import DIGIT
from cafa_tui.scoring.words.alignment import Stretch, stretches
from cafa_tui.scoring.words.splitting import compose, excerpt, locate

_LONGEST_TO_PART = 10


class Pair(Struct, frozen=True):
    """A reference and its transcript."""

    said: str
    heard: str
    said_words: list[str]
    heard_words: list[str]
    language: str

    def words(self, stretch: Stretch) -> tuple[list[str], list[str]]:
        return self.said_words[stretch[0] : stretch[1]], self.heard_words[stretch[2] : stretch[3]]

    def texts(self, stretch: Stretch) -> tuple[str, str]:
        """In lower case. A figure keeps its signs."""
        said_words, heard_words = self.words(stretch)
        said, heard = " ".join(said_words), " ".join(heard_words)
        if not (said + heard).isalpha() and DIGIT.search(said + heard):
            return said and excerpt(self.said, *stretch[:2]), heard and excerpt(self.heard, *stretch[2:])
        return said, heard

    def is_same_number(self, stretch: Stretch) -> bool:
        return all(texts := self.texts(stretch)) and same_number(*texts, self.language)


def _parted(pair: Pair, stretch: Stretch) -> Iterator[tuple[Stretch, bool]]:
    """`send fifty dollars → and $50` is a misheard word beside a number that is only written another way."""
    said_start, said_stop, heard_start, heard_stop = stretch
    said, heard = pair.words(stretch)
    if "".join(said + heard).isalpha():
        yield stretch, False
        return
    figures = [place for place, word in enumerate(heard, heard_start) if word[0].isdigit()]
    if said and heard and (figures or DIGIT.search("".join(said))) and pair.is_same_number(stretch):
        yield stretch, True
        return
    if figures and 1 < len(said) <= _LONGEST_TO_PART:
        first, last = figures[0], figures[-1] + 1
        starts = range(said_start, said_stop) if first > heard_start else (said_start, said_start + 1)
        for start in starts:
            for stop in range(said_stop, start, -1) if last < heard_stop else [said_stop]:
                if pair.is_same_number(middle := (start, stop, first, last)):
                    before, after = (said_start, start, heard_start, first), (stop, said_stop, last, heard_stop)
                    yield from ((part, part == middle) for part in (before, middle, after) if any(pair.words(part)))
                    return
    yield stretch, False


def suspects(pair: Pair, edits: Editops) -> dict[Stretch, bool]:
    """Each stretch, and whether it is a number that differs only in form."""
    if "".join(pair.said_words).isalpha() and "".join(pair.heard_words).isalpha():
        return dict.fromkeys(stretches(edits), False)
    return dict([part for stretch in stretches(edits) for part in _parted(pair, stretch)])


def repaired(pair: Pair, chosen: Sequence[Stretch]) -> str:
    """The transcript with these stretches as they were said, and all else as it was heard."""
    said, text = compose(pair.said), compose(pair.heard)
    ours, theirs = locate(said, symbols=True), locate(text, symbols=True)
    for said_start, said_stop, heard_start, heard_stop in sorted(chosen, reverse=True):
        words = said[ours[said_start].start : ours[said_stop - 1].end] if said_stop > said_start else ""
        # Scripts with no spaces between their words get none.
        gap = " " if " " in said + text or said.isascii() else ""
        if heard_stop > heard_start:
            start, stop = theirs[heard_start].start, theirs[heard_stop - 1].end
        elif heard_start:
            start, stop, words = theirs[heard_start - 1].end, theirs[heard_start - 1].end, gap + words
        else:
            start, stop, words = 0, 0, words + gap
        text = text[:start] + words + text[stop:]
    return " ".join(text.split())


def proof_key(*evidence: str | None) -> str:
    """Of a trial's two texts, and the intent and entities that were expected and found."""
    return hashlib.sha256("\x1f".join((part or "").replace("\x1f", " ") for part in evidence).encode()).hexdigest()[:24]
