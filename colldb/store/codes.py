"""Codes: the regions that a user made, and no text gives. They are rows of `stored_regions`, and
a setting lists their kinds, for all languages."""

import json

import pyarrow as pa

from colldb.store.executor import SqlExecutor
from colldb.store.session import Session

_SETTING = "code_kinds"
_KINDS = f"SELECT value FROM main.settings WHERE name = '{_SETTING}'"
_IS_CODE = "kind IN (SELECT unnest($kinds::VARCHAR[]))"
CODED = f"document_id IN (SELECT document_id FROM stored_regions WHERE {_IS_CODE})"  # for `texts`
_BESIDE_CODES = f"""
document_id IN (FROM leaving) AND (EXISTS (FROM main.languages) OR coalesce(source, '') IN (
    SELECT coalesce(source, '') FROM catalogue WHERE document_id IN (FROM leaving) AND {CODED}
))
"""
_TEXTS = f"""
WITH chosen AS (FROM catalogue WHERE {{condition}}),
spelt AS (
    SELECT document_id, flatten(list(words ORDER BY position)) AS words
    FROM blocks SEMI JOIN chosen USING (document_id) GROUP BY document_id
),
coded AS (
    SELECT document_id, list(struct_pack(kind, position, length, attributes)) AS codes
    FROM stored_regions SEMI JOIN chosen USING (document_id) WHERE {_IS_CODE} GROUP BY document_id
)
SELECT
    document_id, document, source, metadata::VARCHAR AS metadata, coalesce(words, []) AS words,
    coalesce(codes, []) AS codes
FROM chosen LEFT JOIN spelt USING (document_id) LEFT JOIN coded USING (document_id)
"""


def kinds(executor: SqlExecutor) -> list[str]:
    found = executor.facts(_KINDS)
    return json.loads(found[0][0]) if found else []


def record_kinds(session: Session, names: list[str]) -> None:
    session.in_schema("main").set(_SETTING, json.dumps(sorted(names)) if names else None)


def texts(session: Session, condition: str, **values: object) -> pa.Table:
    """The documents that pass, in order, each with its `words` as ids and its `codes`."""
    query = _TEXTS.format(condition=condition)
    return session.table(f"{query} ORDER BY document_id", kinds=kinds(session), **values)


def delete(session: Session, condition: str) -> int:
    """Those of the documents that pass. Returns how many."""
    if not (held := kinds(session)):
        return 0
    return session.value(f"DELETE FROM stored_regions WHERE {_IS_CODE} AND {condition}", kinds=held)


def set_aside(session: Session) -> None:
    """Keep the codes of the documents in `leaving` with their words, until the load has stored what
    takes their place. The others of their file are kept too, as a code must not stray into them;
    and all sides of translation units, which tell units with one text apart."""
    if held := kinds(session):
        query = f"SELECT $schema AS schema, * FROM ({_TEXTS.format(condition=_BESIDE_CODES)})"
        target = (
            "INSERT INTO set_aside" if _any_aside(session) else "CREATE TEMP TABLE set_aside AS"
        )
        session.run(f"{target} {query}", kinds=held, schema=session.schema)


def take_back(session: Session) -> dict[str, pa.Table]:
    """What was set aside, as `texts` gives it, by each language's schema."""
    if not _any_aside(session):
        return {}
    query = "SELECT * EXCLUDE (schema) FROM set_aside WHERE schema = $schema ORDER BY document_id"
    schemas = session.rows("SELECT DISTINCT schema FROM set_aside")
    found = {schema: session.table(query, schema=schema) for (schema,) in schemas}
    session.run("DROP TABLE set_aside")
    return found


def _any_aside(session: Session) -> bool:
    return bool(session.rows("FROM duckdb_tables() WHERE temporary AND table_name = 'set_aside'"))
