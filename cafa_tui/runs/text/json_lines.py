"""JSON Lines, line by line: naming a faulty line, and changing one value while every other character stays."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

from cafa_tui.errors import CafaError
from cafa_tui.model import DEPTH_LIMIT, ROW_LIMIT
from cafa_tui.runs.text.delimited import too_long

_DECODER = json.JSONDecoder(parse_int=str)
_BETWEEN = re.compile(r"[\s\ufeff{:,]*")
_BEFORE_VALUE = re.compile(r"\s*:\s*")


@dataclass(frozen=True)
class Lines:
    file: str
    tier_key: str

    def _records(self, stream: TextIO) -> Iterator[tuple[str, bool]]:
        """Each line as it is written, and whether it is a trial."""
        for number, line in enumerate(iter(lambda: stream.readline(ROW_LIMIT + 1), ""), 1):
            if len(line) > ROW_LIMIT // 4 and len(line.encode()) > ROW_LIMIT:
                raise too_long(self.file, number)
            yield line, bool(line.strip().lstrip("\ufeff"))

    def tidy(self, stream: TextIO, out: TextIO) -> None:
        for number, (line, trial) in enumerate(self._records(stream), 1):
            if trial:
                line = line.strip().lstrip("\ufeff")
                if cause := _fault(line):
                    raise CafaError(f"{self.file}, line {number}: {cause}.", "Each line must be one JSON object.")
                out.write(line + "\n")

    def line_of(self, stream: TextIO, trial_no: int) -> int:
        lines = (number for number, (_, trial) in enumerate(self._records(stream), 1) if trial)
        return next(line for count, line in enumerate(lines, 1) if count == trial_no)

    def rewrite(self, stream: TextIO, tiers: dict[int, str], _trials: int) -> Iterator[str]:
        """The whole file, with these trials' tiers changed. The key is added to the lines that lack it."""
        number = 0
        for line, trial in self._records(stream):
            number += trial
            yield self._put(line, json.dumps(tiers[number])) if trial and number in tiers else line

    def _put(self, line: str, value: str) -> str:
        end = 0
        while line[position := _BETWEEN.match(line, end).end()] == '"':  # type: ignore[union-attr]
            key, position = _DECODER.raw_decode(line, position)
            start = _BEFORE_VALUE.match(line, position).end()  # type: ignore[union-attr]
            _, end = _DECODER.raw_decode(line, start)
            if key == self.tier_key:
                return line[:start] + value + line[end:]
        end = end or line.index("{") + 1
        return f"{line[:end]}{', ' * (line[end - 1] != '{')}{json.dumps(self.tier_key)}: {value}{line[end:]}"


def _fault(line: str) -> str:
    try:
        return "" if isinstance(_DECODER.decode(line), dict) else "this is not an object"
    except json.JSONDecodeError as error:
        return f"{error.msg.lower()}, at character {error.pos + 1}"
    except RecursionError:
        return f"it is nested more than {DEPTH_LIMIT} deep"
