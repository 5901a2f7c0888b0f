"""What is shown in place of the hidden words of a text, or of a pair of texts."""

import re
from collections.abc import Iterable

from cafa_tui.scoring.masking import vocabulary as known
from cafa_tui.scoring.masking.numerals import Turn
from cafa_tui.scoring.masking.prefilter import prefilter
from cafa_tui.scoring.masking.rules import Hidden, find_hidden
from cafa_tui.scoring.masking.secrets import Secrets, hide_value, pieces_of
from cafa_tui.scoring.words.alignment import editops, stretches
from cafa_tui.scoring.words.splitting import split

HIDDEN = "•••"
DOT, DIFFERS = "•", "×"
FILLER = "·"
"""Stands for a hidden word that its neighbour's mask covers. It holds a column of the alignment, and no more."""
LEGEND = f"{DOT} is masked, {DIFFERS} is a masked digit that differs"

Masks = dict[int, str]
"""What to show in place of a word, by its index."""

_MEASURE = re.compile(r"-?\d{1,6}\.\d+(?:e-?\d+)?")
_NEVER_ECHOES = known.NEGATIONS | known.ACTIONS | known.ADDRESS_JOINS | known.AT | known.INTRODUCERS


def _masks(turn: Turn, hidden: Hidden, differing: set[int]) -> Masks:
    """`differing` counts through the hidden digits of the whole text."""
    masks, count = {}, 0
    for at in sorted(hidden.digits):
        digits, kept = hidden.digits[at], hidden.kept.get(at, 0)
        dots = "".join(DIFFERS if count + place in differing else DOT for place in range(len(digits) - kept))
        count += len(digits)
        if at in hidden:
            masks[at] = dots + digits[len(digits) - kept :] or FILLER
    return masks | {at: FILLER if at - 1 in hidden.words else HIDDEN for at in hidden.words}


def cover(turn: Turn, masks: Masks) -> str:
    parts = (
        "" if masks.get(at) == FILLER else turn.gaps[at] + (masks.get(at) or turn.text[word.start : word.end])
        for at, word in enumerate(turn.located)
    )
    return "".join(parts) + turn.gaps[-1]


def _echo(turn: Turn, hidden: Hidden, places: Iterable[int]) -> None:
    numerals = {at: each for each in turn.numerals for at in range(each.start, each.stop)}
    for at in places:
        if at in hidden.digits or at in hidden.words:
            continue
        if at in numerals:
            hidden.add(turn, [numerals[at]])
        else:
            hidden.words.add(at)


def _echoes(turns: list[Turn], hidden: list[Hidden]) -> list[list[int]]:
    """On each side, the words that stand where a hidden one does on the other, and so sound like it."""
    found: list[list[int]] = [[], []]
    edits = editops(turns[0].words, turns[1].words)
    for equal in edits.as_matching_blocks():
        for places in zip(range(equal.a, equal.a + equal.size), range(equal.b, equal.b + equal.size), strict=True):
            for this, other in (0, 1), (1, 0):
                if places[other] in hidden[other]:
                    found[this].append(places[this])
    amounts = [
        {at for each in turn.numerals if each.start in turn.amounts for at in range(each.start, each.stop + 1)}
        for turn in turns
    ]
    for bounds in stretches(edits):
        sides = range(*bounds[:2]), range(*bounds[2:])
        for this, other in (0, 1), (1, 0):
            if this == 0 and any(at in hidden[0] for at in sides[0]):
                continue  # The reference is spelled properly, so its own masks are enough.
            # Words that were added have no counterpart, and belong to what stands on either side of them.
            facing = sides[other] or [sides[other].start - 1, sides[other].start]
            if (any if sides[other] else all)(at in hidden[other] for at in facing):
                plain = amounts[this] if not amounts[other].isdisjoint(sides[other]) else set()
                words = turns[this].words
                found[this] += [at for at in sides[this] if at not in plain and words[at] not in _NEVER_ECHOES]
    return found


class MaskedPair:
    """Two texts that are masked together, since each gives the other away: said and heard, or expected and found."""

    def __init__(
        self,
        texts: Iterable[str],
        values: Iterable[str],
        sensitive: tuple[str, ...],
        language: str,
        known_: Secrets | None = None,
    ) -> None:
        """`values` are annotated as secret, and `known_` were hidden in other text of the trial."""
        self.turns = [Turn(text, language) for text in texts]
        secrets = [secret for value in dict.fromkeys(values) if (secret := Turn(value, language)).words]
        hidden = [find_hidden(turn, sensitive) for turn in self.turns]
        for turn, own in zip(self.turns, hidden, strict=True):
            for secret in secrets:
                hide_value(turn, secret, own)
            if known_:
                known_.hide(turn, own, partly=True)
        self.pieces = [piece for secret in secrets for piece in _whole(secret)]
        """The secrets that were found, for `Secrets`."""
        self.pieces += [piece for pair in zip(self.turns, hidden, strict=True) for piece in pieces_of(*pair)]
        if any(hidden):
            for turn, own, places in zip(self.turns, hidden, _echoes(self.turns, hidden), strict=True):
                _echo(turn, own, places)
                # Short echoes, such as "the", would be found again everywhere.
                self.pieces += [piece for piece in pieces_of(turn, own) if len(piece) > 3]
        digits = ["".join(own.digits[at] for at in sorted(own.digits)) for own in hidden]
        edits = editops(*digits).as_list() if all(digits) else []
        differing = (
            {edit[1] for edit in edits if edit[0] != "insert"},
            {edit[2] for edit in edits if edit[0] != "delete"},
        )
        self.masks = [_masks(*each) for each in zip(self.turns, hidden, differing, strict=True)]

    def text(self, side: int) -> str:
        return cover(self.turns[side], self.masks[side])


def _whole(secret: Turn) -> list[str]:
    return [*secret.words, "".join(secret.words), "".join(each.digits for each in secret.numerals)]


def hide_text(text: str, sensitive: tuple[str, ...], secrets: Secrets | None = None, partly: bool = True) -> str:
    """Masks text that stands alone, such as a note or a cell of another column."""
    if _MEASURE.fullmatch(text) or (not secrets and prefilter(sensitive, "en").clears(text, split(text))):
        return text
    turn = Turn(text, "en")
    hidden = find_hidden(turn, sensitive)
    if secrets:
        secrets.hide(turn, hidden, partly)
    return cover(turn, _masks(turn, hidden, set())) if hidden else text


def hide_wholly(value: str, other: str = "") -> str:
    """A value that is secret throughout. One of digits alone keeps its length, and shows where the other differs."""
    if not re.fullmatch(r"[\d -]+", value):
        return HIDDEN
    own, theirs = (re.sub(r"\D", "", each) for each in (value, other))
    differing = {edit[1] for edit in editops(own, theirs).as_list() if edit[0] != "insert"} if theirs else set()
    return "".join(DIFFERS if place in differing else DOT for place in range(len(own))) or HIDDEN
