"""Writes the regions of a token stream: those that its marks open and close, and plain paragraphs."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.errors import DataError
from colldb.store.session import Session
from colldb.text import marks
from colldb.text.breaks import PARAGRAPH_END
from colldb.text.stream import RUNNING_TEXT, SENTENCE, Numbers, offsets_and_bytes

MAX_KINDS, MAX_ATTRIBUTES, MAX_DEPTH = 1000, 1000, 10_000
_ROWS = pa.schema(
    {"document_id": pa.int32(), "kind": pa.string()}
    | dict.fromkeys(("position", "length", "depth"), pa.int32())
    | {"attributes": pa.map_(pa.string(), pa.string())}
)
_ORDER = [(name, "ascending") for name in ("kind", "document_id", "position", "depth")]


class _Open(NamedTuple):
    mark: marks.Mark
    before: int  # tokens of its document
    depth: int


class _Places(NamedTuple):
    """Where a table's rows lie."""

    ends: Numbers  # the rows that close documents
    firsts: Numbers  # each document's first row. The first one's may lie in an earlier table
    first_id: int

    def of(self, rows: Numbers) -> tuple[Numbers, Numbers]:
        """For each row, its document's place in the table, and that one's tokens before it."""
        documents = np.searchsorted(self.ends, rows)
        return documents, rows - self.firsts[documents]


class RegionWriter:
    def __init__(self, session: Session, first_document: int) -> None:
        self._session = session
        # Of the open document:
        self._document, self._tokens, self._has_own_paragraphs = first_document, 0, False
        self._paragraph: list[int] = []  # the tokens before its open paragraph, if it has one
        self._open: list[_Open] = []
        self._names: dict[str, set[str]] = defaultdict(set)

    def write(self, table: pa.Table) -> pa.Array:
        """Returns the table's gaps without their marks."""
        gaps = table["gap"].chunk(0)
        ends = np.flatnonzero(table["form"].chunk(0).is_null().to_numpy(zero_copy_only=False))
        places = _Places(ends, np.concatenate([[-self._tokens], ends + 1]), self._document)
        offsets, data = offsets_and_bytes(gaps)
        found = np.flatnonzero(data[offsets[0] : offsets[-1]] == ord(marks.END)) + offsets[0]
        marked = np.unique(np.searchsorted(offsets, found, "right") - 1)

        written = gaps.take(marked)
        parts = [self._marked(places, marked, written.to_pylist())]
        if len(marked):
            gaps = pc.replace_substring_regex(gaps, marks.PATTERN, "")
        if table.schema.metadata == RUNNING_TEXT:
            is_plain = pc.match_substring(written, marks.PLAIN_PARAGRAPHS)
            own = marked[~is_plain.to_numpy(zero_copy_only=False)]
            parts.append(self._paragraphs(places, own, gaps, table["level"].to_numpy()))
        for rows in filter(len, parts):
            self._session.insert("stored_regions", rows)
        self._document += len(ends)
        self._tokens = len(table) - int(places.firsts[-1])
        return gaps

    def _marked(self, places: _Places, rows: Numbers, gaps: list[str]) -> pa.Table:
        closed: list[tuple[object, ...]] = []
        sizes = (places.ends - places.firsts[:-1]).tolist()

        def close(regions: list[_Open], document: int, tokens: int) -> None:
            for (kind, _, attributes), before, depth in regions:
                if tokens > before and (attributes or kind != "s"):
                    extent = before + 1, tokens - before, depth
                    closed.append((places.first_id + document, kind, *extent, attributes or None))

        current = 0
        for gap, document, before in zip(
            gaps, *map(np.ndarray.tolist, places.of(rows)), strict=True
        ):
            if document != current:
                close(self._open, current, sizes[current])
                current, self._open = document, []
            for mark in marks.found_in(gap):
                close(self._follow(mark, before), document, before)
        if current < len(sizes):
            close(self._open, current, sizes[current])
            self._open = []
        if not closed:
            return _ROWS.empty_table()
        return pa.table(list(zip(*closed, strict=True)), schema=_ROWS).sort_by(_ORDER)

    def _follow(self, mark: marks.Mark, before: int) -> list[_Open]:
        """Returns the region that a mark closes, if any."""
        if mark.attributes is None:
            for place in reversed(range(len(self._open))):
                if self._open[place].mark[:2] == mark[:2]:
                    return [self._open.pop(place)]
            return []
        self._open.append(_Open(mark, before, len(self._open)))
        self._names[mark.kind].update(mark.attributes)
        for number, most, what in (
            (len(self._open), MAX_DEPTH, "regions may be open at once"),
            (len(self._names), MAX_KINDS, "kinds of region may come in one load"),
            (len(self._names[mark.kind]), MAX_ATTRIBUTES, "attributes may describe one kind"),
        ):
            if number > most:
                raise DataError(f"At most {most:,} {what}, and a <{mark.kind[:40]}> is one more.")
        return []

    def _paragraphs(
        self, places: _Places, marked: Numbers, gaps: pa.Array, levels: Numbers
    ) -> pa.Table:
        """Those that empty lines end, in the documents that do not start with a mark."""
        has_own = np.isin(places.firsts, marked)
        has_own[0] |= self._tokens > 0 and self._has_own_paragraphs
        self._has_own_paragraphs = has_own[-1]

        sentences = np.flatnonzero(levels == SENTENCE)
        distinct = gaps.take(sentences).dictionary_encode()
        is_break = [bool(PARAGRAPH_END.search(gap)) for gap in distinct.dictionary.to_pylist()]
        is_edge = np.zeros(len(levels) + 1, bool)
        is_edge[sentences[np.array(is_break, bool)[distinct.indices.to_numpy()]]] = True
        is_edge[places.firsts[places.firsts >= 0]] = is_edge[places.ends] = True
        carried = np.array(self._paragraph, np.int64) + places.firsts[0]
        documents, before = places.of(np.concatenate([carried, np.flatnonzero(is_edge[:-1])]))

        self._paragraph = before[documents == len(places.ends)][-1:].tolist()
        whole = np.flatnonzero((documents[:-1] == documents[1:]) & ~has_own[documents[:-1]])
        return pa.table(
            {
                "document_id": documents[whole] + places.first_id,
                "kind": pa.repeat("p", len(whole)),
                "position": before[whole] + 1,
                "length": before[whole + 1] - before[whole],
                "depth": np.zeros(len(whole), np.int32),
            }
        )
