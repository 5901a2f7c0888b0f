"""The one place where data becomes text that is safe to print, and where figures get their form."""

import json
import math
import re
from decimal import Decimal
from typing import Any

UNDEFINED = "—"
# Control characters, the marks that reorder a line, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|@|^[#+=-]|(?<=\d)[.)](?= )|#$")


def _visible(match: re.Match[str]) -> str:
    character = match[0]
    if character in "\t\n\r\u2028\u2029":
        return " "
    return chr(0x2400 + ord(character)) if character < " " else "\ufffd"


def plain(value: object) -> str:
    """One line, in which a control character is shown and never obeyed."""
    return _UNSAFE.sub(_visible, "" if value is None else str(value))


def markdown(value: object) -> str:
    text = _MARKDOWN.sub(r"\\\g<0>", plain(value).strip())
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def code_span(value: object) -> str:
    text = plain(value)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def percent(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:.1%}"


def decimal(value: float | None, places: int = 3) -> str:
    return UNDEFINED if value is None else f"{value:.{places}f}"


def span(low: float | None, high: float | None) -> str:
    """A range, or one number once it has closed."""
    return decimal(low) if low == high else f"{decimal(low)}–{decimal(high)}"


def interval(low: float | None, high: float | None) -> str:
    return UNDEFINED if low is None or high is None else f"{100 * low:.1f}–{100 * high:.1f}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def cell(value: object) -> str:
    """Any value that a query can return."""
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.1f}"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return ", ".join(map(cell, value))
    return UNDEFINED if value is None else plain(value)


def bar(value: float | None, width: int, whole: float = 1) -> str:
    eighths = round(8 * width * min(value / whole, 1)) if value and whole else 0
    drawn = "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()
    return (drawn or ("▏" if value else "")).ljust(width)


def _jsonable(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_jsonable, value))
    if isinstance(value, Decimal):
        return float(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def as_json(value: object) -> str:
    text = json.dumps(_jsonable(value), indent=2, ensure_ascii=False, default=str)
    return _UNSAFE.sub(lambda match: match[0] if match[0] == "\n" else f"\\u{ord(match[0]):04x}", text) + "\n"
