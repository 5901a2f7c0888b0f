"""Entity cells: reading them, and comparing what was expected with what was found."""

import ast
import json
import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from cafa_tui.model import DEPTH_LIMIT
from cafa_tui.scoring.entities.values import Value, canonical
from cafa_tui.scoring.languages.registry import language_of
from cafa_tui.scoring.words.splitting import split

COSTS = {"same": 0, "format only": 0, "changed": 2, "dropped": 1, "invented": 1}
_BLANK = {"", "nan", "null", "none", "<na>"}

Entity = tuple[str, Any]
"""A name and a value: text, a `Number`, a list, or a tuple of entities for a nested object."""


class Number(str):
    """A number as it was written, so that it never passes through a float."""

    __slots__ = ()


class EntityRow(NamedTuple):
    name: str
    expected: str | None
    predicted: str | None
    status: str


class BrokenCellError(ValueError):
    """Says what is wrong with a cell, as the end of a sentence."""


def _decimal(text: str) -> Number:
    if "e" in text.lower() and len(text) < 40 and abs(int(text.lower().partition("e")[2])) < 40:
        return Number(format(Decimal(text), "f"))
    return Number(text)


_decode = json.JSONDecoder(
    object_pairs_hook=tuple, parse_int=Number, parse_float=_decimal, parse_constant=lambda _: None, strict=False
).raw_decode
# Half of a surrogate pair cannot be stored or printed, so it is dropped; whole pairs and other escapes stay.
_HALF_CHARACTER = re.compile(r"(?i)(\\ud[89ab]..\\ud[c-f]..|\\[^u])|\\ud[89a-f]..")
_MOST_TO_READ = 64
_ONE_QUANTITY = re.compile(r"[\d .:%/-]+")
_ASSIGNED = re.compile(r"\w[\w .-]{0,80}=")
_NEXT_PAIR = re.compile(rf"[;\n]\s*(?={_ASSIGNED.pattern})|,\s*(?=[^\W\d][\w.-]{{0,80}} ?=)")
_TOO_DEEP = f"is nested more than {DEPTH_LIMIT} deep"


@lru_cache(maxsize=1 << 12)
def read_cell(cell: str | None) -> tuple[Entity, ...] | None:
    """The entities of a cell, or None where it is blank."""
    if cell is None or (cell[:1] != "{" and cell.strip().lower() in _BLANK):
        return None
    try:
        parsed = _parse(_HALF_CHARACTER.sub(r"\1", cell) if "\\u" in cell else cell)
    except (RecursionError, MemoryError) as error:
        raise BrokenCellError(_TOO_DEEP) from error
    found = []
    for name, value in parsed if type(parsed) is tuple else _from_list(parsed):
        if type(value) is Number or (type(value) is str and value.strip()):
            found.append((_name(name), value))
        elif (value := _unwrapped(_prune(value, 2))) is not None:
            found += [(_name(name), item) for item in (value if type(value) is list else [value])]
    return tuple(found)


def fault_of(cell: str) -> str:
    try:
        read_cell(cell)
    except BrokenCellError as error:
        return str(error)
    return ""


def readable(expected: str, predicted: str) -> tuple[str, str]:
    """If either cell is broken, the trial is as if it were not annotated."""
    return ("", "") if fault_of(expected) or fault_of(predicted) else (expected, predicted)


def _from_list(parsed: Any) -> Iterator[tuple[str, Any]]:
    """A list of `{entity|type|name, value|filler}`. Rasa's `role` tells a source from a destination."""
    for item in parsed or ():
        fields = dict(item) if type(parsed) is list and type(item) is tuple else {}
        name = next((fields[key] for key in ("entity", "name", "type") if isinstance(fields.get(key), str)), None)
        value = next((key for key in ("value", "filler") if key in fields), None)
        if name is None or value is None:
            raise BrokenCellError("does not map names to values")
        yield f"{name} {fields.get('role') or ''}", fields[value]


