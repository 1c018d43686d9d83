"""Spans that are listed one by one, and the ways to cut, divide and choose among them."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from colldb.query.regions import Extents
from colldb.text.stream import Numbers, runs


@dataclass(frozen=True)
class ListedSpans:
    """They ascend and do not overlap. The arrays are the columns that the macro `in_spans` takes."""

    key: Hashable  # says how they were made
    first: Numbers = field(compare=False)
    last: Numbers = field(compare=False)
    is_edge: Numbers = field(compare=False)
    unit_id: Numbers = field(compare=False)
    # `unit_id` ascending, the `document_id` in which that unit lies, and what else describes it
    units: pa.Table = field(compare=False)

    @classmethod
    def of_documents(
        cls, key: Hashable, ids: Numbers, first: Numbers, last: Numbers
    ) -> "ListedSpans":
        units = pa.table({"unit_id": ids, "document_id": ids})
        return cls(key, first, last, np.ones(len(ids), bool), ids, units)

    @property
    def nbytes(self) -> int:
        return 3 * self.first.nbytes + 2 * self.units.nbytes  # `sized_units` too

    @property
    def rows(self) -> pa.Table:
        return pa.table(
            {name: getattr(self, name) for name in ("unit_id", "first", "last", "is_edge")}
        )

    @cached_property
    def sized_units(self) -> pa.Table:
        """Those that have any span, with their `tokens`."""
        sizes = np.bincount(self._unit_rows, self.last - self.first + 1, len(self.units))
        return self.units.append_column("tokens", pa.array(sizes.astype(np.int64))).filter(
            sizes > 0
        )

    @property
    def _unit_rows(self) -> Numbers:
        return np.searchsorted(self.units["unit_id"].to_numpy(), self.unit_id)

    def only(self, is_kept: Numbers) -> "ListedSpans":
        """A span has an edge where the one before it is gone."""
        is_edge = self.is_edge | ~np.append(True, is_kept[:-1])[: len(is_kept)]
        first, last, unit_id = self.first[is_kept], self.last[is_kept], self.unit_id[is_kept]
        return replace(self, first=first, last=last, unit_id=unit_id, is_edge=is_edge[is_kept])

    def cut(self, regions: Extents, *, makes_edges: bool) -> "ListedSpans":
        """The same tokens, in spans that lie wholly inside or outside each region."""
        if not len(self.first):
            return self
        cuts = np.concatenate([regions.first, regions.last + 1])
        # A stable sort merges runs that are in order already, and keeps a span's own start first.
        every = np.concatenate([self.first, cuts])
        order = np.argsort(every, kind="stable")
        starts, is_cut = every[order], order >= len(self.first)
        spans = np.cumsum(~is_cut) - 1
        is_edge = np.where(is_cut, makes_edges, self.is_edge[spans])
        is_last_of_equals = np.append(starts[1:] > starts[:-1], True)
        is_edge |= (starts == self.first[spans]) & self.is_edge[spans]
        kept = is_last_of_equals & (spans >= 0) & (starts <= self.last[spans])
        first, spans = starts[kept], spans[kept]
        last = np.minimum(np.append(first[1:] - 1, self.last[-1]), self.last[spans])
        return replace(
            self, first=first, last=last, is_edge=is_edge[kept], unit_id=self.unit_id[spans]
        )

    def codes_in(self, regions: Extents) -> Numbers:
        """For spans that are `cut` at some regions: the code of the innermost that has one, or -1."""
        given = np.flatnonzero(regions.codes >= 0)
        starts = np.searchsorted(self.first, regions.first[given])
        sizes = np.searchsorted(self.first, regions.last[given], "right") - starts
        innermost = np.full(len(self.first), -1)
        np.maximum.at(innermost, runs(starts, sizes), np.repeat(given, sizes))
        return np.append(regions.codes, -1)[innermost]

    def divided(self, name: str, codes: Numbers, values: pa.Array) -> "ListedSpans":
        """Each unit becomes one for each value of its spans, whose `codes` index `values`."""
        rows, width = self._unit_rows, len(values) + 1
        distinct, unit_id = np.unique(rows * width + codes + 1, return_inverse=True)
        own = distinct % width - 1
        units = self.units.take(distinct // width).drop_columns("unit_id")
        units = units.append_column("unit_id", pa.array(np.arange(len(distinct), dtype=np.int32)))
        units = units.append_column(name, values.take(pa.array(own, mask=own < 0)))
        return replace(self, unit_id=unit_id.astype(np.int32), units=units)

    def by_document(self) -> "ListedSpans":
        """The same spans, with each document as one unit."""
        ids = self.units["document_id"].to_numpy()
        units = pa.table(dict.fromkeys(("unit_id", "document_id"), np.unique(ids)))
        return replace(self, unit_id=ids[self._unit_rows], units=units)
