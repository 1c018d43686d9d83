"""A merged layer's units, and how often each is used."""

import operator

import numpy as np
import pyarrow as pa

from colldb.build.merging.candidates import ListedExpressions
from colldb.query.batches import Batch, batches
from colldb.query.layers import merged_layers
from colldb.query.spans import Spans
from colldb.query.view import CorpusView
from colldb.runtime.waiting import ahead
from colldb.store.session import Session
from colldb.store.steps import Steps
from colldb.text.stream import Numbers, lists, running_total, runs

_UNITS = """
WITH sized AS (
    SELECT
        unnest(ids) AS term_id, word_address + unnest(offsets[:-2]) AS address,
        unnest(offsets[2:]) - unnest(offsets[:-2]) AS words
    FROM merged_blocks WHERE layer = $name
),
counted AS (
    SELECT term_id, max(words) AS words, count(*) AS freq, max_by(address, words) AS address
    FROM sized WHERE words > 1 GROUP BY 1
)
SELECT term AS unit, words, freq, address FROM counted JOIN terms USING (term_id)
ORDER BY freq DESC, unit
"""


def units_of(session: Session, name: str) -> pa.Table:
    """`unit, words, freq, uses`. `freq` counts the unit as a token of the layer, and `uses` its
    words in a row in the base layer, as a concordance does."""
    units = session.table(_UNITS, name=name)
    uses = np.zeros(len(units) + 1, np.int64)  # by a unit's number, from 1
    if len(units):
        base = merged_layers(session)[name]
        view = CorpusView.unchecked(Steps(), Spans(base), base, "document")
        listed = pa.concat_tables(_spelt(units, batch) for batch in batches(session, view))
        searches = map(ListedExpressions(view, listed).search_of, batches(session, view))
        for candidates in ahead(operator.call, searches, 1):
            uses += np.bincount(candidates.priorities, minlength=len(uses))
    return units.drop_columns("address").append_column("uses", pa.array(uses[1:]))


def _spelt(units: pa.Table, batch: Batch) -> pa.Table:
    """The words of the units whose `address` is in a batch, with the units' numbers."""
    addresses: Numbers = units["address"].to_numpy()
    here = np.flatnonzero((addresses >= batch.first_address) & (addresses <= batch.last_address))
    sizes = units["words"].to_numpy()[here]
    ids = batch.values()[runs(batch.positions(addresses[here]), sizes)]
    return pa.table({"parts": lists(ids, running_total(sizes)), "priority": here + 1})
