"""Proves which words broke a trial, by asking the NLU about transcripts with some of them put right."""

import json
from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, islice

from cafa_tui.analysis.causes import CAUSES, examine, key_of
from cafa_tui.errors import CafaError
from cafa_tui.labels.journal import now
from cafa_tui.labels.records import Proof
from cafa_tui.model import SPEECH, Progress
from cafa_tui.review.importing.writing import kept_calls
from cafa_tui.review.running.both_paths import Expected, outcomes
from cafa_tui.review.session import Session
from cafa_tui.scoring.causes.suspects import Pair, repaired
from cafa_tui.scoring.words.alignment import Stretch
from cafa_tui.systems.asking import Asker, Question
from cafa_tui.systems.specs import NLU, Calling

_MOST_REPAIRS = 255
Search = Generator[str, str | None, tuple[str, Sequence[Stretch]]]
"""It yields texts, is sent the outcome of each, and returns how it ended with the stretches that it proved."""


@dataclass(frozen=True)
class Replayed:
    speech_failures: int
    proved: int
    not_reproduced: int
    """This NLU does not give the trial's two outcomes."""
    unanswered: int
    too_garbled: int
    calls: int
    notices: list[str]


def _search(pair: Pair, suspects: list[Stretch]) -> Search:
    """Smaller sets come first, so the first repair that passes is a smallest. Within a size, the likeliest do."""
    for text, wanted in (pair.said, "1"), (pair.heard, "0"):
        if (outcome := (yield text)) != wanted:
            return "unanswered" if outcome == "error" else "not_reproduced", ()
    sets = chain.from_iterable(combinations(suspects, size) for size in range(1, len(suspects) + 1))
    for chosen in islice(sets, _MOST_REPAIRS):
        if (outcome := (yield repaired(pair, chosen))) != "0":
            return ("proved", sorted(chosen)) if outcome == "1" else ("unanswered", ())
    # With every word right, only letter case and punctuation are left to have broken it.
    return "proved" if 2 ** len(suspects) - 1 <= _MOST_REPAIRS else "too_garbled", ()


def prove(session: Session, calling: Calling, judge: str = "", progress: Progress | None = None) -> Replayed:
    """Each round asks one question of every search that is still open."""
    labels, by_entities = session.run.labels, (judge or session.policy.outcome) == "entities"
    if labels.read_only:
        raise CafaError(f"{session.file.name} is read-only, so proofs cannot be kept.", "Copy it to a folder of yours.")
    runner, keys, searches = session.run.analysis, [], {}
    runner.ensure([CAUSES])
    expected: dict[str, Expected] = {}
    for case in runner.cases(CAUSES, f"attribution = '{SPEECH}'"):
        keys.append(key := key_of(case))
        pair, _, suspects, _ = examine(case, runner.context(CAUSES))
        expected[key] = case.inputs["expected_intent"], case.expected, case.language
        searches[key] = _search(pair, suspects)
    asking = {key: next(search) for key, search in searches.items()}
    ends: dict[str, tuple[str, Sequence[Stretch]]] = {}
    with Asker(calling, NLU, kept_calls(session.file.real, NLU), progress) as nlu:
        while asking:
            questions = {key: Question(text, expected[key][2]) for key, text in asking.items()}
            answers = nlu.ask(questions.values(), f"Replaying, with {len(asking):,} to settle")
            found = outcomes(session.store, ((expected[key], answers[questions[key]]) for key in asking), by_entities)
            for key, outcome in zip(questions, found, strict=True):
                try:
                    asking[key] = searches[key].send(outcome)
                except StopIteration as stop:
                    ends[key] = stop.value
                    del asking[key]
        known, time = {proof.key: proof.stretches for proof in labels.proofs}, now()
        proofs = [
            Proof(time, nlu.system.name, key, json.dumps(found))
            for key, (end, found) in ends.items()
            if end == "proved"
        ]
        if fresh := [proof for proof in proofs if known.get(proof.key) != proof.stretches]:
            labels.keep(fresh)
            session.run.take_in_proofs()
    counts = Counter(ends[key][0] for key in keys)
    unproved = counts["not_reproduced"], counts["unanswered"], counts["too_garbled"]
    return Replayed(len(keys), counts["proved"], *unproved, nlu.calls, nlu.notices)
