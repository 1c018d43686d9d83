"""A layer's tokens in memory, a run of whole documents at a time.

In a batch, a token's *position* is its index in the arrays. In the database, its *address* is its
block's id times the block size, plus its place in the block.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.query.listing import ListedSpans
from colldb.query.spans import Spans
from colldb.query.tree import OWN, Gap
from colldb.query.view import CorpusView
from colldb.runtime.progress import stage
from colldb.runtime.waiting import Done
from colldb.store.executor import SqlExecutor
from colldb.text.stream import Numbers, running_total, runs

BATCH_TOKENS = 1 << 22

_DOCUMENTS = """
SELECT document_id, block_id, tokens FROM blocks JOIN catalogue USING (document_id)
WHERE position = 1 ORDER BY block_id
"""
_MERGED_DOCUMENTS = """
SELECT document_id, min(block_id) AS block_id, sum(len(ids))::BIGINT AS tokens
FROM merged_blocks WHERE layer = $layer GROUP BY document_id ORDER BY block_id
"""
_LABEL_TERMS = "SELECT label_id, term_id FROM labels JOIN terms ON term = label"
_CONTRACTIONS = """
SELECT address FROM contractions
WHERE $term IN (word_id, form_id) AND size = $size AND address BETWEEN $first AND $last
ORDER BY address
"""
# The word before or after each gap that fits. A document's last block has a gap after its words.
_BESIDE_GAPS = """
SELECT block_id::BIGINT * $size + place - $is_after::INTEGER
FROM (
    SELECT *, unnest(texts) AS gap, generate_subscripts(texts, 1) AS place
    FROM (
        SELECT block_id, position, len(words) AS tokens, string_split(gaps, chr(31)) AS texts
        FROM blocks WHERE {blocks} AND contains(gaps, $sign)
    )
)
WHERE regexp_matches(gap, $pattern) AND if($is_after, position + place > 2, place <= tokens)
"""
# The units that begin or end with those words.
_UNITS_BESIDE_GAPS = """
SELECT block_id::BIGINT * $size + place
FROM (
    SELECT *, generate_subscripts(ids, 1) AS place FROM merged_blocks WHERE layer = $layer AND {blocks}
)
WHERE word_address + if($is_after, offsets[place + 1] - 1, offsets[place]) IN ({words})
"""
_LABELLED = {"pos": "tags", "deprel": "relations"}


@dataclass(frozen=True)
class Layout:
    """Where documents lie, in the order of their blocks."""

    ids: Numbers
    addresses: Numbers  # of each one's first token
    sizes: Numbers

    @classmethod
    def of(cls, executor: SqlExecutor, view: CorpusView) -> Self:
        if view.is_merged:
            found = executor.table(_MERGED_DOCUMENTS, layer=view.layer)
        else:
            found = executor.table(_DOCUMENTS)
        ids, blocks, sizes = (part.to_numpy() for part in found.columns)
        return cls(ids, blocks.astype(np.int64) * block_size(executor) + 1, sizes)

    def __getitem__(self, chosen: slice) -> "Layout":
        return Layout(self.ids[chosen], self.addresses[chosen], self.sizes[chosen])

    @property
    def nbytes(self) -> int:
        return self.ids.nbytes + self.addresses.nbytes + self.sizes.nbytes


def block_size(executor: SqlExecutor) -> int:
    return executor.facts("SELECT _internal.block_size()")[0][0]


def missing_value(executor: SqlExecutor) -> int:
    """The id of `_`."""
    return executor.facts("SELECT coalesce(max(term_id), 0) FROM terms WHERE term = '_'")[0][0]


def layout_of(executor: SqlExecutor, view: CorpusView) -> Layout:
    key = "layout", view.layer if view.is_merged else ""
    return executor.remembered(key, lambda: Layout.of(executor, view))


def has_spans(executor: SqlExecutor, spans: Spans, layout: Layout) -> Numbers:
    """Whether each of a layout's documents holds any of the spans."""
    if spans.is_everything:
        return np.ones(len(layout.ids), bool)
    chosen = executor.remembered(("chosen", spans), lambda: executor.table(spans.document_ids()))
    return np.isin(layout.ids, chosen[0].to_numpy())


def portions(sizes: Numbers, about: int) -> list[slice]:
    """Runs of items whose sizes add up to about so much."""
    starts = running_total(sizes)[:-1]
    wanted = np.arange(0, starts[-1] + 1, about) if len(starts) else starts
    cuts = [*np.unique(np.searchsorted(starts, wanted)).tolist(), len(starts)]
    return list(map(slice, cuts, cuts[1:]))


