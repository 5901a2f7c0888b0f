"""Text to speech with Piper."""

import json
import os
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from cafa_tui.errors import CafaError
from cafa_tui.systems.conditions import RATE, Audio, resample
from cafa_tui.systems.whisper import NEEDS_EXTRA

DEFAULT_VOICE = "en_US-ljspeech-medium"
_REPOSITORY = "rhasspy/piper-voices"
# Recognisers tend to lose a word that begins on the first sample.
_SILENCE = RATE // 5


@lru_cache(maxsize=4)  # A test's conditions share its speech.
def speak(text: str, voice: str, speed: float) -> Audio:
    """The same arguments give the same samples, so that two recognisers hear the same audio."""
    try:
        from piper import SynthesisConfig
    except ImportError as error:
        raise CafaError(
            "A test with no audio_path is synthesised, which needs the record extra.", NEEDS_EXTRA
        ) from error

    # Piper draws its variation inside the model, where no seed reaches it.
    steady = SynthesisConfig(length_scale=1 / speed, noise_scale=0.0, noise_w_scale=0.0, volume=0.7)
    model = _load(voice)
    speech = np.concatenate([chunk.audio_float_array for chunk in model.synthesize(text, steady)])
    return np.pad(resample(speech, model.config.sample_rate, RATE), _SILENCE)


@cache
def _load(voice: str) -> Any:
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from piper import PiperConfig, PiperVoice

    parts = re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", voice)
    if not parts:
        raise CafaError(f"{voice} is not a Piper voice.", "Use a name such as en_US-john-medium.")
    locale, language, speaker, quality = parts.groups()
    name = f"{language}/{locale}/{speaker}/{quality}/{voice}.onnx"
    try:
        model, config = (hf_hub_download(_REPOSITORY, file) for file in (name, f"{name}.json"))
    except OSError as error:
        raise CafaError(
            f"Cannot load the voice {voice}.", f"Check the network, and that {_REPOSITORY} has it."
        ) from error
    # PiperVoice.load takes every core. This obeys the variable that limits torch.
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return PiperVoice(session, PiperConfig.from_dict(json.loads(Path(config).read_bytes())))
