"""Lets through only SQL that reads some named views.

The store is also sealed against files, extensions and settings. This check comes first because it can say why.
"""

from collections.abc import Sequence
from typing import Any

from cafa_tui.db.store import Store, nodes_of
from cafa_tui.errors import CafaError

_TABLE_FUNCTIONS = {"range", "generate_series", "unnest", "json_each", "json_tree"}


def check_query(store: Store, query: str, views: Sequence[str]) -> list[dict[str, Any]]:
    """Returns the nodes of the query's syntax tree."""
    tree, remedy = store.syntax(query), f"SQL here is read-only: one SELECT over {', '.join(views)}."
    if tree["error"] and tree["error_type"] == "parser":
        raise CafaError(f"That is not valid SQL: {tree['error_message']}.", "Text goes in 'single quotes'.")
    if tree["error"] or len(tree["statements"]) != 1:
        raise CafaError("That is not a single query.", remedy)
    nodes = list(nodes_of(tree))
    own = {entry["key"].lower() for node in nodes for entry in node.get("cte_map", {}).get("map", ())}
    if own:
        own -= {name for (name,) in store.rows("select table_name from information_schema.tables")}
    for node in nodes:
        kind = node.get("type")
        if kind == "BASE_TABLE" and (node["schema_name"] or node["table_name"].lower() not in {*views, *own}):
            raise CafaError(f"There is no view called {node['table_name']}.", remedy)
        if kind == "TABLE_FUNCTION" and node["function"].get("function_name", "").lower() not in _TABLE_FUNCTIONS:
            raise CafaError(f"{node['function'].get('function_name')}() cannot be used.", remedy)
        if kind == "SHOW_REF" and not node["query"]:
            raise CafaError("SHOW cannot be used.", f"{remedy} DESCRIBE lists a view's columns.")
        if isinstance(kind, str) and kind.endswith("QUERY_NODE"):
            raise CafaError("That query would write.", remedy)
    return nodes


def bracketed(store: Store, expression: str, views: Sequence[str]) -> str:
    """A user's expression over the first of the views, in brackets that it cannot leave."""
    closed = f"(\n{expression}\n)"
    # Text that parses both bare and in brackets has no stray bracket, comment or second statement.
    for form in expression, closed:
        check_query(store, f"select 1 from {views[0]} where {form}", views)
    return closed
