"""A trial's clip as evidence: its shape, its level and its ends, and where the culprit lies in it."""

import json
import math
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from cafa_tui.db.store import scratch_file
from cafa_tui.errors import CafaError
from cafa_tui.review.trials.audio import find_clip, play
from cafa_tui.review.trials.trial import Trial
from cafa_tui.scoring.words.alignment import editops
from cafa_tui.scoring.words.splitting import split

_FRAME = 0.01
_BELOW_THE_LOUDEST = 10 ** (-25 / 20)
_NO_ROOM = 0.03
_TOO_QUIET, _SILENT = -40, -70
_TOO_CLIPPED = 0.005
_MARGIN = 0.15


class Sound(NamedTuple):
    seconds: float
    level: float
    """In dBFS, from the first sound to the last."""
    clipped: float
    silence_before: float
    silence_after: float
    peaks: list[float]


@dataclass(frozen=True)
class Clip:
    name: str
    sound: Sound | None = None
    trouble: str = ""
    """Why there is no sound."""
    reason: str = ""
    """What about the sound is likely to have caused the failure."""
    culprit: tuple[float, float] | None = None


@lru_cache(maxsize=32)
def _measure(path: Path, _written: int) -> Sound:
    import numpy as np

    from cafa_tui.systems.conditions import read_clip

    samples, rate = read_clip(path)
    size, loudness = max(round(rate * _FRAME), 1), np.abs(samples).max(axis=1)
    frames = np.pad(loudness, (0, -len(loudness) % size)).reshape(-1, size)
    power = np.sqrt((frames**2).mean(axis=1))
    # In noise, speech is what stands above the floor.
    floor = min(2 * np.percentile(power, 5), power.max() / 3)
    first, last = np.flatnonzero(power >= max(power.max() * _BELOW_THE_LOUDEST, floor))[[0, -1]]
    level = 10 * math.log10(max(float((power[first : last + 1] ** 2).mean()), 1e-12))
    ends = float(first * _FRAME), float((len(power) - 1 - last) * _FRAME)
    return Sound(len(samples) / rate, level, float((loudness >= 0.979).mean()), *ends, frames.max(axis=1).tolist())


def _reason(trial: Trial, sound: Sound) -> str:
    words, cause = len(trial.evidence.words[0]), trial["failure_cause"]
    if cause in (None, "nlu", "form", "not_repeatable"):
        return ""
    if sound.level < _SILENT:
        return "The clip is silent."
    if sound.silence_before < _NO_ROOM and any(each[0] == 0 for each in trial.culprits):
        return "Speech is under way at the first sample, so its start was probably cut off."
    if sound.silence_after < _NO_ROOM and any(each[1] == words for each in trial.culprits):
        return "Speech is still under way at the last sample, so its end was probably cut off."
    if sound.clipped > _TOO_CLIPPED:
        return "It is so loud that it clips, which probably distorted the words."
    return "It is very quiet, which is the likely reason." if sound.level < _TOO_QUIET else ""


def culprit_times(trial: Trial) -> tuple[float, float] | None:
    """From the recogniser's word timings. A lost word lies between its neighbours."""
    with suppress(ValueError, TypeError, KeyError, IndexError, RecursionError):
        timed = [
            (word, float(each["start"]), float(each["end"]))
            for each in json.loads(trial.row.get("word_timings") or "")
            for word in split(str(each["word"]))
        ]
        *_, first, stop = trial.culprits[0]
        # The timed words may be spelled otherwise than the transcript's.
        for tag, at, _ in editops(trial.evidence.words[1], [word for word, *_ in timed]).as_list():  # type: ignore[misc]
            shift = {"insert": 1, "delete": -1}.get(tag, 0)
            first, stop = first + shift * (at < trial.culprits[0][2]), stop + shift * (at < trial.culprits[0][3])
        times = (timed[first][1], timed[stop - 1][2]) if stop > first else None
        times = times or (
            timed[first - 1][2] if first else 0,
            timed[first][1] if first < len(timed) else timed[-1][2] + 0.5,
        )
        return times if 0 <= times[0] <= times[1] < math.inf else None
    return None


def better_alternative(trial: Trial) -> str:
    """Whether the recogniser had the culprit right lower down its list."""
    with suppress(ValueError, TypeError, IndexError, RecursionError):
        said, heard = trial.evidence.words
        start, stop, *_ = trial.culprits[0]
        others = [
            words
            for text in json.loads(trial.row.get("asr_alternatives") or "")
            if (words := split(str(text))) != heard
        ]
        for rank, words in enumerate(others, 2):
            # An added word has no place among those said, but stands just before one.
            if all(not start <= edit[1] < max(stop, start + 1) for edit in editops(said, words).as_list()):
                return f"The recogniser's choice number {rank} had it right, so rescoring would mend this."
        return "No lower choice of the recogniser had it right." if others else ""
    return ""


def clip_of(trial: Trial) -> Clip | None:
    if not (trial["audio_path"] or "").strip():
        return None
    try:
        path = find_clip(trial)
        sound = _measure(path, path.stat().st_mtime_ns)
    except (CafaError, OSError) as error:
        return Clip(trial["audio_path"], trouble=str(error))
    return Clip(path.name, sound, "", _reason(trial, sound), culprit_times(trial))


def play_part(path: Path, times: tuple[float, float]) -> None:
    from cafa_tui.systems.conditions import read_clip, write_speech

    samples, rate = read_clip(path)
    with scratch_file(".wav") as part:
        write_speech(part, samples[max(int((times[0] - _MARGIN) * rate), 0) : int((times[1] + _MARGIN) * rate)], rate)
        play(part)
