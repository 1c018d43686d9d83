"""Gives strings their ids, adding those that are new."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.store import capacity
from colldb.store.session import Session
from colldb.text.stream import Numbers, strings

_REMEMBERED = 200_000

_SPELL = (
    "SELECT _internal.normalise(written, lang := $lang, rules := $rules) AS normal FROM spellings"
)
_FIND_TERMS = """
SELECT place, term_id AS ids FROM spellings JOIN terms ON term = written
UNION ALL SELECT -1, coalesce(max(term_id), 0) FROM terms
"""
_ADD_LABELS = """
INSERT INTO labels
SELECT (SELECT coalesce(max(label_id), 0) FROM labels) + row_number() OVER (), label
FROM (SELECT DISTINCT written AS label FROM spellings) ANTI JOIN labels USING (label)
"""
_FIND_LABELS = "SELECT label_id AS ids FROM spellings JOIN labels ON label = written ORDER BY place"


class Lexicon:
    def __init__(self, session: Session, lang: str | None, *, keeps_forms: bool = True) -> None:
        """Unless it `keeps_forms`, a string as written has the id of its normal form."""
        self._session, self._keeps_forms = session, keeps_forms
        self._spelling = {"lang": lang, "rules": session.settings().get("tokeniser")}
        self._forget()

    def _forget(self) -> None:
        self._met, self._ids = strings([]), np.zeros((0, 2), np.int32)

    def terms(self, spellings: pa.Array) -> tuple[Numbers, Numbers]:
        """The id of each string as written, and normalised."""
        if len(self._met) > _REMEMBERED:
            self._forget()
        # Arrow hashes the second array anew at each call, and a batch's spellings are the fewer.
        found = pc.index_in(self._met, spellings.cast(pa.string())).fill_null(-1).to_numpy()
        places = np.full(len(spellings) + 1, -1)  # and last, one for all that were not found
        places[found] = np.arange(len(found))
        places = places[:-1]
        if len(unmet := np.flatnonzero(places < 0)):
            new = spellings.take(unmet).cast(pa.string())
            places[unmet] = len(self._met) + np.arange(len(new))
            self._met = pa.concat_arrays([self._met, new])
            self._ids = np.concatenate([self._ids, self._both_ids(new)])
        return self._ids[places, 1], self._ids[places, 0]

    def _both_ids(self, written: pa.Array) -> Numbers:
        """A row for each string: the id of its normal form, and its own."""
        with self._session.showing("spellings", _numbered(written)):
            normal = self._session.table(_SPELL, **self._spelling)["normal"].combine_chunks()
        if not self._keeps_forms:
            return np.repeat(self.exact(normal)[:, None], 2, axis=1)
        alternating = np.arange(2 * len(written)).reshape(2, -1).T.ravel()
        coded = pa.concat_arrays([normal, written]).take(alternating).dictionary_encode()
        return self._of_distinct(coded.dictionary)[coded.indices.to_numpy()].reshape(-1, 2)

    def exact(self, spellings: pa.Array) -> Numbers:
        """The id of each string as written. Its normal form gets none."""
        coded = spellings.dictionary_encode()
        return self._of_distinct(coded.dictionary)[coded.indices.to_numpy()]

    def _of_distinct(self, spellings: pa.Array) -> Numbers:
        with self._session.showing("spellings", _numbered(spellings)):
            found = self._session.table(_FIND_TERMS)
        ids = np.zeros(len(spellings) + 1, np.int32)  # and last, the highest in use
        ids[found["place"].to_numpy()] = found["ids"].to_numpy()
        if len(new := np.flatnonzero(ids[:-1] == 0)):
            capacity.check_id(int(ids[-1]) + len(new), "distinct spellings")
            ids[new] = ids[-1] + 1 + np.arange(len(new))
            self._session.insert(
                "terms", pa.table({"term_id": ids[new], "term": spellings.take(new)})
            )
        return ids[:-1]

    def labels(self, spellings: pa.Array) -> Numbers:
        """The id of each part of speech or relation. Each becomes a term too."""
        self.exact(spellings)
        with self._session.showing("spellings", _numbered(spellings)):
            self._session.run(_ADD_LABELS)
            return self._session.table(_FIND_LABELS)["ids"].to_numpy().astype(np.int32)


def _numbered(spellings: pa.Array) -> pa.Table:
    return pa.table({"place": np.arange(len(spellings)), "written": spellings})
