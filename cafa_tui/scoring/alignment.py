"""Which words of a transcript answer to which words of its reference."""

from itertools import zip_longest
from typing import NamedTuple

from rapidfuzz.distance.Levenshtein import editops, opcodes

Stretch = tuple[str, int, int, int, int]
"""What happened, such as `equal`, then its start and stop among the words said, and among those heard."""


class Pair(NamedTuple):
    """One column of an alignment: =, S, D or I, and the index of the word on each side."""

    op: str
    said: int | None
    heard: int | None


def count_edits(said: list[str], heard: list[str]) -> tuple[int, int, int]:
    """Substitutions, deletions and insertions, from the engine behind jiwer."""
    edits, lost = editops(said, heard), len(said) - len(heard)
    # Deletions and insertions come in pairs, apart from those that the lengths account for.
    substitutions = spare = len(edits) - abs(lost)
    if spare > 1:
        substitutions = [edit[0] for edit in edits.as_list()].count("replace")
    pairs = (spare - substitutions) // 2
    return (substitutions, pairs + lost, pairs) if lost > 0 else (substitutions, pairs, pairs - lost)


def stretches(said: list[str], heard: list[str]) -> list[Stretch]:
    """The alignment as alternating stretches of equal and of differing words."""
    found: list[Stretch] = []
    for stretch in opcodes(said, heard).as_list():
        if stretch[0] != "equal" and found and (earlier := found[-1])[0] != "equal":
            found[-1] = "replace", earlier[1], stretch[2], earlier[3], stretch[4]
        else:
            found.append(stretch)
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
