"""The regions that a corpus has: their kinds and attributes, and where they lie in a layer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from colldb.errors import UsageError, flag, unknown
from colldb.runtime.progress import some
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import quoted, text_literal
from colldb.store.metadata import typed_like_a_column
from colldb.text.stream import Numbers

SENTENCE, TURN, SPEAKER = "s", "turn", "speaker"
_OTHER_NAMES = {"u": TURN, "sp": TURN, "speech": TURN, "sentence": SENTENCE, "who": SPEAKER}
_KINDS = "SELECT DISTINCT kind FROM stored_regions"
_ATTRIBUTES = """
SELECT DISTINCT unnest(map_keys(attributes)) AS name FROM stored_regions WHERE kind = $kind
ORDER BY name
"""
_EXTENTS = """
WITH chosen AS (
    SELECT document_id, position, length, depth, {value} AS value FROM {source} WHERE kind = $kind
)
SELECT first, last, depth, value FROM _internal.with_addresses('chosen', $layer, {is_merged})
"""


class Layer(NamedTuple):
    name: str
    is_merged: bool


WORDS = Layer("word", is_merged=False)


class Column(NamedTuple):
    """KIND.ATTRIBUTE. With no attribute, it is true inside a region of the kind, and else NULL."""

    kind: str
    attribute: str = ""

    def __str__(self) -> str:
        return f"{self.kind}.{self.attribute}" if self.attribute else self.kind

    @property
    def rows(self) -> str:
        """SQL for its values as text, each with its document."""
        value = f"attributes[{text_literal(self.attribute)}] AS {quoted(str(self))}"
        kind = text_literal(self.kind)
        source = "stored_regions JOIN catalogue USING (document_id)"
        return f"(SELECT document_id, document, {value} FROM {source} WHERE kind = {kind})"


@dataclass(frozen=True)
class Extents:
    """A kind's regions in the order in which they open, so that an inner one follows its outer."""

    first: Numbers  # addresses
    last: Numbers
    codes: Numbers  # each one's place among `values`, or -1
    values: pa.Array  # an attribute's distinct texts

    @property
    def nbytes(self) -> int:
        return self.first.nbytes + self.last.nbytes + self.codes.nbytes + self.values.nbytes


def kinds(executor: SqlExecutor) -> list[str]:
    return sorted({SENTENCE, *(kind for (kind,) in executor.facts(_KINDS))})


def attributes(executor: SqlExecutor, kind: str) -> list[str]:
    return [name for (name,) in executor.facts(_ATTRIBUTES, kind=kind)]


def documents_without_regions(executor: SqlExecutor) -> int:
    """How many were loaded into format 1 or 2."""
    return executor.facts("SELECT count(*) FROM without_regions")[0][0]


def _among(name: str, known: Iterable[str]) -> str | None:
    """A name as it is spelt, in another case, or as what it is another name for."""
    spellings = {each.lower(): each for each in known} | {each: each for each in known}
    tried = name, name.lower(), _OTHER_NAMES.get(name.lower())
    return next((spellings[each] for each in tried if each in spellings), None)


def find_kind(executor: SqlExecutor, name: str) -> str | None:
    return _among(name, kinds(executor))


def kind_named(executor: SqlExecutor, name: str, *others: str) -> str:
    """`others` are further names that could have stood there, for the message."""
    if kind := find_kind(executor, name):
        return kind
    error = unknown("kind of region", name, [*others, *kinds(executor)])
    if documents_without_regions(executor):
        raise UsageError(
            f"{error.marked} An earlier colldb kept no regions: load the files "
            f"again with {flag('replace')}."
        )
    raise error


def attribute_named(executor: SqlExecutor, kind: str, name: str) -> str:
    if attribute := _among(name, attributes(executor, kind)):
        return attribute
    raise unknown(f"attribute of {kind}", name, attributes(executor, kind))


def column_named(executor: SqlExecutor, name: str) -> Column:
    written_kind, _, attribute = name.strip().partition(".")
    kind = kind_named(executor, written_kind)
    return Column(kind, attribute and attribute_named(executor, kind, attribute))


def columns(executor: SqlExecutor) -> list[Column]:
    """Those of turns come first."""
    in_order = sorted(kinds(executor), key=lambda kind: kind != TURN)
    return [Column(kind, name) for kind in in_order for name in attributes(executor, kind)]


def extents(executor: SqlExecutor, layer: Layer, column: Column) -> Extents:
    """All the regions of the column's kind, each with its attribute."""

    def read() -> Extents:
        query = _EXTENTS.format(
            value=f"attributes[{text_literal(column.attribute)}]" if column.attribute else "''",
            source="_internal.every_region()" if column.kind == SENTENCE else "stored_regions",
            is_merged=layer.is_merged,
        )
        rows = executor.table(query, kind=column.kind, layer=layer.name)
        first, last, depth = (rows[name].to_numpy() for name in ("first", "last", "depth"))
        values = rows["value"].combine_chunks().dictionary_encode()
        codes = values.indices.fill_null(-1).to_numpy()
        order = slice(None) if (first[1:] > first[:-1]).all() else np.lexsort((depth, -last, first))
        return Extents(first[order], last[order], codes[order], values.dictionary)

    return executor.remembered(("regions", layer, column), read)


def typed_values(executor: SqlExecutor, layer: Layer, column: Column) -> pa.Array:
    """`Extents.values`, typed as a metadata column is."""
    texts = extents(executor, layer, column).values
    if not column.attribute:
        return pa.repeat(True, len(texts))
    return executor.remembered(
        ("typed", layer, column), lambda: typed_like_a_column(executor, texts)
    )


def values_of(executor: SqlExecutor, named: Iterable[Column]) -> str:
    """For a message about a condition that no text passes."""
    sentences = ""
    for column in (column for column in named if column.attribute):
        values = extents(executor, WORDS, column).values
        sentences += f" The values of {column} are {some([*map(repr, values.to_pylist())])}."
    return sentences
