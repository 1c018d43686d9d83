"""Documents' metadata: stored as text, and shown as columns of the type that fits all their values."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import pyarrow as pa

from colldb.store import definitions, readings
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import quoted, text_literal
from colldb.store.readings import PLAIN_FRACTION, UNTYPED, Reading, is_missing
from colldb.store.session import Session

_FIELDS = """
SELECT field, min_by(entry, document_id, 20) FILTER (NOT is_missing), bool_or(is_missing)
FROM (
    SELECT *, {is_missing} AS is_missing
    FROM (
        SELECT document_id, unnest(range(cardinality(metadata)::BIGINT)) AS place,
            unnest(map_keys(metadata)) AS field, unnest(map_values(metadata)) AS entry
        FROM catalogue
    )
)
GROUP BY field ORDER BY min(document_id::BIGINT * 100000 + place)
"""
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
    known = [*readings.in_order(readings.chosen(session.settings())), UNTYPED]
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
    query, ambiguous = _typed(session)
    session.run(
        f"CREATE OR REPLACE VIEW typed_metadata AS {query};"
        "COMMENT ON VIEW typed_metadata IS 'The view `documents`, with each document''s id.'"
    )
    return ambiguous


def stand_in(session: Session) -> str:
    """A script that hides the view which another colldb made, in a file that may not be written to."""
    return f"CREATE OR REPLACE TEMP VIEW typed_metadata AS {_typed(session)[0]};\n"


def _typed(session: Session) -> tuple[str, list[str]]:
    columns, ambiguous = "", []
    for name, examples, has_missing in session.rows(_FIELDS.format(is_missing=is_missing("entry"))):
        if has_missing is None and re.fullmatch(r"column_\d+", name):  # no name and no value
            continue
        entry = f"nfc_normalize(metadata[{text_literal(name)}])"
        value, is_ambiguous = _typed_entry(session, "catalogue", entry, examples, has_missing)
        if is_ambiguous:
            ambiguous.append(name)
        columns += f", {value} AS {quoted(name)}"
    return f"SELECT document_id, document, tokens{columns} FROM catalogue", ambiguous


def typed_like_a_column(executor: SqlExecutor, texts: pa.Array) -> pa.Array:
    """Some distinct values, in the type that a metadata column of them would have."""
    source = "(SELECT unnest(string_split(nfc_normalize({}), chr(31))) AS written)".format(
        text_literal(
            "\x1f".join(text.replace("\x1f", " ").replace("\0", " ") for text in texts.to_pylist())
        )
    )
    lacks = is_missing("written")
    ((examples, has_missing),) = executor.rows(
        f"SELECT min(written, 20) FILTER (NOT {lacks}), bool_or({lacks}) FROM {source}"
    )
    value, _ = _typed_entry(executor, source, "written", examples, has_missing)
    return executor.table(f"SELECT {value} FROM {source}")[0].combine_chunks()[: len(texts)]


def _typed_entry(
    executor: SqlExecutor, source: str, entry: str, examples: list[str] | None, has_missing: bool
) -> tuple[str, bool]:
    """SQL that gives a column of text its type, and whether two readings keep it text."""
    value = f"CASE WHEN NOT {is_missing(entry)} THEN {entry} END" if has_missing else entry
    fitting = _fitting(executor, source, value, examples) if examples else []
    if len(fitting) > 1:
        return UNTYPED.of(value), True
    return fitting[0].of(value) if fitting else entry, False


def _fitting(session: SqlExecutor, source: str, entry: str, examples: list[str]) -> list[Reading]:
    """The first reading that fits every value, and any rival that does too and disagrees."""
    choices = readings.chosen(session.settings())

    def holds(condition: str) -> bool:
        entries = f"WITH entries AS MATERIALIZED (SELECT DISTINCT {entry} AS entry FROM {source})"
        query = f"{entries} FROM entries WHERE entry IS NOT NULL"
        return not session.rows(f"{query} AND NOT ({condition}) LIMIT 1")

    known = [*readings.in_order(choices), UNTYPED]
    tests = ", ".join(f"bool_and({reading.fits('entry')})" for reading in known)
    (likely,) = session.rows(f"SELECT {tests} FROM unnest($some) AS t(entry)", some=examples)
    found = (r for r, fit in zip(known, likely, strict=True) if fit and holds(r.fits("entry")))
    first = next(found, None)
    if first is None:
        return []
    if not first.choice or first.choice in choices:
        return [first]
    # 1.234 is a fraction, as programs write it, unless it stands beside such a number as 980.
    if first == PLAIN_FRACTION and holds(r"NOT regexp_full_match(entry, '\d\d\d?')"):
        return [first]
    rivals = (r for r in found if r.choice and not holds(f"{first.of('entry')} = {r.of('entry')}"))
    return [first, *rivals]


def refresh(session: Session) -> list[str]:
    ambiguous = create_view(session)
    definitions.comment_columns(session, ["typed_metadata"])
    definitions.reinstall_view(session, "documents")
    return ambiguous
