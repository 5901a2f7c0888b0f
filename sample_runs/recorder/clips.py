"""Audio clips that a reviewer can play."""

import re
from pathlib import Path

from .conditions import RATE, Audio


def save_clip(folder: Path, test_id: str, condition: str, audio: Audio) -> str:
    """Write a clip under the run's folder, and return its `audio_path`."""
    import soundfile

    # An id may hold a slash, and must not lead out of the folder.
    name = re.sub(r"[^\w-]", "_", f"{test_id}_{condition}")
    path = f"audio/{name}.wav"
    (folder / "audio").mkdir(exist_ok=True)
    # µ-law is half the size of 16-bit samples, and needs no codec that a system player lacks.
    soundfile.write(folder / path, audio, RATE, subtype="ULAW")
    return path
