"""Every analysis, in the order in which the app works them out."""

from cafa_tui.analysis import causes, confusions, entities, masks, meanings, scores

ANALYSES = (
    scores.SCORES,
    causes.CAUSES,
    confusions.CONFUSIONS,
    entities.FAILED_ENTITIES,
    masks.MASKS,
    meanings.FAILURE_CHANGES,
    meanings.MEANINGS,
    meanings.TEXT_ENTITIES,
    entities.OTHER_ENTITIES,
)
