"""Triage of paired text and audio tests of a voice system. The API is loaded when it is first used."""

from importlib import import_module

TYPE_CHECKING = False  # Importing it from `typing` would take longer than all the rest.
if TYPE_CHECKING:
    from cafa_tui.api import OpenRun, Result, compare, open_run
    from cafa_tui.errors import CafaError
    from cafa_tui.model import Metrics
    from cafa_tui.review.comparing.gate import Verdict

__all__ = ["CafaError", "Metrics", "OpenRun", "Result", "Verdict", "compare", "open_run"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("cafa_tui.api"), name)
