"""Runs both paths of imported trials through an NLU."""

from collections.abc import Iterable

from cafa_tui.db.store import Store, table_name
from cafa_tui.errors import CafaError
from cafa_tui.runs.judging import judge
from cafa_tui.scoring.entities.cells import read_cell
from cafa_tui.systems.asking import Answer, Asker, Question

ERROR = "error"
UNSTEADY = "not repeatable"
_MORE_ATTEMPTS = 4
_TOO_UNSTEADY = 0.2
Expected = tuple[str | None, str | None, str]
"""An intent, an entity cell and a language."""


def outcomes(store: Store, answers: Iterable[tuple[Expected, Answer | None]], by_entities: bool) -> list[str | None]:
    """1, 0, or `ERROR` for a call that failed. None if the test expects nothing that the answer could meet."""
    table = table_name("answers")
    columns = "expected_intent, expected_entities_json, spoken_language, intent, entities, outcome"
    store.run(f"create table {table} ({columns.replace(',', ' text,')} text)")
    store.append(table, ((*expected, *(answer or (None, None, ERROR))) for expected, answer in answers))
    judge(store, table, "outcome", "intent", "entities" if by_entities else None)
    found = store.rows(f"select outcome from {table} order by rowid")
    store.run(f"drop table {table}")
    return [outcome for (outcome,) in found]


def _gist(answer: Answer) -> object:
    return answer.text, sorted(map(repr, read_cell(answer.entities) or ())), answer.success


def _unsteady(nlu: Asker, first: dict[Question, Answer]) -> set[Question]:
    """Before speech is blamed, the NLU must give the same answers again. One that wavers is asked more often."""
    found: set[Question] = set()
    unconfirmed = set(first)
    for attempt in range(1, _MORE_ATTEMPTS + 2):
        again = nlu.ask((each._replace(attempt=attempt) for each in first if each not in found), "Asking again")
        asked = {question._replace(attempt=0): answer for question, answer in again.items() if answer}
        found |= {question for question, answer in asked.items() if _gist(answer) != _gist(first[question])}
        unconfirmed.difference_update(asked)
        if not found:
            return unconfirmed
    nlu.remarks.append(
        f"The NLU is not repeatable: {len(found):,} of {len(first):,} texts that were asked again got another answer. "
        "A trial that rests on one is incomplete. Freeze it: no sampling, no learning, no memory between calls."
    )
    return set(first) if len(found) > _TOO_UNSTEADY * len(first) else found | unconfirmed


def run_paths(store: Store, nlu: Asker, by_entities: bool) -> list[tuple[int, *tuple[str | None, ...]]]:
    """For each trial of `imported` that has a transcript: its rowid, both outcomes, and what the NLU answered."""
    trials = store.rows(
        "select rowid, coalesce(reference_text, ''), coalesce(asr_transcript, ''), expected_intent, "
        f"expected_entities_json, spoken_language from imported where coalesce(audio_task_success, "
        f"'') not in ('missing', '{ERROR}')"
    )
    pairs = [(Question(said, language), Question(heard, language)) for _, said, heard, _, _, language in trials]
    answers = nlu.ask((question for pair in pairs for question in pair), "Asking the NLU")
    if pairs and not any(answers.values()):
        raise CafaError(" ".join(nlu.notices), "No call was answered, so no run was written.")
    texts, audios = (
        outcomes(
            store, ((trial[3:], answers[pair[side]]) for trial, pair in zip(trials, pairs, strict=True)), by_entities
        )
        for side in (0, 1)
    )
    if trials and not any(texts):
        raise CafaError(
            "The tests expect no intent, and the NLU reports no success.", "Add --map expected_intent=COLUMN."
        )
    blamed = [pair for pair, *both in zip(pairs, texts, audios, strict=True) if both == ["1", "0"]]
    unsteady = _unsteady(nlu, {each: answer for pair in blamed for each in pair if (answer := answers[each])})
    rows: list[tuple[int, *tuple[str | None, ...]]] = []
    for trial, pair, text, audio in zip(trials, pairs, texts, audios, strict=True):
        control, heard = (answers[question] or Answer(None) for question in pair)
        rows.append((trial[0], text, audio if unsteady.isdisjoint(pair) else UNSTEADY, control.text, *heard[:2]))
    return rows
