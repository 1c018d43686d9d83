"""Takes the words, tags, vectors and speakers of removed documents out of the tables that all share."""

from typing import NamedTuple

import pyarrow as pa

from colldb.store import keyed, languages, vectors
from colldb.store.session import Session

_IN_TEXT = "SELECT DISTINCT term_id FROM positions"
_KEYS = "DELETE FROM keyed_rows WHERE document NOT IN (SELECT document FROM ({}))"
_LABELS = """
DELETE FROM labels WHERE label_id NOT IN (
    SELECT unnest(tags) FROM blocks UNION SELECT unnest(relations) FROM blocks
)
"""
_LISTED = """
DELETE FROM merged_units WHERE rowid IN (
    SELECT entry FROM (SELECT rowid AS entry, unnest(parts) AS term_id FROM merged_units)
    SEMI JOIN (FROM earlier_terms EXCEPT SELECT term_id FROM positions) USING (term_id)
)
"""
_VECTORS = """
DELETE FROM stored_vectors WHERE term_id NOT IN (
    SELECT term_id FROM positions UNION SELECT term_id FROM stored_margins
    UNION SELECT unnest(ids) FROM token_attributes
    UNION SELECT term_id FROM terms JOIN labels ON term = label
)
"""
# Every column that holds term ids. `positions` stands for those of `blocks` and `merged_blocks`.
_TERMS = """
DELETE FROM terms WHERE term <> '_' AND term NOT IN (SELECT label FROM labels) AND term_id NOT IN (
    SELECT term_id FROM positions
    UNION SELECT unnest(ids) FROM token_attributes
    UNION SELECT unnest([form_id, word_id]) FROM contractions
    UNION SELECT unnest(parts) FROM merged_units
    UNION SELECT term_id FROM stored_margins
    UNION SELECT unnest([word_id, collocate_id]) FROM stored_pairs
)
"""


class _Used(NamedTuple):
    terms: pa.Table
    keyed_rows: set[tuple[str, str]]


InUse = dict[str, _Used]  # by each language's schema


def all_documents(session: Session) -> str:
    """A query for the ids and names of the documents, once for each language that has them."""
    schemas = (side.schema for side in languages.each(session))
    return " UNION ALL ".join(f"SELECT document_id, document FROM {s}.catalogue" for s in schemas)


def in_use(session: Session) -> InUse:
    return {
        side.schema: _Used(side.table(_IN_TEXT), keyed.in_use(side))
        for side in languages.each(session)
    }


def drop_unused(session: Session, earlier: InUse) -> None:
    """`earlier` is from before the change. A user's listed expression goes only if
    it has a word that is now gone: the others wait for text that is yet to come."""
    session.run(_KEYS.format(all_documents(session)))
    for schema, used in earlier.items():
        side = session.in_schema(schema)
        keyed.drop_unused(side, used.keyed_rows)
        side.run(_LABELS)
        with side.showing("earlier_terms", used.terms):
            side.run(_LISTED)
        if side.value(_VECTORS) and not side.rows("FROM stored_vectors LIMIT 1"):
            vectors.replace(side, None, None)
        side.run(_TERMS)
