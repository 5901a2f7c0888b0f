"""The SQL that adds suggested tiers to `trials`."""

from cafa_tui.db.guard import bracketed
from cafa_tui.db.store import Store, literal, sql
from cafa_tui.errors import CafaError
from cafa_tui.model import VIEWS
from cafa_tui.policy import RULES, Policy

COLUMNS = ("suggested_tier", "suggested_because")
OWN_LESSONS = sql(
    "suggestions/lessons",
    likenesses=sql("suggestions/likenesses", chosen="impact_level is not null and not disputed and not unconfirmed"),
)


def rules_case(store: Store, policy: Policy) -> str:
    """The first rule that a trial meets. Refuses a rule that is not a read-only condition."""
    cases = []
    for rule in policy.rules:
        try:
            condition = rule.when if rule in RULES else bracketed(store, rule.when, VIEWS)
        except CafaError as error:
            raise CafaError(f"In the policy's rule {rule.reason!r}: {error.cause}", error.remedy) from error
        cases.append(f"when {condition} then {{tier: {literal(rule.tier)}, reason: {literal(rule.reason)}}}")
    return f"case when false then {{tier: '', reason: ''}} {' '.join(cases)} end"


def suggested(rules: str, policy: Policy, lessons: str) -> str:
    return sql(
        "suggestions/suggested",
        lessons=lessons,
        likenesses=sql("suggestions/likenesses", chosen="impact_level is null and attribution <> 'INCOMPLETE'"),
        rules=rules,
        # An organisation's own rules give way only to labels on the same consequence.
        outranks="1" if policy.rules == RULES else "3",
    )
