"""Notices labels in a run's folder that fit it and are not in its journal: those of a copy, or from before a rename."""

import re
from contextlib import suppress
from pathlib import Path

from cafa_tui.errors import CafaError
from cafa_tui.labels.copies import merged_entries, their_entries
from cafa_tui.labels.journal import Journal
from cafa_tui.labels.mirror import LabelMirror
from cafa_tui.model import command_line
from cafa_tui.runs.file import JOURNAL_ENDING

_LATEST = 200
_FITS = 0.9
_HEAD = 1 << 16
_TIER_CELLS = re.compile(rb'impact_level|L[0-4]|[,;|"\s]|\xef\xbb\xbf')


def _journal_fits(labels: LabelMirror, path: Path) -> bool:
    run = path.with_name(path.name.removesuffix(JOURNAL_ENDING))
    with Journal(path, run).transaction(write=False) as journal:
        fingerprint = next((save.run for save in reversed(journal.saves())), None)
        # Another release shares many trials with this one, and is no copy of it.
        if run.exists() and fingerprint not in (None, labels.file.fingerprint):
            return False
        latest = list(journal.entries(journal.last_id() - _LATEST))
    with their_entries(labels, latest) as theirs:
        share = labels.store.value(f"select ratio(count(trial_no), count(*)) from {theirs} where stands is not null")
        return (share or 0) >= _FITS and bool(merged_entries(labels, theirs, path.name))


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return _TIER_CELLS.sub(b"", file.read(_HEAD))[: _HEAD // 2]


def _is_labelled_copy(labels: LabelMirror, path: Path) -> bool:
    """A file with no journal, which starts as this one does but for its tiers, and is longer by no more than those."""
    file = labels.file
    if path == file.labelled_copy and not file.text:
        return not labels.last
    if path.suffix != file.real.suffix or path.with_name(path.name + JOURNAL_ENDING).exists() or not path.is_file():
        return False
    longer = path.stat().st_size - file.real.stat().st_size
    return 0 < longer <= 24 * (file.trials + 1) and _head(path) == _head(file.real)


def stray_notices(labels: LabelMirror) -> list[str]:
    notices, file = [], labels.file
    with suppress(OSError):
        for path in sorted(set(file.real.parent.iterdir()) - {file.real, file.journal}):
            with suppress(CafaError, OSError):
                if (
                    _journal_fits(labels, path)
                    if path.name.endswith(JOURNAL_ENDING)
                    else _is_labelled_copy(labels, path)
                ):
                    command = ["cafa-tui", "label", str(file.path), "--merge", str(file.path.with_name(path.name))]
                    notices.append(
                        f"{path.name} holds labels that fit this run. To take them in: {command_line(command)}"
                    )
    return notices
