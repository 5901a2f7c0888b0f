"""Reads calendar dates, relative dates and times of day. Nothing depends on today's date."""

from cafa_tui.scoring.languages.language import Term, phrases
from cafa_tui.scoring.meaning.money import currency_after
from cafa_tui.scoring.meaning.numbers import number_at
from cafa_tui.scoring.meaning.tokens import Found, Number, Tokens

_NAMES = "January, February, March, April, May, June, July, August, September, October, November, December"
_MONTHS = dict(enumerate(phrases(_NAMES), 1))
_PIVOT = 40  # two-digit years below this are in the 2000s


def read_month_first(tokens: Tokens, at: int) -> Found | None:
    """Reads "March 5, 2025", "March the fifth", "March 2025", "in March"."""
    language, words = tokens.language, tokens.words
    month, after = language.months[words[at]], at + 1
    if tokens.gaps[after].strip(" -/.,"):
        after = tokens.count
    day = _day(tokens, after + (words[after] in language.the and not language.day_first))
    full = day and _year(tokens, day.end)
    if not (full and len(full.value) == 4) and (year := _year(tokens, after)) and len(year.value) == 4:
        return _named(tokens, year.end, month, "", year.value, f"{words[at]}{year.value}")
    if day and (full or day.ordinal or words[day.end] not in language.periods):
        year_text = full.value if full else ""
        return _named(tokens, (full or day).end, month, day.value, year_text, f"{words[at]}{day.value}{year_text}")
    if words[at] in language.unsure_months and words[at - 1] not in language.date_cues:
        return None
    return Found(at + 1, ((_MONTHS[month].lower(), words[at]),), "date", _MONTHS[month])


def read_day_first(tokens: Tokens, at: int) -> Found | None:
    """Reads "5 March 2025", "the fifth of March", "on the fifth", "in 2019"."""
    language, words = tokens.language, tokens.words
    number = number_at(tokens, at)
    if number is None:
        return None
    name = number.end + (words[number.end] in language.of)
    if (
        words[name] in language.months
        and number.within(1, 31)
        and not tokens.gaps[number.end].strip(" -/." if language.ordinal_dot else " -/")
    ):
        year = _year(tokens, name + 1)
        modal = (
            words[name] in language.verb_months
            and name == number.end
            and not (number.ordinal or tokens.ends_phrase(name + 1))
        )
        following = None if year else _day(tokens, name + 1)  # in "pay 20 March 5" the day comes after
        if (year or not modal) and not (following and tokens.linked(name + 1)):
            year_text, end = (year.value, year.end) if year else ("", name + 1)
            as_said = f"{number.value}{words[name]}{year_text}"
            return _named(tokens, end, language.months[words[name]], number.value, year_text, as_said)
    before = words[at - 1]
    cued = before in language.the or (number.ordinal and before in language.date_cues)
    if cued and number.within(1, 31) and (number.ordinal or language.day_first):
        if tokens.ends_phrase(number.end) and words[at] not in language.ones:
            return Found(number.end, ((number.value,),), "date", f"day {int(number.value)}")
    elif before in language.date_cues and before not in language.amount_cues:
        year = _year(tokens, at)
        if year and len(year.value) == 4 and tokens.ends_phrase(year.end):
            return Found(year.end, ((year.value,),), "date", year.value)
    return None


def read_numeric_date(tokens: Tokens, at: int) -> Found | None:
    """Reads "2025-03-05", "3/5/25", "05.03.2025", "22/04"."""
    words, gaps = tokens.words, tokens.gaps
    mark = gaps[at + 1]
    if words[at].count(".") == 2:
        parts, end, mark = words[at].split("."), at + 1, "."
    elif mark in ("/", "-") and words[at + 1].isdigit() and not (gaps[at] == mark and words[at - 1].isdigit()):
        end = at + 2 + (gaps[at + 2] == mark and words[at + 2].isdigit())
        parts = words[at:end]
        if (gaps[end] == mark and words[end].isdigit()) or (len(parts) == 2 and mark == "-"):
            return None
    else:
        return None
    if not all(part.isascii() and part.isdigit() and len(part) in (1, 2, 4) for part in parts):
        return None
    written = "".join(parts)
    if len(parts) == 3 and len(parts[0]) == 4:
        year, month, day = parts
        return _named(tokens, end, int(month), day, year, written) if _valid(int(month), int(day)) else None
    first, second, year = int(parts[0]), int(parts[1]), "".join(parts[2:])
    # "12-34-56" is as likely a sort code as a date, and "1-2-3" is spelled digits.
    if len(year) == 1 or (mark == "-" and len(year) == 2 and _names_a_code(tokens, at)):
        return None
    day_first = tokens.language.day_first or mark == "."
    orders = [order for order in ((first, second), (second, first))[:: -1 if day_first else 1] if _valid(*order)]
    if not orders or (tokens.language.day_first is None and mark != "." and len(set(orders)) > 1):
        return None
    full = _full_year(year)
    term = (f"m{first}/{second}/{full}", f"d{first}/{second}/{full}", *_digits(first, second, year))
    return Found(end, (term,), "date", _value(*orders[0], full))