def _unwrapped(value: Any) -> Any:
    """The value inside a Lex slot, a `{value, unit}` or Dialogflow's `{amount, currency}`."""
    if type(value) is list:
        return [_unwrapped(item) for item in value]
    if type(value) is not tuple:
        return value
    fields = dict(value)
    if fields.keys() <= {"value", "values", "shape", "subslots"} and fields.keys() != {"shape"}:
        return _unwrapped(fields.get("values") or fields.get("value") or _inside(fields["subslots"]))
    if fields.keys() <= {"interpretedvalue", "originalvalue", "resolvedvalues"}:
        return fields.get("interpretedvalue") or fields.get("originalvalue") or fields["resolvedvalues"][0]
    for number, unit in ("value", "unit"), ("amount", "unit"), ("amount", "currency"):
        if fields.keys() - {"type"} == {number, unit} and all(isinstance(part, str) for part in fields.values()):
            return f"{fields[number]} {fields[unit]}"
    return value


def _inside(slots: Any) -> Any:
    return tuple((name, _unwrapped(slot)) for name, slot in slots) if type(slots) is tuple else slots


def _parse(cell: str) -> Any:
    source = cell.strip()
    try:
        parsed, end = _decode(source)
        if end == len(source):
            return parsed
    except ValueError:
        pass
    if _ASSIGNED.match(source):
        pairs = (part.partition("=") for part in _NEXT_PAIR.split(source.rstrip("; ")))
        return tuple((name, value.strip().strip("\"'")) for name, _, value in pairs)
    try:
        return _literal(ast.parse(source, mode="eval").body, source.encode().splitlines())
    except (SyntaxError, ValueError) as error:
        deep = "nested" in str(error)
        raise BrokenCellError(_TOO_DEEP if deep else "is neither JSON nor a Python dict") from error


def _literal(node: ast.expr | None, lines: list[bytes]) -> Any:
    """A dict as pandas prints it, with its `nan`, `np.int64(5)` and `array([1, 2])`. Nothing is evaluated."""
    match node:
        case ast.Dict(keys, values):
            return tuple((str(_literal(k, lines)), _literal(v, lines)) for k, v in zip(keys, values, strict=True))
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [_literal(item, lines) for item in items]
        case ast.Constant(bool() | str() | None as value):
            return value
        case ast.Constant(int() | float()):
            return _decimal(lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode())
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float()) as number):
            return Number(f"-{_literal(number, lines)}")
        case ast.Name("nan" | "NaN" | "NaT" | "null") | ast.Attribute(attr="nan"):
            return None
        case ast.Name("true" | "false" as word) | ast.Attribute(attr="True_" | "False_" as word):
            return word.lower().startswith("true")
        case ast.Call(ast.Attribute(attr="date"), [ast.Constant(year), ast.Constant(month), ast.Constant(day)]):
            return f"{year!s:0>4}-{month!s:0>2}-{day!s:0>2}"
        case ast.Call(args=[only]):
            return _literal(only, lines)
    raise ValueError("not a literal")


def _prune(value: Any, depth: int) -> Any:
    """The value without its empty parts, or None if nothing is left."""
    if isinstance(value, bool):
        return str(value).lower()
    if value is None or isinstance(value, str):
        return value if value and value.strip() else None
    if depth > DEPTH_LIMIT:
        raise BrokenCellError(_TOO_DEEP)
    if isinstance(value, list):
        return [kept for item in value if (kept := _prune(item, depth + 1)) is not None] or None
    return tuple((_name(k), kept) for k, v in value if (kept := _prune(v, depth + 1)) is not None) or None


@lru_cache(maxsize=4096)
def _name(name: str) -> str:
    return "_".join(split(name)) or name.strip()


def _normal(value: Any, language: str) -> Value:
    if isinstance(value, str):
        return canonical(value, "en" if type(value) is Number else language)
    if isinstance(value, list):
        parts = [("", _normal(item, language)) for item in value]
    else:
        parts = sorted((name, _normal(item, language)) for name, item in value)
    return Value(repr([(name, part.text) for name, part in parts]), "".join(part.currency for _, part in parts))


def _compatible(one: str, other: str) -> bool:
    """An amount with no currency matches any."""
    return one == other or not (one and other)


def same_value(one: str, other: str, language: str) -> bool:
    left, right = canonical(one, language), canonical(other, language)
    return left.text == right.text and _compatible(left.currency, right.currency)


