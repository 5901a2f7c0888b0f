"""Speech to text with Whisper."""

from functools import cache
from typing import Any

from cafa_tui.errors import CafaError

from .conditions import RATE, Audio

# In noise Whisper can repeat itself until stopped. This is ample for one turn of a call.
_MAX_TOKENS = 64


def transcribe(name: str, audio: Audio) -> str:
    """Decode as English, greedily, so that the same audio gives the same words."""
    processor, model = _load(name)
    features = processor(audio, sampling_rate=RATE, return_tensors="pt").input_features
    # An English-only model refuses to be told its language.
    english = {"language": "en", "task": "transcribe"} if model.generation_config.is_multilingual else {}
    tokens = model.generate(features, do_sample=False, num_beams=1, max_new_tokens=_MAX_TOKENS, **english)
    return str(processor.batch_decode(tokens, skip_special_tokens=True)[0]).strip()


@cache
def _load(name: str) -> tuple[Any, Any]:
    import transformers

    # Its advice on every call would break up the progress bar.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return (
            transformers.WhisperProcessor.from_pretrained(name),
            transformers.WhisperForConditionalGeneration.from_pretrained(name),
        )
    except (OSError, ValueError) as error:
        raise CafaError(
            f"Cannot load the Whisper model {name}.", "Check the network, and give a name such as openai/whisper-tiny."
        ) from error
