"""How a run, and each of its tests, is known again."""

import json
from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cafa_tui.db.store import identifier, literal, sql
from cafa_tui.model import SEPARATOR
from cafa_tui.review.deciding.ledger import Test
from cafa_tui.review.run import Run
from cafa_tui.review.session import Session


class Digests(NamedTuple):
    suite: str
    evidence: str
    labels: str


_known: WeakKeyDictionary[Run, tuple[int, Digests]] = WeakKeyDictionary()
"""With the newest entry of the journal at the time. A million trials take seconds."""


def digests(session: Session) -> Digests:
    """Of the labels that stand, even for a blind reviewer, who is shown no tier by them."""
    run, entries = session.run, session.run.labels.last
    if run not in _known or _known[run][0] != entries:
        _known[run] = entries, _digests(Session(run))
    return _known[run][1]


def _digests(session: Session) -> Digests:
    names = sorted(c.name for c in session.file.columns if c.name.endswith("_version") or c.name == "judged_by")
    others = ", ".join(["''", *(f"stripped({identifier(name)})" for name in names)])
    query = sql("releases/digests", turn="stripped(turn)" if session.file.has("turn") else "''", others=others)
    return Digests(*session.table(query).rows[0])


def test_key(session: Session) -> str:
    """The SQL for a trial's `Test`, as one text."""
    turn = ", nullif(stripped(turn), '')" if session.file.has("turn") else ""
    return f"concat_ws(chr(31), test_id, folded(condition){turn})"


def tests_in(session: Session, condition: str) -> list[Test]:
    query = f"select {test_key(session)} as test from trials where {condition} group by all order by min(trial_no)"
    return [tuple(key.split(SEPARATOR)) for (key,) in session.table(query).rows]


def among_tests(session: Session, tests: Iterable[Test]) -> str:
    keys = json.dumps([SEPARATOR.join(test) for test in tests])
    return f"{test_key(session)} in (select unnest({literal(keys)}::json::text[]))"
