"""The word lists that a policy adds to, or takes from, those built in."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cafa_tui.errors import CafaError
from cafa_tui.scoring.languages.registry import LANGUAGES

_LISTS = ("negations", "fillers", "remove")
_NAMED_LISTS = ("actions", "accounts", "same")


class Entry(NamedTuple):
    """One phrase under `[words.LANGUAGE] KEY`, with the name that it is reported by or stands for."""

    language: str
    key: str
    phrase: str
    name: str


class Lexicon(NamedTuple):
    """Only the policy's changes: the built-in lists are loaded when a text is first analysed."""

    entries: frozenset[Entry] = frozenset()

    def listed(self, language: str, key: str) -> dict[str, str]:
        """Each phrase under a key, with its name."""
        return {e.phrase: e.name for e in sorted(self.entries) if (e.language, e.key) == (language, key)}


def build_lexicon(overrides: Mapping[str, object]) -> Lexicon:
    """Checks a policy's `[words]` table."""
    entries: list[Entry] = []
    for language, lists in overrides.items():
        if language not in (known := [code for code, each in LANGUAGES.items() if each.reads_meaning]):
            raise CafaError(
                f"Unknown key words.{language}.", f"Put word lists under [words.{'] or [words.'.join(known)}]."
            )
        if not isinstance(lists, Mapping):
            raise CafaError(f"words.{language} is not a table.", f"Write [words.{language}] and put lists under it.")
        for key, value in lists.items():
            entries += (Entry(language, key, *named) for named in _read(f"words.{language}.{key}", key, value))
    return Lexicon(frozenset(entries))


def _read(path: str, key: str, value: object) -> Iterator[tuple[str, str]]:
    if key not in _LISTS + _NAMED_LISTS:
        raise CafaError(f"Unknown key {path}.", f"The keys are {', '.join(sorted(_LISTS + _NAMED_LISTS))}.")
    if key in _NAMED_LISTS and isinstance(value, Mapping):
        for name, listed in value.items():
            yield from ((phrase, name.lower()) for phrase in _phrases(f"{path}.{name}", listed, name))
    elif key == "same":
        raise CafaError(f"{path} is not a table.", 'Write it as same = { wifi = ["wi fi", "wireless"] }.')
    else:
        yield from ((phrase, phrase) for phrase in _phrases(path, value))


def _phrases(path: str, value: object, *more: str) -> list[str]:
    if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
        raise CafaError(f"{path} is not a list of words.", 'Write it as ["one word", "another"].')
    if not all(any(map(str.isalnum, item)) for item in (*value, *more)):
        raise CafaError(f"{path} holds an entry with no word in it.", "Remove that entry.")
    return [" ".join(item.lower().split()) for item in (*value, *more)]
