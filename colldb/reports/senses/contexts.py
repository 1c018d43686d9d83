"""The words around hits, as arrays with a row a hit and a column a distance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np
import pyarrow as pa

from colldb.query.batches import Batch
from colldb.query.hits import Hits
from colldb.query.view import CorpusView
from colldb.text.stream import Numbers

WIDTH = 25  # words on each side that tell a hit's topic
REACH = 5  # words on each side that count as collocates
DISTANCES = np.array([*range(-WIDTH, 0), *range(1, WIDTH + 1)], np.int32)
_HITS_AT_ONCE = 4096


@dataclass(frozen=True)
class Contexts:
    documents: Numbers
    addresses: Numbers
    ids: Numbers  # of terms; 0 past the context's end, and where another hit starts
    in_sentence: Numbers
    is_capitalised: Numbers

    def __len__(self) -> int:
        return len(self.ids)

    @classmethod
    def joined(cls, parts: Sequence["Contexts"]) -> "Contexts":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def tokens(self) -> pa.Table:
        """A row to each word of each context."""
        hit, place = np.nonzero(self.ids)
        return pa.table(
            {
                "hit": hit,
                "document_id": self.documents[hit],
                "distance": DISTANCES[place],
                "term_id": self.ids[hit, place],
                "in_sentence": self.in_sentence[hit, place],
                "is_capitalised": self.is_capitalised[hit, place],
            }
        )


def capitalised(view: CorpusView, batch: Batch, positions: Numbers) -> Numbers:
    if view.is_merged:  # it has no forms
        return np.zeros(positions.shape, bool)
    return batch.is_cased()[positions]


def contexts_of(view: CorpusView, hits: Hits, chosen: Numbers) -> Iterator[Contexts]:
    """Those of the `chosen` among all the hits of a batch, some at a time. A context ends with its
    span, and before a sentence that has a hit of its own."""
    batch = hits.batch
    opening, closing = batch.bounds(hits.first, "sentence")
    before = np.searchsorted(hits.first, opening) - 1
    after = np.searchsorted(hits.first, closing, "right")
    low, high = batch.bounds(hits.first, "document")
    low = np.maximum(low, np.append(closing + 1, 0)[before])
    high = np.minimum(high, np.append(opening - 1, len(batch))[after])
    starts_a_hit = np.zeros(len(batch), bool)
    starts_a_hit[hits.first] = True
    for start in range(0, len(chosen), _HITS_AT_ONCE):
        rows = chosen[start : start + _HITS_AT_ONCE]
        at = np.where(DISTANCES < 0, hits.first[rows, None], hits.last[rows, None]) + DISTANCES
        inside = np.clip(at, low[rows, None], high[rows, None])
        yield Contexts(
            batch.document_ids(hits.first[rows]),
            batch.addresses(hits.first[rows]),
            np.where((at == inside) & ~starts_a_hit[inside], batch.values()[inside], 0),
            (opening[rows, None] <= at) & (at <= closing[rows, None]),
            capitalised(view, batch, inside),
        )
