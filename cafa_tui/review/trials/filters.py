"""Filters and orders that need no SQL from the person who picks one."""

from cafa_tui.model import INCOMPLETE, TIERS, Group
from cafa_tui.review.figures.groups import FAILED
from cafa_tui.review.session import Session
from cafa_tui.review.trials.selection import GRAVEST, with_value
from cafa_tui.scoring.causes.naming import CAUSES

UNLABELLED = Group("unlabelled failures", f"{FAILED} and impact_level is null")
_READY_MADE = (
    UNLABELLED,
    Group("failures", FAILED),
    Group("in the sample", "in_sample"),
    Group("labelled", "impact_level is not null"),
    Group("disputed", "disputed"),
    Group("to confirm, since their evidence changed", "unconfirmed"),
    Group("worth a second look", "second_look is not null"),
    Group("high risk", "is_high_risk(risk_tier)"),
    Group("entity errors", "ceer_error_count > 0"),
    Group("meaning changed (from text)", "semantic_wer > 0"),
    Group("with a note or an owner", "coalesce(label_note, label_owner) is not null"),
    Group("culprit proved by replay", "culprit_proved"),
    Group("with audio", "stripped(audio_path) <> ''"),
    Group("incomplete", f"attribution = '{INCOMPLETE}'"),
    *(Group(f"tier {tier} {name}", f"impact_level = '{tier}'") for tier, name in reversed(TIERS.items())),
)
# Scores and tiers are wanted worst first.
WORST_FIRST = (GRAVEST, "impact_level", "wer", "ceer", "semantic_wer", "entity_wer", "word_errors")


def filters(session: Session) -> list[Group]:
    causes = (Group(f"cause: {cause.name}", f"failure_cause = '{name}'") for name, cause in CAUSES.items())
    conditions = session.store.rows("select condition from run group by condition order by min(trial_no) limit 100")
    return [*_READY_MADE, *causes, *(with_value("condition", name, f"condition {name}") for (name,) in conditions)]


def orders(session: Session) -> list[str]:
    return list(
        dict.fromkeys([*WORST_FIRST, *(column.name for column in session.file.columns), "attribution", "trial_no"])
    )
