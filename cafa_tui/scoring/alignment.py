"""Which words of a transcript answer to which words of its reference."""

from itertools import zip_longest
from typing import NamedTuple

from rapidfuzz.distance.Levenshtein import editops, opcodes


class Pair(NamedTuple):
    """One column of an alignment: =, S, D or I, and the index of the word on each side."""

    op: str
    said: int | None
    heard: int | None


def count_edits(said: list[str], heard: list[str]) -> tuple[int, int, int]:
    """Substitutions, deletions and insertions, from the engine behind jiwer."""
    substitutions = deletions = 0
    edits = editops(said, heard).as_list()
    for edit in edits:
        if edit[0] == "replace":
            substitutions += 1
        elif edit[0] == "delete":
            deletions += 1
    return substitutions, deletions, len(edits) - substitutions - deletions


def stretches(said: list[str], heard: list[str]) -> list[tuple[bool, range, range]]:
    """The alignment as alternating stretches of equal and of differing words."""
    found: list[tuple[bool, range, range]] = []
    for tag, said_start, said_end, heard_start, heard_end in opcodes(said, heard).as_list():
        equal = tag == "equal"
        if not equal and found and not found[-1][0]:
            _, earlier_said, earlier_heard = found.pop()
            said_start, heard_start = earlier_said.start, earlier_heard.start
        found.append((equal, range(said_start, said_end), range(heard_start, heard_end)))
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


def confusion(said: str, heard: str) -> str:
    return f"{said or '∅'} → {heard or '∅'}"