def read_period(tokens: Tokens, at: int) -> Found | None:
    """Reads "next week", "in seven days", "two weeks ago", "la semaine prochaine"."""
    language, words = tokens.language, tokens.words
    if language.periods.isdisjoint(words[at : at + 7]):
        return None
    lead = _longest(words, at, language.period_leads)
    number = number_at(tokens, at + lead)
    unit = number.end if number else at + lead
    if words[unit] not in language.periods or (number and number.ordinal):
        return None
    tail = _longest(words, unit + 1, language.period_tails)
    if not lead and not tail:
        return None
    said = [*words[at : at + lead], *([number.value] if number else []), *words[unit : unit + 1 + tail]]
    terms = tuple((word, language.short[word]) if word in language.short else (word,) for word in said)
    return Found(unit + 1 + tail, terms, "date", " ".join(said))


def _longest(words: list[str], at: int, listed: frozenset[str]) -> int:
    """How many words from `at` on make a listed phrase."""
    return 1 if words[at] in listed else next((n for n in (2, 3) if " ".join(words[at : at + n]) in listed), 0)


def _names_a_code(tokens: Tokens, at: int) -> bool:
    return not tokens.language.code_cues.isdisjoint(tokens.words[max(at - 2, 0) : at])


def _valid(month: int, day: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= 31


def _day(tokens: Tokens, at: int) -> Number | None:
    number = number_at(tokens, at)
    if number is None or currency_after(tokens, number.end) or tokens.gaps[number.end] == ":":
        return None
    if number.value == "0" or tokens.words[at] in tokens.language.zeros:
        number = number_at(tokens, at + 1)
    elif number.spelled and len(number.value) == 5 and number.value[:3] in ("220", "320"):
        return Number(f"{number.value[0]}0", at + 1, True)  # "March twenty two thousand five" has no 22,005
    return number if number and number.within(1, 31) else None


def _year(tokens: Tokens, at: int) -> Number | None:
    """A year of four digits, or of two where they can hardly be anything else."""
    language, words, gap = tokens.language, tokens.words, tokens.gaps[at]
    if gap.strip(" ,-/'") and not (gap == ". " and words[at - 1] in language.months):
        return None
    at += words[at] in language.of
    year = _pair(tokens, at)
    if year is None:
        return None
    if year.value in ("19", "20") and tokens.linked(year.end) and (rest := _pair(tokens, year.end)):
        year = Number(year.value + rest.value, rest.end) if len(rest.value) == 2 else year
    if currency_after(tokens, year.end) or tokens.gaps[year.end] == ":":
        return None
    if len(year.value) == 4:
        return year if year.within(1900, 2099) else None
    marked = gap.endswith(("'", "/")) or (not year.spelled and (gap == "-" or year.end == tokens.count))
    return (
        year
        if len(year.value) == 2 and (marked or (tokens.ends_phrase(year.end) and not year.within(10, 31)))
        else None
    )


def _pair(tokens: Tokens, at: int) -> Number | None:
    """A whole number, where "oh five" is 05."""
    number = number_at(tokens, at)
    if tokens.words[at] in tokens.language.zeros or (number and number.value == "0"):
        unit = number_at(tokens, at + 1)
        return Number(f"0{unit.value}", unit.end, True) if unit and unit.within(1, 9) else None
    return number if number and number.value.isdigit() and not number.ordinal else None


def _full_year(year: str) -> str:
    return year if len(year) != 2 else ("20" if int(year) < _PIVOT else "19") + year


def _value(month: int, day: int, year: str) -> str:
    if not year:
        return f"{_MONTHS[month]} {day}"
    return f"{year}-{month:02}-{day:02}" if day else f"{year}-{month:02}"


def _digits(first: int, second: int, year: str) -> Term:
    """How a date sounds when it is read out as numbers."""
    starts = (f"{first:02}{second:02}", f"{first}{second}", f"{first:02}{second}", f"{first}{second:02}")
    full = _full_year(year)
    years = (full, full[2:]) if _full_year(full[2:]) == full else (full,)
    return tuple(dict.fromkeys(start + end for start in starts for end in years))


def _named(tokens: Tokens, end: int, month: int, day: str, year: str, as_said: str) -> Found:
    """A date whose month is certain. It equals a numeric date in either order, though those two differ."""
    number, full = int(day or 0), _full_year(year)
    term: Term = (f"m{month}/{number}/{full}", f"d{number}/{month}/{full}", as_said)
    if day and year:
        term += _digits(number, month, year) if tokens.language.day_first else _digits(month, number, year)
    elif year:
        term += (f"{month:02}{full}", f"{month:02}{full[2:]}")
    return Found(end, (term,), "date", _value(month, number, full))
