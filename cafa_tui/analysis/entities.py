"""Each entity of each trial beside what was found for it. The backlog needs only the failures'."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from cafa_tui.analysis.declaration import Analysis, Case
from cafa_tui.scoring.evidence import Settings


def entity_rows(failed: bool, cases: list[Case], settings: Settings) -> Iterator[tuple[Any, ...]]:
    for case in (case for case in cases if case.failed == failed):
        evidence = case.evidence(settings)
        if any(evidence.cells):
            yield from ((case.trial_no, "annotated", *row) for row in evidence.annotated_rows(reveal=True))
        else:
            yield from ((case.trial_no, "from text", *row) for row in evidence.text_rows(reveal=True))


FAILED_ENTITIES = Analysis(
    "Comparing entities",
    "entity_rows",
    dict.fromkeys(("source", "name", "expected", "predicted", "status"), "text"),
    partial(entity_rows, True),
    batch=4000,
    only="is_failure",
    used_by=("entity_diffs", "entity_rows"),
)
OTHER_ENTITIES = replace(
    FAILED_ENTITIES,
    function=partial(entity_rows, False),
    only="not is_failure",
    used_by=("entity_diffs",),
    in_advance=False,
)
