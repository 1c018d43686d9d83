"""The types of the catalogue's metadata. They are recorded, so that an append types only its rows."""

import hashlib
import json

from colldb.store import fitting
from colldb.store.fitting import FieldType, Types
from colldb.store.readings import chosen, is_missing
from colldb.store.session import Session

SETTING = "metadata_types"

# Each field's distinct values. `first` gives the order in which fields were met.
_ENTRIES = """
CREATE OR REPLACE TEMP TABLE metadata_entries AS
SELECT field, nfc_normalize(entry) AS entry, min(document_id::BIGINT * 100000 + place) AS first
FROM (
    SELECT document_id, unnest(range(cardinality(metadata)::BIGINT)) AS place,
        unnest(map_keys(metadata)) AS field, unnest(map_values(metadata)) AS entry
    FROM catalogue WHERE document_id > $after
) AS stored
WHERE {condition}
GROUP BY field, stored.entry
"""
_SOURCE = "metadata_entries"
_FIELDS = "SELECT field FROM metadata_entries GROUP BY field ORDER BY min(first)"
_CHECKSUMS = """
SELECT coalesce(sum(digest) FILTER (document_id <= $last), 0), coalesce(sum(digest), 0),
    coalesce(max(document_id), 0)
FROM (SELECT document_id, hash(hash(document_id, metadata)) AS digest FROM catalogue)
"""


def find(session: Session) -> Types:
    """Each field's type, in the order of the columns."""
    return _extended(session, {}, 0)


def renew(session: Session) -> Types:
    """`find`, from the record if it still holds: a checksum tells whether its rows are as they
    were, whatever has written to the file since."""
    ways = fitting.known(session)
    choices = sorted(chosen(session.settings()))
    rules = hashlib.sha256(repr((ways, choices, is_missing(""))).encode()).hexdigest()
    record = json.loads(session.settings().get(SETTING, "{}"))
    last = record.get("last", 0)
    ((of_earlier, of_all, new_last),) = session.rows(_CHECKSUMS, last=last)
    if (record.get("rules"), record.get("checksum")) == (rules, of_earlier):
        earlier = {
            field: FieldType(None if place is None else ways[place], *flags)
            for field, place, *flags in record["fields"]
        }
        types = _extended(session, earlier, last)
    else:
        types = find(session)
    fields = [
        (field, None if way is None else ways.index(way), *flags)
        for field, (way, *flags) in types.items()
    ]
    record = {"rules": rules, "last": new_last, "checksum": of_all, "fields": fields}
    session.set(SETTING, json.dumps(record) if fields else None)
    return types


def _extended(session: Session, earlier: Types, last: int) -> Types:
    """The types of all documents, from those of the documents up to `last`."""
    session.run(_ENTRIES.format(condition="true"), after=last)
    order = [field for (field,) in session.rows(_FIELDS)]
    added = fitting.types(session, _SOURCE) if order else {}
    in_both = {
        field: kind
        for field, kind in earlier.items()
        if kind.has_values and field in added and added[field].has_values
    }
    types = dict(earlier)
    for field in order:
        new = added[field]
        old = earlier.get(field, new)
        kind = old if old.has_values else new
        types[field] = kind._replace(has_missing=old.has_missing or new.has_missing)
    if in_doubt := list(in_both.keys() - fitting.unchanged(session, _SOURCE, in_both)):
        query = _ENTRIES.format(condition="field IN (SELECT unnest($fields))")
        session.run(query, after=0, fields=in_doubt)
        types |= fitting.types(session, _SOURCE)
    session.run(f"DROP TABLE {_SOURCE}")
    return types
