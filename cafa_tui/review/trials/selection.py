"""Choosing trials: a view as a SQL condition, and as a list whose rows stay put."""

import unicodedata
from collections.abc import Collection

from cafa_tui.db.store import among, identifier, literal, sql, table_name
from cafa_tui.errors import CafaError
from cafa_tui.model import Group, View
from cafa_tui.review.guard import checked_condition
from cafa_tui.review.session import Session
from cafa_tui.runs.pairing import identities_of_tests, pair, same_evidence, same_test, same_words_said

_SEARCHED = (
    *("test_id", "condition", "reference_text", "asr_transcript", "expected_intent", "predicted_intent"),
    *("label_note", "label_owner"),
)
_NEAR = 2000
GRAVEST = "gravest first"


def _holds(column: str, text: str) -> str:
    """`ilike` is a third quicker, for text that has none of its wildcards."""
    if "%" in text or "_" in text:
        return f"contains(lower({column}), {literal(text)})"
    return f"{column} ilike {literal(f'%{text}%')}"


def condition_of(session: Session, view: View) -> str:
    parts = [checked_condition(session, view.where), *(f"({group.condition})" for group in view.groups)]
    if view.quadrant:
        parts.append(f"attribution = {literal(view.quadrant)}")
    if wanted := unicodedata.normalize("NFC", view.search).strip().lower():
        spellings = {wanted, unicodedata.normalize("NFD", wanted), wanted.replace("'", "’"), wanted.replace("’", "'")}
        found = (_holds(column, text) for column in _SEARCHED for text in spellings)
        parts.append(f"({' or '.join(found)})")
    condition = " and ".join(parts)
    return f"({condition} or {among(view.also)})" if view.also else condition


def view_query(session: Session, view: View, columns: str) -> str:
    direction = "desc" if view.descending else "asc"
    keys = [identifier(view.order)] if view.order else []
    if view.order in ("test_id", "condition", *(column.name for column in session.file.other_columns)):
        keys.insert(0, f"as_number({keys[0]})")
    if view.order == GRAVEST:
        keys = ["is_failure", "coalesce(impact_level, suggested_tier)", "is_high_risk(risk_tier)"]
    order = "".join(f"{key} {direction} nulls last, " for key in keys)
    return sql("listing/view", columns=columns, condition=condition_of(session, view), order=order)


def numbered(title: str, trials: list[int]) -> Group:
    return Group(title, among(trials), by_number=True)


def with_value(expression: str, value: str, title: str) -> Group:
    return Group(title, f"stripped({expression}::text) = {literal(value)}")


def named(
    session: Session, test_id: str | None, condition: str | None = None, trial_no: int | None = None
) -> list[int]:
    """The trials of a test, failures first, or the one with a number. Refuses what the run does not have."""
    if test_id is None and trial_no is None:
        raise CafaError("No trial was named.", "Give a TEST_ID, or --trial-no N.")
    if trial_no is not None:
        if not 1 <= trial_no <= session.file.trials:
            raise CafaError(f"{session.file.name} has no trial {trial_no}.", f"It has {session.file.trials:,}.")
        if test_id is not None and trial_no not in named(session, test_id, condition):
            raise CafaError(f"Trial {trial_no} is not of {test_id}.", "The rows have moved: leave --trial-no out.")
        return [trial_no]
    view = View(groups=(Group("", f"test_id = stripped({literal(test_id)})"),))
    columns = f"trial_no, condition, folded(condition) = folded({literal(condition)})"
    found = session.table(view_query(session, view, columns)).rows
    if not found:
        close = session.store.value(
            "select arg_max(test_id, jaro_similarity(lower(test_id), lower($typed))) from run", typed=test_id
        )
        raise CafaError(f"{session.file.name} has no test {test_id!r}.", f"The closest is {close!r}.")
    chosen = [trial for trial, _, matches in found if condition is None or matches]
    if not chosen:
        conditions = ", ".join(dict.fromkeys(name for _, name, _ in found))
        raise CafaError(f"{test_id} was not run under {condition!r}.", f"Its conditions are {conditions}.")
    return chosen


def renumbered(old: Session, new: Session, trials: Collection[int]) -> dict[int, int]:
    """The numbers that trials have once the file has been read again. One whose evidence has changed has none."""
    if not trials:
        return {}
    tests = {row.test_id for row in old.run.labels.identities(list(trials))}
    before, after = (identities_of_tests(side.store, side.file, tests) for side in (old, new))
    paired = pair(before, after, same_evidence)
    return {number: paired[number] for number in trials if number in paired}


def counterpart(session: Session, other: Session, trial_no: int) -> int | None:
    """The same test, condition and repeat in another run, whatever its evidence has become."""
    tests = [session.store.value(f"select test_id from run where trial_no = {trial_no}")]
    ours, theirs = (identities_of_tests(side.store, side.file, tests) for side in (session, other))
    paired = pair(ours, theirs, same_words_said)
    taken = set(paired.values())
    reworded = (row for row in ours if row.number not in paired), (row for row in theirs if row.number not in taken)
    return paired.get(trial_no) or pair(*reworded, same_test).get(trial_no)


class Listing:
    """A view's trials by position. Only the rows that are asked for become Python objects."""

    def __init__(self, session: Session, view: View) -> None:
        self.session, self.view = session, view
        self.table = table_name("listing")
        query = session.scoped(view_query(session, view, "trial_no"))
        self.count: int = session.store.value(f"create table {self.table} as {query}")

    def close(self) -> None:
        self.session.store.run(f"drop table if exists {self.table}")

    @property
    def group(self) -> Group:
        """Exactly the trials listed, even those that no longer meet the view's filter."""
        return Group("this view", f"trial_no in (select trial_no from {self.table})", by_number=True)

    def numbers(self, start: int, stop: int) -> list[int]:
        query = f"select trial_no from {self.table} where rowid >= {start} and rowid < {stop} order by rowid"
        return [trial for (trial,) in self.session.store.rows(query)]

    def position(self, trial_no: int) -> int | None:
        found: int | None = self.session.store.value(f"select rowid from {self.table} where trial_no = {trial_no}")
        return found

    def next_unlabelled(self, position: int) -> int | None:
        """The next failure without a tier, going round the end. It is usually near, which is quick to check."""
        for first, last in ((position + 1, position + _NEAR), (position + _NEAR, self.count), (0, position)):
            found: int | None = self.session.value(
                sql("listing/next_unlabelled", listing=self.table), first=first, last=last
            )
            if found is not None:
                return found
        return None
