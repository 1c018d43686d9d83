"""`--metadata`: a table whose rows describe files."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import pyarrow as pa

from colldb.errors import DataError, UsageError, flag
from colldb.options import PATH_TYPES, Reading
from colldb.readers import objects
from colldb.readers.decoding import decoded
from colldb.readers.files import InputFile, format_by_extension
from colldb.readers.grids import NoHeaderError, key
from colldb.readers.tables import records
from colldb.readers.tables.sheet import Batch
from colldb.runtime.progress import counted, notice, some
from colldb.store.metadata import field_names
from colldb.store.session import Session
from colldb.text.stream import strings
from colldb.wording import marked, worded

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
# What a row's values would take the place of: in a file's documents, or else kept for those.
_CHANGES = """
SELECT count(*) OVER (), document, field, old, new
FROM (
    SELECT document_id, coalesce(document, source) AS document, field, new,
        coalesce(catalogue.metadata[field], sources.metadata[field]) AS old
    FROM (
        SELECT source, unnest(map_keys(metadata)) AS field, unnest(map_values(metadata)) AS new
        FROM described
    )
    JOIN sources USING (source) LEFT JOIN catalogue USING (source)
    WHERE $with_fresh OR source NOT IN (FROM fresh)
)
WHERE old IS NOT NULL AND nfc_normalize(old) IS DISTINCT FROM nfc_normalize(new)
ORDER BY document_id, field LIMIT 20
"""
_COLUMNS = "SELECT DISTINCT unnest(map_keys(metadata)) FROM catalogue"
_NO_FILE = "(no file)"


@dataclass(frozen=True)
class Join:
    """How a table of metadata met the files."""

    rows: int
    files: int  # that have a row, those of earlier loads included
    rows_without_file: list[str]
    files_without_row: list[str]  # of this load, or of the database if it has none
    new_columns: list[str]
    changed: int  # values that the table overwrote
    changes: list[dict[str, str | None]]  # the first of them: `document`, `column`, `old`, `new`


def rows_of(options: Reading) -> Rows:
    """Each file's metadata, by the name that the table gives the file. A workbook's sheets may each
    describe other files, or give other columns."""
    rows: Rows = {}
    try:
        for header, columns in _batches(options):
            names = field_names(map(key, header))
            for cells in zip(*columns, strict=True):
                row = {name: cell.strip() or None for name, cell in zip(names, cells, strict=True)}
                file = _spelt(row.pop("file", None) or _NO_FILE)
                known = rows.setdefault(file, row)
                if file != _NO_FILE and any(known.get(n, row[n]) != row[n] for n in row):
                    raise DataError(f"The metadata has two different rows for {file}. Keep one.")
                known |= row
    except NoHeaderError as error:
        raise DataError(
            f"{error.marked}. Metadata needs one called file, with the files' names."
        ) from error
    return rows


def _batches(options: Reading) -> Iterator[Batch]:
    table = options.metadata
    if objects.is_table(table):
        return objects.table_batches(table, "file")
    if not isinstance(table, PATH_TYPES) or not Path(table).is_file():
        raise UsageError(f"{flag('metadata')} takes a table, and there is no file named {table}.")
    kind = format_by_extension(Path(table).name)
    file = InputFile.at(Path(table), kind if kind and kind in records.FORMATS else "csv")
    encoding = "utf-8" if kind in ("xlsx", "parquet") else _encoding(file, options)
    return records.batches(file, encoding, "file")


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


def join(
    session: Session, rows: Rows, loaded: Sequence[str], fresh: Sequence[str], *, replace: bool
) -> Join:
    """Give each row to its source, which may be from an earlier load. `loaded` are the sources of
    this load, and `fresh` those of them that it has read."""
    sources = [name for (name,) in session.rows("SELECT source FROM sources")]
    partners = _partners(rows, sources)
    held = {name for (name,) in session.rows(_COLUMNS)}
    values = pa.array([list(rows[name].items()) for name in partners.values()], _MAP)
    described = pa.table({"source": strings([*partners]), "metadata": values})
    with (
        session.showing("described", described),
        session.showing("fresh", pa.table({"source": strings(fresh)})),
    ):
        if not replace and (lost := session.rows(_CHANGES, with_fresh=False)):
            raise DataError(
                f"The metadata would change {_listed(lost)}. Give {flag('replace')} to overwrite "
                "what is stored; to keep both, rename the column."
            )
        changes = session.rows(_CHANGES, with_fresh=True)
        session.run(_KEEP)
    apply(session, list(partners))
    columns = dict.fromkeys(column for name in partners.values() for column in rows[name])
    found = Join(
        rows=len(rows),
        files=len(partners),
        rows_without_file=sorted(rows.keys() - partners.values()),
        files_without_row=[name for name in loaded or sources if name not in partners],
        new_columns=[column for column in columns if column not in held],
        changed=changes[0][0] if changes else 0,
        changes=[
            dict(zip(("document", "column", "old", "new"), row[1:], strict=True)) for row in changes
        ],
    )
    if lone := found.rows_without_file:
        notice(f"No file for {counted(len(lone), 'row')} of the metadata: {some(lone)}")
    if bare := found.files_without_row:
        notice(f"No row in the metadata for {counted(len(bare), 'file')}: {some(bare)}")
    if changes:
        notice(f"The metadata changes {_listed(changes)}.")
    return found


def _listed(changes: Sequence[tuple[Any, ...]]) -> str:
    def shown(value: str | None) -> str:
        return "nothing" if value is None else f'"{value[:40]}"'

    first = [
        f"{field} of {document} from {shown(old)} to {shown(new)}"
        for _, document, field, old, new in changes[:3]
    ]
    total = changes[0][0]
    return f"{counted(total, 'value')}{', such as' if total > 3 else ':'} {'; '.join(first)}"


def apply(session: Session, sources: Sequence[str]) -> None:
    """Give the documents of these sources their source's metadata."""
    with session.showing("touched", pa.table({"source": strings(sources)})):
        session.run(_APPLY)
