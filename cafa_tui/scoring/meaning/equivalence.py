"""Finds what differs between two lists of terms, where no choice of spelling or spacing explains it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from rapidfuzz.distance import Levenshtein

from cafa_tui.scoring.languages.language import Term
from cafa_tui.scoring.words.alignment import Stretch, stretches

# Long runs of words that may be absent, or one endless word, would otherwise cost their square.
_STATES, _STATES_A_TERM, _LONGEST_COMPOUND = 2000, 4, 2000
_FEW_EDITS = 10

_first_spelling = itemgetter(0)
Words = tuple[str, ...]
Terms = tuple[Term, ...]
Difference = tuple[Words, Words]


def counted(terms: Sequence[Term]) -> Words:
    """The words that are not set aside."""
    return tuple(filter(None, map(_first_spelling, terms)))


def differences(said: Terms, heard: Terms, said_words: Words, heard_words: Words) -> list[Difference]:
    """The words are the `counted` ones of each side."""
    if said_words == heard_words:
        return []
    edits = Levenshtein.editops(said, heard).as_list()
    if len(edits) <= _FEW_EDITS and not _may_join(said, heard, edits):
        plain = stretches(Levenshtein.editops(said_words, heard_words))
        return [(said_words[a:b], heard_words[c:d]) for a, b, c, d in plain]
    # The whole is tried first, since an alignment of "5 55 5" with "55 5 5" pairs the wrong words.
    start = edits[0][1]
    if _shared(said[start:], heard[start:]) == (len(said) - start, len(heard) - start):
        return []
    said_at = [-1, *[at for at, term in enumerate(said) if term[0]], len(said)]
    heard_at = [-1, *[at for at, term in enumerate(heard) if term[0]], len(heard)]
    found = [
        _unexplained(said[said_at[a] + 1 : said_at[b + 1]], heard[heard_at[c] + 1 : heard_at[d + 1]])
        for a, b, c, d in _merged(stretches(Levenshtein.editops(said_words, heard_words)), said_words)
    ]
    return [each for each in found if any(each)]


def _merged(found: list[Stretch], words: Words) -> list[Stretch]:
    """Digits that happen to agree in the middle of a number that is grouped in two ways do not part its stretches."""
    merged = found[:1]
    for stretch in found[1:]:
        if all(word.isdigit() for word in words[merged[-1][1] : stretch[0]]):
            merged[-1] = merged[-1][0], stretch[1], merged[-1][2], stretch[3]
        else:
            merged.append(stretch)
    return merged


def _may_join(said: Sequence[Term], heard: Sequence[Term], edits: Sequence[Any]) -> bool:
    """A quick test that settles most pairs.

    Among the terms that differ, two must share a spelling, or two must each start or end one of the other side.
    """
    lost: Term = ()
    gained: Term = ()
    for tag, at, heard_at in edits:
        if tag != "insert":
            lost += said[at]
        if tag != "delete":
            gained += heard[heard_at]
    pieces = 0
    for a in lost:
        for b in gained:
            if (a in b or b in a) and a and b:
                short, long = (a, b) if len(a) < len(b) else (b, a)
                pieces += long.startswith(short) + long.endswith(short)
                if pieces > 1:
                    return True
    return False


@lru_cache(maxsize=1 << 13)
def _unexplained(said: Terms, heard: Terms) -> Difference:
    """The words of one stretch that differs, once what its two ends share is taken off."""
    if said and heard and _may_meet(said[0], heard[0], str.startswith):
        i, j = _shared(said, heard)
        said, heard = said[i:], heard[j:]
    if said and heard and _may_meet(said[-1], heard[-1], str.endswith):
        i, j = _shared(_mirrored(said), _mirrored(heard))
        said, heard = said[: len(said) - i], heard[: len(heard) - j]
    return counted(said), counted(heard)


def _may_meet(first: Term, second: Term, holds: Callable[[str, str], bool]) -> bool:
    return any(holds(a, b) or holds(b, a) for a in first for b in second)


def _mirrored(terms: Sequence[Term]) -> list[Term]:
    return [tuple([spelling[::-1] for spelling in term]) for term in reversed(terms)]


def _shared(said: Sequence[Term], heard: Sequence[Term]) -> tuple[int, int]:
    """The longest beginnings of the two that can be spelled with the same letters, spaces aside."""
    best, whole = (0, 0), (len(said), len(heard))
    # A state is the terms used on each side, and the letters that either side has spelled beyond the other.
    stack = [(0, 0, "", "")]
    seen: set[tuple[int, int, str, str]] = set()
    limit = _STATES + _STATES_A_TERM * sum(whole)
    while stack and len(seen) < limit:
        i, j, ahead, behind = state = stack.pop()
        if state in seen:
            continue
        seen.add(state)
        first, second = said[i] if i < whole[0] else (), heard[j] if j < whole[1] else ()
        if ahead:
            stack += [(i, j + 1, *rest) for spelling in second if (rest := _overhang(ahead, spelling))]
        elif behind:
            stack += [(i + 1, j, *rest) for spelling in first if (rest := _overhang(spelling, behind))]
        else:
            if (i, j) == whole:
                return whole
            best = (i, j) if i + j > sum(best) else best
            if "" in second:
                stack.append((i, j + 1, "", ""))
            dates = len(first) > 2 and _are_dates(first, second)
            stack += [(i + 1, j, spelling, "") for spelling in (first[:2] if dates else first)]
            if first == second:
                stack.append((i + 1, j + 1, "", ""))  # last, so that it is tried first
    return best


def _overhang(left: str, right: str) -> tuple[str, str] | None:
    """What remains of each once their common start is cut, unless they disagree."""
    if abs(len(left) - len(right)) > _LONGEST_COMPOUND:
        return None
    if left.startswith(right):
        return left[len(right) :], ""
    return ("", right[len(left) :]) if right.startswith(left) else None


def _are_dates(first: Term, second: Term) -> bool:
    """Two full dates compare by their first spellings alone: read out as digits, 1/12 would be 11/2."""
    return all(len(term) > 2 and term[0].strip("/").count("/") == 2 for term in (first, second))
