"""Why each failure happened: its cause, its culprit and its fix."""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

from cafa_tui.analysis.declaration import Analysis, Case
from cafa_tui.analysis.masks import is_plain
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

_TRIALS_READ = 10_000
_hidden = lru_cache(maxsize=1024)(hide_text)


def read_clues(store: Store) -> Clues:
    every = store.value("select count(*) from run") // _TRIALS_READ + 1
    stock = store.rows(sql("analysis/stock_phrases"), every=every // 10 + 1)
    proofs = dict(store.rows("select key, stretches from proofs order by rowid"))
    return Clues(store.rows(sql("analysis/clues"), every=every), (text for (text,) in stock), proofs)


def _failure(case: Case, language: str) -> Failure:
    expected, predicted = case.inputs["expected_intent"], case.inputs["predicted_intent"]
    wanted, lost, gained, names = read_cell(case.expected), [], [], []
    if wanted is not None and case.expected != case.predicted:
        for place, name, found, status in differences(wanted, read_cell(case.predicted) or (), language):
            if COSTS[status]:
                names.append(name)
                if place is not None:
                    lost += split(written(wanted[place][1]))
                if found is not None:
                    gained += split(written(found))
    wrong = bool(expected) and expected != predicted and split(expected) != split(predicted)
    words = frozenset(lost) - set(gained), frozenset(gained) - set(lost), frozenset(split(" ".join(names)))
    return Failure(expected, predicted, wrong, names[0] if names else "", *words)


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
    said, heard = map("".join, pair.words(likeliest))
    language = language_of(pair.language)
    if said == heard or not (said + heard).isalpha() or language.could_be_form(*pair.words(likeliest)):
        meaning = case.evidence(settings).meaning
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
        failure if _hidden(failure.expected, settings.sensitive) == failure.expected else failure._replace(expected="")
    )


def _row(
    case: Case, diagnosis: Diagnosis, culprit: tuple[Any, ...] = (None, None, None), proved: bool = False
) -> tuple[Any, ...]:
    widest = naming.CAUSES[diagnosis.cause].fix
    narrow, wider, *_ = *diagnosis.fixes, widest, widest
    return (
        case.trial_no,
        diagnosis.cause,
        *culprit[:2],
        proved,
        narrow,
        culprit[2],
        diagnosis.term,
        diagnosis.sound,
        wider,
        widest,
    )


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
        chosen.sort()
        texts = [" … ".join(side) for side in zip(*map(pair.texts, chosen), strict=True)] if chosen else (None, None)
        places = " ".join(str(bound) for stretch in chosen for bound in stretch)
        yield _row(case, diagnosis, (*texts, places or None), proof is not None)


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
