"""Documents' metadata: stored as text, and shown as columns of the type that fits all their values."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import pyarrow as pa

from colldb.store import definitions, field_types, fitting, readings
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import quoted, text_literal
from colldb.store.readings import is_missing
from colldb.store.session import Session

# A column's comment copies the whole view: 2 s and 1.5 GB for 1,000. `documents` always has them.
_MOST_COMMENTED = 100
_SUMMARIES = """
WITH entries AS MATERIALIZED (
    SELECT DISTINCT field, nfc_normalize(entry) AS entry, {is_missing} AS is_missing
    FROM (
        SELECT unnest(map_keys(metadata)) AS field, unnest(map_values(metadata)) AS entry FROM catalogue
    )
    WHERE entry IS NOT NULL AND field IN (SELECT unnest($fields))
),
readings AS (
    SELECT field, CASE {first_fitting} END AS reading FROM entries WHERE NOT is_missing GROUP BY field
),
typed AS (
    SELECT DISTINCT field, CASE reading {cast} ELSE try_cast(entry AS {kind}) END AS value
    FROM entries LEFT JOIN readings USING (field)
    WHERE reading IS NULL OR NOT is_missing
)
SELECT field, min(value)::VARCHAR, max(value)::VARCHAR, count(value), min(value, {most:d})::VARCHAR[]
FROM typed GROUP BY field
"""


class Summary(NamedTuple):
    """A field's values, as text, in the order of their type."""

    low: str | None = None
    high: str | None = None
    distinct: int = 0
    first: list[str] | None = None


def summaries(session: Session, kinds: Mapping[str, str], most: int) -> dict[str, Summary]:
    """For fields of these types, with the `most` first values of each. It takes a pass for each
    type. `typed_metadata` would search each document's fields once for every field."""
    found = dict.fromkeys(kinds, Summary())
    known = fitting.known(session)
    for kind in set(kinds.values()):
        ways = list(enumerate(way for way in known if way.kind == kind))
        query = _SUMMARIES.format(
            is_missing=is_missing("entry"),
            first_fitting=" ".join(f"WHEN bool_and({w.fits('entry')}) THEN {n}" for n, w in ways),
            cast=" ".join(f"WHEN {n} THEN {way.of('entry')}" for n, way in ways),
            kind=kind,
            most=most,
        )
        fields = [name for name in kinds if kinds[name] == kind]
        found |= {name: Summary(*about) for name, *about in session.rows(query, fields=fields)}
    return found


def field_names(names: Iterable[str]) -> list[str]:
    """Column names that are given, distinct, and none of those that `documents` already has."""
    taken = list(definitions.RESERVED_FIELDS)
    for place, name in enumerate(names, 1):
        base = name or f"column_{place}"
        taken.append(
            next(n for i in range(1, 10**6) if (n := f"{base}_{i}" if i > 1 else base) not in taken)
        )
    return taken[len(definitions.RESERVED_FIELDS) :]


def record_choices(session: Session, given: Mapping[str, str]) -> bool:
    """Keep --date-order and --decimal-mark, if they are given. Returns whether either is new."""
    settings = session.settings()
    new = [name for name in readings.CHOICES if name in given and given[name] != settings.get(name)]
    for name in new:
        session.set(name, given[name])
    return bool(new)


def create_view(session: Session) -> list[str]:
    """Make `typed_metadata`, the one view whose columns depend on what was loaded. Returns the
    fields that stay text because their numbers or dates can be read in two ways."""
    types = field_types.renew(session)
    session.run(
        f"CREATE OR REPLACE VIEW typed_metadata AS {_query(types)};"
        "COMMENT ON VIEW typed_metadata IS 'The view `documents`, with each document''s id.'"
    )
    return [name for name in types if types[name].is_ambiguous]


def stand_in(session: Session) -> str:
    """A script that hides the view which another colldb made, in a file that may not be written to."""
    return f"CREATE OR REPLACE TEMP VIEW typed_metadata AS {_query(field_types.find(session))};\n"


def _query(types: fitting.Types) -> str:
    columns = ""
    for name, kind in types.items():
        is_empty = not (kind.has_values or kind.has_missing)
        if not (is_empty and re.fullmatch(r"column_\d+", name)):  # no name and no value
            columns += (
                f", {kind.of(f'nfc_normalize(metadata[{text_literal(name)}])')} AS {quoted(name)}"
            )
    return f"SELECT document_id, document, tokens{columns} FROM catalogue"


def typed_like_a_column(executor: SqlExecutor, texts: pa.Array) -> pa.Array:
    """Some distinct values, in the type that a metadata column of them would have."""
    joined = text_literal(
        "\x1f".join(text.replace("\x1f", " ").replace("\0", " ") for text in texts.to_pylist())
    )
    source = (
        f"(SELECT '' AS field, unnest(string_split(nfc_normalize({joined}), chr(31))) AS entry)"
    )
    value = fitting.types(executor, source)[""].of("entry")
    return executor.table(f"SELECT {value} FROM {source}")[0].combine_chunks()[: len(texts)]


def is_absent(session: Session) -> bool:
    """Whether no document has any, and the views show none either."""
    if session.rows("SELECT 1 FROM catalogue WHERE cardinality(metadata) > 0 LIMIT 1"):
        return False
    columns = {name for name, *_ in session.rows("DESCRIBE FROM documents")}
    is_typed = field_types.SETTING in session.settings()
    return not is_typed and columns <= set(definitions.RESERVED_FIELDS)


def refresh(session: Session) -> list[str]:
    ambiguous = create_view(session)
    if len(session.rows("DESCRIBE typed_metadata")) <= _MOST_COMMENTED:
        definitions.comment_columns(session, ["typed_metadata"])
    definitions.reinstall_view(session, "documents")
    return ambiguous
