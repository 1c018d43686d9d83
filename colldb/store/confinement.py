"""What keeps other people's SQL from doing more than read the corpus."""

import json
from collections.abc import Iterator
from typing import Any

import duckdb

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


def is_plain_filter(condition: str, flag: str) -> bool:
    """Whether a condition only compares columns with values."""
    query = f"SELECT ({parsed_expression(condition, flag)})"
    (tree,) = duckdb.execute("SELECT json_serialize_sql($1)", [query]).fetchall()[0]
    try:
        nodes = list(_expressions(json.loads(tree)))
    except RecursionError:
        return False
    return bool(nodes) and all(
        node["class"] in _PLAIN or node["type"] in _OPERATORS or node.get("function_name") in _LIKE
        for node in nodes
    )


def _expressions(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        if "class" in tree:
            yield tree
        tree = list(tree.values())
    for branch in tree if isinstance(tree, list) else ():
        yield from _expressions(branch)
