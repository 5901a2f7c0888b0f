"""Tiers to propose. They count for nothing until a person accepts one."""

import json
import threading
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from cafa_tui.analysis.scores import SCORES
from cafa_tui.db.store import QueryError, literal, nodes_of, sql, table_name
from cafa_tui.errors import CafaError
from cafa_tui.model import INCOMPLETE, Group
from cafa_tui.review import suggesting
from cafa_tui.review.releases.workspace import Workspace, has_decisions
from cafa_tui.review.session import Session
from cafa_tui.review.trials.trial import Trial, on_the_spot
from cafa_tui.runs.pairing import identities_query

_TEACHING_RUNS = 8
_COUNTING = threading.Lock()
_CONSEQUENCE = "consequence_of(expected_intent, predicted_intent, entity_changes, reference_text, asr_transcript)"


class Suggestion(NamedTuple):
    tier: str
    reason: str


def check_rules(session: Session) -> None:
    try:
        session.store.rows(session.scoped(f"select {session.rules} from trials limit 0", needs=()))
    except QueryError as error:
        raise CafaError(f"In a rule of the policy: {error.cause}", "Mend its `when`.") from error


@lru_cache(maxsize=2)
def _taught(session: Session, baseline: Session | None, _baselines_entries: int) -> str:
    rows = baseline.table(suggesting.OWN_LESSONS).rows if baseline else []
    if has_decisions(folder := session.file.path.parent):
        workspace, known = Workspace(folder, session.run.options), {session.file.name, baseline and baseline.file.name}
        names = (name for name in reversed(workspace.names) if name not in known)
        runs = islice(filter(None, map(workspace.release, names)), _TEACHING_RUNS)
        rows += [row for run in runs for row in json.loads(run.lessons)]
    table = table_name("taught")
    session.store.run(f"create table {table} (closeness int, key text, tier text, times int)")
    session.store.append(table, rows)
    return f"from {table}"


def teacher(session: Session) -> str:
    """What the baseline and the workspace's newest runs teach."""
    return _taught(session, session.baseline, session.baseline.run.labels.last if session.baseline else 0)


def alike(trial: Trial) -> Group:
    """The failures with the same consequence as this one."""
    if not trial["is_failure"]:
        raise CafaError("Only failures are labelled alike.", "P labels the passes.")
    key = on_the_spot(trial.session, [trial.number], f"select {_CONSEQUENCE} as key from trials")[0]["key"]
    return Group(f"the failures like {trial['test_id']}", f"(is_failure and {_CONSEQUENCE} = {literal(key)})")


def suggest(trial: Trial) -> Suggestion | None:
    """People's own decisions come before rules. A blind reviewer gets none of the others'."""
    if trial["unconfirmed"] and trial.tier:
        return Suggestion(trial.tier, "its tier before the evidence changed")
    if trial.tier or trial["attribution"] == INCOMPLETE:
        return None
    return (None if trial.session.viewer.blind else _from_same_evidence(trial)) or _from_lessons_and_rules(trial)


def _from_same_evidence(trial: Trial) -> Suggestion | None:
    session = trial.session
    ((_, _, _, digest, *_),) = session.run.labels.identities([trial.number])
    texts = {name: trial[name] for name in ("reference_text", "asr_transcript")}
    same_texts = " and ".join(f"{name} = ${name}" for name in texts)
    for source in filter(None, (session, session.baseline)):
        query = sql("labels/same_evidence", identities=identities_query(source.file, same_texts))
        for tier, test_id, condition in source.table(query, digest=digest, **texts).rows:
            place = f"{test_id} {condition}" if source is session else source.file.name
            return Suggestion(tier, f"same evidence as in {place}")
    former = session.store.value(
        sql("labels/former_label"), test_id=trial["test_id"], condition=trial["condition"], digest=digest
    )
    return Suggestion(former, "its tier before the evidence changed") if former else None


@lru_cache(maxsize=1)
def _has_subquery(session: Session) -> bool:
    return any(node.get("class") == "SUBQUERY" for node in nodes_of(session.store.syntax(f"select {session.rules}")))


@lru_cache(maxsize=1)
def _lessons(session: Session, lessons: str, _viewer: str, _entries: int) -> str:
    """They are counted once after each label, and not for each trial that is looked at."""
    query = session.scoped(lessons)
    with _COUNTING:  # The pane and the Trial view may both ask, and DuckDB lets one write a table at a time.
        session.store.run(f"create or replace table lessons as {query}")
    return "from lessons"


def _from_lessons_and_rules(trial: Trial) -> Suggestion | None:
    session, columns = trial.session, ", ".join(suggesting.COLUMNS)
    if _has_subquery(session):
        # A rule with a query of its own may look at any trial, so it waits for the whole run.
        (found,) = session.table(f"select {columns} from trials where trial_no = {trial.number}").records()
    else:
        lessons = "select 0 as closeness, '' as key, '' as tier, 0 as times"
        # While a large run is still being scored, the rules answer alone.
        if session.run.analysis.is_done(SCORES) or not session.run.options.background:
            lessons = _lessons(session, session.lessons(), session.viewer.name, session.run.labels.last)
        query = suggesting.suggested(session.rules, session.policy, lessons)
        (found,) = on_the_spot(session, [trial.number], query)
    tier, reason = (found[name] for name in suggesting.COLUMNS)
    return Suggestion(tier, reason) if tier else None
