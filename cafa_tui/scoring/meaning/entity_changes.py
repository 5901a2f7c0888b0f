"""Which entities of two texts differ, and the word errors that fall inside those."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace
from rapidfuzz.distance import Editops

from cafa_tui.scoring.meaning.reader import TextEntity
from cafa_tui.scoring.words.splitting import locate, split

Entities = tuple[TextEntity, ...]
_BARE = ("digits", "amount", "number")  # the kinds that a number with no currency can have, the most telling first
_WORD_MASK = bytes(ord("w" if code < 128 and split(chr(code)) else " ") for code in range(256))


def with_one_kind(said: Entities, heard: Entities) -> tuple[Entities, Entities]:
    """Keeps "four two seven one" and "4271" from showing as digits dropped and a number invented."""
    kinds = {}
    for entity in said:
        if entity.kind in _BARE and " " not in entity.value:
            kinds[entity.value] = entity.kind
    if not kinds:
        return said, heard
    agreed = {
        e.value: min(e.kind, kinds[e.value], key=_BARE.index)
        for e in heard
        if e.value in kinds and kinds[e.value] != e.kind and e.kind in _BARE
    }
    # What is heard in place of a PIN is a wrong PIN, though it may be written like an amount.
    if "digits" in kinds.values() and all(entity.kind not in ("amount", "number") for entity in said):
        agreed |= {e.value: "digits" for e in heard if e.kind in ("amount", "number")}
    if not agreed:
        return said, heard
    first, second = (
        tuple([replace(e, kind=agreed[e.value]) if e.value in agreed and e.kind in _BARE else e for e in entities])
        for entities in (said, heard)
    )
    return first, second


def unmatched(said: Entities, heard: Entities) -> tuple[list[TextEntity], list[TextEntity]]:
    """Each text's entities that the other lacks. An amount with no currency matches any."""
    lost, gained = [], list(heard)
    for entity in said:
        kind, value = entity.kind, entity.value
        for other in gained:
            if other.kind == kind and (
                other.value == value or (kind == "amount" and (other.value[:-4] == value or value[:-4] == other.value))
            ):
                gained.remove(other)
                break
        else:
            lost.append(entity)
    return lost, gained


def word_places(text: str, entities: Sequence[TextEntity]) -> dict[int, range]:
    """The places of WER's words that each entity overlaps, by the entity's start."""
    if not entities:
        return {}
    if not text.isascii():
        located = locate(text)
        starts, ends = [word.start for word in located], [word.end for word in located]
        return {e.start: range(bisect_right(ends, e.start), bisect_left(starts, e.end)) for e in entities}
    # The same, several times quicker: it counts the starts of words in a mask of the text.
    mask = b" " + text.encode().translate(_WORD_MASK)
    places, position, count = {}, 0, 0
    for entity in entities:
        start, end = entity.start, entity.end
        count += mask.count(b" w", position, start + 1)
        first = count - (mask[start : start + 2] == b"ww")
        count += mask.count(b" w", start, end + 1)
        places[start], position = range(first, count), end
    return places


def entity_errors(edits: Editops, lost: list[range], heard: str, gained: list[TextEntity]) -> int:
    """The word errors on a word of an entity that the other text lacks, or inserted in the middle of a lost one."""
    in_lost: set[int] = set()
    in_middle: set[int] = set()
    for places in lost:
        in_lost.update(places)
        in_middle.update(places[1:])
    errors, elsewhere = 0, []
    for tag, at, heard_at in edits.as_list():  # type: ignore[misc]
        if at in (in_middle if tag == "insert" else in_lost):
            errors += 1
        elif tag != "delete":
            elsewhere.append(heard_at)
    if elsewhere and gained:
        errors += len(set(elsewhere).intersection(chain(*word_places(heard, gained).values())))
    return errors
