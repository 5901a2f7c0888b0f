"""The stretches of misheard words in each failure."""

from collections.abc import Iterator
from typing import Any

from cafa_tui.analysis.declaration import Analysis, Case
from cafa_tui.analysis.masks import is_plain
from cafa_tui.model import SEPARATOR
from cafa_tui.scoring.confusions import find_confusions
from cafa_tui.scoring.evidence import Settings
from cafa_tui.scoring.languages.registry import language_code


def confusions(cases: list[Case], settings: Settings) -> Iterator[tuple[Any, ...]]:
    """A trial's confusions are joined into one row, since a row costs more to bring to DuckDB than to split there."""
    for case in cases:
        if case.failed and case.edits is not None:
            texts = case.said, case.heard, case.said_words, case.heard_words
            if found := [text for text, _ in find_confusions(*texts, case.edits, language_code(case.language))]:
                shown = found if is_plain(case, settings) else case.evidence(settings).confusions(reveal=False)
                masked = None if shown == found else SEPARATOR.join(dict.fromkeys(shown))
                yield case.trial_no, SEPARATOR.join(dict.fromkeys(found)), masked


CONFUSIONS = Analysis(
    "Grouping",
    "confusion_rows",
    {"revealed": "text", "masked": "text"},
    confusions,
    batch=20_000,
    only="is_failure",
    used_by=("confusions", "confusion_rows"),
)
