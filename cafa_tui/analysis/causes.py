"""Why each failure happened: its cause, its culprit and its fix."""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from itertools import chain
from typing import Any

from msgspec.structs import replace

from cafa_tui.analysis.declaration import Analysis, Case
from cafa_tui.analysis.masks import is_plain
from cafa_tui.analysis.meanings import read_meanings
from cafa_tui.db.store import Store, literal, sql
from cafa_tui.scoring.causes import naming
from cafa_tui.scoring.causes.blame import Clues, Failure, ranked
from cafa_tui.scoring.causes.naming import Diagnosis
from cafa_tui.scoring.causes.suspects import Pair, proof_key, suspects
from cafa_tui.scoring.entities.cells import COSTS, differences, read_cell, written
from cafa_tui.scoring.evidence import Settings
from cafa_tui.scoring.languages.registry import language_code, language_of
from cafa_tui.scoring.masking.masks import hide_text
from cafa_tui.scoring.words.alignment import Stretch
from cafa_tui.scoring.words.splitting import split

_Culprit = tuple[str | None, str | None, str | None, bool]
"""The words said, the words heard, their places, and whether replay proved them."""
_NO_CULPRIT: _Culprit = None, None, None, False
_TRIALS_READ = 10_000
_hidden = lru_cache(maxsize=1024)(hide_text)


def read_clues(store: Store) -> Clues:
    every = store.value("select count(*) from run") // _TRIALS_READ + 1
    stock = store.rows(sql("analysis/stock_phrases"), every=every // 10 + 1)
    proofs = dict(store.rows("select key, stretches from proofs order by rowid"))
    return Clues(store.rows(sql("analysis/clues"), every=every), (text for (text,) in stock), proofs)


def _failure(case: Case, language: str) -> Failure:
    return _what_failed(
        case.inputs["expected_intent"], case.inputs["predicted_intent"], case.expected, case.predicted, language
    )


@lru_cache(maxsize=256)  # A test tends to fail in the same way under each condition.
def _what_failed(expected: str, predicted: str, expected_cell: str, predicted_cell: str, language: str) -> Failure:
    wrong = bool(expected) and expected != predicted and split(expected) != split(predicted)
    wanted = read_cell(expected_cell)
    if wanted is None or expected_cell == predicted_cell:
        return Failure(expected, predicted, wrong)
    missed: set[str] = set()
    added: set[str] = set()
    names = []
    for place, name, found, status in differences(wanted, read_cell(predicted_cell) or (), language):
        if COSTS[status]:
            names.append(name)
            missed.update(() if place is None else split(written(wanted[place][1])))
            added.update(() if found is None else split(written(found)))
    return Failure(
        expected,
        predicted,
        wrong,
        entity=names[0] if names else "",
        lost=frozenset(missed - added),
        gained=frozenset(added - missed),
        naming=frozenset(split(" ".join(names))),
        has_figures=any(word[0].isdigit() for word in missed ^ added),
    )


def examine(case: Case, clues: Clues) -> tuple[Pair, dict[Stretch, bool], list[Stretch], Failure]:
    """A failure's suspects, then the same with the likeliest first."""
    pair = Pair(case.said, case.heard, case.said_words, case.heard_words, language_code(case.language))
    found, failure = suspects(pair, case.edits) if case.edits else {}, _failure(case, pair.language)
    return pair, found, ranked(pair, found, failure, clues), failure


def key_of(case: Case) -> str:
    intents = case.inputs["expected_intent"], case.inputs["predicted_intent"]
    return proof_key(case.said, case.heard, *intents, case.expected, case.predicted)


def _only_form(case: Case, pair: Pair, found: Mapping[Stretch, bool], likeliest: Stretch, settings: Settings) -> bool:
    """Reading the meaning is slow, so it is done only where the likeliest stretch could be a matter of form."""
    if all(found.values()):
        return True
    said_words, heard_words = pair.words(likeliest)
    said, heard = "".join(said_words), "".join(heard_words)
    if (
        said == heard
        or not (said + heard).isalpha()
        or language_of(pair.language).could_be_form(said_words, heard_words)
    ):
        meaning = read_meanings([case], settings)[0].meaning
        return meaning is not None and not meaning.semantic_errors
    return False


def _is_secret(case: Case, settings: Settings, stretch: Stretch) -> bool:
    if is_plain(case, settings):
        return False
    sides = zip(case.evidence(settings).masks, (range(*stretch[:2]), range(*stretch[2:])), strict=True)
    return any(place in masks for masks, places in sides for place in places)


def _nameable(failure: Failure, settings: Settings) -> Failure:
    """A fix is named after an intent only if that needs no mask."""
    return (
        failure if _hidden(failure.expected, settings.sensitive) == failure.expected else replace(failure, expected="")
    )


def _row(case: Case, diagnosis: Diagnosis, culprit: _Culprit = _NO_CULPRIT) -> tuple[Any, ...]:
    widest = naming.CAUSES[diagnosis.cause].fix
    narrow, wider, *_ = *diagnosis.fixes, widest, widest
    said, heard, places, proved = culprit
    return (
        case.trial_no,
        diagnosis.cause,
        said,
        heard,
        proved,
        narrow,
        places,
        diagnosis.term,
        diagnosis.sound,
        wider,
        widest,
    )


def _culprit(pair: Pair, stretches: list[Stretch], proved: bool) -> _Culprit:
    if not stretches:
        return None, None, None, proved
    said, heard = zip(*map(pair.texts, stretches), strict=True)
    return " … ".join(said), " … ".join(heard), " ".join(map(str, chain(*stretches))), proved


def causes(clues: Clues, cases: list[Case], settings: Settings) -> Iterator[tuple[Any, ...]]:
    for case in (case for case in cases if case.failed):
        if case.inputs["text_control_pass"] != "true":
            yield _row(case, naming.of_the_nlu(_nameable(_failure(case, language_code(case.language)), settings)))
            continue
        pair, found, order, failure = examine(case, clues)
        proof = clues.proofs.get(key_of(case)) if clues.proofs else None
        chosen = order[:1]
        if proof:
            proved = [(a, b, c, d) for a, b, c, d in json.loads(proof)]
            chosen = sorted(proved, key=lambda each: order.index(each) if each in order else 0)
        is_secret = partial(_is_secret, case, settings)
        diagnosis = naming.of_the_whole(pair, clues, is_secret)
        if not diagnosis and (not chosen or _only_form(case, pair, found, chosen[0], settings)):
            diagnosis = Diagnosis(
                "form", ["The NLU trips on numbers written as figures"] if any(found.values()) else []
            )
        diagnosis = diagnosis or naming.of_a_stretch(
            pair, found, chosen[0], _nameable(failure, settings), clues, is_secret
        )
        yield _row(case, diagnosis, _culprit(pair, sorted(chosen), proof is not None))


CAUSES = Analysis(
    "Finding causes",
    "causes",
    dict.fromkeys(("failure_cause", "culprit_words", "culprit_heard"), "text")
    | {"culprit_proved": "boolean"}
    | dict.fromkeys(
        ("fix_group", "culprit_places", "culprit_term", "culprit_sound", "wider_fix", "widest_fix"), "text"
    ),
    causes,
    batch=10_000,
    inputs=("expected_intent", "predicted_intent", "text_control_pass"),
    only="is_failure",
    in_trials=True,
    unshown=("culprit_places", "culprit_term", "culprit_sound", "wider_fix", "widest_fix"),
    used_by=("causes",),
    is_slow=True,
    context=read_clues,
    finish=sql("analysis/settle_causes", not_repeatable=literal(naming.CAUSES["not_repeatable"].fix)),
)
