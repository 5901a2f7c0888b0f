"""Tiers to propose. They count for nothing until a person accepts one."""

from functools import lru_cache
from typing import NamedTuple

from cafa_tui.db.store import nodes_of, sql
from cafa_tui.errors import CafaError
from cafa_tui.model import INCOMPLETE
from cafa_tui.policy import RULES
from cafa_tui.review.guard import checked_condition
from cafa_tui.review.session import Session
from cafa_tui.review.trials.trial import Trial, on_the_spot
from cafa_tui.runs.pairing import identities_query


class Suggestion(NamedTuple):
    tier: str
    reason: str


@lru_cache(maxsize=1)
def rule_query(session: Session) -> str:
    """Finds the first rule that a trial meets. Refuses a rule that is not a read-only condition."""
    cases = []
    for index, rule in enumerate(session.policy.rules):
        try:
            condition = rule.when if rule in RULES else checked_condition(session, rule.when)
            cases.append(f"when {condition} then {index}")
        except CafaError as error:
            raise CafaError(f"In the policy's rule {rule.reason!r}: {error.cause}", error.remedy) from error
    return f"select case when false then null {' '.join(cases)} end as rule from trials"


def suggest(trial: Trial) -> Suggestion | None:
    """People's own decisions come before rules. A blind reviewer gets rules alone."""
    if trial["unconfirmed"] and trial.tier:
        return Suggestion(trial.tier, "its tier before the evidence changed")
    if trial.tier or trial["attribution"] == INCOMPLETE:
        return None
    return (None if trial.session.viewer.blind else _from_labels(trial)) or _from_rules(trial)


def _from_labels(trial: Trial) -> Suggestion | None:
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
    return any(node.get("class") == "SUBQUERY" for node in nodes_of(session.store.syntax(rule_query(session))))


def _from_rules(trial: Trial) -> Suggestion | None:
    session = trial.session
    query = rule_query(session)
    if _has_subquery(session):
        # A rule with a query of its own may look at any trial, so it waits for the whole run.
        index = session.value(f"{query} where trial_no = {trial.number}")
    else:
        index = on_the_spot(session, [trial.number], query)[0]["rule"]
    return None if index is None else Suggestion(*session.policy.rules[index][:2])
