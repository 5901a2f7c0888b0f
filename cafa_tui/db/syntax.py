"""What a query names, as DuckDB's own tokeniser reads it."""

import re
from functools import lru_cache

import duckdb

_NAME = re.compile(rb'"((?:[^"]|"")*)"|\w+')


@lru_cache(maxsize=256)
def names_in(query: str) -> frozenset[str]:
    """Its columns, tables and functions, in lower case. Strings and comments name nothing."""
    text, kinds = query.encode(errors="replace"), (duckdb.token_type.identifier, duckdb.token_type.keyword)
    names = (_NAME.match(text, start) for start, kind in duckdb.tokenize(text.decode()) if kind in kinds)
    return frozenset((name[1] or name[0]).decode().lower() for name in names if name)
