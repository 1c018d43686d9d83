"""Codes: the regions that a user made, and no text gives. They are rows of `stored_regions`, and
a setting lists their kinds, for all languages."""

import json

from colldb.store.executor import SqlExecutor
from colldb.store.session import Session

_SETTING = "code_kinds"
_KINDS = f"SELECT value FROM main.settings WHERE name = '{_SETTING}'"


def kinds(executor: SqlExecutor) -> list[str]:
    found = executor.facts(_KINDS)
    return json.loads(found[0][0]) if found else []


def record_kinds(session: Session, names: list[str]) -> None:
    session.in_schema("main").set(_SETTING, json.dumps(sorted(names)) if names else None)
