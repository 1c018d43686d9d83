"""Dense word vectors."""

import re
from pathlib import Path
from typing import IO, Any, Self

import pyarrow as pa
import pyarrow.compute as pc

from colldb.errors import UsageError, flag
from colldb.export import Listing, batches_of
from colldb.export.cells import without_controls
from colldb.results.rows import PREVIEW_ROWS, Result
from colldb.results.shaping import Shape

_PREVIEW_DIMENSIONS = 6
_AS_LISTS = ("json", "jsonl", "parquet")


class Vectors(Result):
    """The rows are `word, vector`, the most frequent word first. Formats that have no lists give
    each dimension a column."""

    def __init__(self, words: list[str], array: Any, caption: str) -> None:
        self._words, self._array = words, array
        super().__init__(None, self._as_lists(), caption=caption)

    def _as_lists(self) -> pa.Table:
        vectors = pa.FixedSizeListArray.from_arrays(self._array.ravel(), self._array.shape[1])
        return pa.table({"word": pa.array(self._words, pa.string()), "vector": vectors})

    def shaped(self, shape: Shape) -> Self:
        if shape.digits is not None:
            rounded = shape.rounded(pa.array(self._array.ravel()))
            self._array = rounded.to_numpy().reshape(self._array.shape)
            self._table = self._as_lists()
        return super().shaped(shape)

    def to_numpy(self) -> tuple[Any, list[str]]:
        """An array with a row for each word, and the words."""
        return self._array, self._words

    def _wide(self, array: Any) -> Listing:
        columns = {}
        for name in self.columns:
            if name == "word":
                columns[name] = pa.array(self._words[: len(array)], pa.string())
            else:
                columns |= {f"d{number}": line for number, line in enumerate(array.T, 1)}
        return Listing(batches_of(pa.table(columns)), self.caption, digits=self._shape.digits)

    def _write(self, stream: IO[bytes], kind: str, path: Path | None) -> None:
        if kind in _AS_LISTS:
            super()._write(stream, kind, path)
        elif kind == "word2vec" or (kind == "table" and path):
            self._word2vec(stream)
        else:
            shown = self._array[:, :_PREVIEW_DIMENSIONS] if kind == "table" else self._array
            self._write_listing(self._wide(shown), stream, kind, path)

    def _word2vec(self, stream: IO[bytes]) -> None:
        """The format ends a word at a space, so a space becomes _, or __ if that word exists."""
        if self.columns != ["word", "vector"]:
            raise UsageError(
                f"The word2vec format has columns of its own. Leave out {flag('select')}."
            )
        stream.write("{} {}\n".format(*self._array.shape).encode())
        taken = set(self._words)
        for batch in self.to_arrow().to_batches(1000):
            numbers = pc.binary_join(batch["vector"].cast(pa.list_(pa.string())), " ")
            for word, line in zip(batch["word"].to_pylist(), numbers.to_pylist(), strict=True):
                if re.search(r"\s", word):
                    spellings = (re.sub(r"\s", "_" * n, word) for n in range(1, len(taken) + 2))
                    taken.add(word := next(s for s in spellings if s not in taken))
                stream.write(f"{without_controls(word)} {line}\n".encode())

    def _preview(self) -> Listing:
        return self._wide(self._array[:PREVIEW_ROWS, :_PREVIEW_DIMENSIONS])
