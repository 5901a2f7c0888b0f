"""The texts of each trial that need a mask, and the secrets in them."""

from collections.abc import Iterator
from typing import Any

from cafa_tui.analysis.declaration import Analysis, Case
from cafa_tui.scoring.evidence import Settings
from cafa_tui.scoring.languages.registry import language_code
from cafa_tui.scoring.masking.prefilter import prefilter


def is_plain(case: Case, settings: Settings) -> bool:
    """Whether a trial surely has nothing to mask."""
    quick = prefilter(settings.sensitive, language_code(case.language))
    return (
        not case.guarded
        and quick.clears(case.said, case.said_words)
        and (case.edits is None or quick.clears(case.heard, case.heard_words))
        and quick.clears_cell(case.expected)
        and (case.expected == case.predicted or quick.clears_cell(case.predicted))
    )


def masks(cases: list[Case], settings: Settings) -> Iterator[tuple[Any, ...]]:
    """A text with what is shown instead, or a piece of a secret with nothing."""
    for case in cases:
        if not is_plain(case, settings):
            evidence = case.evidence(settings)
            yield from ((case.trial_no, *form) for form in evidence.masked_forms().items())
            yield from ((case.trial_no, piece, None) for piece in set(evidence.secret_pieces))


MASKS = Analysis("Masking", "masks", {"text": "text", "shown": "text"}, masks, batch=20_000)
