"""Each entity of each trial beside what was found for it. The backlog needs only the failures'."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from cafa_tui.analysis.declaration import Analysis, Case
from cafa_tui.analysis.meanings import read_meanings
from cafa_tui.scoring.entities.cells import compare, read_cell
from cafa_tui.scoring.evidence import Settings, rows_of_meaning
from cafa_tui.scoring.languages.registry import language_code


def entity_rows(failed: bool, cases: list[Case], settings: Settings) -> Iterator[tuple[Any, ...]]:
    for case in (case for case in cases if case.failed == failed):
        expected, predicted = read_cell(case.expected), read_cell(case.predicted)
        if expected or predicted:
            rows = [] if expected is None else compare(expected, predicted or (), language_code(case.language))
            yield from [(case.trial_no, "annotated", *row) for row in rows]
        else:
            yield from [
                (case.trial_no, "from text", *row)
                for row in rows_of_meaning(read_meanings([case], settings)[0].meaning)
            ]


FAILED_ENTITIES = Analysis(
    "Comparing entities",
    "entity_rows",
    dict.fromkeys(("source", "name", "expected", "predicted", "status"), "text"),
    partial(entity_rows, True),
    batch=10_000,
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
