"""Lets through only SQL that reads the documented views.

The store is also sealed against files, extensions and settings. This check comes first because it can say why.
"""

from typing import Any

from cafa_tui.db.store import QueryError, nodes_of
from cafa_tui.errors import CafaError
from cafa_tui.review.session import VIEWS, Session

_TABLE_FUNCTIONS = {"range", "generate_series", "unnest", "json_each", "json_tree"}
_REMEDY = f"SQL here is read-only: one SELECT over {', '.join(VIEWS)}."


def check_query(session: Session, query: str) -> list[dict[str, Any]]:
    """Returns the nodes of the query's syntax tree."""
    tree = session.store.syntax(query)
    if tree["error"] and tree["error_type"] == "parser":
        raise CafaError(f"That is not valid SQL: {tree['error_message']}.", "Text goes in 'single quotes'.")
    if tree["error"] or len(tree["statements"]) != 1:
        raise CafaError("That is not a single query.", _REMEDY)
    nodes = list(nodes_of(tree))
    own = {entry["key"].lower() for node in nodes for entry in node.get("cte_map", {}).get("map", ())}
    if own:
        own -= {name for (name,) in session.store.rows("select table_name from information_schema.tables")}
    for node in nodes:
        kind = node.get("type")
        if kind == "BASE_TABLE" and (node["schema_name"] or node["table_name"].lower() not in {*VIEWS, *own}):
            raise CafaError(f"There is no view called {node['table_name']}.", _REMEDY)
        if kind == "TABLE_FUNCTION" and node["function"].get("function_name", "").lower() not in _TABLE_FUNCTIONS:
            raise CafaError(f"{node['function'].get('function_name')}() cannot be used.", _REMEDY)
        if kind == "SHOW_REF" and not node["query"]:
            raise CafaError("SHOW cannot be used.", f"{_REMEDY} DESCRIBE lists a view's columns.")
        if isinstance(kind, str) and kind.endswith("QUERY_NODE"):
            raise CafaError("That query would write.", _REMEDY)
    return nodes


def checked_condition(session: Session, condition: str) -> str:
    """A user's SQL condition on trials, in brackets that it cannot leave."""
    if not condition.strip():
        return "true"
    bracketed = f"(\n{condition}\n)"
    try:
        # Text that parses both bare and in brackets has no stray bracket, comment or second statement.
        check_query(session, f"select 1 from trials where {condition}")
        check_query(session, f"select 1 from trials where {bracketed}")
        session.store.rows(session.scoped(f"select 1 from trials where {bracketed} limit 0", needs=()))
    except QueryError as error:
        raise CafaError(error.cause, "A condition looks like: wer > 0.2 and condition = 'clean'") from error
    return bracketed