def written(value: Any) -> str:
    """A value as people read it."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, list):
        return f"[{', '.join(map(written, value))}]"
    return "{" + ", ".join(f"{name}: {written(item)}" for name, item in value) + "}"


def compare(expected: tuple[Entity, ...], predicted: tuple[Entity, ...], language: str) -> list[EntityRow]:
    """One row for each entity, whose `COSTS` add up to the trial's entity errors."""
    rows = [EntityRow(name, text := written(value), text, "same") for name, value in expected]
    for place, name, found, status in differences(expected, predicted, language):
        if place is None:
            rows.append(EntityRow(name, None, written(found), status))
        else:
            rows[place] = EntityRow(name, rows[place].expected, found and written(found), status)
    return rows


def differences(
    expected: tuple[Entity, ...], predicted: tuple[Entity, ...], language: str
) -> Iterator[tuple[int | None, str, Any, str]]:
    """The entities that were not found as written: the place among the expected, name, value found and status."""
    unclaimed: dict[str, list[Any]] = {}
    for name, value in predicted:
        unclaimed.setdefault(name, []).append(value)
    waiting: dict[str, dict[int, Any]] = {}
    for place, (name, value) in enumerate(expected):
        if value in unclaimed.get(name, ()):
            unclaimed[name].remove(value)
        else:
            waiting.setdefault(name, {})[place] = value
    for name, values in waiting.items():
        found = unclaimed.get(name, [])
        equal = _claim_equal(values, found, language) if found and not _plainly_differ(values, found, language) else {}
        for place in values:
            if place in equal:
                yield place, name, equal[place], "format only"
            else:
                yield (place, name, found.pop(0), "changed") if found else (place, name, None, "dropped")
    for name, found in unclaimed.items():
        for value in found:
            yield None, name, value, "invented"


def _plainly_differ(values: dict[int, Any], found: list[Any], language: str) -> bool:
    """A quick test for the usual case: one number or word in place of another."""
    if len(values) > 1 or len(found) > 1:
        return False
    (one,), (other,) = values.values(), found
    if not (isinstance(one, str) and isinstance(other, str)):
        return False
    is_plain = Number in (type(one), type(other)) or (one.isalnum() and other.isalnum())
    return is_plain and _normal(one, language).text != _normal(other, language).text


def _claim_equal(values: dict[int, Any], found: list[Any], language: str) -> dict[int, Any]:
    """Takes out of `found` the values that differ from an expected one only in form."""
    by_text: dict[str, list[tuple[str, Any]]] = {}
    for value in found:
        normal = _normal(value, language)
        by_text.setdefault(normal.text, []).append((normal.currency, value))
    alike = []
    for place, value in values.items():
        normal = _normal(value, language)
        if normal.text in by_text:
            alike.append((place, normal.currency, by_text[normal.text]))
    claimed = {}
    # A bare amount must not take the partner of one that names its own.
    for exact in (True, False):
        for place, wanted, candidates in alike:
            for candidate in candidates if place not in claimed else ():
                if candidate[0] == wanted if exact else _compatible(candidate[0], wanted):
                    candidates.remove(candidate)
                    found.remove(candidate[1])
                    claimed[place] = candidate[1]
                    break
    for place, value in values.items() if len(values) * len(found) <= _MOST_TO_READ else ():
        for other in found if place not in claimed else ():
            if _read_alike(value, other, language):
                found.remove(other)
                claimed[place] = other
                break
    return claimed


def _read_alike(one: Any, other: Any, language: str) -> bool:
    """Phrases such as "flight three one six" are read as texts are. A value that is one number or date is not."""
    if not (type(one) is type(other) is str and language_of(language).reads_meaning) or len(one + other) > 400:
        return False
    forms = [canonical(value, language).text for value in (one, other)]
    if any(_ONE_QUANTITY.fullmatch(form) for form in forms) or (one.isalnum() and other.isalnum()):
        return False
    from cafa_tui.scoring.meaning.comparing import says_the_same

    # A text may lose its accents on the way through a recogniser. A name in a record may not.
    accents = [sorted(re.findall("[\u0300-\u036f]", unicodedata.normalize("NFD", value))) for value in (one, other)]
    return (accents[0] == accents[1] or "@" in one + other) and says_the_same(one, other, language)
