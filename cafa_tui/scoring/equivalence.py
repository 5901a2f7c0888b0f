"""Counts the word errors between two lists of terms that no choice of spelling or spacing explains."""

from rapidfuzz.distance import Levenshtein

from cafa_tui.scoring.language import Term

_EFFORT = 40  # states a term: long runs of words that may be absent would otherwise cost their square


def counted(terms: list[Term]) -> list[str]:
    return [term[0] for term in terms if term[0]]


def count_errors(said: list[Term], heard: list[Term]) -> int:
    said_words, heard_words = counted(said), counted(heard)
    if said_words == heard_words:
        return 0
    # The whole is tried first, since an alignment of "5 55" with "55 5" pairs the wrong words.
    if _shared(said, heard) == (len(said), len(heard)):
        return 0
    said_at = [-1, *(at for at, term in enumerate(said) if term[0]), len(said)]
    heard_at = [-1, *(at for at, term in enumerate(heard) if term[0]), len(heard)]
    errors = i = j = 0
    for block in Levenshtein.editops(said_words, heard_words).as_matching_blocks():
        if (block.a, block.b) != (i, j):
            errors += _unexplained(
                said[said_at[i] + 1 : said_at[block.a + 1]], heard[heard_at[j] + 1 : heard_at[block.b + 1]]
            )
        i, j = block.a + block.size, block.b + block.size
    return max(errors, 1)


def _unexplained(said: list[Term], heard: list[Term]) -> int:
    """The errors in one stretch that differs, once what its two ends share is taken off."""
    for _ in range(2):
        if not said or not heard:
            break
        i, j = _shared(said, heard)
        said, heard = _mirrored(said[i:]), _mirrored(heard[j:])
    return max(len(counted(said)), len(counted(heard)))


def _mirrored(terms: list[Term]) -> list[Term]:
    return [tuple(spelling[::-1] for spelling in term) for term in reversed(terms)]


def _shared(said: list[Term], heard: list[Term]) -> tuple[int, int]:
    """The longest beginnings of the two that can be spelled with the same letters, spaces aside."""
    best = 0, 0
    # A state is the terms used on each side, and the letters that either side has spelled beyond the other.
    stack = [(0, 0, "", "")]
    seen = set(stack)
    limit = _EFFORT * (len(said) + len(heard) + 1)
    while stack and len(seen) < limit:
        i, j, ahead, behind = stack.pop()
        if not ahead and not behind and i + j > sum(best):
            best = i, j
            if best == (len(said), len(heard)):
                break
        steps = []
        if i < len(said) and not ahead:
            steps += [(i + 1, j, spelling, behind) for spelling in said[i]]
        if j < len(heard) and not behind and (ahead or not heard[j][0]):
            steps += [(i, j + 1, ahead, spelling) for spelling in heard[j] if ahead or not spelling]
        for i, j, left, right in steps:
            size = min(len(left), len(right))
            state = i, j, left[size:], right[size:]
            if left[:size] == right[:size] and state not in seen:
                seen.add(state)
                stack.append(state)
    return best
