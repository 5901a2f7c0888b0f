"""Plays a trial's local clip through the system's player. Nothing goes through a shell, and nothing is fetched."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from cafa_tui.errors import CafaError
from cafa_tui.review.trials import Trial

# A playlist can name a URL, so only sound files are played, and the players that follow references are told not to.
_SOUNDS = {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".m4a", ".aac", ".aif", ".aiff", ".au", ".webm", ".amr"}
_PLAYERS = {
    "afplay": [],
    "ffplay": ["-nodisp", "-autoexit", "-loglevel", "quiet", "-protocol_whitelist", "file"],
    "mpv": ["--no-video", "--really-quiet", "--access-references=no"],
    "pw-play": [],
    "paplay": [],
    "play": ["-q"],
    "aplay": ["-q"],
}


def _clip(trial: Trial) -> Path:
    typed = (trial["audio_path"] or "").strip()
    if not typed:
        raise CafaError("This trial has no audio_path.")
    if re.match(r"[A-Za-z][\w+.-]+://|[\\/]{2}", typed):
        raise CafaError(f"{typed} is not on this computer.", "Only local files are played.")
    places = [file.parent / typed.replace("\\", "/") for file in (trial.review.file.path, trial.review.file.real)]
    clip = next((place for place in places if os.path.isfile(place)), None)  # noqa: PTH113 - it never raises
    if clip is None:
        raise CafaError(f"{typed} was not found.", "The path is taken from the run's folder.")
    if clip.suffix.lower() not in _SOUNDS:
        raise CafaError(f"{typed} is not a sound file.")
    return clip.absolute()


class Player:
    """Plays one clip at a time, without waiting for it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def play(self, trial: Trial) -> str:
        clip = _clip(trial)
        self.stop()
        if sys.platform == "win32":
            os.startfile(clip)
            return clip.name
        # aplay would play any other format as noise.
        usable = (name for name in _PLAYERS if name != "aplay" or clip.suffix.lower() == ".wav")
        name = next(filter(shutil.which, usable), None)
        if name is None:
            raise CafaError("No audio player was found.", "Install ffmpeg, mpv or sox.")
        quiet = subprocess.DEVNULL
        try:
            self._process = subprocess.Popen([name, *_PLAYERS[name], clip], stdin=quiet, stdout=quiet, stderr=quiet)
        except OSError as error:
            raise CafaError(f"{name} did not start: {error.strerror}.") from error
        return clip.name

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            self._process = None
