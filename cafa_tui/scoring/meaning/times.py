"""Reads times of day."""

from cafa_tui.scoring.meaning.numbers import number_at
from cafa_tui.scoring.meaning.tokens import Found, Tokens

FRACTIONS = {"half": 30, "quarter": 15}
MERIDIEMS = frozenset({"am", "pm", "a", "p"})
_DIRECTIONS = {"past": 1, "after": 1, "to": -1}


def read_time(tokens: Tokens, at: int) -> Found | None:
    """Reads "3:30 pm", "three thirty p.m.", "three o'clock", "15h30"."""
    words, gaps = tokens.words, tokens.gaps
    hour = number_at(tokens, at)
    if hour is None or hour.ordinal:
        return None
    end = hour.end
    whole, point, fraction = words[at].partition(".")
    if point and len(whole) in (1, 2) and len(fraction) == 2 and (whole + fraction).isdigit():
        return _time(tokens, int(whole), int(fraction), end) if _meridiem(tokens, end) else None
    if not hour.within(0, 24):
        return None
    if gaps[end] == ":" and len(words[end]) == 2 and words[end].isascii() and words[end].isdigit():
        seconds = gaps[end + 1] == ":" and words[end + 1] == "00"
        return _time(tokens, int(hour.value), int(words[end]), end + 1 + seconds)
    marked = tokens.next_word(end) in tokens.language.hours
    end += marked
    zero = tokens.next_word(end) in tokens.language.zeros
    minutes = number_at(tokens, end + zero) if tokens.linked(end) else None
    if minutes and not minutes.ordinal and (minutes.within(1, 9) if zero else minutes.within(0, 59)):
        two_digits = zero or len(minutes.value) == 2
        if marked or (two_digits and _meridiem(tokens, minutes.end)):
            return _time(tokens, int(hour.value), int(minutes.value), minutes.end)
    return _time(tokens, int(hour.value), 0, end) if marked or _meridiem(tokens, end) else None


def read_time_by_fraction(tokens: Tokens, at: int) -> Found | None:
    """Reads "half past three", "quarter to four"."""
    direction = _DIRECTIONS.get(tokens.next_word(at + 1))
    hour = number_at(tokens, at + 2) if direction else None
    if not direction or not hour or not hour.within(1, 12):
        return None
    hours, minutes = divmod(int(hour.value) * 60 + direction * FRACTIONS[tokens.words[at]], 60)
    return _time(tokens, hours or 12, minutes, hour.end)


def _meridiem(tokens: Tokens, at: int) -> tuple[str, int] | None:
    word, words = tokens.next_word(at), tokens.words
    if word in ("am", "pm"):
        found = word, at + 1
    elif word in ("a", "p") and words[at + 1] == "m":
        found = f"{word}m", at + 2
    else:
        return None
    # These letters may be the middle of a code: "4PM7", "4 P M X".
    following = words[found[1]]
    spelled_on = len(following) == 1 and following not in "ai" and tokens.linked(found[1])
    return None if spelled_on or (following and not tokens.gaps[found[1]]) else found


def _time(tokens: Tokens, hour: int, minutes: int, end: int) -> Found | None:
    if hour > 24 or minutes > 59:
        return None
    half, end = _meridiem(tokens, end) or ("", end)
    clock = [f"{hour}{minutes:02}", f"{hour:02}{minutes:02}", *([] if minutes else [str(hour)])]
    spellings = [spelling + half for spelling in clock]
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "pm")
    # "3 pm" is "15:00", but it is not "3:00", nor is "3 am".
    shared = [f"{hour}:{minutes:02}"] if half == "pm" or hour > 12 else []
    return Found(end, ((*spellings, *shared),), "date", f"{hour:02}:{minutes:02}")
