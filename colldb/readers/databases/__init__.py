"""Rows from a DuckDB or SQLite file, or from a server, as an input file of the format `database`."""

import hashlib
import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from functools import partial
from io import BytesIO
from pathlib import Path, PurePath
from typing import Any, Protocol
from urllib.parse import unquote

import pyarrow as pa

from colldb import urls
from colldb.errors import DataError, UsageError, flag, unknown
from colldb.readers.databases import servers, sqlite, statements
from colldb.readers.files import InputFile, printable
from colldb.readers.grids import as_text, key
from colldb.readers.settings import Settings
from colldb.readers.tables import units
from colldb.readers.tables.rows import Column, Columns, Rows, as_arrow
from colldb.runtime import overwriting
from colldb.runtime.progress import notice
from colldb.store import foreign, locks

FORMAT = "database"
_MOST_LISTED = 40

Table = tuple[str, str, bool]  # its schema, its name, and whether the name alone finds it


class Reader(Protocol):
    """A connection that cannot write."""

    def tables(self) -> list[Table]: ...

    def quoted(self, name: str) -> str: ...

    def rows(self, query: str) -> Iterator[Columns]:
        """First with no rows, so that the columns are always known."""


Connect = Callable[[], AbstractContextManager[Reader]]


def is_file(path: Path) -> bool:
    return sqlite.is_file(path) or locks.is_database(path)


def at(source: str | os.PathLike[str], settings: Settings, stack: ExitStack) -> InputFile:
    """`source` is a URL, or a path that `is_file`."""
    if settings.input_table is not None and settings.input_query is not None:
        raise UsageError(f"Give {flag('input_table')} or {flag('input_query')}, and not both.")
    if settings.input_format:
        raise UsageError(
            f"{urls.shown(source)} is a database, so {flag('input_format')} cannot apply to it."
        )
    connect: Connect
    path = _path_in(source)
    if path is None:
        label, name = urls.shown(source), servers.name_of(str(source))
        connect = partial(servers.opened, str(source), settings.input_table)
    else:
        overwriting.protect(path)
        label, name = printable(path), printable(path.name)
        if sqlite.is_file(path):
            connect = partial(sqlite.opened, path, settings.encoding)
        else:
            connect = partial(foreign.opened, path, settings.memory_limit)
    if (query := settings.input_query) is None:
        with connect() as reader:
            part, query = _chosen_table(reader, label, settings)
    else:
        query = statements.one_select(query)
        part = f"query-{hashlib.sha256(ascii(query.split()).encode()).hexdigest()[:8]}"
    label = f"{label} ({part})"
    rows = Rows(partial(_read, connect, query, label, settings), stack)
    size = path.stat().st_size if path else 0
    return InputFile(f"{name}:{part}", label, FORMAT, size, BytesIO, path=path, rows=rows)


def choices(path: Path) -> str:
    """What to do with a DuckDB file that is no corpus."""
    with foreign.opened(path, None) as reader:
        return _choices(reader.tables())


def _path_in(source: str | os.PathLike[str]) -> Path | None:
    if not urls.is_url(source):
        return Path(source)
    if (written := urls.file_of(source)) is None:
        return None
    for path in (Path(written), Path(unquote(written))):
        if is_file(path):
            return path
    raise UsageError(f"There is no DuckDB or SQLite file named {printable(PurePath(written))}.")


def _called(table: Table) -> str:
    schema, name, is_found_alone = table
    return name if is_found_alone else f"{schema}.{name}"


def _choices(tables: Sequence[Table]) -> str:
    if not tables:
        return "It has no tables."
    names = [*map(_called, tables[:_MOST_LISTED]), *["..."] * (len(tables) > _MOST_LISTED)]
    return (
        f"To read its rows, give {flag('input_table', example='NAME')} or "
        f"{flag('input_query', example='SQL')}. Its tables: {', '.join(names)}."
    )


def _chosen_table(reader: Reader, label: str, settings: Settings) -> tuple[str, str]:
    """Its name, and a query for its rows. Only a name that the database lists gets into SQL."""

    def select(table: Table) -> str:
        return f"SELECT * FROM {'.'.join(reader.quoted(part) for part in table[:2] if part)}"

    tables = reader.tables()
    if settings.input_table is not None:
        table = _named(tables, settings.input_table, label)
        return _called(table), select(table)
    if len(tables) == 1:
        header, _ = next(reader.rows(select(tables[0])))
        if settings.text_column or "text" in map(key, header):
            return _called(tables[0]), select(tables[0])
        raise UsageError(
            f"{label} is a database. {_choices(tables)} That has the columns {', '.join(header)}: "
            f"name the one with the text by {flag('text_column')}."
        )
    raise UsageError(f"{label} is a database. {_choices(tables)}")


def _named(tables: Sequence[Table], asked: str, label: str) -> Table:
    """The name as it is written; else without its quotes; else in any case."""
    bare = asked.translate(dict.fromkeys(map(ord, '"`[]')))
    for wanted, spelt in ((asked, str), (bare, str), (key(bare), key)):
        found = [t for t in tables if spelt(_called(t)) == wanted]
        found = found or [t for t in tables if wanted in (spelt(f"{t[0]}.{t[1]}"), spelt(t[1]))]
        if len(found) == 1:
            return found[0]
    raise unknown(f"table in {label}", asked, map(_called, found or tables))


def _read(
    connect: Connect, query: str, label: str, settings: Settings
) -> Generator[Columns, None, None]:
    wanted = settings.text_column or "text"
    texts = {*map(key, (units.columns_in(wanted) or {"": wanted}).values())}
    count = 0
    with connect() as reader, closing(reader.rows(query)) as batches:  # type: ignore[type-var]
        for names, columns in batches:
            if not names:
                raise DataError(f"{label} has no columns.")
            count += len(columns[0])
            decoded = []
            for name, column in zip(names, columns, strict=True):
                try:
                    decoded.append(_without_blobs(column, settings.encoding, key(name) in texts))
                except UnicodeError as error:
                    raise DataError(
                        f"{label} has bytes in {name} that are not {settings.encoding}. If they "
                        f"are text, name its encoding with {flag('encoding')}."
                    ) from error
            yield names, decoded
    if not count:
        notice(f"{label} gave no rows.")


def _without_blobs(column: Column, encoding: str, is_text: bool) -> Column:
    """A blob is read as text if it is that. Any other is described, so that a change shows."""

    def text(value: Any) -> str:
        if not isinstance(value, bytes | memoryview):
            return as_text(value)
        try:
            if "\0" not in (decoded := str(value, encoding)) or is_text:
                return decoded
        except UnicodeError:
            if is_text:
                raise
        if len(value) <= 32:  # such as a UUID
            return f"0x{value.hex()}"
        return f"blob of {len(value)} bytes, {hashlib.sha256(value).hexdigest()[:16]}"

    if isinstance(column, pa.Array | pa.ChunkedArray):
        is_blob = column.type in (pa.binary(), pa.large_binary(), pa.binary_view())
        return list(map(text, column.to_pylist())) if is_blob else column
    return as_arrow(column, text)
