"""`keyed_metadata`: rows that describe whatever has a value, such as a speaker's turns.

A row's values are copied to the documents or regions that have its value. The row is kept as well,
for those that later loads bring.
"""

from typing import Any, NamedTuple

import pyarrow as pa

from colldb.store.expressions import text_literal
from colldb.store.session import Session

_KEPT = "(SELECT value, metadata FROM keyed_metadata WHERE key = {name})"
_ENTRIES = "map_from_entries(list_filter(map_entries({}), lambda e: {}))"
_UPDATE = """
UPDATE {table} AS t SET {map} = {new} FROM {rows} AS r
WHERE {which} AND {value} = r.value AND t.document_id >= $first AND {differs}
"""
_VALUES = """
SELECT {value} AS value FROM {table} AS t WHERE {which} AND t.document_id >= $first
GROUP BY 1 HAVING value IS NOT NULL ORDER BY 1
"""
_FIELDS = "SELECT DISTINCT unnest(map_keys(t.{map})) FROM {table} AS t WHERE {which}"
# What the rows' values would take the place of: in documents or regions, or else in a kept row.
_CHANGES = """
WITH given AS (
    SELECT value, unnest(map_keys(metadata)) AS field, unnest(map_values(metadata)) AS new FROM {rows}
),
held AS (
    SELECT {value} AS value, t.{map} AS metadata FROM {table} AS t
    WHERE {which} AND t.document_id BETWEEN $first AND $last
    UNION ALL FROM {kept}
)
SELECT count(*) OVER (), * FROM (
    SELECT DISTINCT value, field, metadata[field] AS old, new FROM given JOIN held USING (value)
    WHERE old IS NOT NULL AND nfc_normalize(old) IS DISTINCT FROM nfc_normalize(new)
)
ORDER BY value, field, old LIMIT 20
"""
_KEEP = """
MERGE INTO keyed_metadata AS k USING described AS d ON k.key = $name AND k.value = d.value
WHEN MATCHED THEN UPDATE SET metadata = map_concat(k.metadata, d.metadata)
WHEN NOT MATCHED THEN INSERT VALUES ($name, d.value, d.metadata)
"""
_KEYS = """
SELECT key, list(DISTINCT field)
FROM (SELECT key, unnest(list_append(map_keys(metadata), '')) AS field FROM keyed_metadata)
GROUP BY key ORDER BY key
"""
_IN_USE = "SELECT key, value FROM keyed_metadata WHERE key = {name} AND value IN ({values})"
_FORGET = (
    "DELETE FROM keyed_metadata AS k USING gone WHERE k.key = gone.key AND k.value = gone.value"
)
LAST = 2**31 - 1  # of all documents' ids


class Key(NamedTuple):
    """A metadata column, or with a `kind` an attribute of its regions."""

    field: str
    kind: str = ""

    def __str__(self) -> str:
        return f"{self.kind}.{self.field}" if self.kind else self.field

    @property
    def stored(self) -> str:
        """A column's name may hold a dot, and then gets one in front, where a kind would stand."""
        return f".{self.field}" if "." in self.field and not self.kind else str(self)

    @classmethod
    def parse(cls, stored: str) -> "Key":
        kind, has_dot, field = stored.partition(".")
        return cls(field, kind) if has_dot else cls(stored)

    @property
    def map(self) -> str:
        return "attributes" if self.kind else "metadata"

    def sql(self, query: str, **parts: str) -> str:
        """`t` stands for the documents or regions."""
        is_name = self == Key("document")
        value = "t.document" if is_name else f"t.{self.map}[{text_literal(self.field)}]"
        own = {
            "name": text_literal(self.stored),
            "table": "stored_regions" if self.kind else "catalogue",
            "map": self.map,
            "which": f"t.kind = {text_literal(self.kind)}" if self.kind else "true",
            "value": f"nfc_normalize({value})",
            "kept": _KEPT.format(name=text_literal(self.stored)),
        }
        return query.format(**{"rows": own["kept"]} | own | parts)


