"""Which counts a database holds, and how each was made."""

import json
from typing import Any

from colldb.errors import UsageError, flag, unknown
from colldb.store.executor import SqlExecutor


def stored_options(executor: SqlExecutor, name: str) -> dict[str, Any]:
    known = dict(executor.facts("SELECT counts, options FROM stored_counts ORDER BY counts"))
    if name not in known:
        raise unknown("stored count", name, known)
    return json.loads(known[name])


def imports(executor: SqlExecutor, *, unless_text: bool = False) -> list[str]:
    query = "SELECT counts FROM stored_counts WHERE is_imported"
    if unless_text:
        query += " AND NOT EXISTS (FROM catalogue)"
    return sorted(name for (name,) in executor.facts(query))


def imported_name(executor: SqlExecutor, counts: str | None = None) -> str | None:
    """The import that a query is on: the one it names, or that of a database with no text."""
    if counts is not None:
        return counts if counts in imports(executor) else None
    names = imports(executor, unless_text=True)
    if len(names) > 1:
        raise UsageError(f"Choose the counts to use with {flag('counts')}: {', '.join(names)}.")
    return names[0] if names else None
