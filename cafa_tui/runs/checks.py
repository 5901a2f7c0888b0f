"""What a run is refused for once it has been read, and the notices that it gets."""

from cafa_tui.errors import CafaError
from cafa_tui.model import WORD_LIMIT
from cafa_tui.runs.columns import column_name
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.store import Store, sql
from cafa_tui.scoring.words import split


def check_run(store: Store, file: RunFile) -> None:
    file.trials, complete, odd, longest, repeated, file.widths = store.rows(sql("overview"))[0]
    unread = _unread_values(store, file) if odd else []
    if not complete:
        remedy = " ".join(unread) or "Add a row for each trial under the header."
        raise CafaError(f"{file.name} has no complete trial.", remedy)
    if longest > WORD_LIMIT:
        _check_word_limit(store, file)
    merged = store.value(sql("merge_conditions"))
    file.notices += unread + (_repeats(store) if repeated or merged else [])
    file.notices += [
        f"The column {column.heading!r} is called {column.name} here, since its own name is taken."
        for column in file.columns
        if column.name.endswith("_2") and column.name != column_name(column.heading)
    ]


def _check_word_limit(store: Store, file: RunFile) -> None:
    after = 0
    while found := store.rows(sql("long_texts"), after=after, bytes=WORD_LIMIT):
        for after, *texts in found:
            for column, text in zip(("reference_text", "asr_transcript"), texts, strict=True):
                if (words := len(split(text))) > WORD_LIMIT:
                    raise CafaError(
                        f"{file.locate(after)}: {column} has {words:,} words, and the limit is {WORD_LIMIT:,}.",
                        "Split the call into turns, one trial each.",
                    )


def _unread_values(store: Store, file: RunFile) -> list[str]:
    notices = []
    for column, values, count, test_id in store.rows(sql("unread_values")):
        listed = ", ".join(repr(value[:30]) if value else "a blank" for value in values)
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


def _repeats(store: Store) -> list[str]:
    store.run(sql("repeats", identities=sql("identities", condition="hash(test_id, condition) in (from shared)")))
    found = store.rows(
        "select count(*) over (), test_id, condition from repeats join run using (trial_no) "
        "where repeats.repetition > 1 order by trial_no limit 1"
    )
    return [
        f"{count:,} {'row repeats' if count == 1 else 'rows repeat'} a test and condition, such as {test_id} under "
        f"{condition}. Each is a trial of its own, with its own label."
        for count, test_id, condition in found
    ]
