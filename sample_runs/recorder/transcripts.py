"""The transcripts made so far, kept on disk so that a recording can resume."""

import json
from pathlib import Path
from typing import NamedTuple


class Take(NamedTuple):
    """All that a transcript depends on. Change any of it, and the trial is recorded again."""

    text: str
    voice: str
    condition: str
    seed: int
    asr_version: str


class Transcripts:
    """A file of JSON lines that only grows. It holds no outcomes, so a run never mixes two versions of the NLU."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._heard: dict[Take, str] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            try:
                *take, transcript = json.loads(line)
                self._heard[Take(*take)] = transcript
            except (ValueError, TypeError):
                continue  # Cut short by a crash: that trial is recorded again.

    def get(self, take: Take) -> str | None:
        return self._heard.get(take)

    def add(self, take: Take, transcript: str) -> None:
        # The line break comes first, so that a line cut short cannot spoil the next.
        with self._path.open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps([*take, transcript]))
        self._heard[take] = transcript
