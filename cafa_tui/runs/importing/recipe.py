"""What to import and how. It is saved beside the run, and never holds a command to run."""

import os
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from cafa_tui.errors import CafaError
from cafa_tui.model import command_line
from cafa_tui.runs.file import way_to

ENDING = ".recipe.toml"
JUDGES = ("entities", "intent", "meaning")
_TEXTS = ("suite", "text", "judge", "shape", "encoding", "language")


class Audio(NamedTuple):
    path: Path
    condition: str = ""

    @property
    def name(self) -> str:
        """The condition of the rows that name none."""
        return self.condition or Path(Path(os.path.abspath(self.path)).name.removesuffix(".gz")).stem  # noqa: PTH100


def read_audio(typed: str) -> Audio:
    """From `[CONDITION=]PATH`."""
    condition, mark, path = typed.partition("=")
    named = mark and not os.path.lexists(typed) and not re.search(r"[/\\]", condition)
    return Audio(Path(path).expanduser(), condition.strip()) if named else Audio(Path(typed))


def read_maps(typed: Sequence[str]) -> dict[str, str]:
    maps = {}
    for name, mark, column in (each.partition("=") for each in typed):
        if not (name.strip() and mark and column.strip()):
            raise CafaError(f"--map {name}{mark}{column} names no column.", "Write it as --map test_id=Case.")
        maps[name.strip()] = column.strip()
    return maps


@dataclass(frozen=True)
class Recipe:
    audio: tuple[Audio, ...] = ()
    text: Path | None = None
    suite: Path | None = None
    maps: dict[str, str] = field(default_factory=dict)
    """`[SIDE.]NAME` to a column, a path or a SQL expression."""
    judge: str = ""
    shape: str = ""
    encoding: str = ""
    language: str = ""

    @property
    def paths(self) -> list[Path]:
        return [*filter(None, (self.suite, self.text)), *(each.path for each in self.audio)]

    def updated(self, newer: "Recipe") -> "Recipe":
        """Next week's files keep this week's conditions, so that the two runs can be compared."""
        audio = newer.audio or self.audio
        known = {each.name for each in self.audio}
        if len(audio) == len(self.audio) and not any(each.name in known for each in audio):
            audio = tuple(
                Audio(new.path, new.condition or old.name) for new, old in zip(audio, self.audio, strict=True)
            )
        given = {name: value for name in _TEXTS if (value := getattr(newer, name))}
        return replace(self, audio=audio, maps=self.maps | newer.maps, **given)

    def command(self, out: Path) -> str:
        words = ["cafa-tui", "import", "--out", str(out)]
        words += [word for each in self.audio for word in ("--audio", str(each.path))]
        words += [word for name in _TEXTS if (value := getattr(self, name)) for word in (f"--{name}", str(value))]
        return command_line(words + [word for pair in self.maps.items() for word in ("--map", "=".join(pair))])

    def as_toml(self, folder: Path) -> str:
        import tomli_w

        def written(value: Path | str) -> str:
            return value if isinstance(value, str) else way_to(value, folder)

        fields: dict[str, Any] = {name: written(value) for name in _TEXTS if (value := getattr(self, name))}
        fields["audio"] = [{"path": written(each.path), "condition": each.name} for each in self.audio]
        return tomli_w.dumps(fields | {"map": self.maps})


def load_recipe(path: Path) -> Recipe:
    """Its paths are taken from its own folder."""
    remedy = f"A recipe holds audio, map, {', '.join(_TEXTS)}, and no more. Name an NLU with --nlu."
    try:
        data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        audio = tuple(
            Audio(path.parent / each["path"], str(each.get("condition", ""))) for each in data.pop("audio", [])
        )
        maps: dict[str, Any] = {}
        for name, value in data.pop("map", {}).items():
            # Unquoted, `text.intent = …` is a table in TOML.
            maps |= {f"{name}.{key}": part for key, part in value.items()} if isinstance(value, dict) else {name: value}
    except OSError as error:
        raise CafaError(f"The recipe {path} cannot be read: {error.strerror}.", "Check its path.") from error
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise CafaError(f"The recipe {path} cannot be read: {error}.", remedy) from error
    for name, value in (data | maps).items():
        if not isinstance(value, str) or (name in data and name not in _TEXTS):
            raise CafaError(f"The recipe {path} cannot hold that {name}.", remedy)
    files = {name: path.parent / data[name] for name in ("suite", "text") if name in data}
    return Recipe(audio, maps=maps, **(data | files))