def keys(session: Session) -> list[Key]:
    """Those of the kept rows. One whose values another's rows give comes after that other."""
    waiting = {Key.parse(name): fields for name, fields in session.rows(_KEYS)}

    def is_ready(key: Key) -> bool:
        return not any(k.kind == key.kind and key.field in given for k, given in waiting.items())

    ordered = []
    while waiting:
        ordered.append(next(filter(is_ready, waiting), next(iter(waiting))))
        del waiting[ordered[-1]]
    return ordered


def values(session: Session, key: Key, first: int = 1) -> list[str]:
    """Those that the key has, from a document on."""
    return [value for (value,) in session.rows(key.sql(_VALUES), first=first)]


def fields(session: Session, kind: str) -> set[str]:
    """A kind's attributes, or with none the metadata columns."""
    return {name for (name,) in session.rows(Key("", kind).sql(_FIELDS))}


def changes(
    session: Session, key: Key, first: int = 1, last: int = LAST, **rows: str
) -> list[tuple[Any, ...]]:
    """The first values that the kept rows, or other `rows`, would overwrite in some documents:
    their number in all, the key's value, the field, the old value and the new."""
    return session.rows(key.sql(_CHANGES, **rows), first=first, last=last)


def keep(session: Session, key: Key) -> None:
    """Keep the rows of the table `described`, and copy their values."""
    session.run(_KEEP, name=key.stored)
    overwrite(session, key, rows="described")


def overwrite(session: Session, key: Key, first: int = 1, **rows: str) -> None:
    _update(session, key, f"map_concat(t.{key.map}, r.metadata)", first, **rows)


def fill_in(session: Session) -> None:
    """Copy the kept values that are lacking, as where a key has only now come."""
    for key in keys(session):
        lacking = _ENTRIES.format("r.metadata", f"NOT map_contains(t.{key.map}, e.key)")
        _update(session, key, f"map_concat(t.{key.map}, {lacking})")


def withdraw(session: Session, kind: str, changing: set[str]) -> None:
    """Take back what came by keys that are about to change. `fill_in` must follow."""
    leaving = []
    given = {Key.parse(name): own for name, own in session.rows(_KEYS)}
    for key in keys(session):
        if key.kind == kind and key.field in changing:
            leaving.append(key)
            changing = changing | set(given[key])
    for key in reversed(leaving):
        is_copy = (
            "map_contains(r.metadata, e.key) AND r.metadata[e.key] IS NOT DISTINCT FROM e.value"
        )
        _update(session, key, _ENTRIES.format(f"t.{key.map}", f"NOT ({is_copy})"))


def _update(session: Session, key: Key, new: str, first: int = 1, **rows: str) -> None:
    if key.kind:  # a region has no attribute without a value
        new = _ENTRIES.format(new, "e.value IS NOT NULL")
    differs = f"{new} IS DISTINCT FROM t.{key.map}"
    session.run(key.sql(_UPDATE, new=new, differs=differs, **rows), first=first)


def in_use(session: Session) -> set[tuple[str, str]]:
    """The kept rows that describe something, by key and value."""
    queries = (key.sql(_IN_USE, values=key.sql(_VALUES)) for key in keys(session))
    return {row for query in queries for row in session.rows(query, first=1)}


def drop_unused(session: Session, earlier: set[tuple[str, str]]) -> None:
    """`earlier` were in use before the change. Rows that never were wait for text yet to come."""
    if gone := earlier and earlier - in_use(session):
        table = pa.table(list(zip(*gone, strict=True)), names=["key", "value"])
        with session.showing("gone", table):
            session.run(_FORGET)


def drop_field(session: Session, dropped: Key) -> None:
    """Take a column or attribute out of all that has it, and forget the rows that it is the key of."""
    update = "UPDATE {table} AS t SET {map} = {new} WHERE {which} AND map_contains({map}, $field)"
    holders = [{}] if dropped.kind else [{}, {"table": "sources"}]
    holders += [
        {"table": "keyed_metadata", "map": "metadata", "which": f"key = {text_literal(key.stored)}"}
        for key in keys(session)
        if key.kind == dropped.kind
    ]
    for parts in holders:
        new = _ENTRIES.format(parts.get("map", dropped.map), "e.key <> $field")
        session.run(dropped.sql(update, new=new, **parts), field=dropped.field)
    session.run("DELETE FROM keyed_metadata WHERE key = $name", name=dropped.stored)
