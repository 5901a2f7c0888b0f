"""What happens to speech between the caller and the recogniser."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from cafa_tui.errors import CafaError

Audio = NDArray[np.float32]
"""Mono samples between -1 and 1, at `RATE`."""

RATE = 16_000
_PHONE_RATE = 8_000
_PHONE_BAND_HZ = (300, 3_400)
_MU = 255
LONGEST_SECONDS = 600


@dataclass(frozen=True)
class Condition:
    """An acoustic condition. `speed` goes to the voice, or to `quicken` for a recording."""

    name: str
    speed: float = 1.0
    snr_db: float | None = None
    telephony: bool = False

    def apply(self, speech: Audio, seed: str) -> Audio:
        """The speech as it arrives. The noise is in the caller's room, so it goes down the line too."""
        audio = speech if self.snr_db is None else _add_noise(speech, self.snr_db, seed)
        audio = _fit(audio)
        return _fit(_phone_line(audio)) if self.telephony else audio


CONDITIONS = (
    Condition("clean"),
    Condition("telephony", telephony=True),
    Condition("noise_15db", snr_db=15),
    Condition("noise_5db", snr_db=5),
    Condition("fast", speed=1.6),
    Condition("telephony_noise", snr_db=10, telephony=True),
)


def read_clip(path: Path) -> tuple[NDArray[np.float32], int]:
    """A row for each moment and a column for each channel, and how many rows make a second."""
    try:
        with soundfile.SoundFile(path) as file:
            if file.frames > LONGEST_SECONDS * file.samplerate or file.frames * file.channels > 60_000_000:
                raise CafaError(f"{path.name} is longer than the limit of 10 minutes.", "Cut it into turns.")
            samples, rate = file.read(dtype="float32", always_2d=True), file.samplerate
    except (soundfile.SoundFileError, ValueError) as error:
        raise CafaError(f"{path.name} is broken, or is not WAV, FLAC, Ogg or MP3.", "Export it again.") from error
    if not len(samples):
        raise CafaError(f"{path.name} holds no sound.", "Export it again.")
    return np.nan_to_num(samples), rate


def read_speech(path: Path) -> Audio:
    samples, rate = read_clip(path)
    mono: Audio = samples.mean(axis=1)
    return mono if rate == RATE else resample(mono, rate, RATE)


def write_speech(path: Path, audio: Audio, rate: int = RATE) -> None:
    soundfile.write(path, audio, rate, subtype="PCM_16", format="WAV")


def quicken(speech: Audio, speed: float) -> Audio:
    """At the same pitch: overlapping frames are taken further apart, each where it best continues the last (WSOLA)."""
    if speed == 1:
        return speech
    hop, slack = RATE // 80, RATE // 160
    length, window = round(len(speech) / speed), np.hanning(2 * hop + 1)[:-1]
    padded, out, taken = np.pad(speech, (slack, 6 * hop)), np.zeros(length + 2 * hop, np.float32), slack - hop
    for start in range(0, length, hop):
        near, natural = int(start * speed), padded[taken + hop : taken + 3 * hop]
        taken = near + int(np.argmax(np.correlate(padded[near : near + 2 * (slack + hop)], natural)))
        out[start : start + 2 * hop] += padded[taken : taken + 2 * hop] * window
    return out[:length]


def resample(audio: Audio, rate: int, new_rate: int) -> Audio:
    """Cut or pad the spectrum, which cannot alias."""
    length = round(len(audio) * new_rate / rate)
    return (np.fft.irfft(np.fft.rfft(audio), length) * (length / len(audio))).astype(np.float32)


def _fit(audio: Audio) -> Audio:
    # Clipping would be a second distortion, which the condition does not name.
    return audio / max(1.0, float(np.abs(audio).max()))


def _add_noise(speech: Audio, snr_db: float, seed: str) -> Audio:
    """Pink noise, which has its power where speech does, as a room's has."""
    random = np.random.default_rng(list(hashlib.sha256(seed.encode()).digest()))
    hertz = np.fft.rfftfreq(len(speech), 1 / RATE)
    # Level below 100 Hz, or rumble that masks nothing would take most of the noise's power.
    spectrum = np.fft.rfft(random.standard_normal(len(speech))) / np.sqrt(np.maximum(hertz, 100))
    noise = np.fft.irfft(spectrum, len(speech))
    gain = np.sqrt(np.mean(speech**2) / np.mean(noise**2) / 10 ** (snr_db / 10))
    noisy: Audio = (speech + gain * noise).astype(np.float32)
    return noisy


def _phone_line(audio: Audio) -> Audio:
    """The telephone band at 8 kHz, in 8-bit µ-law."""
    hertz = np.fft.rfftfreq(len(audio), 1 / RATE)
    low, high = _PHONE_BAND_HZ
    band = np.fft.irfft(np.fft.rfft(audio) * ((hertz >= low) & (hertz <= high)), len(audio))
    narrow = _fit(resample(band.astype(np.float32), RATE, _PHONE_RATE))
    levels = np.round(127 * np.log1p(_MU * np.abs(narrow)) / np.log1p(_MU)) / 127
    decoded = np.sign(narrow) * np.expm1(levels * np.log1p(_MU)) / _MU
    return resample(decoded.astype(np.float32), _PHONE_RATE, RATE)
