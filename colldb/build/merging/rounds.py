"""Applies one round's fixed list to a layer's documents."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from colldb.build.merging.candidates import CandidateSearch, ListedExpressions, ListedPairs
from colldb.build.merging.overlaps import winners
from colldb.build.merging.rewriting import Tokens, unit_ids
from colldb.query.batches import Batch, batches
from colldb.query.layers import stream_macro
from colldb.query.spans import Spans
from colldb.query.view import CorpusView, kind_within
from colldb.runtime.waiting import ahead
from colldb.store import index
from colldb.store.lexicon import Lexicon
from colldb.store.session import Session
from colldb.store.steps import Steps
from colldb.text.stream import Numbers

_OF_WORDS = """
SELECT
    block_id, document_id, w.ids, b.sentence_starts, b.phrase_starts, w.tags, w.heads, w.relations,
    block_id::BIGINT * _internal.block_size() + 1 AS word_address, NULL::INTEGER[] AS offsets
FROM _internal.{macro}($name, 'document') AS w JOIN blocks AS b USING (block_id, document_id)
WHERE block_id BETWEEN $first AND $last
"""
_LISTED = "SELECT parts, priority FROM merged_units WHERE layer = $name AND round = $number"
_NUMBERED = """
SELECT parts, rowid + 1 AS priority FROM merged_units WHERE layer = $name AND round = $number
"""
_DROP_UNMET = """
DELETE FROM merged_units WHERE layer = $name AND round = $number AND rowid + 1 NOT IN (FROM met)
"""
_OF_UNITS = "FROM merged_blocks WHERE layer = $name AND block_id BETWEEN $first AND $last"


class Chosen(NamedTuple):
    """A batch's tokens, and the candidates of them to join."""

    tokens: Tokens
    starts: Numbers
    sizes: Numbers


class Round:
    """`how` holds the options that pair tokens, or `listed` for expressions. The first round reads
    the base layer; a later one reads the layer's own blocks, and replaces them."""

    def __init__(
        self, session: Session, layer: str, base: str, number: int, how: dict[str, Any]
    ) -> None:
        self._session, self._layer, self._base, self._number = session, layer, base, number
        self._how = how
        self._source = layer if number > 1 else base
        self._size = session.value("SELECT _internal.block_size()")
        self._lexicon = Lexicon(session, session.settings().get("lang"))
        ranked = session.rows("SELECT 0, 0 UNION ALL FROM _internal.headedness() ORDER BY 1")
        self._strengths = np.zeros(ranked[-1][0] + 1, int)  # by label id
        for label_id, strength in ranked:
            self._strengths[label_id] = strength

    def _view(self) -> CorpusView:
        within = self._how.get("within") or "document"
        spans = Spans(self._source, is_merged=self._source != self._base)
        if kind := kind_within(self._session, within, strict=False):
            spans, within = spans.cut_at(self._session, kind), "document"
        return CorpusView.unchecked(Steps(), spans, self._base, within)

    def drop_unmet_pairs(self) -> None:
        """Before `apply`: take the pairs that the text does not have off a ranked list."""
        if self._how.get("listed"):
            return
        session, view = self._session, self._view()
        # With its number in place of its priority, each candidate tells which entry it is.
        numbered = session.table(_NUMBERED, name=self._layer, number=self._number)
        finder = ListedPairs(session, view, self._how, numbered)
        met = np.zeros(0, np.int64)
        for batch in batches(session, view):
            met = np.union1d(met, finder.search_of(batch)().priorities)
        with session.showing("met", pa.table({"entry": met})):
            session.run(_DROP_UNMET, name=self._layer, number=self._number)

    def apply(self, after_document: int) -> None:
        session, view = self._session, self._view()
        listed = session.table(_LISTED, name=self._layer, number=self._number)
        finder: ListedExpressions | ListedPairs
        if self._how.get("listed"):
            finder = ListedExpressions(view, listed)
        else:
            finder = ListedPairs(session, view, self._how, listed)
        read: list[int] = []

        def readings() -> Iterator[tuple[CandidateSearch, pa.Table]]:
            for batch in batches(session, view, after_document, f"Merging, round {self._number}"):
                read.extend(batch.blocks)
                yield finder.search_of(batch), self._blocks_of(batch)

        # Only this thread may use the session. Others work on the arrays meanwhile.
        named = map(self._with_units, ahead(_chosen, readings(), 1))
        for rows in ahead(self._joined, named, 1):
            self._write(rows)
        if read and self._number > 1:
            session.run(f"DELETE {_OF_UNITS}", name=self._layer, first=read[0], last=read[-1])
            index.delete(session, self._layer, read[0], read[-1])

    def _blocks_of(self, batch: Batch) -> pa.Table:
        first, last = batch.blocks
        query = _OF_UNITS if self._number > 1 else _OF_WORDS.format(macro=stream_macro(self._base))
        return self._session.table(query, name=self._source, first=first, last=last)

    def _with_units(self, chosen: Chosen) -> tuple[Chosen, Numbers]:
        ids = chosen.tokens.columns["ids"]
        return chosen, unit_ids(self._session, self._lexicon, ids, chosen.starts, chosen.sizes)

    def _joined(self, named: tuple[Chosen, Numbers]) -> pa.Table:
        (tokens, starts, sizes), units = named
        return tokens.joined(starts, sizes, units, self._strengths).as_blocks(self._size)

    def _write(self, rows: pa.Table) -> None:
        session = self._session
        last = session.value(
            "SELECT max(block_id) FROM merged_blocks WHERE layer = $n", n=self._layer
        )
        first = (last or 0) + 1
        rows = rows.append_column("block_id", pa.array(np.arange(len(rows)) + first))
        session.insert(
            "merged_blocks", rows.append_column("layer", pa.repeat(self._layer, len(rows)))
        )
        index.add(session, first, self._layer)


def _chosen(reading: tuple[CandidateSearch, pa.Table]) -> Chosen:
    search, blocks = reading
    candidates, tokens = search(), Tokens.of(blocks.sort_by("block_id"))
    won = winners(*candidates, len(tokens))
    return Chosen(tokens, candidates.starts[won], candidates.sizes[won])
