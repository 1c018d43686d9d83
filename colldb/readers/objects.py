"""Documents from Python: strings, token lists, spaCy Docs, and tables."""

import hashlib
from collections.abc import Generator, Iterable, Iterator
from typing import Any

import pyarrow as pa

from colldb.errors import UsageError
from colldb.readers.decoding import well_formed
from colldb.readers.grids import NoHeaderError, as_text, key
from colldb.readers.piece import CLOSE, Piece
from colldb.readers.tables import records, units
from colldb.readers.tables.columnar import streamed_texts
from colldb.readers.tables.rows import Column, Columns
from colldb.readers.tables.sheet import BATCH_ROWS, Batch
from colldb.readers.text import in_blocks, running_text
from colldb.text.given import Tokens
from colldb.text.stream import ATTRIBUTE
from colldb.text.tagging import add_doc, paragraphs_in

UNNAMED = "text"


def is_table(given: object) -> bool:
    is_stream = hasattr(given, "__arrow_c_stream__")  # first: a lazy frame warns about `columns`
    return is_stream and (hasattr(given, "columns") or hasattr(given, "schema"))


def table_batches(table: Any, wanted: str) -> Iterator[Batch]:
    if hasattr(table, "iloc"):  # pandas, whose columns may mix types as Arrow's cannot
        names = [str(name) for name in table.columns]
        parts = (table.iloc[start : start + 10_000] for start in range(0, len(table), 10_000))
        batches: Iterable[Batch] = (
            (names, [_cells(part.iloc[:, i]) for i in range(len(names))]) for part in parts
        )
    else:
        reader = pa.RecordBatchReader.from_stream(table)
        names, batches = reader.schema.names, streamed_texts(reader)
    if key(units.first_column(wanted)) not in map(key, names):
        raise NoHeaderError("The table", names)
    yield from batches


def table_columns(table: Any, key_column: str) -> Generator[Columns, None, None]:
    """As far as they can, the columns stay in Arrow. A pandas table's key may be its index."""
    if hasattr(table, "iloc"):
        if key(key_column) not in (key(str(name)) for name in table.columns):
            table = table.reset_index(drop=not any(table.index.names))
        names = [str(name) for name in table.columns]
        for start in range(0, len(table), BATCH_ROWS):
            part = table.iloc[start : start + BATCH_ROWS]
            yield names, [_column(part.iloc[:, i]) for i in range(len(names))]
        return
    for batch in pa.RecordBatchReader.from_stream(table):
        for start in range(0, len(batch), BATCH_ROWS):
            yield batch.schema.names, batch.slice(start, BATCH_ROWS).columns


def _column(series: Any) -> Column:
    is_plain = series.dtype.kind in "biufM" or series.dtype.name in ("str", "string")
    return pa.array(series) if is_plain else _cells(series)


def as_arrow(table: Any) -> pa.Table:
    """A pandas table's index becomes a column, unless it only numbers the rows."""
    try:
        if hasattr(table, "iloc"):
            return pa.Table.from_pandas(table)
        return pa.RecordBatchReader.from_stream(table).read_all()
    except (pa.ArrowException, ValueError) as error:
        raise UsageError(f"Each column needs its own name, and one type: {error}") from error


def _cells(series: Any) -> list[str]:
    pairs = zip(series.tolist(), series.isna().tolist(), strict=True)
    return ["" if is_missing else well_formed(as_text(cell)) for cell, is_missing in pairs]


def unnamed(given: Any, text_column: str | None, first: int) -> Iterator[Piece]:
    """A table's rows, one text, or many. They are called text#1, text#2, and so on."""
    if is_table(given):
        wanted = text_column or "text"
        yield from records.documents(table_batches(given, wanted), wanted, UNNAMED, first)
        return
    if hasattr(given, "iloc"):
        given = _cells(given)
    elif isinstance(given, pa.Array | pa.ChunkedArray):
        given = given.to_pylist()
    elif isinstance(given, str) or _is_doc(given):
        given = [given]
    if not isinstance(given, Iterable):
        raise UsageError(f"texts takes strings, token lists, Docs or a table, not {given!r}.")
    for number, content in enumerate(given, first):
        yield from document(f"{UNNAMED}#{number}", content)


def _is_doc(content: object) -> bool:
    return hasattr(content, "has_annotation")


def document(name: str, content: Any) -> Iterator[Piece]:
    if content is None or isinstance(content, str | float):
        blocks = in_blocks(well_formed(as_text(content)))
        yield from running_text(blocks, Piece(CLOSE, [name]), name)
    else:
        yield Piece(_tokens(name, content), [name])


def _tokens(name: str, content: Any) -> Tokens:
    tokens = Tokens()
    if _is_doc(content):
        add_doc(tokens, content, paragraphs_in(content.text))
    else:
        items = list(content) if isinstance(content, Iterable) else [content]
        is_nested = all(isinstance(item, list | tuple) for item in items)
        for sentence in items if is_nested else [items]:
            if not all(isinstance(form, str) for form in sentence):
                raise UsageError(
                    f"{name} is no string, list of tokens, list of such lists, or spaCy Doc."
                )
            tokens.add(list(map(well_formed, sentence)))
    tokens.close_document()
    return tokens


def digest(pieces: Iterable[Piece]) -> str:
    """A hash of all that format 1 stored, which stays as its files record it. A second one follows
    a colon if there are token attributes too."""
    described, attributes = [], []
    for content in (piece.content for piece in pieces):
        if isinstance(content, str):
            described.append(repr(content))
            continue
        assert isinstance(content, Tokens)
        columns = {k: v for k, v in content.columns.items() if not k.startswith(ATTRIBUTE)}
        attributes += [v for k, v in content.columns.items() if k not in columns and any(v)]
        described.append(
            f"Tokens(forms={content.forms}, sentence_starts={content.sentence_starts}, "
            f"columns={columns})"
        )
    hashed = [f"[{', '.join(described)}]"]
    if attributes:
        hashed.append(repr(attributes))
    return ":".join(hashlib.sha256(text.encode()).hexdigest() for text in hashed)
