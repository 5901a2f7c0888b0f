"""One job of an analysis: what a worker process does. It needs no database."""

from collections.abc import Sequence
from typing import Any

from cafa_tui.analysis.declaration import Function, Packed, read_cases
from cafa_tui.scoring.entities.cells import BrokenCellError, fault_of
from cafa_tui.scoring.evidence import Settings

Rows = list[tuple[Any, ...]]
Faults = dict[int, str]
"""For each trial with a broken entity cell, what is wrong with it."""


def run_batch(
    functions: Sequence[Function], batch: list[Packed], inputs: Sequence[str], settings: Settings
) -> tuple[list[Rows], Faults]:
    """The rows of each function."""
    results: list[Rows] = [[] for _ in functions]
    faults: Faults = {}
    for packed in batch:
        cases = read_cases(packed, inputs)
        try:
            found = [list(function(cases, settings)) for function in functions]
        except BrokenCellError:
            for case in cases:
                for column, cell in (
                    ("predicted_entities_json", case.predicted),
                    ("expected_entities_json", case.expected),
                ):
                    if fault := fault_of(cell):
                        faults[case.trial_no] = f"{column} {fault}"
                if case.trial_no in faults:
                    case.expected = case.predicted = ""
            found = [list(function(cases, settings)) for function in functions]
        for rows, more in zip(results, found, strict=True):
            rows += more
    return results, faults
