"""Speech to text with Whisper, from the `record` extra."""

from collections.abc import Callable
from pathlib import Path

from cafa_tui.errors import CafaError
from cafa_tui.scoring.languages.registry import language_code
from cafa_tui.systems.conditions import RATE, read_speech
from cafa_tui.systems.transports import Request

NEEDS_EXTRA = 'In a clone of cafa-tui, run: pip install ".[record]"'
_WINDOW = 30 * RATE


def load(name: str) -> Callable[[Request], str]:
    try:
        import transformers

        # Its advice on every call would break up the progress bar.
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        processor = transformers.WhisperProcessor.from_pretrained(name)
        model = transformers.WhisperForConditionalGeneration.from_pretrained(name)
    except ImportError as error:
        raise CafaError("whisper: needs the record extra.", NEEDS_EXTRA) from error
    except (OSError, ValueError) as error:
        remedy = "Check the network, and give a name such as openai/whisper-tiny."
        raise CafaError(f"Cannot load the Whisper model {name}.", remedy) from error

    def transcribe(request: Request) -> str:
        """Greedily, so that the same audio gives the same words. A long clip is heard window by window."""
        audio = read_speech(Path(request["audio_path"]))
        whole = (
            {"truncation": False, "padding": "longest", "return_attention_mask": True} if len(audio) > _WINDOW else {}
        )
        features = processor(audio, sampling_rate=RATE, return_tensors="pt", **whole)
        # An English-only model refuses to be told its language.
        told = {"language": language_code(request["language"]), "task": "transcribe"}
        told = told if model.generation_config.is_multilingual else {}
        tokens = model.generate(**features, do_sample=False, num_beams=1, return_timestamps=bool(whole), **told)
        return str(processor.batch_decode(tokens, skip_special_tokens=True)[0])

    return transcribe
