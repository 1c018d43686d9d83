"""Tables in which a row is a document, and the other columns are its metadata."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, compress
from operator import not_
from typing import Any

from colldb.errors import DataError, bad_line
from colldb.options import Reading
from colldb.readers import grids, tables
from colldb.readers.decoding import lines
from colldb.readers.files import InputFile
from colldb.readers.grids import MAX_CELL, NoHeaderError, as_text, key
from colldb.readers.piece import CLOSE, Piece
from colldb.readers.tables.sheet import Batch, grouped
from colldb.runtime.progress import counted, notice, some
from colldb.text.stream import without_reserved

FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet")
_DECODER = json.JSONDecoder()


def read(file: InputFile, options: Reading) -> Iterator[Piece]:
    wanted = options.text_column or "text"
    return documents(batches(file, options.encoding, wanted, names_sheets=True), wanted, file.name)


def has_text(file: InputFile, options: Reading) -> bool:
    try:
        quiet = replace(file, advance=lambda amount: None)
        return any(True for _ in batches(quiet, options.encoding, "text"))
    except DataError as error:
        return not isinstance(error, NoHeaderError)


def documents(
    table: Iterable[Batch], text_column: str, name: str, first: int = 1
) -> Iterator[Piece]:
    """Rows are named by their number among the rows with content."""
    empty: list[str] = []
    try:
        for header, columns in table:
            keys = list(map(key, header))
            at = keys.index(key(text_column)) if key(text_column) in keys else None
            size = len(columns[0])
            texts = [""] * size if at is None else columns[at]
            others = [i for i in range(len(header)) if i != at]
            names = [f"{name}#{number}" for number in range(first, first + size)]
            is_clean = without_reserved(whole := "".join(texts)) == whole
            yield Piece(
                CLOSE.join(texts if is_clean else map(without_reserved, texts)) + CLOSE,
                names,
                [header[i] for i in others],
                [columns[i] for i in others],
            )
            empty += compress(names, map(not_, texts))
            first += size
    except NoHeaderError as error:
        raise DataError(
            f"{error}. None is called {text_column}: name the one with the text by --text-column."
        ) from error
    if empty:
        notice(f"{counted(len(empty), 'row')} with no text, kept as empty documents: {some(empty)}")


def batches(
    file: InputFile, encoding: str, wanted: str, *, names_sheets: bool = False
) -> Iterator[Batch]:
    """A table of any of the formats, which must have the wanted column. Where several sheets have
    it, `names_sheets` adds the column `sheet`."""
    if file.format == "jsonl":
        yield from _json_lines(file, encoding, wanted)
        return

    def is_header(row: list[str]) -> bool:
        return key(wanted) in map(key, row)

    for sheet in tables.all_of_file(file, encoding, grids.Named(is_header)):
        if not is_header(sheet.header):
            raise NoHeaderError(file, sheet.header)
        for header, columns in sheet.texts():
            if names_sheets and sheet.title:
                yield [*header, "sheet"], [*columns, [sheet.title] * len(columns[0])]
            else:
                yield header, columns


def well_formed(text: str) -> str:
    """JSON and Python can hold half of a surrogate pair, as in a tweet that was cut short."""
    return (
        text
        if text.isascii()
        else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )


def _parsed(line: str) -> Any:
    """`json.loads`, less its searches for white space, which take as long as a short line does."""
    line = line.strip(" \t")
    value, end = _DECODER.raw_decode(line)
    if end < len(line):
        raise json.JSONDecodeError("Extra data", line, end)
    return value


def _json_lines(file: InputFile, encoding: str, wanted: str) -> Iterator[Batch]:
    def records() -> Iterator[tuple[dict[str, Any], int]]:
        for number, line in enumerate(lines(file, encoding), 1):
            if not line or line.isspace():
                continue
            if len(line) > 2 * MAX_CELL:
                raise bad_line(file, number, f"a line holds at most {2 * MAX_CELL:,} characters.")
            try:
                record = _parsed(line.lstrip("\ufeff"))
                if "\\ud" in line or "\\uD" in line:
                    record = json.loads(well_formed(json.dumps(record, ensure_ascii=False)))
            except (ValueError, RecursionError) as error:
                reason = getattr(error, "msg", "nested too deeply, or a number too long")
                problem = f"not JSON ({reason}). Each line must be one whole object."
                raise bad_line(file, number, problem) from error
            if not isinstance(record, dict):
                raise bad_line(file, number, 'each line must be an object, like {"text": "..."}.')
            yield record, len(line)

    return object_batches(file, records(), wanted)


def object_batches(
    file: InputFile, objects: Iterable[tuple[dict[str, Any], int]], wanted: str
) -> Iterator[Batch]:
    """JSON objects, each with its length, as the rows of a table."""
    seen: dict[str, None] = {}
    for rows in grouped(objects):
        columns: dict[str, list[str]] = {}
        for name in dict.fromkeys(chain.from_iterable(rows)):
            cells = [as_text(row.get(name)) for row in rows]
            earlier = columns.get(key(name))  # the same key in another case
            columns[key(name)] = (
                [a or b for a, b in zip(earlier, cells, strict=True)] if earlier else cells
            )
        columns = columns or {"": [""] * len(rows)}
        seen |= dict.fromkeys(columns)
        yield list(columns), list(columns.values())
    if seen and key(wanted) not in seen:
        raise NoHeaderError(file, seen)
