"""What must not appear on a shared screen: long numbers, and the policy's secrets."""

import re
from collections.abc import Iterable, Iterator

from cafa_tui.scoring.alignment import editops, stretches
from cafa_tui.scoring.digits import DIGIT, LONG, SPOKEN, digit_runs, digits_of
from cafa_tui.scoring.entities import Entity, EntityRow, written
from cafa_tui.scoring.screening import keyword_pattern, screen_for
from cafa_tui.scoring.words import Word, compose, locate, split

HIDDEN = "•••"
KEPT = 4

Masks = dict[int, str]
"""What to show in place of a word, by its index. An empty mask marks one of the last four digits, which stay."""


_BOTH_WAYS = (0, 1), (1, 0)
_INTRODUCERS = {"is", "was", "est", "c'est"}
_TIME_OR_MEASURE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z-]*|-?\d{1,6}\.\d+")


def _keep_last(words: list[str], run: dict[int, str]) -> Masks:
    masks, room = {}, KEPT
    for index, digits in reversed(run.items()):
        partly = digits[-room:] if room > 0 and words[index] not in SPOKEN else ""
        masks[index] = "" if len(digits) <= room and room > 0 else HIDDEN + partly
        room -= len(digits)
    return masks


def _secrets(entities: Iterable[Entity], sensitive: tuple[str, ...], inside: bool = False) -> Iterator[str]:
    for name, value in entities:
        secret = inside or screen_for(sensitive).is_sensitive(name)
        if isinstance(value, tuple):
            yield from _secrets(value, sensitive, secret)
        elif isinstance(value, list):
            yield from _secrets([(name, item) for item in value], sensitive, secret)
        elif secret:
            yield value


def _hide(words: list[str], secrets: list[list[str]], sensitive: tuple[str, ...]) -> Masks:
    if not secrets and screen_for(sensitive).clears(words):
        return {}
    joined = " ".join(words)
    keywords = list(keyword_pattern(sensitive).finditer(joined))
    runs = list(digit_runs(words))
    masks: Masks = {}
    for run in runs:
        if sum(map(len, run.values())) >= LONG:
            masks |= _keep_last(words, run)
    hidden: list[int] = []
    for keyword in keywords:
        after = joined.count(" ", 0, keyword.end()) + 1
        near = [run for run in runs if after - 5 <= max(run) and min(run) <= after + 15]
        hidden += [i for run in near for i in run if len("".join(run.values())) > 1 or not words[i].isalpha()]
        following = words[after : after + 5]
        told = [place + 1 for place, word in enumerate(following) if word in _INTRODUCERS or (word, place) == ("to", 0)]
        if re.search("pass|code", keyword[0]) and (told or keyword[0].endswith("'s")):
            start = after + next(iter(told), 0)
            hidden += range(start, min(start + 6, len(words)))
    for secret in secrets:
        hidden += _places(secret, words, runs)
    return masks | dict.fromkeys(hidden, HIDDEN)


def _places(secret: list[str], words: list[str], runs: list[dict[int, str]]) -> list[int]:
    """Where a secret is spoken. A number that cannot be found may be any of the numbers."""
    wanted = "".join(digits_of(word) or word for word in secret)
    spelled = [digits_of(word) if word in SPOKEN and word != "o" else word for word in words]
    places: list[int] = []
    for start in range(len(words)):
        for form, target in ((spelled, wanted), (words, "".join(secret))):
            text, end = "", start
            while end < len(form) and len(text) < len(target) and target.startswith(text):
                text, end = text + form[end], end + 1
            places += range(start, end) if text == target else ()
    if places:
        return places
    numbers = [index for run in runs for index in run] if DIGIT.search(wanted) else []
    return numbers + [index for index, word in enumerate(words) if len(word) > 2 and word in wanted]


def hide_words(
    said: list[str], heard: list[str], entities: Iterable[Entity], sensitive: tuple[str, ...]
) -> tuple[Masks, Masks]:
    """The masks of both texts. A word that stands where a hidden one does is hidden too, since it sounds like it."""
    secrets = [words for secret in _secrets(entities, sensitive) if (words := split(secret))]
    own = _hide(said, secrets, sensitive), _hide(heard, secrets, sensitive)
    if not any(own):
        return own
    spread: tuple[Masks, Masks] = {}, {}
    edits = editops(said, heard)
    for equal in edits.as_matching_blocks():
        sides = range(equal.a, equal.a + equal.size), range(equal.b, equal.b + equal.size)
        for this, other in _BOTH_WAYS:
            pairs = zip(sides[this], sides[other], strict=True)
            spread[this].update({i: own[other][j] for i, j in pairs if own[other].get(j)})
    for bounds in stretches(edits):
        sides = range(*bounds[:2]), range(*bounds[2:])
        for this, other in _BOTH_WAYS:
            if this == 0 and any(own[0].get(i) for i in sides[0]):
                continue  # The reference is spelled properly, so its own masks are enough.
            if any(own[other].get(j) for j in sides[other] or [sides[other].start]):
                spread[this].update({i: HIDDEN for i in sides[this] if i not in own[this]})
    return own[0] | spread[0], own[1] | spread[1]


def once(text: str) -> str:
    """Writes a row of hidden words as one."""
    return re.sub(rf"(?:{HIDDEN}[\s,.-]*)+(?={HIDDEN})", "", text)


def cover(text: str, words: list[Word], masks: Masks) -> str:
    """A composed text with its masks in place."""
    parts, position = [], 0
    for index in sorted(index for index, mask in masks.items() if mask):
        parts += [text[position : words[index].start], masks[index]]
        position = words[index].end
    return once("".join(parts) + text[position:])


def hide_text(text: str, sensitive: tuple[str, ...]) -> str:
    """Masks text that stands alone, such as a note or a cell of another column."""
    masks = {} if _TIME_OR_MEASURE.fullmatch(text) else _hide(split(text), [], sensitive)
    return cover(compose(text), locate(text), masks) if masks else text


def hidden_digits(words: list[str], masks: Masks) -> str:
    return "".join(digits_of(words[index]) for index in sorted(masks) if masks[index])


def hide_row(row: EntityRow, hidden: str, sensitive: tuple[str, ...]) -> EntityRow:
    """Masks an entity's values, given the digits that are hidden in the texts."""
    values = row.expected, row.predicted
    if not hidden and screen_for(sensitive).clears(split(f"{row.name} {row.expected} {row.predicted}")):
        return row
    nested = " ".join(value for value in values if value and value[0] in "[{")
    if any(screen_for(sensitive).is_sensitive(name) for name in [row.name, *re.findall(r"(\w+): ", nested)]):
        shown = [value and HIDDEN for value in values]
    else:
        shown = [value and hide_text(value, sensitive) for value in values]
        long = tuple(shown) != values
        for side, value in enumerate(values):
            digits = "".join(map(digits_of, split(value))) if value and shown[side] == value else ""
            if len(digits) > 2 and digits in hidden:
                shown[side] = HIDDEN
            elif len(digits) > KEPT and (long or (hidden and digits[:-KEPT] in hidden and len(digits) > 6)):
                shown[side] = HIDDEN + digits[-KEPT:]
    return EntityRow(row.name, shown[0], shown[1], row.status)


def hide_entities(entities: Iterable[Entity], hidden: str, sensitive: tuple[str, ...]) -> list[tuple[str, str | None]]:
    rows = (EntityRow(name, written(value), None, "") for name, value in entities)
    return [(row.name, hide_row(row, hidden, sensitive).expected) for row in rows]
