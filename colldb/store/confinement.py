"""What keeps other people's SQL from doing more than read the corpus."""

import json
from collections.abc import Iterator
from typing import Any

import duckdb

from colldb.store import definitions
from colldb.store.executor import SqlExecutor
from colldb.store.session import parsed_expression

# These hold for all of a process's use of the file, and end spilling to disk.
SETTINGS = """
SET autoload_known_extensions = false;
SET GLOBAL python_enable_replacements = false;
SET allowed_configs = ['enable_progress_bar', 'threads'];
SET temp_directory = '';
SET enable_external_access = false;
SET lock_configuration = true;
"""

_PLAIN = {"COLUMN_REF", "CONSTANT", "COMPARISON", "CONJUNCTION", "BETWEEN", "CAST", "TYPE"}
_OPERATORS = {"OPERATOR_NOT", "OPERATOR_IS_NULL", "OPERATOR_IS_NOT_NULL"}
_OPERATORS |= {"COMPARE_IN", "COMPARE_NOT_IN"}
_LIKE = {"~~", "!~~", "~~*", "!~~*"}
_ROW_MAKERS = {"range", "generate_series", "unnest"}
_BUILT_IN = """
SELECT DISTINCT stability = 'CONSISTENT', macro_definition FROM duckdb_functions()
WHERE function_name = $name AND function_type IN ('scalar', 'macro') AND internal
    AND NOT regexp_matches(function_name, '^(age$|current_|getenv|getvariable|json_serialize_plan)')
"""


def is_plain_filter(condition: str, flag: str) -> bool:
    """Whether a condition only compares columns with values."""
    parts = syntax_nodes(f"SELECT ({parsed_expression(condition, flag)})")
    nodes = [part for part in parts if "class" in part]
    return bool(nodes) and all(
        node["class"] in _PLAIN or node["type"] in _OPERATORS or node.get("function_name") in _LIKE
        for node in nodes
    )


def beyond_its_row(executor: SqlExecutor, condition: str) -> str | None:
    """What a parsed condition has that may read more than a row's values, or change by itself."""
    nodes = [node for node in syntax_nodes(f"SELECT {condition}") if "class" in node]
    if not nodes:
        return "so many brackets"
    for node in nodes:
        if node["class"] not in (*_PLAIN, "OPERATOR", "FUNCTION", "CASE", "COLLATE"):
            return f"a {node['class'].lower().replace('_', ' ')}"
        name = node.get("function_name", "").lower()
        if name and not _is_pure(executor, name):
            return f"the function {name}"
    return None


def _is_pure(executor: SqlExecutor, function: str) -> bool:
    forms = executor.rows(_BUILT_IN, name=function)
    # Not all: a form for time zones is consistent only within a query.
    return any(
        is_consistent or (body and not beyond_its_row(executor, body))
        for is_consistent, body in forms
    )


def leaves_no_trace(query: str) -> bool:
    """Whether all that a query may change goes with its connection. Some of DuckDB's table functions,
    such as enable_logging, reach further, so it may call only those that are known."""
    known = _ROW_MAKERS | {d.name for d in definitions.by_name().values() if d.reads_the_text}
    parts = syntax_nodes(query)
    calls = [part["function"] for part in parts if part.get("type") == "TABLE_FUNCTION"]
    return bool(parts) and all(call.get("function_name") in known for call in calls)


def syntax_nodes(query: str) -> list[dict[str, Any]]:
    """The nodes of a SELECT's syntax tree. Any other text has none."""
    with duckdb.cursor() as own:  # other threads, and the program around us, share the default one
        (tree,) = own.execute("SELECT json_serialize_sql($1)", [query]).fetchall()[0]
    try:
        return list(_nodes(json.loads(tree).get("statements")))
    except RecursionError:
        return []


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    for branch in tree if isinstance(tree, list) else ():
        yield from _nodes(branch)
