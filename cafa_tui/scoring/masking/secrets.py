"""Secrets that are known by their value, and finding them again in other text."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from cafa_tui.scoring.entities.cells import Entity
from cafa_tui.scoring.masking.numerals import Numeral, Turn
from cafa_tui.scoring.masking.prefilter import is_sensitive
from cafa_tui.scoring.masking.rules import Hidden

_SHORTEST = 3
_DIGIT_PIECE, _LETTER_PIECE = 4, 5
_NAMING_KEYS = ("entity", "type", "name", "slot")


def annotated(entities: Iterable[Entity], sensitive: tuple[str, ...], inside: bool = False) -> Iterator[str]:
    """The values that have a sensitive name, however deep they lie."""
    entities = list(entities)
    # As in {"type": "pin", "value": "1234"}.
    names = [key for key, value in entities if key in _NAMING_KEYS and is_sensitive(str(value), sensitive)]
    for name, value in entities:
        secret = inside or is_sensitive(name, sensitive) or (bool(names) and name not in names)
        if isinstance(value, tuple):
            yield from annotated(value, sensitive, secret)
        elif isinstance(value, list):
            yield from annotated([(name, item) for item in value], sensitive, secret)
        elif secret:
            yield value


def adjoining(turn: Turn) -> Iterator[list[Numeral]]:
    """Numbers with no word between them."""
    run: list[Numeral] = []
    for each in turn.numerals:
        if run and run[-1].stop < each.start:
            yield run
            run = []
        run.append(each)
    if run:
        yield run


def numbers_in(texts: Iterable[str], language: str) -> Iterator[str]:
    """Those that could be a secret: long enough, and no amount."""
    for turn in (Turn(text, language) for text in texts):
        for run in adjoining(turn):
            digits = "".join(each.digits for each in run)
            if len(digits) >= _SHORTEST and run[0].start not in turn.amounts:
                yield digits


def hide_value(turn: Turn, secret: Turn, hidden: Hidden) -> None:
    """Hides an annotated value where it is spoken. A number that cannot be found may be any that is no amount."""
    wanted, digits = "".join(secret.words), "".join(each.digits for each in secret.numerals)
    places: list[int] = []
    for start, word in enumerate(turn.words):
        text, stop = word, start + 1
        while len(text) < len(wanted) and wanted.startswith(text) and stop < len(turn.words):
            text, stop = text + turn.words[stop], stop + 1
        if text == wanted:
            places += range(start, stop)
    same = [run for run in adjoining(turn) if digits and digits in "".join(each.digits for each in run)]
    inside = set(places)
    if digits:
        others = (each for each in turn.numerals if each.start not in turn.amounts and each.start not in hidden.digits)
        hidden.add(turn, [each for run in same for each in run] if same else list(others))
    if not places:
        inside = {at for at, word in enumerate(turn.words) if len(word) >= _SHORTEST and word in wanted}
    hidden.words.update(inside - hidden.digits.keys())


def pieces_of(turn: Turn, hidden: Hidden) -> Iterator[str]:
    """What was hidden in a text, as `Secrets` takes it: each word, and each number whole."""
    for is_number, places in groupby(range(len(turn.words)), hidden.digits.__contains__):
        if is_number:
            groups = [hidden.digits[at][: len(hidden.digits[at]) - hidden.kept.get(at, 0)] for at in places]
            yield from (*groups, "".join(groups))
    yield from (turn.words[at] for at in hidden.words)


def _slices(text: str) -> set[str]:
    size = _DIGIT_PIECE if text.isdigit() else _LETTER_PIECE
    return {text[at : at + size] for at in range(len(text) - size + 1)}


class Secrets:
    """Finds hidden words and numbers in text that was made from them, such as a note or a query's result."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._whole = {piece for piece in pieces if len(piece) >= _SHORTEST}
        self._slices = {each for piece in self._whole for each in _slices(piece)}
        self._triples = {each[at : at + 3] for each in self._slices if each.isdigit() for at in (0, 1)}

    def __bool__(self) -> bool:
        return bool(self._whole)

    def holds(self, piece: str, partly: bool) -> bool:
        return piece in self._whole or (partly and not self._slices.isdisjoint(_slices(piece)))

    def hide(self, turn: Turn, hidden: Hidden, partly: bool) -> None:
        """`partly` also finds a piece of a secret, or one that is joined to other text."""
        for run in adjoining(turn):
            fresh = [each for each in run if each.start not in hidden.digits]
            digits = "".join(each.digits for each in fresh)
            # Digits that are spelled out one by one are no amount, so fewer of them are enough.
            joined = self.holds(digits, partly) or (partly and len(fresh) == 3 and digits in self._triples)
            hidden.add(turn, [each for each in fresh if joined or self.holds(each.digits, partly)])
        hidden.words.update(
            at for at, word in enumerate(turn.words) if at not in hidden.digits and self.holds(word, partly)
        )
