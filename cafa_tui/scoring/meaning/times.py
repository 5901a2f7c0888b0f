"""Reads times of day."""

from cafa_tui.scoring.meaning.numbers import number_at
from cafa_tui.scoring.meaning.tokens import Found, Tokens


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
    language = tokens.language
    marked = tokens.next_word(end) in language.hours
    end += marked
    if words[at - 1] in language.hour_cues and tokens.next_word(end) == language.conjunction:
        if words[end + 1] in language.clock_fractions:
            return _time(tokens, int(hour.value), language.clock_fractions[words[end + 1]], end + 2)
        marked, end = (True, end + 1) if number_at(tokens, end + 1) else (marked, end)
    zero = tokens.next_word(end) in tokens.language.zeros
    minutes = number_at(tokens, end + zero) if tokens.linked(end) else None
    if minutes and not minutes.ordinal and (minutes.within(1, 9) if zero else minutes.within(0, 59)):
        two_digits = zero or len(minutes.value) == 2
        if marked or (two_digits and _meridiem(tokens, minutes.end)):
            return _time(tokens, int(hour.value), int(minutes.value), minutes.end)
    return _time(tokens, int(hour.value), 0, end) if marked or _meridiem(tokens, end) else None


def read_time_by_fraction(tokens: Tokens, at: int) -> Found | None:
    """Reads "half past three", "quarter to four"."""
    language, following = tokens.language, tokens.next_word(at + 1)
    start = at + 1 + (following in language.clock_directions)
    direction = language.clock_directions.get(following) or language.clock_directions.get("")
    hour = number_at(tokens, start) if direction else None
    if not direction or not hour or not hour.within(1, 12):
        return None
    hours, minutes = divmod(int(hour.value) * 60 + direction * language.clock_fractions[tokens.words[at]], 60)
    return _time(tokens, hours or 12, minutes, hour.end)


def _meridiem(tokens: Tokens, at: int) -> tuple[str, int] | None:
    words, language = tokens.words, tokens.language
    for end in (at + 1, at + 2, at + 3) if tokens.linked(at) else ():
        if half := language.meridiems.get(" ".join(words[at:end])):
            # These letters may be the middle of a code: "4PM7", "4 P M X".
            following = words[end]
            spelled_on = len(following) == 1 and following not in language.letter_words and tokens.linked(end)
            return None if spelled_on or (following and not tokens.gaps[end]) else (half, end)
    return None


def _time(tokens: Tokens, hour: int, minutes: int, end: int) -> Found | None:
    if hour > 24 or minutes > 59:
        return None
    end += tokens.next_word(end) in tokens.language.hours and tokens.language.ordinal_dot
    half, end = _meridiem(tokens, end) or ("", end)
    clock = [f"{hour}{minutes:02}", f"{hour:02}{minutes:02}", *([] if minutes else [str(hour)])]
    spellings = [spelling + half for spelling in clock]
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "pm")
    # "3 pm" is "15:00", but it is not "3:00", nor is "3 am".
    shared = [f"{hour}:{minutes:02}"] if half == "pm" or hour > 12 else []
    return Found(end, ((*spellings, *shared),), "date", f"{hour:02}:{minutes:02}")
