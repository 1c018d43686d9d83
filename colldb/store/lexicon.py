"""Gives strings their ids, adding those that are new."""

import numpy as np
import pyarrow as pa

from colldb.store.session import Session
from colldb.text.stream import Numbers

_SPELL = """
CREATE OR REPLACE TEMP TABLE spelt AS
SELECT place, written, normalise(written, lang := $lang) AS normal FROM spellings
"""
_ADD_TERMS = """
INSERT INTO terms
SELECT (SELECT coalesce(max(term_id), 0) FROM terms) + row_number() OVER (ORDER BY first), term
FROM (
    SELECT term, min(place) AS first
    FROM (
        SELECT place, normal AS term FROM spelt WHERE $normal
        UNION ALL
        SELECT place, written FROM spelt WHERE $written AND (written <> normal OR NOT $normal)
    )
    ANTI JOIN terms USING (term)
    GROUP BY term
)
"""
_FIND_TERMS = """
SELECT s.place, coalesce(w.term_id, 0) AS written, coalesce(n.term_id, 0) AS normal
FROM spelt AS s
LEFT JOIN terms AS w ON w.term = s.written
LEFT JOIN terms AS n ON n.term = s.normal
"""
_ADD_LABELS = """
INSERT INTO labels
SELECT (SELECT count(*) FROM labels) + row_number() OVER (), label
FROM (SELECT DISTINCT written AS label FROM spellings) ANTI JOIN labels USING (label)
"""
_FIND_LABELS = "SELECT place, label_id FROM spellings JOIN labels ON label = written"


def term_ids(
    session: Session, spellings: pa.Array, lang: str | None, *, written: bool, normal: bool
) -> tuple[Numbers, Numbers]:
    """The id of each string as written, and normalised. Only the kinds asked for are added."""
    with session.showing("spellings", _numbered(spellings)):
        session.run(_SPELL, lang=lang)
    session.run(_ADD_TERMS, written=written, normal=normal)
    found = session.table(_FIND_TERMS)
    return _in_order(found, "written"), _in_order(found, "normal")


def label_ids(session: Session, spellings: pa.Array) -> Numbers:
    with session.showing("spellings", _numbered(spellings)):
        session.run(_ADD_LABELS)
        return _in_order(session.table(_FIND_LABELS), "label_id")


def _numbered(spellings: pa.Array) -> pa.Table:
    return pa.table({"place": np.arange(len(spellings)), "written": spellings})


def _in_order(found: pa.Table, column: str) -> Numbers:
    ids = np.empty(len(found), np.int32)
    ids[found["place"].to_numpy()] = found[column].to_numpy()
    return ids
