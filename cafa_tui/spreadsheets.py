"""CSV in which text stays text. queries/ builds its `guarded` and `unguarded` from the same two patterns."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence

# A cell that a spreadsheet would run. Exports put an apostrophe before it, and reading takes one off again.
FORMULA = r"^'*(\s*[=+\-@]|[\t\r])"
PLAIN_NUMBER = r"^-[0-9]+(\.[0-9]+)?$"


def guarded(value: object) -> object:
    if isinstance(value, str) and re.match(FORMULA, value) and not re.match(PLAIN_NUMBER, value):
        return f"'{value}"
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict | bool) else value


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """With no columns, it has no header."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\r\n")
    if columns:
        writer.writerow(map(guarded, columns))
    writer.writerows(map(guarded, row) for row in rows)
    return out.getvalue()
