"""A whole run: every test under every condition."""

import csv
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from cafa_tui.errors import CafaError

from . import nlu, piper_voices
from .clips import save_clip
from .conditions import CONDITIONS, Audio, Condition
from .pairing import Nlu, pair
from .suite import Case, read_suite
from .transcripts import Take, Transcripts

Recogniser = Callable[[Audio], str]
Speaker = Callable[[str, str, float], Audio]
"""Text, voice and speed to audio."""


def record(
    suite: str | Path,
    out: str | Path,
    *,
    recognise: Recogniser,
    asr_version: str,
    understand: Nlu = nlu.understand,
    speak: Speaker = piper_voices.speak,
    conditions: Sequence[Condition] = CONDITIONS,
    seed: int = 0,
    clips: Collection[str] = (),
    overwrite: bool = False,
) -> int:
    """Write the run to `out`, and return its number of trials. Called again, it reuses the transcripts it has.

    `clips` names the trials whose audio to keep, each as `TEST_ID:CONDITION`.
    """
    out = Path(out)
    cases = read_suite(suite)
    _check_output(out, Path(suite), overwrite)
    _check_clips(clips, cases, conditions)
    out.parent.mkdir(parents=True, exist_ok=True)
    store = Transcripts(out.with_name(f"{out.name}.transcripts.jsonl"))

    def sound(case: Case, condition: Condition) -> Audio:
        # Seeded by the trial alone, so that its noise survives a resume and a reordered suite.
        return condition.apply(speak(case.text, case.voice, condition.speed), f"{seed} {condition.name} {case.text}")

    def hear(case: Case, condition: Condition) -> str:
        take = Take(case.text, case.voice, repr(condition), seed, asr_version)
        transcript = store.get(take)
        if transcript is None:
            transcript = recognise(sound(case, condition))
            store.add(take, transcript)
        return transcript

    rows = []
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)) as progress:
        for case in progress.track(cases, description="Recording tests"):
            transcripts = {condition.name: hear(case, condition) for condition in conditions}
            for condition, row in zip(conditions, pair(case, transcripts, understand), strict=True):
                keep = f"{case.test_id}:{condition.name}" in clips
                clip = save_clip(out.parent, case.test_id, condition.name, sound(case, condition)) if keep else ""
                rows.append(row | {"audio_path": clip, "asr_version": asr_version, "voice": case.voice})
    _write(out, rows)
    return len(rows)


def _check_output(out: Path, suite: Path, overwrite: bool) -> None:
    if not out.exists():
        return
    if out.is_dir() or out.samefile(suite):
        raise CafaError(f"{out} is {'a folder' if out.is_dir() else 'the suite'}.", "Name a new file for the run.")
    if not overwrite:
        raise CafaError(f"{out} exists, and may hold labels.", "Name another file, or pass --overwrite.")


def _check_clips(clips: Collection[str], cases: Sequence[Case], conditions: Sequence[Condition]) -> None:
    trials = {f"{case.test_id}:{condition.name}" for case in cases for condition in conditions}
    if unknown := sorted(set(clips) - trials):
        raise CafaError(f"There is no trial {unknown[0]}.", f"Name a clip as TEST_ID:CONDITION, like {min(trials)}.")


def _write(out: Path, rows: list[dict[str, str]]) -> None:
    # Renamed into place, so that a run on disk is always whole.
    partial = out.with_name(f"{out.name}.partial")
    with partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    partial.replace(out)
