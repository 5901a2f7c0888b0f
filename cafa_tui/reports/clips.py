"""A clip's waveform, and what was measured in it."""

from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from cafa_tui.reports.tables import say
from cafa_tui.review.trials.clip import Clip, Sound

_BLOCKS = " ▁▂▃▄▅▆▇█"


def clip_sentence(sound: Sound) -> str:
    return (
        f"{sound.seconds:.1f} s, {sound.level:.0f} dBFS, {sound.clipped:.1%} clipped; "
        f"silence {sound.silence_before:.2f} s before and {sound.silence_after:.2f} s after"
    )


@dataclass
class Waveform:
    clip: Clip
    height: int

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        sound = self.clip.sound
        if sound is None:
            yield say(self.clip.trouble, "yellow")
            return
        count, width = len(sound.peaks), min(options.max_width, len(sound.peaks))
        peaks = [max(sound.peaks[at * count // width : (at + 1) * count // width]) for at in range(width)]
        eighths = [max(round(8 * self.height * peak / max(*peaks, 0.05)), 1) for peak in peaks]
        start, stop = (min(int(width * time / sound.seconds), width - 1) for time in self.clip.culprit or (0, 0))
        for row in reversed(range(self.height)):
            line = Text("".join(_BLOCKS[min(max(each - 8 * row, 0), 8)] for each in eighths), "blue", no_wrap=True)
            line.stylize("red" if self.clip.culprit else "", start, stop + 1)
            yield line
        if self.clip.culprit:
            yield Text(" " * start + "^" * (stop - start + 1), "red").append(" l plays it" * (stop < width - 12), "dim")
        yield Text(clip_sentence(sound))
        yield from [Text(self.clip.reason, "bold yellow")] if self.clip.reason else []
