"""Counts the word errors between two lists of terms that no choice of spelling or spacing explains."""

from collections.abc import Sequence

from rapidfuzz.distance import Editops, Levenshtein

from cafa_tui.scoring.language import Term

# Long runs of words that may be absent, or one endless word, would otherwise cost their square.
_STATES, _STATES_A_TERM, _LONGEST_COMPOUND = 2000, 4, 2000
_FEW_EDITS = 10


def counted(terms: Sequence[Term]) -> list[str]:
    """The words that are not set aside."""
    return [term[0] for term in terms if term[0]]


def count_errors(said: Sequence[Term], heard: Sequence[Term], said_words: list[str], heard_words: list[str]) -> int:
    """The words are the `counted` ones of each side."""
    if said_words == heard_words:
        return 0
    edits = Levenshtein.editops(said, heard)
    if len(edits) <= _FEW_EDITS and not _may_join(said, heard, edits):
        return Levenshtein.distance(said_words, heard_words)
    # The whole is tried first, since an alignment of "5 55 5" with "55 5 5" pairs the wrong words.
    start = next(iter(edits)).src_pos
    if _shared(said[start:], heard[start:]) == (len(said) - start, len(heard) - start):
        return 0
    said_at = [-1, *[at for at, term in enumerate(said) if term[0]], len(said)]
    heard_at = [-1, *[at for at, term in enumerate(heard) if term[0]], len(heard)]
    errors = i = j = 0
    for block in Levenshtein.editops(said_words, heard_words).as_matching_blocks():
        if (block.a, block.b) != (i, j):
            errors += _unexplained(
                said[said_at[i] + 1 : said_at[block.a + 1]], heard[heard_at[j] + 1 : heard_at[block.b + 1]]
            )
        i, j = block.a + block.size, block.b + block.size
    return max(errors, 1)


def _may_join(said: Sequence[Term], heard: Sequence[Term], edits: Editops) -> bool:
    """A quick test that settles most pairs: whether a term that differs starts or ends one of the other side."""
    lost: Term = ()
    gained: Term = ()
    for edit in edits:
        lost += said[edit.src_pos] if edit.tag != "insert" else ()
        gained += heard[edit.dest_pos] if edit.tag != "delete" else ()
    for a in lost:
        for b in gained:
            if a and b and (a in b or b in a):
                short, long = sorted((a, b), key=len)
                if long.startswith(short) or long.endswith(short):
                    return True
    return False


def _unexplained(said: Sequence[Term], heard: Sequence[Term]) -> int:
    """The errors in one stretch that differs, once what its two ends share is taken off."""
    for _ in range(2):
        if not said or not heard:
            break
        i, j = _shared(said, heard) if _may_open_alike(said[0], heard[0]) else (0, 0)
        said, heard = _mirrored(said[i:]), _mirrored(heard[j:])
    return max(len(counted(said)), len(counted(heard)))


def _may_open_alike(first: Term, second: Term) -> bool:
    return len(first) > 1 or len(second) > 1 or first[0].startswith(second[0]) or second[0].startswith(first[0])


def _mirrored(terms: Sequence[Term]) -> list[Term]:
    return [tuple([spelling[::-1] for spelling in term]) for term in reversed(terms)]


def _shared(said: Sequence[Term], heard: Sequence[Term]) -> tuple[int, int]:
    """The longest beginnings of the two that can be spelled with the same letters, spaces aside."""
    best = 0, 0
    # A state is the terms used on each side, and the letters that either side has spelled beyond the other.
    stack = [(0, 0, "", "")]
    seen = set(stack)
    limit = _STATES + _STATES_A_TERM * (len(said) + len(heard))
    while stack and len(seen) < limit:
        i, j, ahead, behind = stack.pop()
        level = not ahead and not behind
        if level and i + j > sum(best):
            best = i, j
            if best == (len(said), len(heard)):
                break
        steps = []
        if j < len(heard) and not behind:
            steps += [(i, j + 1, ahead, spelling) for spelling in heard[j] if ahead or not spelling]
        if i < len(said) and not ahead:
            spellings = said[i][:2] if level and j < len(heard) and _are_dates(said[i], heard[j]) else said[i]
            steps += [(i + 1, j, spelling, behind) for spelling in spellings]
        if level and i < len(said) and j < len(heard) and said[i] == heard[j]:
            steps.append((i + 1, j + 1, "", ""))  # last, so that it is tried first
        for i, j, left, right in steps:
            size = min(len(left), len(right))
            if left[:size] == right[:size] and abs(len(left) - len(right)) < _LONGEST_COMPOUND:
                state = i, j, left[size:], right[size:]
                if state not in seen:
                    seen.add(state)
                    stack.append(state)
    return best


def _are_dates(first: Term, second: Term) -> bool:
    """Two full dates compare by their first spellings alone: read out as digits, 1/12 would be 11/2."""
    return first[0].strip("/").count("/") == 2 == second[0].strip("/").count("/")
