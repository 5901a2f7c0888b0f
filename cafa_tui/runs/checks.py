"""What a run is refused for once it has been read, and the notices that it gets."""

from collections.abc import Callable
from functools import partial

from cafa_tui.db.store import Store, sql
from cafa_tui.errors import CafaError
from cafa_tui.model import BY_MEANING, WORD_LIMIT
from cafa_tui.policy import Policy
from cafa_tui.runs.columns import column_name
from cafa_tui.runs.file import RunFile
from cafa_tui.scoring.masking.masks import hide_text
from cafa_tui.scoring.words.splitting import split


def check_run(store: Store, file: RunFile, policy: Policy) -> None:
    (found,) = store.table(sql("staging/overview")).records()
    file.trials, file.mean_length = found["trials"], found["mean_length"]
    file.fingerprint, file.widths = found["fingerprint"], found["widths"]
    unread = _unread_values(store, file, policy) if found["unread_cells"] else []
    if not found["complete"]:
        remedy = " ".join(unread) or "Add a row for each trial under the header."
        raise CafaError(f"{file.name} has no complete trial.", remedy)
    if found["longest_text"] > WORD_LIMIT:
        _check_long_texts(store, file)
    merged = store.value(sql("staging/merge_conditions"))
    file.has_repeats = bool(found["repeated"] or merged)
    file.notices += unread + (_repeats(store, file) if file.has_repeats else [])
    if file.has("judged_by"):
        file.judged_by = store.value("select if(bool_or(folded(judged_by) = 'meaning'), 'meaning', '') from run")
    if file.judged_by:
        file.notices.insert(0, BY_MEANING)
    if inferred := found["inferred"]:
        rule = "the intent and the annotated entities" if policy.outcome == "entities" else "the intent"
        file.notices.append(f"Outcomes inferred from {rule}, since audio_task_success gives none: {inferred:,}.")
    if rounded := found["rounded"]:
        file.notices.append(
            f"A spreadsheet has retyped ids or texts as numbers such as 7.73E+15, and lost their digits: {rounded:,}. "
            "Export the run again, and keep those columns as text."
        )
    file.notices += [
        f"The column {column.heading!r} is called {column.name} here, since its own name is taken."
        for column in file.columns
        if column.name.endswith("_2") and column.name != column_name(column.heading)
    ]


def _check_long_texts(store: Store, file: RunFile) -> None:
    after = 0
    while found := store.rows(sql("staging/long_texts"), after=after, bytes=WORD_LIMIT):
        for after, *texts in found:
            for column, text in zip(("reference_text", "asr_transcript"), texts, strict=True):
                check_word_limit(text, column, partial(file.locate, after))


def check_word_limit(text: str, column: str, place: Callable[[], str]) -> None:
    if (words := len(split(text))) > WORD_LIMIT:
        raise CafaError(
            f"{place()}: {column} has {words:,} words, and the limit is {WORD_LIMIT:,}.",
            "Split the call into turns, one trial each.",
        )


def _unread_values(store: Store, file: RunFile, policy: Policy) -> list[str]:
    notices = []
    for column, values, count, test_id in store.rows(sql("staging/unread_values")):
        listed = ", ".join(repr(hide_text(value, policy.sensitive)[:30]) if value else "a blank" for value in values)
        trials = f"1 trial ({test_id})" if count == 1 else f"{count:,} trials (the first is {test_id})"
        if column == "impact_level":
            file.tier_notices.append(
                f"{column} holds {listed} in {trials}. That is no tier, so it counts as unlabelled "
                "unless it has been labelled here."
            )
        else:
            notices.append(
                f"{column} holds {listed} in {trials}. That is neither pass nor fail, so it counts as incomplete "
                "and enters no metric."
            )
    return notices


def _repeats(store: Store, file: RunFile) -> list[str]:
    # The turns of a call share a test, and repeat nothing.
    turn = ", turn" if file.has("turn") else ""
    found = store.rows(
        f"select (sum(count(*) - 1) over ())::int, test_id, condition from run group by test_id, condition{turn} "
        "having count(*) > 1 order by min(trial_no) limit 1"
    )
    return [
        f"{count:,} {'row repeats' if count == 1 else 'rows repeat'} a test and condition, such as {test_id} under "
        f"{condition}. Each is a trial of its own, with its own label."
        for count, test_id, condition in found
    ]
