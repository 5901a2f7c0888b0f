"""Everything that can be worked out about one trial from its own cells."""

import json
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from cafa_tui.scoring import masking
from cafa_tui.scoring.alignment import align, editops
from cafa_tui.scoring.confusions import Confusion, find_confusions, masked
from cafa_tui.scoring.entities import COSTS, Entity, EntityRow, compare, read_cell
from cafa_tui.scoring.lexicon import Lexicon
from cafa_tui.scoring.screening import screen_for
from cafa_tui.scoring.words import Word, compose, locate, split

if TYPE_CHECKING:
    from cafa_tui.scoring.meaning import Meaning, TextEntity

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_LANGUAGES = {"eng": "en", "english": "en", "fra": "fr", "fre": "fr", "french": "fr", "français": "fr"}


class Settings(NamedTuple):
    """The parts of the policy that the reading of a trial depends on."""

    lexicon: Lexicon
    sensitive: tuple[str, ...]


class Token(NamedTuple):
    """A word in its original spelling, with the spaces and punctuation before it."""

    before: str
    text: str
    critical: bool
    hidden: bool


class Step(NamedTuple):
    """One column of the alignment: =, S, D or I."""

    op: str
    said: Token | None
    heard: Token | None


@lru_cache(maxsize=256)
def language_code(name: str) -> str:
    """`fr` for `fr-CA`, `FR_fr` or `French`."""
    code = next(iter(split(name)), "")
    return _LANGUAGES.get(code, code)


def as_cell(entities: Iterable[tuple[str, object]]) -> str:
    cell: dict[str, list[object]] = {}
    for name, value in entities:
        cell.setdefault(name, []).append(value)
    return _encode(cell)


class Evidence:
    """One trial's texts and entities. Each part is worked out when it is first asked for; sides are said, heard."""

    def __init__(self, said: str, heard: str, expected: str, predicted: str, language: str, settings: Settings) -> None:
        self.texts = said, heard
        self.words = split(said), split(heard)
        self._written_cells = expected, predicted
        self.cells = read_cell(expected), read_cell(predicted)
        self.language = language_code(language)
        self.settings = settings
        self._steps: dict[bool, list[Step]] = {}

    @cached_property
    def meaning(self) -> "Meaning | None":
        from cafa_tui.scoring.meaning import analyse

        return analyse(*self.texts, self.language, self.settings.lexicon)

    @property
    def text_entities(self) -> "tuple[tuple[TextEntity, ...], ...]":
        return (self.meaning.said, self.meaning.heard) if self.meaning else ((), ())

    @cached_property
    def masks(self) -> tuple[masking.Masks, masking.Masks]:
        return masking.hide_words(*self.words, (self.cells[0] or ()) + (self.cells[1] or ()), self.settings.sensitive)

    @cached_property
    def _located(self) -> list[list[Word]]:
        return [locate(text, symbols=True) for text in self.texts]

    @property
    def _hidden_digits(self) -> str:
        return " ".join(map(masking.hidden_digits, self.words, self.masks)) if any(self.masks) else ""

    def text(self, side: int, reveal: bool) -> str:
        if reveal or not self.masks[side]:
            return self.texts[side]
        return masking.cover(compose(self.texts[side]), self._located[side], self.masks[side])

    def hidden_cell(self, side: int) -> str | None:
        """An entity cell with its masks in place, or None if it needs none."""
        if not any(self.masks) and screen_for(self.settings.sensitive).clears_cell(self._written_cells[side]):
            return None
        entities = self.cells[side] or ()
        shown = masking.hide_entities(entities, self._hidden_digits, self.settings.sensitive)
        return as_cell(shown) if any(masking.HIDDEN in (value or "") for _, value in shown) else None

    @cached_property
    def _confusions(self) -> list[Confusion]:
        return find_confusions(*self.texts, *self.words, editops(*self.words), self.language)

    def confusions(self, reveal: bool) -> list[str]:
        if reveal or not self._confusions or not any(self.masks):
            return [text for text, _ in self._confusions]
        return masked(self._confusions, self.words, self.masks)

    def annotated_rows(self, reveal: bool) -> list[EntityRow]:
        """The rows behind the trial's CEER."""
        rows = [] if self.cells[0] is None else compare(self.cells[0], self.cells[1] or (), self.language)
        return self._shown(rows, reveal)

    @cached_property
    def _text_rows(self) -> list[EntityRow]:
        sides: list[tuple[Entity, ...]] = [tuple((e.kind, e.value) for e in side) for side in self.text_entities]
        return compare(sides[0], sides[1], "en")

    def text_rows(self, reveal: bool) -> list[EntityRow]:
        """The same comparison, of the entities read from the texts."""
        rows = self._shown(self._text_rows, reveal)
        if reveal or not any(self.masks):
            return rows
        secret = {e.value for side, found in enumerate(self.text_entities) for e in found if self._is_hidden(side, e)}
        return [
            row._replace(
                expected=masking.HIDDEN if row.expected in secret else row.expected,
                predicted=masking.HIDDEN if row.predicted in secret else row.predicted,
            )
            for row in rows
        ]

    def text_changes(self) -> list[str]:
        """The kinds of text entity that differ."""
        said, heard = self.text_entities
        return [] if said == heard else sorted({row.name for row in self.text_rows(True) if COSTS[row.status]})

    def _shown(self, rows: list[EntityRow], reveal: bool) -> list[EntityRow]:
        if reveal or not rows:
            return rows
        hidden = self._hidden_digits
        return [masking.hide_row(row, hidden, self.settings.sensitive) for row in rows]

    def _is_hidden(self, side: int, entity: "TextEntity") -> bool:
        words = self._located[side]
        return any(mask and entity.start < words[i].end <= entity.end for i, mask in self.masks[side].items())

    def steps(self, reveal: bool) -> list[Step]:
        if reveal not in self._steps:
            self._steps[reveal] = self._align(reveal)
        return self._steps[reveal]

    def _align(self, reveal: bool) -> list[Step]:
        said, heard = self._tokens(0, reveal), self._tokens(1, reveal)
        return [
            Step(op, None if left is None else said[left], None if right is None else heard[right])
            for op, left, right in align(*self.words)
        ]

    def ending(self, side: int) -> str:
        """The punctuation after the last word."""
        words = self._located[side]
        return compose(self.texts[side])[words[-1].end if words else 0 :]

    def _tokens(self, side: int, reveal: bool) -> list[Token]:
        text = compose(self.texts[side])
        masks = {} if reveal else self.masks[side]
        # Only an entity that did not come through makes its words critical: `forty dollars` as `$40` is harmless.
        lost = {(row.expected, row.predicted)[side] for row in self.text_rows(True) if COSTS[row.status]}
        inside = {place for e in self.text_entities[side] if e.value in lost for place in range(e.start, e.end)}
        named = {
            word
            for row in self.annotated_rows(True)
            if COSTS[row.status]
            for word in split((row.expected, row.predicted)[side] or "")
        }
        tokens, position = [], 0
        for index, (folded, start, end) in enumerate(self._located[side]):
            mask = masks.get(index)
            critical = end - 1 in inside or folded in named
            tokens.append(Token(text[position:start], mask or text[start:end], critical, bool(mask)))
            position = end
        return tokens


# The trials on screen are fetched again after every label, and a long turn takes a second to analyse.
evidence_of = lru_cache(maxsize=128)(Evidence)
