"""The door through which a query's result leaves: it is computed on the real text, and masked by what it holds."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

from cafa_tui.analysis.masks import MASKS
from cafa_tui.db.store import among, identifier, sql, table_name, values
from cafa_tui.model import Table
from cafa_tui.review.session import Session
from cafa_tui.runs.columns import NAMING, RECOGNITION
from cafa_tui.scoring.masking.masks import HIDDEN, hide_text
from cafa_tui.scoring.masking.prefilter import LONG
from cafa_tui.scoring.masking.secrets import Secrets


def _text(value: str | bytes | date) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str | bytes | date):
        yield _text(value)
    elif isinstance(value, dict | list | tuple):
        for part in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _texts(part)


def _masks(session: Session, table: Table, trials: Sequence[int]) -> tuple[set[str], dict[str, str]]:
    """The texts that name a trial, and the mask of each text that needs one."""
    store, asked = session.store, table_name("asked")
    texts = set(_texts(table.rows))
    if not texts:
        return set(), {}
    store.run(f"create table {asked} (text text)")
    try:
        store.append(asked, ((text,) for text in texts))
        names = {text for (text,) in store.rows(sql("listing/result_names", asked=asked))}
        if texts <= names and not any(map(str.isdigit, names)):
            return names, {}
        own = session.run.analysis.rows_now([MASKS], among(trials))[0] if trials else None
        secrets = session.run.secrets() if own is None else Secrets(text for _, text, shown in own if shown is None)
        scope = (
            "" if own is None else f"with masks as ({values('masks', own)}), run as (from run where {among(trials)}) "
        )
        others = ", ".join(f"{identifier(column.name)}::text" for column in session.file.other_columns)
        masks: dict[str, str] = {}
        fixes = {
            text for (text,) in store.rows(f"select distinct fix_group from causes where fix_group in (from {asked})")
        }
        for name in filter(session.file.has, RECOGNITION):
            found = store.rows(f"select distinct {name} from run where {name} in (from {asked})")
            masks |= {text: HIDDEN for (text,) in found}
        query = sql("listing/result_texts", asked=asked, columns=others)
        for text, shown, is_evidence, is_cell in store.rows(f"{scope}from (\n{query}\n)"):
            if shown is None and not is_evidence and text not in names and text not in fixes:
                # Anything but a whole cell was made by the query, and may hold any piece of a secret.
                shown = hide_text(text, session.policy.sensitive, secrets, partly=not is_cell)
            if shown not in (None, text) and text not in masks:
                masks[text] = shown
        return names, masks
    finally:
        store.run(f"drop table {asked}")


def masked_table(
    session: Session, table: Table, made_from_text: Collection[str] = (), trials: Sequence[int] = ()
) -> Table:
    """`made_from_text` names the columns whose numbers may have been read out of a text.

    `trials` is for a table of nothing but their own cells, for which the rest of the run need not be masked.
    """
    if session.viewer.reveal:
        return table
    secrets = cache(session.run.secrets)
    names, masks = _masks(session, table, trials)

    def shown(value: Any, column: str) -> Any:
        if isinstance(value, str | bytes | date):
            return value if column in NAMING and value in names else masks.get(_text(value), value)
        if isinstance(value, dict):
            return {shown(key, column): shown(part, column) for key, part in value.items()}
        if isinstance(value, list | tuple):
            return [shown(part, column) for part in value]
        if column in made_from_text and isinstance(value, int | float | Decimal) and math.isfinite(value):
            digits = str(int(value)) if value == int(value) else ""
            # A leading zero is lost on the way to a number.
            if len(digits) >= LONG or any(secrets().holds(zero + digits, partly=False) for zero in ("", "0")):
                return HIDDEN
        return value

    if not masks and not made_from_text:
        return table
    return replace(table, rows=[tuple(map(shown, row, table.columns)) for row in table.rows])


def masked_texts(session: Session, texts: list[str], column: str = "") -> list[str]:
    return [text for (text,) in masked_table(session, Table([column], [(text,) for text in texts])).rows]
