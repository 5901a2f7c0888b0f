"""The shapes that need no mapping. Each is a file of queries/shapes/, whose `when` line recognises it."""

import re
from functools import cache
from typing import NamedTuple

from cafa_tui.db.store import QUERIES, Store
from cafa_tui.errors import CafaError

TABLE = "table"
"""For `--shape`: read the file as it is."""


class Shape(NamedTuple):
    name: str
    title: str
    input: str
    """`docs` (file_name, json) or `lines` (line)."""
    when: str
    query: str


@cache
def shapes() -> dict[str, Shape]:
    found = {}
    for path in sorted((QUERIES / "shapes").glob("*.sql")):
        text = path.read_text(encoding="utf-8")
        fields = dict(re.findall(r"(?m)^-- (Title|Input|When): (.*)", text))
        found[path.stem] = Shape(path.stem, fields["Title"], fields["Input"], fields["When"], text)
    return found


def shape_of(store: Store, table: str, file: str, chosen: str) -> Shape | None:
    """`chosen` settles a doubt, and is otherwise passed over, since the other sources may have other shapes."""
    if chosen not in ("", TABLE, *shapes()):
        raise CafaError(f"There is no shape called {chosen!r}.", f"They are {', '.join(shapes())} and {TABLE}.")
    fitting = [
        shape
        for shape in shapes().values()
        if shape.input == table and store.value(f"select {shape.when} from (from {table} limit 200)")
    ]
    fitting = [shape for shape in fitting if shape.name == chosen] or ([] if chosen == TABLE else fitting)
    if len(fitting) > 1:
        options = " or ".join(f"--shape {shape.name}" for shape in fitting)
        raise CafaError(f"{file} could be {' or '.join(s.title for s in fitting)}.", f"Say which, with {options}.")
    return next(iter(fitting), None)
