"""Everything that can be worked out about one trial from its own cells."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from cafa_tui.scoring.causes.suspects import Pair
from cafa_tui.scoring.confusions import Confusion, arrow, find_confusions, masked
from cafa_tui.scoring.entities.cells import COSTS, BrokenCellError, EntityRow, compare, read_cell, written
from cafa_tui.scoring.languages.registry import language_code, splitter
from cafa_tui.scoring.masking.masks import HIDDEN, MaskedPair, Masks, hide_text, hide_wholly
from cafa_tui.scoring.masking.prefilter import ASKED, is_sensitive, prefilter
from cafa_tui.scoring.masking.secrets import Secrets, annotated, numbers_in
from cafa_tui.scoring.meaning.lexicon import Lexicon
from cafa_tui.scoring.words.alignment import Stretch, align, editops
from cafa_tui.scoring.words.splitting import Word, compose, locate, split

if TYPE_CHECKING:
    from cafa_tui.scoring.meaning.comparing import Meaning, TextEntity

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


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


def as_cell(entities: Iterable[tuple[str, object]]) -> str:
    cell: dict[str, list[object]] = {}
    for name, value in entities:
        cell.setdefault(name, []).append(value)
    return _encode(cell)


def rows_of_meaning(meaning: "Meaning | None") -> list[EntityRow]:
    """The entities that were read from two texts, side by side."""
    if not meaning:
        return []
    said, heard = (tuple([(e.kind, e.value) for e in side]) for side in (meaning.said, meaning.heard))
    rows = compare(said, heard, "")
    if meaning.semantic_errors:
        return rows
    # Texts that mean the same may still be cut into entities in two ways.
    return [row._replace(status="format only") if COSTS[row.status] else row for row in rows]


class Evidence:
    """One trial's texts and entities. Each part is worked out when it is first asked for; sides are said, heard."""

    def __init__(
        self, said: str, heard: str, expected: str, predicted: str, language: str, guarded: str, settings: Settings
    ) -> None:
        """`guarded` is a JSON object of the trial's other columns that may hold a secret."""
        self._guarded: dict[str, str] = json.loads(guarded) if guarded else {}
        self._is_asked = self._guarded.pop(ASKED, False)
        self.texts = said, heard
        self._split = splitter(language)
        self._written_cells = expected, predicted
        self.cells = read_cell(expected), read_cell(predicted)
        self.language = language_code(language)
        self.settings = settings
        self._steps: dict[bool, list[Step]] = {}
        self._hidden_rows: dict[EntityRow, EntityRow] = {}

    @cached_property
    def words(self) -> tuple[list[str], list[str]]:
        return self._split(self.texts[0]), self._split(self.texts[1])

    @cached_property
    def meaning(self) -> "Meaning | None":
        from cafa_tui.scoring.meaning.comparing import analyse

        return analyse(*self.texts, self.language, self.settings.lexicon)

    @property
    def text_entities(self) -> "tuple[tuple[TextEntity, ...], ...]":
        return (self.meaning.said, self.meaning.heard) if self.meaning else ((), ())

    def _secret_values(self) -> Iterator[str]:
        sensitive = self.settings.sensitive
        yield from annotated((self.cells[0] or ()) + (self.cells[1] or ()), sensitive)
        if self._is_asked:
            yield from numbers_in(self.texts, self.language)
        for name, cell in self._guarded.items():
            if is_sensitive(name, sensitive):
                yield cell
            else:
                with suppress(BrokenCellError):
                    yield from annotated(read_cell(cell) or (), sensitive)

    @cached_property
    def _masked(self) -> MaskedPair | None:
        values, quick = list(self._secret_values()), prefilter(self.settings.sensitive, self.language)
        if not values and all(map(quick.clears, self.texts, self.words)):
            return None
        return MaskedPair(self.texts, values, self.settings.sensitive, self.language)

    @property
    def masks(self) -> list[Masks]:
        return self._masked.masks if self._masked else [{}, {}]

    @property
    def secret_pieces(self) -> list[str]:
        return self._masked.pieces if self._masked else []

    @cached_property
    def _secrets(self) -> Secrets:
        return Secrets(self.secret_pieces)

    @cached_property
    def _located(self) -> list[list[Word]]:
        return [locate(text, symbols=True) for text in self.texts]

    def text(self, side: int, reveal: bool) -> str:
        return self._masked.text(side) if self._masked and self.masks[side] and not reveal else self.texts[side]

    def hide(self, text: str, name: str = "") -> str:
        """Other text of this trial, such as its note or the cell of the column `name`, with its masks in place."""
        if text and is_sensitive(name, self.settings.sensitive):
            return hide_wholly(text)
        return hide_text(text, self.settings.sensitive, self._secrets)

    def hidden_cell(self, side: int) -> str:
        """An entity cell with its masks in place."""
        rows = [EntityRow(name, written(value), None, "") for name, value in self.cells[side] or ()]
        shown = self.shown_rows(rows, reveal=False)
        # Other tools' shapes repeat a value as it was heard, beside the one that is read.
        repeats = any(self.masks) and re.search(r"^\s*\[|[vV]alue", self._written_cells[side])
        if shown == rows and not repeats:
            return self._written_cells[side]
        return as_cell((row.name, row.expected) for row in shown)

    def masked_forms(self) -> dict[str, str]:
        """Each text that a query can find for this trial and that needs a mask, with what is shown instead."""
        forms = {self.texts[side]: self.text(side, reveal=False) for side in (0, 1)}
        forms |= {self._written_cells[side]: self.hidden_cell(side) for side in (0, 1)}
        forms |= {cell: self.hide(cell, name) for name, cell in self._guarded.items()}
        forms |= zip(self.confusions(reveal=True), self.confusions(reveal=False), strict=True)
        rows = [self.annotated_rows, self.text_rows] if any(self.masks) else [self.annotated_rows]
        for real, shown in (pair for each in rows for pair in zip(each(True), each(False), strict=True)):
            forms |= {value: mask for value, mask in zip(real[1:3], shown[1:3], strict=True) if value and mask}
        for found in self.text_entities if any(self.masks) else ():
            forms[as_cell((e.kind, e.value) for e in found)] = as_cell(
                (e.kind, forms.get(e.value, e.value)) for e in found
            )
        return {text: shown for text, shown in forms.items() if text != shown}

    @cached_property
    def _confusions(self) -> list[Confusion]:
        return find_confusions(*self.texts, *self.words, editops(*self.words), self.language)

    def _texts_of(self, confusions: list[Confusion], reveal: bool) -> list[str]:
        if reveal or not confusions or not any(self.masks):
            return [text for text, _ in confusions]
        return masked(confusions, self.words, self.masks)

    def stretch_texts(self, stretches: Sequence[Stretch], reveal: bool) -> list[str]:
        pair = Pair(*self.texts, *self.words, self.language)
        return self._texts_of([(arrow(*pair.texts(each)), each) for each in stretches], reveal)

    def confusions(self, reveal: bool, culprits: Sequence[Stretch] = ()) -> list[str]:
        """Any culprits come first, in place of the confusions that they are a part of."""
        if not (culprits and self.words[1]):
            return self._texts_of(self._confusions, reveal)
        others = [
            each for each in self._confusions if not any(each[1][0] <= at[0] <= at[1] <= each[1][1] for at in culprits)
        ]
        return self.stretch_texts(culprits, reveal) + self._texts_of(others, reveal)

    def annotated_rows(self, reveal: bool) -> list[EntityRow]:
        """The rows behind the trial's CEER."""
        rows = [] if self.cells[0] is None else compare(self.cells[0], self.cells[1] or (), self.language)
        return self.shown_rows(rows, reveal)

    @cached_property
    def _text_rows(self) -> list[EntityRow]:
        return rows_of_meaning(self.meaning)

    def text_rows(self, reveal: bool) -> list[EntityRow]:
        """The same comparison, of the entities read from the texts."""
        rows = self.shown_rows(self._text_rows, reveal)
        if reveal or not any(self.masks):
            return rows
        secret = {value for side in (0, 1) for value in self._hidden_entities(side)}
        return [
            row._replace(
                expected=hide_wholly(real.expected or "", real.predicted or "")
                if real.expected in secret
                else row.expected,
                predicted=hide_wholly(real.predicted or "", real.expected or "")
                if real.predicted in secret
                else row.predicted,
            )
            for real, row in zip(self._text_rows, rows, strict=True)
        ]

    def shown_rows(self, rows: list[EntityRow], reveal: bool) -> list[EntityRow]:
        if reveal:
            return rows
        self._hidden_rows |= {row: self._hide_row(row) for row in rows if row not in self._hidden_rows}
        return [self._hidden_rows[row] for row in rows]

    def _hide_row(self, row: EntityRow) -> EntityRow:
        sensitive, values = self.settings.sensitive, [row.expected or "", row.predicted or ""]
        quick, digits = prefilter(sensitive, self.language), [re.sub(r"\D", "", value) for value in values]
        nested = " ".join(value for value in values if value[:1] in ("[", "{"))
        names = [row.name, *re.findall(r"\b(?:entity|type|name|slot): (\w+)", nested), *re.findall(r"(\w+): ", nested)]
        if any(is_sensitive(name, sensitive) for name in names):
            shown = [hide_wholly(*values), hide_wholly(*values[::-1])]
        elif (row.name.endswith("amount") and not any(self._secrets.holds(each, len(each) > 3) for each in digits)) or (
            not self._secrets and all(quick.clears(value, split(value)) for value in values)
        ):
            return row
        else:
            # The entity's name tells a card from a phone number, as the words before them do in a text.
            cue = f"{row.name.replace('_', ' ')}\n"
            pair = MaskedPair([cue + value for value in values], (), sensitive, self.language, self._secrets)
            shown = [pair.text(side).partition("\n")[2] or HIDDEN for side in (0, 1)]
        return EntityRow(row.name, row.expected and shown[0], row.predicted and shown[1], row.status)

    def _hidden_entities(self, side: int) -> Iterator[str]:
        ends = sorted(self._located[side][at].end for at in self.masks[side])
        for entity in self.text_entities[side]:
            if bisect_right(ends, entity.start) < bisect_right(ends, entity.end):
                yield entity.value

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
