"""The quadrants of a large run, to look at while its trials are being read."""

from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from cafa_tui.db.store import Store
from cafa_tui.errors import CafaError
from cafa_tui.model import INCOMPLETE, LARGE_FILE, QUADRANTS, Row
from cafa_tui.policy import Policy, load_policy
from cafa_tui.review.run import Options
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.formats import delimited
from cafa_tui.runs.formats.registry import reader_of


class Overview(NamedTuple):
    name: str
    metrics: Row
    """Only `n`, and the count of each quadrant."""
    policy: Policy


def overview_of(path: Path, options: Options) -> Overview | None:
    """None if it is not worth the time, or cannot be had quickly. Any fault is left for the whole reading to name."""
    file = RunFile(path, options.encoding)
    with suppress(CafaError, OSError):
        if path.is_file() and path.stat().st_size > LARGE_FILE and reader_of(file.real) is delimited.read:
            with closing(Store()) as store:
                counts = delimited.count_quadrants(store, file) or {}
            if complete := sum(counts.get(name, 0) for name in QUADRANTS):
                metrics = {f"{name.lower()}_count": counts.get(name, 0) for name in (*QUADRANTS, INCOMPLETE)}
                return Overview(path.name, metrics | {"n": complete}, load_policy(options.policy, path))
    return None
