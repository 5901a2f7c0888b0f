"""What was misheard, a stretch of words at a time, such as `fifty → fifteen`."""

from rapidfuzz.distance import Editops

from cafa_tui.scoring.entities.cells import same_value
from cafa_tui.scoring.entities.values import canonical
from cafa_tui.scoring.masking.masks import FILLER, HIDDEN, Masks
from cafa_tui.scoring.masking.numerals import DIGIT
from cafa_tui.scoring.words.alignment import Stretch, stretches
from cafa_tui.scoring.words.splitting import excerpt

Confusion = tuple[str, Stretch]


def find_confusions(
    said: str, heard: str, said_words: list[str], heard_words: list[str], edits: Editops, language: str
) -> list[Confusion]:
    """A number that is merely written another way is not one."""
    if said_words and not heard_words:
        return [("(nothing heard)", (0, 0, 0, 0))]
    found = []
    for stretch in stretches(edits):
        said_start, said_stop, heard_start, heard_stop = stretch
        left, right = " ".join(said_words[said_start:said_stop]), " ".join(heard_words[heard_start:heard_stop])
        if not (both := left + right).isalpha() and DIGIT.search(both):
            left = left and excerpt(said, said_start, said_stop)
            right = right and excerpt(heard, heard_start, heard_stop)
            if left and right and same_number(left, right, language):
                continue
        found.append((arrow(left, right), stretch))
    return found


def same_number(left: str, right: str, language: str) -> bool:
    # Words are quicker to read than figures, and most of them are no number.
    words = right if DIGIT.search(left) else left
    return bool(DIGIT.search(canonical(words, language).text)) and same_value(left, right, language)


def arrow(said: str, heard: str) -> str:
    return f"{said or '∅'} → {heard or '∅'}"


def masked(confusions: list[Confusion], words: tuple[list[str], list[str]], masks: list[Masks]) -> list[str]:
    shown = []
    for text, bounds in confusions:
        sides = list(zip(words, masks, (range(*bounds[:2]), range(*bounds[2:])), strict=True))
        if any(hidden.get(place) for _, hidden, places in sides for place in places):
            covered = ([hidden.get(i) or own[i] for i in places] for own, hidden, places in sides)
            shown.append(arrow(*map(_joined, covered)))
        else:
            shown.append(text)
    return shown


def _joined(words: list[str]) -> str:
    return " ".join(word for word in words if word != FILLER) or (HIDDEN if words else "")
