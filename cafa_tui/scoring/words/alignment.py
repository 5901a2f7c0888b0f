"""Which words of a transcript answer to which words of its reference."""

from itertools import zip_longest
from typing import NamedTuple

from rapidfuzz.distance import Editops
from rapidfuzz.distance.Levenshtein import editops as editops

Stretch = tuple[int, int, int, int]
"""Its start and stop among the words said, and among those heard."""


class Pair(NamedTuple):
    """One column of an alignment: =, S, D or I, and the index of the word on each side."""

    op: str
    said: int | None
    heard: int | None


def count_edits(edits: Editops) -> tuple[int, int, int]:
    """Substitutions, deletions and insertions, from the engine behind jiwer."""
    lost = edits.src_len - edits.dest_len
    # Deletions and insertions come in pairs, apart from those that the lengths account for.
    substitutions = spare = len(edits) - abs(lost)
    if spare > 1:
        substitutions = [edit[0] for edit in edits.as_list()].count("replace")
    pairs = (spare - substitutions) // 2
    return (substitutions, pairs + lost, pairs) if lost > 0 else (substitutions, pairs, pairs - lost)


def stretches(edits: Editops) -> list[Stretch]:
    """Where the words differ. Edits that touch are one stretch."""
    found: list[Stretch] = []
    said_stop = -1
    for tag, said_at, heard_at in edits.as_list():  # type: ignore[misc]  # Its stub has five fields, and it has three.
        if said_at == said_stop:
            del found[-1]
        else:
            said_start, heard_start = said_at, heard_at
        said_stop, heard_stop = said_at + (tag != "insert"), heard_at + (tag != "delete")
        found.append((said_start, said_stop, heard_start, heard_stop))
    return found


def align(said: list[str], heard: list[str]) -> list[Pair]:
    """The alignment that people see, word under word."""
    import jiwer

    ops = {"equal": "=", "substitute": "S", "delete": "D", "insert": "I"}
    return [
        Pair(ops[chunk.type], *pair)
        for chunk in jiwer.process_words(" ".join(said), " ".join(heard)).alignments[0]
        for pair in zip_longest(
            range(chunk.ref_start_idx, chunk.ref_end_idx), range(chunk.hyp_start_idx, chunk.hyp_end_idx)
        )
    ]
