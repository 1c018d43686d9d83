"""`--metadata`: a table whose rows describe files."""

import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

import pyarrow as pa

from colldb.errors import DataError, UsageError
from colldb.ingest.readers import objects, records
from colldb.ingest.readers.files import InputFile, format_by_extension
from colldb.ingest.readers.grids import NoHeaderError, key
from colldb.ingest.readers.tables.sheet import Batch
from colldb.ingest.text.stream import strings
from colldb.options import PATH_TYPES
from colldb.progress import counted, notice, some
from colldb.store.metadata import field_names
from colldb.store.session import Session

Rows = dict[str, dict[str, str | None]]

_MAP = pa.map_(pa.string(), pa.string())
_KEEP = """
UPDATE sources SET metadata = map_concat(coalesce(sources.metadata, MAP {}), described.metadata)
FROM described WHERE described.source = sources.source
"""
_APPLY = """
UPDATE catalogue SET metadata = map_concat(catalogue.metadata, sources.metadata)
FROM sources
WHERE sources.source = catalogue.source AND sources.metadata IS NOT NULL
    AND sources.source IN (SELECT source FROM touched)
"""


def read(table: Any, encoding: str) -> Rows:
    """Each file's metadata, by the name that the table gives the file."""
    rows: Rows = {}
    try:
        for header, columns in _batches(table, encoding):
            names = field_names(map(key, header))
            for cells in zip(*columns, strict=True):
                row = {name: cell.strip() or None for name, cell in zip(names, cells, strict=True)}
                file = _spelt(row.pop("file", None) or "(no file)")
                if rows.setdefault(file, row) != row and file != "(no file)":
                    raise DataError(f"The metadata has two different rows for {file}. Keep one.")
    except NoHeaderError as error:
        raise DataError(
            f"{error}. Metadata needs one called file, with the files' names."
        ) from error
    return rows


def _batches(table: Any, encoding: str) -> Iterator[Batch]:
    if objects.is_table(table):
        return objects.table_batches(table, "file")
    if not isinstance(table, PATH_TYPES) or not Path(table).is_file():
        raise UsageError(f"--metadata takes a table, and there is no file named {table}.")
    kind = format_by_extension(Path(table).name)
    file = InputFile.at(Path(table), kind if kind and kind in records.FORMATS else "csv")
    return records.batches(file, encoding, "file")


def _spelt(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")


def _aliases(name: str) -> Iterator[str]:
    """Shorter names for a path: without the folders before it, and without its extensions."""
    parts = name.lower().split("/")
    for start in range(len(parts)):
        path = PurePosixPath("/".join(parts[start:]))
        yield str(path)
        while path.suffix:
            path = path.with_suffix("")
            yield str(path)


def _partners(rows: Rows, sources: Sequence[str]) -> dict[str, str]:
    """For each source that has a row, the name in that row. An exact path goes before all else."""
    partners = {source: _spelt(source) for source in sources if _spelt(source) in rows}
    others = [source for source in sources if source not in partners]
    by_alias: dict[str, list[str]] = {}
    for source in others:
        for alias in set(_aliases(_spelt(source))):
            by_alias.setdefault(alias, []).append(source)
    for name in sorted(rows.keys() - partners.values()):
        parts = name.lower().split("/")
        # A row may also give more of the path than the database has.
        ends = ("/".join(parts[start:]) for start in range(1, len(parts)))
        longer = ([s for s in by_alias.get(end, ()) if _spelt(s).lower() == end] for end in ends)
        found = by_alias.get(name.lower()) or next(filter(None, longer), [])
        if len(found) > 1:
            raise DataError(
                f"The metadata for {name} fits {some(found)}. Give its path in the folder."
            )
        for source in found:
            if partners.setdefault(source, name) != name:
                raise DataError(
                    f"The metadata has two rows for {source}: {partners[source]} and {name}."
                )
    return partners


def attach(session: Session, rows: Rows, loaded: Sequence[str]) -> list[str]:
    """Keep each row with its source, which may be from an earlier load. Returns those sources."""
    partners = _partners(rows, [name for (name,) in session.rows("SELECT source FROM sources")])
    if lone := sorted(rows.keys() - partners.values()):
        notice(f"No file for {counted(len(lone), 'row')} of the metadata: {some(lone)}")
    if bare := [name for name in loaded if name not in partners]:
        notice(f"No row in the metadata for {counted(len(bare), 'file')}: {some(bare)}")
    values = pa.array([list(rows[name].items()) for name in partners.values()], _MAP)
    with session.showing(
        "described", pa.table({"source": strings([*partners]), "metadata": values})
    ):
        session.run(_KEEP)
    return list(partners)


def apply(session: Session, sources: Sequence[str]) -> None:
    """Give the documents of these sources their source's metadata."""
    with session.showing("touched", pa.table({"source": strings(sources)})):
        session.run(_APPLY)
