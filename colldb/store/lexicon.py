"""Gives strings their ids, adding those that are new."""

from itertools import repeat

import numpy as np
import pyarrow as pa

from colldb.store.session import Session
from colldb.text.stream import Numbers

_REMEMBERED = 500_000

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
        SELECT 2 * place AS place, normal AS term FROM spelt
        UNION ALL
        SELECT 2 * place + 1, written FROM spelt WHERE written <> normal
    )
    ANTI JOIN terms USING (term)
    GROUP BY term
)
"""
_FIND_TERMS = """
SELECT s.place, w.term_id::BIGINT << 32 | n.term_id AS ids
FROM spelt AS s JOIN terms AS w ON w.term = s.written JOIN terms AS n ON n.term = s.normal
"""
_ADD_LABELS = """
INSERT INTO labels
SELECT (SELECT count(*) FROM labels) + row_number() OVER (), label
FROM (SELECT DISTINCT written AS label FROM spellings) ANTI JOIN labels USING (label)
"""
_FIND_LABELS = "SELECT place, label_id AS ids FROM spellings JOIN labels ON label = written"


class Lexicon:
    def __init__(self, session: Session, lang: str | None) -> None:
        self._session = session
        self._lang = lang
        self._met: dict[str, int] = {}  # both ids of a spelling, in one number

    def terms(self, spellings: pa.Array) -> tuple[Numbers, Numbers]:
        """The id of each string as written, and normalised."""
        if len(self._met) > _REMEMBERED:
            self._met.clear()
        ids = np.fromiter(map(self._met.get, spellings.to_pylist(), repeat(0)), np.int64)
        if len(unmet := np.flatnonzero(ids == 0)):
            new = spellings.take(unmet)
            with self._session.showing("spellings", _numbered(new)):
                self._session.run(_SPELL, lang=self._lang)
            self._session.run(_ADD_TERMS)
            ids[unmet] = _in_order(self._session.table(_FIND_TERMS))
            self._met.update(zip(new.to_pylist(), ids[unmet].tolist(), strict=True))
        return (ids >> 32).astype(np.int32), ids.astype(np.int32)

    def labels(self, spellings: pa.Array) -> Numbers:
        with self._session.showing("spellings", _numbered(spellings)):
            self._session.run(_ADD_LABELS)
            return _in_order(self._session.table(_FIND_LABELS)).astype(np.int32)


def _numbered(spellings: pa.Array) -> pa.Table:
    return pa.table({"place": np.arange(len(spellings)), "written": spellings})


def _in_order(found: pa.Table) -> Numbers:
    ids = np.empty(len(found), np.int64)
    ids[found["place"].to_numpy()] = found["ids"].to_numpy()
    return ids
