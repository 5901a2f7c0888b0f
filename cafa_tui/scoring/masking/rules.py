"""Which words of one text are hidden: long numbers, announced secrets, e-mail names and dates of birth."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from cafa_tui.scoring.masking import vocabulary as known
from cafa_tui.scoring.masking.numerals import DIGIT, Numeral, Turn
from cafa_tui.scoring.masking.prefilter import LONG, keyword_pattern

KEPT = 4
_CARD = 16
_PHONE = 7
"""After a word such as "phone", so many digits are enough."""
_SHORT_PHRASE = 5
_BEFORE_A_NAME, _AFTER_A_NAME = 4, 15
_PASSWORD_WORDS = 6
_LAST_BIRTH_YEAR = 2009
_JOINING_MARKS = (".", "_", "-", "+")
_MIXED = re.compile(r"\d[^\W\d]|[^\W\d]\d")
_ENDS_CLAUSE = re.compile(r"[.,;?!。，](?!\S)|[。，]")


@dataclass
class Hidden:
    """The hidden words of one text, by their index."""

    digits: dict[int, str] = field(default_factory=dict)
    """The digits that a word stands for. It is empty for a word such as "hundred"."""
    words: set[int] = field(default_factory=set)
    kept: dict[int, int] = field(default_factory=dict)
    """How many of a word's digits are among a card's last four, which show."""

    def __contains__(self, at: int) -> bool:
        return at in self.words or (at in self.digits and self.kept.get(at, -1) < len(self.digits[at]))

    def __bool__(self) -> bool:
        return bool(self.digits or self.words)

    def add(self, turn: Turn, numerals: Iterable[Numeral]) -> None:
        for start, stop, digits, _ in numerals:
            for at in range(start, stop):
                word = turn.words[at]
                share = len(DIGIT.findall(word)) or int(word not in known.SCALES and word not in known.CONJUNCTIONS)
                share = len(digits) if at == stop - 1 else share
                self.digits[at], digits = digits[:share], digits[share:]
                self.kept.pop(at, None)


def _distance(turn: Turn, start: int, stop: int) -> float:
    """The length of what stands between two numbers. Hesitations and tags are nothing, and a character is half."""
    length, in_tag = 0.0, False
    for at in range(start, min(stop, start + 40)):
        gap, word = turn.gaps[at], turn.words[at]
        in_tag = bool(re.search(r"[\[<(]", gap)) or (in_tag and not re.search(r"[\]>)]", gap))
        if not in_tag and word not in known.HESITATIONS:
            length += 0.5 if len(word) == 1 and not word.isascii() else 1
    return length


def _is_a_word(turn: Turn, place: int) -> bool:
    """With no number beside it, "one" is a pronoun, and the Vietnamese for zero is "not"."""
    own, around = turn.numerals[place], turn.numerals[max(place - 1, 0) : place + 2]
    if own.stop > own.start + 1 or turn.words[own.start] not in known.ALSO_WORDS:
        return False
    return all(_distance(turn, first.stop, second.start) for first, second in pairwise(around))


def digit_runs(turn: Turn) -> Iterator[list[Numeral]]:
    """Numbers that stand together, whatever short phrase breaks them up. Amounts and dates are no part of one."""
    run: list[Numeral] = []
    for place, each in enumerate(turn.numerals):
        if each.start in turn.amounts or each.start in turn.dates or _is_a_word(turn, place):
            continue
        if run and _distance(turn, run[-1].stop, each.start) > _SHORT_PHRASE:
            yield run
            run = []
        run.append(each)
    if run:
        yield run


def _follows(turn: Turn, cues: frozenset[str], at: int) -> bool:
    return not cues.isdisjoint(turn.words[max(at - 8, 0) : at])


def _own_number(turn: Turn, run: list[Numeral]) -> list[Numeral]:
    """The part of a run that is surely a card's or an account's number, with no code at its end."""
    sizes, cued = [len(each.digits) for each in run], _follows(turn, known.CARD_CUES, run[0].start)
    if _follows(turn, known.PHONE_CUES, run[0].start):
        return []
    if sizes[0] >= LONG:
        return run[:1] if sizes[0] <= _CARD and (cued or sizes[0] == _CARD) else []
    # After four groups may come a security code, with or without an expiry date.
    if sizes[:4] == [4] * 4 and sum(sizes[4:]) in (0, 3, 7) and sizes[4:5] != [4]:
        unbroken = all(_distance(turn, run[at].stop, run[at + 1].start) == 0 for at in range(3))
        return run[:4] if unbroken or len(run) == 4 else []
    return run if cued and sum(sizes) == _CARD and len(set(sizes)) == 1 else []


def _long_numbers(turn: Turn, hidden: Hidden) -> None:
    for run in digit_runs(turn):
        least = _PHONE if _follows(turn, known.PHONE_CUES, run[0].start) else LONG
        if sum(len(each.digits) for each in run) < least:
            continue
        hidden.add(turn, run)
        between = (each.stop for each in run[:-1] if each.stop + 1 in hidden.digits and each.stop not in hidden.digits)
        hidden.digits |= {
            at: "?" for at in between if turn.words[at] in known.SOUND_LIKE_DIGITS and _is_spelled(turn, at)
        }
        own, room = _own_number(turn, run), KEPT
        for at in reversed(range(own[0].start, own[-1].stop) if own else ()):
            if room > 0 and at in hidden.digits:
                hidden.kept[at] = min(room, len(hidden.digits[at]))
                room -= len(hidden.digits[at])


def _is_spelled(turn: Turn, at: int) -> bool:
    """Whether a word stands between digits that are given one or two at a time."""
    return all(word.isalpha() or len(word) <= 2 for word in (turn.words[at - 1], turn.words[at + 1]))


def _password(turn: Turn, after: int, name: str) -> range:
    """The words that follow "the password for my account is", unless they only say what is wrong with it."""
    start = None
    if name.endswith("'s") or re.search("[:=：]", turn.gaps[after]) or DIGIT.search(turn.word(after)):
        start = after
    elif turn.word(after) in known.INTRODUCERS:
        start = after + 1
    elif turn.word(after) in known.QUALIFIERS or turn.word(after) in known.HESITATIONS:
        for at in range(after + 1, min(after + _AFTER_A_NAME, len(turn.words))):
            if re.search(r"[.?!](?!\S)", turn.gaps[at]) or turn.words[at] in known.NEGATIONS:
                break
            if turn.words[at] in known.INTRODUCERS:
                start = at + 1
                if turn.words[at] != "to":
                    break
    if start is None:
        return range(0)
    while turn.word(start) in known.HESITATIONS or turn.word(start) == "now":
        start += 1
    stop, counted = start, 0
    while (word := turn.word(stop)) and counted < _PASSWORD_WORDS:
        spelled = len(word) == 1 and len(turn.word(stop + 1)) == 1
        ended = stop > start and _ENDS_CLAUSE.search(turn.gaps[stop]) and len(word) > 1
        if ended or (word in known.NOT_A_PASSWORD and not spelled):
            break
        stop, counted = stop + 1, counted + (len(word) > 1)
    return range(start, stop)


def _announced(turn: Turn, sensitive: tuple[str, ...], hidden: Hidden) -> None:
    ends = list(accumulate(len(word) + 1 for word in turn.words))
    names = [
        (bisect_left(ends, name.end()) + 1, name[0])
        for name in keyword_pattern(sensitive).finditer(" ".join(turn.words))
    ]
    if not names:
        return
    places = [after for after, _ in names]

    def is_near(start: int, stop: int) -> bool:
        nearest = bisect_left(places, start - _AFTER_A_NAME)
        return nearest < len(places) and places[nearest] - _BEFORE_A_NAME <= stop

    for run in digit_runs(turn):
        if is_near(run[0].start, run[-1].stop):
            own = _own_number(turn, run) if run[0].start < places[0] else []
            rest = run[len(own) :]
            if len(rest) > 1 or any(len(each.digits) > 1 or not turn.words[each.start].isalpha() for each in rest):
                hidden.add(turn, rest)
    # Straight after "my PIN is", even what looks like an amount or a date is the PIN.
    told = {after + (turn.word(after) in known.INTRODUCERS) for after in places}
    told = {at for at in told if not _ENDS_CLAUSE.search(turn.gaps[at])}
    for place, each in enumerate(turn.numerals):
        if each.start in told and (each.start in turn.amounts or each.start in turn.dates):
            hidden.add(turn, [each])
            told.update(other.start for other in turn.numerals[place + 1 : place + 2] if other.start == each.stop)
    for after, name in names:
        if re.search("pass|code|seña|şifre|khẩu|码", name):
            spoken = _password(turn, after, name)
            hidden.words.update(at for at in spoken if at not in hidden.digits or _MIXED.search(turn.words[at]))


def _is_domain(turn: Turn, at: int) -> bool:
    """Whether "example dot com", or a well-known provider, starts at a word."""
    ahead = range(at + 1, min(at + 7, len(turn.words)))
    dotted = (
        turn.words[i] in known.DOMAINS and (turn.gaps[i] in (".", "。") or turn.words[i - 1] in known.DOTS)
        for i in ahead
    )
    return any(dotted) or not known.ADDRESS_CUES.isdisjoint(turn.words[at : at + 2])


def _name_before(turn: Turn, stop: int, spoken: bool) -> range:
    """The name of an address, read backwards from its @: "lena dot ortiz", "l e n a", "lena.ortiz84"."""
    words, gaps, start = turn.words, turn.gaps, stop - 1
    while start > 0 and stop - start < 64:
        word, before = words[start], words[start - 1]
        if before in known.INTRODUCERS and gaps[start] not in _JOINING_MARKS:
            break
        joined = gaps[start] in _JOINING_MARKS or word in known.ADDRESS_JOINS or before in known.ADDRESS_JOINS
        spelled = len(word) == len(before) == 1 or word.isdigit() or (spoken and len(before) == 1)
        # A first name is often given with no dot after it.
        first_name = spoken and start == stop - 1 and before not in known.ADDRESS_CUES | known.NOT_A_PASSWORD
        if not (joined or spelled or first_name):
            break
        start -= 1
    return range(max(start, 0), stop)


def _addresses(turn: Turn, hidden: Hidden) -> None:
    words = turn.words
    cued = not known.ADDRESS_CUES.isdisjoint(words)
    if not cued and "@" not in turn.text and known.AT.isdisjoint(words) and known.DOTS.isdisjoint(words):
        return
    counted = {at for each in turn.numerals for at in range(each.start, each.stop)}
    places: set[int] = set()
    for at, word in enumerate(words):
        name = range(0)
        if "@" in turn.gaps[at] and at:
            name = _name_before(turn, at, spoken=" " in turn.gaps[at])
        elif word in known.AT and at and turn.word(at - 1) not in ("me", "us", "look"):
            stop = at - (word in ("còng", "特"))
            if _is_domain(turn, at + 1) or turn.word(stop - 2) in known.DOTS - {"point"}:
                name = _name_before(turn, stop, spoken=True)
        elif 0 < at < len(words) - 1 and word in known.DOTS - {"point", "点"} and words[at + 1] not in known.DOMAINS:
            # The @ itself was lost, or has not been said yet.
            if all(words[i].isalpha() and i not in counted for i in (at - 1, at + 1)) and (
                cued or len(words[at + 1]) > 2
            ):
                name = range(_name_before(turn, at, spoken=False).start, at + 2)
        elif cued and at and turn.gaps[at] == "." and word not in known.DOMAINS and word.isalpha() and len(word) > 1:
            name = range(at - 1, at + 1)
        places.update(i for i in name if words[i] not in known.ADDRESS_JOINS and words[i] not in known.ADDRESS_CUES)
    # A caller often says the name once more by itself.
    names = {words[at] for at in places if len(words[at]) > 2}
    names.update(
        re.findall(
            r"\w{3,}", "".join(word if at in places and len(word) == 1 else " " for at, word in enumerate(words))
        )
    )
    hidden.words.update(places, (at for at, word in enumerate(words) if word in names))


def _birth_dates(turn: Turn, hidden: Hidden) -> None:
    if not turn.dates and known.BIRTH_CUES.isdisjoint(turn.words):
        return
    cues = [at for at, word in enumerate(turn.words) if word in known.BIRTH_CUES]
    dated = [each for each in turn.numerals if each.start in turn.dates]
    # A caller who answers with nothing but a date long past has been asked when they were born.
    if dated and len(turn.words) - (dated[-1].stop - dated[0].start) <= 4:
        year = re.search(r"(?:19|20)\d\d$|^(?:19|20)\d\d", "".join(each.digits for each in dated))
        others = set(turn.words[: dated[0].start] + turn.words[dated[-1].stop :]) - known.MONTHS - known.ORDINALS
        if year and int(year[0]) <= _LAST_BIRTH_YEAR and others <= _AROUND_AN_ANSWER:
            cues.append(0)
    near = {at for cue in cues for at in range(max(cue - 8, 0), min(cue + _AFTER_A_NAME, len(turn.words)))}
    found = [each for each in turn.numerals if each.start in near and each.start not in turn.amounts]
    if dated or sum(len(each.digits) for each in found) >= 4:
        hidden.add(turn, found)
        hidden.words.update(at for at in near if turn.words[at] in known.MONTHS or turn.words[at] in known.ORDINALS)


_AROUND_AN_ANSWER = known.HESITATIONS | {
    "it",
    "is",
    "it's",
    "the",
    "of",
    "yes",
    "sure",
    "ok",
    "okay",
    "es",
    "el",
    "de",
    "le",
}


def find_hidden(turn: Turn, sensitive: tuple[str, ...]) -> Hidden:
    hidden = Hidden()
    _long_numbers(turn, hidden)
    _announced(turn, sensitive, hidden)
    _birth_dates(turn, hidden)
    _addresses(turn, hidden)
    return hidden
