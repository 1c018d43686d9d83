"""Documents' metadata: stored as text, and shown as columns of the type that fits all their values."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from colldb.store import definitions
from colldb.store.session import Session, quoted, text_literal

_SPACES = r" \x{A0}\x{202F}'"
_DAY = r"\d{4}[-/]\d\d?[-/]\d\d?"


class _Reading(NamedTuple):
    """A way to read text as a type. `{}` stands for the text."""

    cast: str
    shape: str  # a regular expression
    rival: str = ""  # readings of one family that fit the same values are ambiguous

    @property
    def kind(self) -> str:
        return self.cast.rpartition(" AS ")[2].removesuffix(")")

    def fits(self, entry: str) -> str:
        lenient = self.cast.replace("CAST(", "TRY_CAST(").replace("strptime", "try_strptime")
        shape = text_literal(self.shape)
        return f"regexp_full_match({entry}, {shape}) AND {lenient.replace('{}', entry)} IS NOT NULL"


def _number(groups: str, point: str, kind: str) -> _Reading:
    digits = (
        f"replace(regexp_replace({{}}, {text_literal(f'[{groups}]')}, '', 'g'), '{point}', '.')"
    )
    whole = rf"-?(0|[1-9]\d*|[1-9]\d{{0,2}}([{groups}]\d{{3}})+)"
    shape = whole + (rf"([{point}]\d+)?" if kind == "DOUBLE" else "")
    return _Reading(f"CAST({digits} AS {kind})", shape, f"decimal {point}")


def _date(*layouts: str) -> _Reading:
    cast = f"CAST(strptime({{}}, {list(layouts)}) AS DATE)"
    return _Reading(cast, r".*\D\d{4}", f"date {layouts[0]}")


# The first that fits wins. No reading loses anything: 007 stays text.
_READINGS = [
    _Reading("CAST({} AS BIGINT)", r"[-+]?(0|[1-9]\d*)"),
    _Reading("CAST({} AS DOUBLE)", r"[-+]?(0|[1-9]\d{0,14})?(\.\d+)?([eE][-+]\d\d?)?"),
    _Reading("CAST({} AS BOOLEAN)", "(?i)true|false"),
    _Reading("CAST({} AS DATE)", _DAY + "([T ]00:00(:00)?)?"),
    _Reading("CAST({} AS TIMESTAMP)", _DAY + r"([T ][\d:.]+(Z|[-+][\d:]+)?)?"),
    _number("," + _SPACES, ".", "BIGINT"),
    _number("." + _SPACES, ",", "BIGINT"),
    _number("," + _SPACES, ".", "DOUBLE"),
    _number("." + _SPACES, ",", "DOUBLE"),
    _date("%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d %B %Y", "%d %b %Y", "%d-%b-%Y"),
    _date("%m/%d/%Y", "%m-%d-%Y", "%B %d, %Y", "%b %d, %Y"),
]
_FIELDS = """
SELECT field, min_by(entry, document_id, 20) FILTER (entry IS NOT NULL)
FROM (
    SELECT document_id, unnest(range(cardinality(metadata)::BIGINT)) AS place,
        unnest(map_keys(metadata)) AS field, unnest(map_values(metadata)) AS entry
    FROM catalogue
)
GROUP BY field ORDER BY min(document_id::BIGINT * 100000 + place)
"""
_AS_TEXT = _Reading("CAST({} AS VARCHAR)", "(?s).*")
_SUMMARIES = """
WITH entries AS MATERIALIZED (
    SELECT DISTINCT field, nfc_normalize(entry) AS entry
    FROM (
        SELECT unnest(map_keys(metadata)) AS field, unnest(map_values(metadata)) AS entry FROM catalogue
    )
    WHERE entry IS NOT NULL AND field IN (SELECT unnest($fields))
),
readings AS (SELECT field, CASE {first_fitting} END AS reading FROM entries GROUP BY field),
typed AS (
    SELECT DISTINCT field, CASE reading {cast} END AS value FROM entries JOIN readings USING (field)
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
    for kind in set(kinds.values()):
        readings = list(enumerate(r for r in (*_READINGS, _AS_TEXT) if r.kind == kind))
        query = _SUMMARIES.format(
            first_fitting=" ".join(
                f"WHEN bool_and({r.fits('entry')}) THEN {n}" for n, r in readings
            ),
            cast=" ".join(f"WHEN {n} THEN {r.cast.replace('{}', 'entry')}" for n, r in readings),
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


def create_view(session: Session) -> list[str]:
    """Make `typed_metadata`, the one view whose columns depend on what was loaded. Returns the
    fields that stay text because their numbers or dates can be read in two ways."""
    columns, ambiguous = "", []
    for name, examples in session.rows(_FIELDS):
        if not examples and re.fullmatch(r"column_\d+", name):
            continue
        entry = f"nfc_normalize(metadata[{text_literal(name)}])"
        readings = _fitting(session, entry, examples) if examples else []
        if len(readings) > 1:
            readings = []
            ambiguous.append(name)
        columns += (
            f", {readings[0].cast.replace('{}', entry) if readings else entry} AS {quoted(name)}"
        )
    session.run(
        "CREATE OR REPLACE VIEW typed_metadata AS"
        f" SELECT document_id, document, tokens{columns} FROM catalogue;"
        "COMMENT ON VIEW typed_metadata IS 'The view `documents`, with each document''s id.'"
    )
    return ambiguous


def _fitting(session: Session, entry: str, examples: list[str]) -> list[_Reading]:
    """The first reading that fits every value, and any rival that does too and disagrees."""

    def holds(condition: str) -> bool:
        query = f"FROM (SELECT {entry} AS entry FROM catalogue) WHERE entry IS NOT NULL"
        return not session.rows(f"{query} AND NOT ({condition}) LIMIT 1")

    tests = ", ".join(f"bool_and({reading.fits('entry')})" for reading in _READINGS)
    likely = session.rows(f"SELECT {tests} FROM unnest($examples) AS t(entry)", examples=examples)[
        0
    ]
    found = (r for r, fit in zip(_READINGS, likely, strict=True) if fit and holds(r.fits("entry")))
    first = next(found, None)
    if first is None or not first.rival:
        return [first] if first else []
    same = first.cast.replace("{}", "entry") + " = "
    return [first, *(r for r in found if not holds(same + r.cast.replace("{}", "entry")))]


def refresh(session: Session) -> list[str]:
    ambiguous = create_view(session)
    definitions.comment_columns(session, ["typed_metadata"])
    definitions.reinstall_view(session, "documents")
    return ambiguous
