"""Applies one round's fixed list to a layer's documents."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import func, table

from colldb.ingest.merging.overlaps import winners
from colldb.ingest.merging.rewriting import Tokens, unit_ids
from colldb.ingest.text.stream import running_total
from colldb.options import Pairing
from colldb.query.sequences import placed_pairs
from colldb.query.view import CorpusView, Documents, stream_macro
from colldb.store import index
from colldb.store.lexicon import Lexicon
from colldb.store.session import Session
from colldb.store.steps import Query, Steps, column, macro, rows_of, sql

BATCH_BLOCKS = 16_000
MAX_LISTED_WORDS = 20
_EVERY_DOCUMENT = Documents(None, 0, 0)
_OF_WORDS = """
SELECT
    block_id, document_id, w.ids, b.sentence_starts, b.phrase_starts, w.tags, w.heads, w.relations,
    block_id::BIGINT * _internal.block_size() + 1 AS word_address, NULL::INTEGER[] AS offsets
FROM _internal.{macro}($name, 'document') AS w JOIN blocks AS b USING (block_id, document_id)
WHERE block_id BETWEEN $first AND $last
"""
_OF_UNITS = "FROM merged_blocks WHERE layer = $name AND block_id BETWEEN $first AND $last"


class Round:
    """`how` holds the options that pair tokens, or `listed` for expressions. The first round reads
    the base layer; a later one reads the layer's own blocks, and replaces them."""

    def __init__(
        self, session: Session, layer: str, base: str, number: int, how: dict[str, Any]
    ) -> None:
        self._session, self._layer, self._base, self._number = session, layer, base, number
        self._is_listed = how.get("listed", False)
        self._pairing = Pairing.parse(Pairing.pick(how))
        self._source = layer if number > 1 else base
        self._size = session.value("SELECT _internal.block_size()")
        self._lexicon = Lexicon(session, session.settings().get("lang"))
        ranked = session.rows("SELECT 0, 0 UNION ALL FROM _internal.headedness() ORDER BY 1")
        self._strengths = np.array([strength for _, strength in ranked])

    def apply(self, after_document: int) -> None:
        session = self._session
        steps = Steps()
        stream = self._text(steps, column("document_id") > after_document).stream
        ranges = rows_of(stream, func.min(column("block_id")), func.max(column("block_id")))
        documents = session.rows(
            steps.finish(ranges.group_by(column("document_id")).order_by(sql("1")))
        )
        first = None
        for place, (opening, closing) in enumerate(documents, 1):
            first = opening if first is None else first
            if closing - first >= BATCH_BLOCKS or place == len(documents):
                self._rewrite(first, closing)
                first = None
        if documents and self._number > 1:
            old = {"name": self._layer, "first": documents[0][0], "last": documents[-1][1]}
            session.run(f"DELETE {_OF_UNITS}", **old)
            index.delete(session, self._layer, documents[0][0], documents[-1][1])

    def _text(self, steps: Steps, *only: Any) -> CorpusView:
        within = self._pairing.within or "document"
        return CorpusView.of(steps, self._source, self._base, within, _EVERY_DOCUMENT, *only)

    def _candidates(self, first: int, last: int) -> Query:
        steps = Steps()
        view = self._text(steps, column("block_id").between(first, last))
        own = column("layer") == self._layer, column("round") == self._number
        listed = steps.add("listed", rows_of(table("merged_units")).where(*own))
        if self._is_listed:
            hits = macro("every_token", view.whole_stream(steps), 0, MAX_LISTED_WORDS)
            return steps.finish(
                rows_of(macro("listed_candidates", steps.add("hits", hits), listed))
            )
        met = placed_pairs(steps, view, self._pairing.pattern, self._pairing.relation)
        # A head and its dependent make a unit only side by side.
        met = steps.where(
            "touching", met, [sql("abs(distance) = 1")] * bool(self._pairing.relation)
        )
        return steps.finish(rows_of(macro("unit_candidates", met, listed)))

    def _rewrite(self, first: int, last: int) -> None:
        session = self._session
        query = _OF_UNITS if self._number > 1 else _OF_WORDS.format(macro=stream_macro(self._base))
        blocks = session.table(query, name=self._source, first=first, last=last)
        blocks = blocks.sort_by("block_id")
        tokens = Tokens.of(blocks)
        addresses, sizes, priorities = (
            c.to_numpy() for c in session.table(self._candidates(first, last))
        )
        block, place = np.divmod(addresses - 1, self._size)
        firsts = running_total(pc.list_value_length(blocks["ids"]).to_numpy())
        starts = firsts[np.searchsorted(blocks["block_id"].to_numpy(), block)] + place
        won = winners(starts, sizes, priorities, len(tokens))
        starts, sizes = starts[won], sizes[won]
        units = unit_ids(session, self._lexicon, tokens.columns["ids"], starts, sizes)
        self._write(tokens.joined(starts, sizes, units, self._strengths))

    def _write(self, tokens: Tokens) -> None:
        session = self._session
        last = session.value(
            "SELECT max(block_id) FROM merged_blocks WHERE layer = $n", n=self._layer
        )
        first = (last or 0) + 1
        rows = tokens.as_blocks(first, self._size)
        session.insert(
            "merged_blocks", rows.append_column("layer", pa.repeat(self._layer, len(rows)))
        )
        index.add(session, first, self._layer)
