"""What `entry` gives: a row a collocation, which readers see laid out as in a dictionary."""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa

from colldb.export import Listing, batches_of
from colldb.results.rows import Result


class Entry(Result):
    """A table, Markdown and HTML lay the rows out, unless some columns are selected. They take the
    rows in their order, which is by `word, pos, sense, relation`."""

    @property
    def _is_laid_out(self) -> bool:
        return self._shape.names is None

    def _listing(self, batches: Iterator[pa.RecordBatch], kind: str) -> Listing:
        return replace(super()._listing(batches, kind), as_entries=self._is_laid_out)

    def _preview(self) -> Listing:
        return self._listing(batches_of(self._whole()), "table")

    def _more(self, frame: str) -> str:
        return ""  # an entry is shown whole

    def _repr_html_(self) -> str:
        from colldb.export import entries

        return entries.html_preview(self._preview()) if self._is_laid_out else super()._repr_html_()