def batches(
    executor: SqlExecutor, view: CorpusView, after_document: int = 0, doing: str = "Searching"
) -> Iterator["Batch"]:
    """Those that hold any of the view's documents. Each reads its tokens when they are needed."""
    layout = layout_of(executor, view)
    layout = layout[np.searchsorted(layout.ids, after_document, "right") :]
    is_chosen = has_spans(executor, view.spans, layout)
    parts = [part for part in portions(layout.sizes, BATCH_TOKENS) if is_chosen[part].any()]
    for part in stage(doing, parts):
        yield Batch(executor, view, layout[part], is_chosen[part])


class _Tiles(NamedTuple):
    """A batch's positions in runs, each of which lies in one span or in none."""

    firsts: Numbers
    units: Numbers  # -1 outside the spans
    edges: Numbers  # the positions before which a document or a span has an edge, and the length

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self)


class Batch:
    def __init__(
        self, executor: SqlExecutor, view: CorpusView, layout: Layout, is_chosen: Numbers
    ) -> None:
        self._executor, self._view, self.layout = executor, view, layout
        self._is_chosen = is_chosen  # whether each document holds any of the spans
        self.firsts = running_total(layout.sizes)  # each document's first position, and the length
        self._shifts = layout.addresses - self.firsts[:-1]
        self.first_address = int(layout.addresses[0])
        self.last_address = int(layout.addresses[-1] + layout.sizes[-1] - 1)
        self._held: dict[tuple[Hashable, ...], Any] = {}

    def __len__(self) -> int:
        return int(self.firsts[-1])

    @property
    def blocks(self) -> tuple[int, int]:
        """The ids of the first and the last."""
        size = block_size(self._executor)
        return (self.first_address - 1) // size, (self.last_address - 1) // size

    @property
    def missing(self) -> int:
        return missing_value(self._executor)

    @cached_property
    def _tiles(self) -> _Tiles:
        spans = self._view.spans
        if (listed := spans.listed) and len(listed.first):
            return self._kept(("tiles", spans), lambda: self._tiled(listed))
        units = np.where(self._is_chosen, self.layout.ids, np.int32(-1))
        return _Tiles(self.firsts[:-1], units, self.firsts)

    def _tiled(self, listed: ListedSpans) -> _Tiles:
        layout, firsts, first, last = self.layout, self.firsts[:-1], listed.first, listed.last
        here = slice(*np.searchsorted(first, [self.first_address, self.last_address + 1]))
        cuts = np.concatenate([first[here], last[max(here.start - 1, 0) : here.stop] + 1])
        cuts = cuts[cuts >= self.first_address]
        is_here = cuts < (layout.addresses + layout.sizes)[places_among(layout.addresses, cuts)]
        # A stable sort merges these ordered runs many times sooner than `np.union1d` does.
        tiles = np.sort(np.concatenate([firsts, self.positions(cuts[is_here])]), kind="stable")
        tiles = tiles[np.diff(tiles, prepend=-1) > 0]
        addresses = self.addresses(tiles)
        spans = np.searchsorted(first, addresses, "right") - 1
        is_inside = (spans >= 0) & (addresses <= last[spans])
        units = np.where(is_inside, listed.unit_id[spans], -1).astype(np.int32)
        is_edge = ~is_inside | listed.is_edge[spans]
        is_edge[np.searchsorted(tiles, firsts)] = True
        return _Tiles(tiles, units, np.append(tiles[is_edge], len(self)))

    def in_spans(self) -> Numbers:
        """Whether each position is, as a new array."""
        return np.repeat(self._tiles.units >= 0, np.diff(self._tiles.firsts, append=len(self)))

    def only_in_spans(self, positions: Numbers) -> Numbers:
        if (self._tiles.units >= 0).all():
            return positions
        return positions[self.unit_ids(positions) >= 0]

    def unit_ids(self, positions: Numbers) -> Numbers:
        return self._tiles.units[places_among(self._tiles.firsts, positions)]

    def documents(self, positions: Numbers) -> Numbers:
        """For each position, its document's place in the layout."""
        return places_among(self.firsts[:-1], positions)

    def document_ids(self, positions: Numbers) -> Numbers:
        return self.layout.ids[self.documents(positions)]

    def addresses(self, positions: Numbers) -> Numbers:
        return positions + self._shifts[self.documents(positions)]

    def positions(self, addresses: Numbers) -> Numbers:
        shifts = self._shifts[places_among(self.layout.addresses, addresses)]
        return (addresses - shifts).astype(np.int32)

    def bounds(self, positions: Numbers, within: str) -> tuple[Numbers, Numbers]:
        """The first and the last position of the span, sentence or phrase of each token."""
        firsts = self._tiles.edges if within == "document" else np.flatnonzero(self.starts(within))
        places = places_among(firsts[:-1], positions)
        return firsts[:-1].astype(np.int32)[places], (firsts[1:] - 1).astype(np.int32)[places]

    def starts(self, within: str) -> Numbers:
        """Whether a span, or also a sentence or phrase, starts at each position. One does past the
        last."""
        if ("edges", within) not in self._held:
            if within == "document":
                starts = np.zeros(len(self) + 1, bool)
            else:
                starts = self._kept(("starts", within), lambda: self._read_starts(within))
            if not starts[self._tiles.edges].all():
                starts = starts.copy()
                starts[self._tiles.edges] = True
            self._held["edges", within] = starts
        return self._held["edges", within]

    def values(self, attribute: str = OWN) -> Numbers:
        """Each token's term id."""
        if attribute == OWN and not self._view.is_merged:
            return self._layer(self._view.layer)
        return self._kept(("values", attribute), lambda: self._read_values(attribute))

    def is_cased(self) -> Numbers:
        """Whether each token's form differs from its word. This reads neither."""
        return self._kept(("is_cased",), self._read_is_cased)

    def ids(self, *, is_tagged: bool, at: Numbers, width: int = 1) -> Numbers:
        """The ids that counts go by, of `width` tokens from each position. They may hold more, as in
        `CorpusView.tagged`."""
        own = _taken(self.values(), at, width)
        if not is_tagged:
            return own
        if self._view.collocate_layer:
            tags = self._layer(self._view.collocate_layer)
        else:
            tags = self._kept(("tags",), lambda: self._read_column("tags"))
        return own + (_taken(tags, at, width).astype(np.int64) << 32)

    def heads(self) -> Numbers:
        """The position of each token's head less its own; 0 for none, or for one past an edge."""
        offsets = self._kept(("heads",), lambda: self._read_column("heads"))
        if self._view.spans.has_inner_edges and ("own heads",) not in self._held:
            spans = np.cumsum(self.starts("document")[:-1])
            self._held["own heads",] = offsets * (spans[np.arange(len(self)) + offsets] == spans)
        return self._held.get(("own heads",), offsets)

    def contractions(self, term_id: int, size: int) -> Numbers:
        """The first positions of those that are written as one term, and have so many tokens."""
        ends = {"first": self.first_address, "last": self.last_address}
        found = self._executor.table(_CONTRACTIONS, term=term_id, size=size, **ends)
        return self.positions(found[0].to_numpy())

    def gaps(self, gap: Gap, *, is_after: bool) -> Numbers:
        """The positions before which such a gap stands: after a token of the same document, or else
        before one."""

        def read() -> Numbers:
            size = block_size(self._executor)
            values = {"size": size, "is_after": is_after, "sign": gap.sign, "pattern": gap.pattern}
            query = _BESIDE_GAPS.format(blocks=self._own_blocks())
            if self._view.is_merged:
                words = _BESIDE_GAPS.format(blocks="true")
                query = _UNITS_BESIDE_GAPS.format(blocks=self._own_blocks(), words=words)
                values["layer"] = self._view.layer
            addresses = np.sort(self._executor.table(query, **values)[0].to_numpy())
            # The word before an excerpt's first gap lies outside it.
            starts, ends = self.layout.addresses, self.layout.addresses + self.layout.sizes
            is_inside = starts.searchsorted(addresses, "right") > ends.searchsorted(
                addresses, "right"
            )
            return self.positions(addresses[is_inside]) + is_after

        return self._kept(("gaps", gap.pattern, "after" if is_after else "before"), read)

    def _layer(self, name: str) -> Numbers:
        """In a layer, unlike in CQL, a token that has no lemma stands for itself."""
        if name not in ("lemma", "cased_lemma"):
            return self.values(name)

        def read() -> Numbers:
            lemmas = self._read_column("lemmas") if name == "lemma" else self._read_attribute(name)
            return np.where(lemmas, lemmas, self.values("word" if name == "lemma" else "form"))

        return self._kept(("layer", name), read)

    def _kept(self, key: tuple[Hashable, ...], read: Callable[[], Done]) -> Done:
        if key not in self._held:
            layer = self._view.layer if self._view.is_merged else ""
            self._held[key] = self._executor.remembered((*key, layer, self._name), read)
        return self._held[key]

    @cached_property
    def _name(self) -> Hashable:
        """What tells its tokens from those of any other batch of the layer."""
        return self.first_address, self.last_address

    def _read_values(self, attribute: str) -> Numbers:
        if attribute in _LABELLED:
            labels, terms = (part.to_numpy() for part in self._executor.table(_LABEL_TERMS))
            term_of = np.full(labels.max(initial=0) + 1, self.missing, np.int32)
            term_of[labels] = terms
            return term_of[self._read_column(_LABELLED[attribute])]
        if self._view.is_merged and attribute == "tag":
            return self.values("pos")
        if self._view.is_merged:
            return self._read_column("ids")
        if attribute == "word":
            return self._read_column("words")
        if attribute == "form":
            return self._read_forms()
        if attribute == "lemma":
            return self._read_lemmas()
        if attribute == "tag":
            fine = self._read_attribute("xpos")
            return np.where(fine, fine, self.values("pos"))
        ids = self._read_attribute(attribute)
        return np.where(ids, ids, np.int32(self.missing))

    def _read_forms(self) -> Numbers:
        found = self._rows("words, cased_at, cased")
        forms = self._spread(found, "words")
        forms[self._places(found, "cased_at")] = _flat(found["cased"])
        return forms

    def _read_is_cased(self) -> Numbers:
        is_cased = np.zeros(len(self), bool)
        is_cased[self._places(self._rows("cased_at"), "cased_at")] = True
        return is_cased

    def _read_lemmas(self) -> Numbers:
        lemmas, annotated = self._read_column("lemmas"), self._read_attribute("cased_lemma")
        is_given = annotated if annotated.any() else lemmas  # format 1 did not tell
        return np.where(is_given, lemmas, np.int32(self.missing))

    def _read_starts(self, within: str) -> Numbers:
        starts = np.zeros(len(self) + 1, bool)
        starts[self.firsts] = True
        starts[self._places(self._rows(f"{within}_starts"), f"{within}_starts")] = True
        return starts

    def _read_column(self, name: str) -> Numbers:
        return self._spread(self._rows(name), name)

    def _read_attribute(self, name: str) -> Numbers:
        return self._spread(self._rows("ids", "token_attributes", attribute=name), "ids")

    def _rows(self, columns: str, table: str = "blocks", **having: str) -> pa.Table:
        if self._view.is_merged and table == "blocks":
            table, having = "merged_blocks", {"layer": self._view.layer}
        query = f"SELECT block_id, {columns} FROM {table} WHERE {self._own_blocks()}"
        query += "".join(f" AND {name} = ${name}" for name in having)
        found = self._executor.table(query, **having)
        is_in_order = (np.diff(found["block_id"].to_numpy()) > 0).all()
        return found if is_in_order else found.sort_by("block_id")

    def _own_blocks(self) -> str:
        first, last = self.blocks
        return f"block_id BETWEEN {first} AND {last}"

    def _block_firsts(self, found: pa.Table) -> Numbers:
        size = block_size(self._executor)
        return self.positions(found["block_id"].to_numpy().astype(np.int64) * size + 1)

    def _spread(self, found: pa.Table, name: str) -> Numbers:
        """A list for each block as one array, with 0 where a block has none."""
        given = _flat(found[name])
        if len(given) == len(self):
            return given
        values = np.zeros(len(self), np.int32)
        values[runs(self._block_firsts(found), _lengths(found[name]))] = given
        return values

    def _places(self, found: pa.Table, name: str) -> Numbers:
        """Lists of places in blocks as positions."""
        return np.repeat(self._block_firsts(found), _lengths(found[name])) + _flat(found[name]) - 1


def _taken(values: Numbers, starts: Numbers, width: int) -> Numbers:
    """So many values from each start, in a row."""
    if width == 1:
        return values.take(starts)
    # As one item each, they are copied several times sooner than one by one.
    item = np.dtype((np.void, width * values.itemsize))
    windows: Numbers = np.ndarray(len(values) - width + 1, item, values, strides=values.strides)
    return windows[starts].view(values.dtype)


def _flat(lists: pa.ChunkedArray) -> Numbers:
    parts = [chunk.flatten().to_numpy() for chunk in lists.chunks]
    return np.concatenate(parts) if parts else np.zeros(0, np.int32)


def _lengths(lists: pa.ChunkedArray) -> Numbers:
    return pc.list_value_length(lists).fill_null(0).to_numpy()


def places_among(firsts: Numbers, values: Numbers) -> Numbers:
    """For each value, the last of some ascending numbers that is not above it."""
    if len(values) > 8 * len(firsts) and (values[1:] >= values[:-1]).all():
        cuts = np.searchsorted(values, firsts.astype(values.dtype))
        return np.repeat(np.arange(len(firsts)), np.diff(cuts, append=len(values)))
    return np.searchsorted(firsts, values, "right") - 1
