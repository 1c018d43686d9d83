"""Reads the table of `--metadata`, whose rows each describe a file, a speaker or a key's value."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from colldb.errors import DataError, UsageError, flag
from colldb.options import PATH_TYPES, Reading
from colldb.readers import objects
from colldb.readers.decoding import decoded
from colldb.readers.files import InputFile, format_by_extension
from colldb.readers.grids import NoHeaderError, key
from colldb.readers.tables import records
from colldb.readers.tables.sheet import Batch
from colldb.store.metadata import field_names
from colldb.wording import marked, worded

Rows = dict[str, dict[str, str | None]]

FILE = "file"
SPEAKERS = ("speaker", "who")


class Table(NamedTuple):
    column: str  # the one that says what a row describes
    rows: Rows  # by their value there


def of_options(options: Reading) -> Table | None:
    """A workbook's sheets may each have further rows, or give other columns."""
    asked = options.metadata_key
    if options.metadata is None:
        if asked is not None:
            raise UsageError(f"{flag('metadata_key')} is for a table. Add {flag('metadata')}.")
        return None
    columns = [FILE, *SPEAKERS, "turn.speaker"] if asked is None else _columns_for(key(asked))
    batches, errors = _opened(options), []
    for column in columns:
        try:
            return Table(column, _rows(batches(column), column))
        except NoHeaderError as error:
            errors.append(error)
    if asked is not None:
        raise DataError(
            f"{errors[0].marked}. None is called {asked}, which {flag('metadata_key')} names."
        )
    raise DataError(
        f"{errors[0].marked}. Metadata needs one called file, with the files' names, or one called "
        f"speaker. To join it on another, name that by {flag('metadata_key')}."
    )


def _columns_for(name: str) -> list[str]:
    """For KIND.ATTRIBUTE, a table may name only the attribute."""
    attribute = name.partition(".")[2] or name
    return list(dict.fromkeys([name, attribute, *(SPEAKERS if attribute in SPEAKERS else ())]))


def _rows(batches: Iterable[Batch], column: str) -> Rows:
    rows: Rows = {}
    for header, columns in batches:
        keys = list(map(key, header))
        names = field_names(keys)
        at = names[keys.index(column)] if column in keys else ""
        for cells in zip(*columns, strict=True):
            row = {name: cell.strip() or None for name, cell in zip(names, cells, strict=True)}
            value = _spelt(row.pop(at, None) or nameless(column), column)
            known = rows.setdefault(value, row)
            differing = [name for name in row if known.get(name, row[name]) != row[name]]
            if differing and value != nameless(column):
                name = differing[0]
                advice = "Keep one."
                if column == FILE and "speaker" in row:
                    advice += f" If they describe speakers, give {flag('metadata_key', 'speaker')}."
                raise DataError(
                    f"The metadata has two different rows for {value}: its {name} is "
                    f"{shown(known[name])} and {shown(row[name])}. {advice}"
                )
            known |= row
    return rows


def nameless(column: str) -> str:
    """Stands for the rows that leave the column empty, and so describe nothing."""
    return f"(no {column})"


def shown(value: str | None) -> str:
    return "nothing" if value is None else f'"{value[:40]}"'


def _spelt(value: str, column: str) -> str:
    if column == FILE:
        return as_a_path(value)
    value = unicodedata.normalize("NFC", value)
    return value.removeprefix("#") if column == "who" else value


def as_a_path(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")


def _opened(options: Reading) -> Callable[[str], Iterator[Batch]]:
    """Gives the table's cells, if it has a certain column."""
    table = options.metadata
    if objects.is_table(table):
        is_stream = hasattr(table, "read_next_batch")  # which can be read only once
        return partial(objects.table_batches, objects.as_arrow(table) if is_stream else table)
    if not isinstance(table, PATH_TYPES) or not Path(table).is_file():
        raise UsageError(f"{flag('metadata')} takes a table, and there is no file named {table}.")
    kind = format_by_extension(Path(table).name)
    file = InputFile.at(Path(table), kind if kind and kind in records.FORMATS else "csv")
    encoding = "utf-8" if kind in ("xlsx", "parquet") else _encoding(file, options)
    return partial(records.batches, file, encoding)


def _encoding(file: InputFile, options: Reading) -> str:
    """A table is often newer than the texts that --encoding is for, and would be garbled by it."""
    given = options.metadata_encoding
    for encoding in [given] if given else ["utf-8", options.encoding]:
        try:
            for _ in decoded(file, encoding):
                pass
            return encoding
        except DataError as error:
            parts = worded(error.marked).parts
    raise DataError(
        marked(p if isinstance(p, str) else p._replace(name="metadata_encoding") for p in parts)
    )
