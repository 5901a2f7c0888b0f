"""The tests to record, read from a CSV file."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

from cafa_tui.errors import CafaError

REQUIRED = ("test_id", "reference_text", "expected_intent")
DEFAULT_VOICE = "en_US-ljspeech-medium"


@dataclass(frozen=True)
class Case:
    """One test. `entities` is None where nobody annotated them, and then only the intent is judged."""

    test_id: str
    text: str
    intent: str
    entities: dict[str, object] | None = None
    risk_tier: str = ""
    language: str = "en"
    voice: str = DEFAULT_VOICE


def read_suite(path: str | Path) -> list[Case]:
    """Read the whole suite first, so that a bad row stops the recording before any model loads."""
    cases: dict[str, Case] = {}
    try:
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            rows = csv.DictReader(file, restval="")
            if missing := [name for name in REQUIRED if name not in (rows.fieldnames or ())]:
                raise CafaError(f"{path} has no column {missing[0]}.", f"A suite needs {', '.join(REQUIRED)}.")
            for row in rows:
                where = f"{path}, line {rows.line_num}"
                case = _case(row, where)
                if cases.setdefault(case.test_id, case) is not case:
                    raise CafaError(f"{where}: {case.test_id} is used twice.", "Give each test its own id.")
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise CafaError(f"Cannot read {path}: {error}.", "A suite is a CSV file in UTF-8.") from error
    if not cases:
        raise CafaError(f"{path} holds no tests.", "Add a row for each utterance.")
    return list(cases.values())


def _case(row: dict[str, str], where: str) -> Case:
    if None in row:
        raise CafaError(f"{where}: more cells than columns.", "Put text that holds a comma in double quotes.")
    row = {name: cell.strip() for name, cell in row.items()}
    if blank := [name for name in REQUIRED if not row[name]]:
        raise CafaError(f"{where}: {blank[0]} is empty.", "Fill it in, or remove the row.")
    return Case(
        test_id=row["test_id"],
        text=row["reference_text"],
        intent=row["expected_intent"],
        entities=_entities(row.get("expected_entities_json", ""), where),
        risk_tier=row.get("risk_tier", ""),
        language=row.get("language") or "en",
        voice=row.get("voice") or DEFAULT_VOICE,
    )


def _entities(cell: str, where: str) -> dict[str, object] | None:
    if not cell:
        return None
    try:
        entities = json.loads(cell)
    except ValueError:
        entities = None
    if not isinstance(entities, dict):
        raise CafaError(f"{where}: expected_entities_json is not a JSON object.", 'Write it as {"amount": "50"}.')
    return entities
