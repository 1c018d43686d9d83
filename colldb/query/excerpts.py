"""The blocks around a few places, which is all that a rare word or phrase needs of the text."""

from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from hashlib import blake2b

import numpy as np

from colldb.query.batches import (
    BATCH_TOKENS,
    Batch,
    Layout,
    block_size,
    has_spans,
    layout_of,
    places_among,
    portions,
)
from colldb.query.view import CorpusView
from colldb.store.executor import SqlExecutor
from colldb.text.stream import Numbers, runs

TOKENS_A_PLACE = 4_000  # are read in a row while one block is fetched
_BLOCKS_AT_ONCE = 2_000  # DuckDB uses an index for at most 2,048 rows
_BYTES_A_TOKEN = 4
_HAS_INDEX = "SELECT 1 FROM duckdb_indexes() WHERE index_name = 'blocks_by_id'"


class Excerpts(Batch):
    """Runs of blocks, each in a document's place. So only what is well inside one is as in the text."""

    @cached_property
    def _name(self) -> Hashable:
        return blake2b(self.layout.addresses.tobytes() + self.layout.sizes.tobytes()).digest()

    def _own_blocks(self) -> str:
        _fetches(self._executor)[self._view.layer] += 1
        size = block_size(self._executor)
        ids = runs(self.layout.addresses // size, -(-self.layout.sizes // size))
        listed = f"'{ids.tolist()}'::INTEGER[]"
        if self._executor.facts(_HAS_INDEX):
            return f"block_id IN {listed}"
        return f"block_id IN (SELECT unnest({listed}))"  # a scan is quicker for a join


def _fetches(executor: SqlExecutor) -> Counter[str]:
    """For each layer, how often an open corpus has read excerpts."""
    return executor.remembered("fetches", Counter)


def most_places(executor: SqlExecutor, view: CorpusView) -> int:
    """Around how many places excerpts are read sooner than whole batches. A fetch costs about as
    much as a batch, which then serves every word. So a corpus that is asked again and again turns to
    those, if it can keep them."""
    tokens = int(layout_of(executor, view).sizes.sum())
    is_busy = 2 * _fetches(executor)[view.layer] > tokens / BATCH_TOKENS
    if is_busy and tokens * _BYTES_A_TOKEN < executor.spare_bytes:
        return 0
    return tokens // TOKENS_A_PLACE


def excerpts(
    executor: SqlExecutor, view: CorpusView, addresses: Numbers, reach: int
) -> list[Batch]:
    """They hold all the tokens within `reach` of some ascending addresses, in their documents."""
    if not len(addresses):
        return []
    whole, size = layout_of(executor, view), block_size(executor)
    documents = places_among(whole.addresses, addresses)
    opening = whole.addresses[documents]
    first = np.maximum((addresses - reach - 1) // size * size + 1, opening)
    last = np.minimum(-(-(addresses + reach) // size) * size, opening + whole.sizes[documents] - 1)

    is_apart = first[1:] > last[:-1]
    starts, ends = np.append(True, is_apart), np.append(is_apart, True)
    layout = Layout(whole.ids[documents[starts]], first[starts], last[ends] - first[starts] + 1)
    is_chosen = has_spans(executor, view.spans, layout)
    return [
        Excerpts(executor, view, layout[part], is_chosen[part])
        for part in portions(-(-layout.sizes // size), _BLOCKS_AT_ONCE)
        if is_chosen[part].any()
    ]
