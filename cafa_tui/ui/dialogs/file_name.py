"""Asking where a file should go, and writing it in the background."""

import os
from collections.abc import Callable
from itertools import count
from pathlib import Path

from cafa_tui.errors import CafaError
from cafa_tui.review.exports import check_output
from cafa_tui.ui.dialogs.questions import Choice, Form, Picker
from cafa_tui.ui.state.app_state import AppState


def _unused(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


async def ask_path(
    state: AppState, title: str, name: str, write: Callable[..., None], more: dict[str, str] | None = None
) -> None:
    """`write` gets the path, then the answers to any `more` questions."""

    async def given(typed: str, *answers: str) -> None:
        if not typed or "\0" in typed:
            raise CafaError("No file name was given, so nothing was written.")
        path = Path(os.path.expanduser(typed))  # noqa: PTH111 - it never raises

        async def go_ahead(agreed: bool) -> None:
            if agreed:
                state.say(f"Writing {path}…")
                state.autosave.write(path, lambda: write(path, *answers))
                await state.jobs.wait(f"write {path}", state.load_timeout)

        check_output(state.session, path)
        if os.path.lexists(path):
            await Picker(
                state, f"{path.name} exists", [Choice("keep it", False), Choice("replace it", True)], go_ahead
            ).open()
        else:
            await go_ahead(True)

    await Form(
        state, title, {"File": str(_unused(state.session.file.path.parent / name)), **(more or {})}, given
    ).open()
