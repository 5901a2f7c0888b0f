"""Plays a trial's local clip through the system's player. Nothing goes through a shell, and nothing is fetched."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from cafa_tui.db.tasks import checkpoint
from cafa_tui.errors import CafaError
from cafa_tui.review.trials.trial import Trial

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


def find_clip(trial: Trial) -> Path:
    if not (trial["audio_path"] or "").strip():
        raise CafaError("This trial has no audio_path.")
    return local_clip(trial["audio_path"], [trial.session.file.path, trial.session.file.real])


def local_clip(typed: str, beside: Sequence[Path]) -> Path:
    typed = typed.strip()
    if re.match(r"[A-Za-z][\w+.-]+://|[\\/]{2}", typed):
        raise CafaError(f"{typed} is not on this computer.", "Only local files are opened.")
    places = [file.parent / typed.replace("\\", "/") for file in beside]
    clip = next((place for place in places if os.path.isfile(place)), None)  # noqa: PTH113 - it never raises
    if clip is None:
        raise CafaError(f"{typed} was not found.", f"The path is taken from the folder of {beside[0].name}.")
    if clip.suffix.lower() not in _SOUNDS:
        raise CafaError(f"{typed} is not a sound file.")
    return clip.absolute()


def play(clip: Path) -> None:
    """Returns when the clip has ended. A player that refuses it gives way to the next, and cancelling stops it."""
    if sys.platform == "win32":
        os.startfile(clip)
        return
    # aplay would play any other format as noise.
    players = [name for name in _PLAYERS if shutil.which(name) and (name != "aplay" or clip.suffix.lower() == ".wav")]
    causes, quiet = [], subprocess.DEVNULL
    for name in players:
        try:
            with subprocess.Popen(
                [name, *_PLAYERS[name], clip], stdin=quiet, stdout=quiet, stderr=subprocess.PIPE
            ) as process:
                try:
                    checkpoint(process.kill)
                    complaint = process.communicate()[1].decode(errors="replace").strip()
                finally:
                    process.kill()
        except OSError as error:
            causes.append(f"{name} did not start: {error.strerror}")
            continue
        checkpoint()
        if not process.returncode:
            return
        causes.append(f"{name} refused it" + (f": {complaint.splitlines()[0][:120]}" if complaint else ""))
    cause = f"{clip.name} was not played. {'; '.join(causes)}." if causes else "No audio player was found."
    raise CafaError(cause, "Install ffmpeg, mpv or sox.")
