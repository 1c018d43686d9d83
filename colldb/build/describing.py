"""`--metadata`: joins a table's rows to files, or on a key to documents or regions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa

from colldb.build.metadata_table import FILE, SPEAKERS, Rows, Table, as_a_path, nameless, shown
from colldb.errors import DataError, UsageError, flag, unknown
from colldb.options import Loading
from colldb.query import regions
from colldb.readers import grids
from colldb.runtime.progress import counted, notice, some
from colldb.store import keyed
from colldb.store.keyed import Key
from colldb.store.session import Session
from colldb.text.stream import strings

Changes = Sequence[tuple[Any, ...]]  # each with the number of all, a name, a field, old and new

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
_SPEAKER = Key(regions.SPEAKER, regions.TURN)


@dataclass(frozen=True)
class Join:
    """How a table of metadata met the files. With another `key`, its values stand for them."""

    rows: int
    files: int  # that have a row, those of earlier loads included
    rows_without_file: list[str]
    files_without_row: list[str]  # of this load, or of the database if it has none
    new_columns: list[str]
    changed: int  # values that the table overwrote
    changes: list[dict[str, str | None]]  # the first of them: `document`, `column`, `old`, `new`
    key: str = FILE  # or a metadata column, or KIND.ATTRIBUTE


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
    partners = {source: as_a_path(source) for source in sources if as_a_path(source) in rows}
    others = [source for source in sources if source not in partners]
    by_alias: dict[str, list[str]] = {}
    for source in others:
        for alias in set(_aliases(as_a_path(source))):
            by_alias.setdefault(alias, []).append(source)
    for name in sorted(rows.keys() - partners.values()):
        parts = name.lower().split("/")
        # A row may also give more of the path than the database has.
        ends = ("/".join(parts[start:]) for start in range(1, len(parts)))
        longer = ([s for s in by_alias.get(end, ()) if as_a_path(s).lower() == end] for end in ends)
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
    session: Session,
    table: Table,
    options: Loading,
    loaded: Sequence[str],
    fresh: Sequence[str],
    first_document: int,
) -> Join:
    """Give each row to what it describes, which may be from an earlier load. `loaded` are the
    sources of this load, `fresh` those of them that it has read, from `first_document` on."""
    if table.column == FILE and "." not in (options.metadata_key or ""):
        found = _join_files(session, table.rows, loaded, fresh, options.replace)
    else:
        key = _key(session, options.metadata_key)
        found = _join_on(session, key, table, first_document, options.replace)
    keyed.fill_in(session)
    noun = {FILE: FILE, str(_SPEAKER): "speaker"}.get(found.key, f"{found.key} value")
    if lone := found.rows_without_file:
        notice(f"No {noun} for {counted(len(lone), 'row')} of the metadata: {some(lone)}")
    if bare := found.files_without_row:
        notice(f"No row in the metadata for {counted(len(bare), noun)}: {some(bare)}")
    if found.changed:
        changes = [(found.changed, *change.values()) for change in found.changes]
        notice(f"The metadata changes {_listed(changes)}.")
    return found


def _join_files(
    session: Session, rows: Rows, loaded: Sequence[str], fresh: Sequence[str], replace: bool
) -> Join:
    sources = [name for (name,) in session.rows("SELECT source FROM sources")]
    partners = _partners(rows, sources)
    held = keyed.fields(session, "")
    columns = dict.fromkeys(column for name in partners.values() for column in rows[name])
    described = _as_table("source", {source: rows[name] for source, name in partners.items()})
    with (
        session.showing("described", described),
        session.showing("fresh", pa.table({"source": strings(fresh)})),
    ):
        if not replace:
            _refuse(session.rows(_CHANGES, with_fresh=False))
        if changes := session.rows(_CHANGES, with_fresh=True):
            keyed.withdraw(session, "", set(columns))
        session.run(_KEEP)
    _apply_to_files(session, list(partners))
    return Join(
        rows=len(rows),
        files=len(partners),
        rows_without_file=sorted(rows.keys() - partners.values()),
        files_without_row=[name for name in loaded or sources if name not in partners],
        new_columns=[column for column in columns if column not in held],
        **_reported(changes),
    )


def _key(session: Session, asked: str | None) -> Key:
    """Speakers are those of turns. In a corpus with none, they may be those of documents."""
    columns, name = keyed.fields(session, "") | {"document"}, grids.key(asked or "")
    if asked is None or name in SPEAKERS:
        if _SPEAKER.field in keyed.fields(session, _SPEAKER.kind):
            return _SPEAKER
        for column in filter(columns.__contains__, (name, *SPEAKERS)):
            return Key(column)
        advice = f"A table of texts needs {flag('document_column')} to have turns."
        if regions.documents_without_regions(session):
            advice = f"An earlier colldb kept no turns: load the files with {flag('replace')}."
        raise UsageError(
            f"The metadata describes speakers, but no turn of the corpus has a speaker. {advice}"
        )
    if name in columns:
        return Key(name)
    if "." in name.strip("."):
        kind, attribute = regions.column_named(session, str(asked))
        return Key(attribute, kind)
    known = [*sorted(columns), *map(str, regions.columns(session))]
    raise unknown(f"column for {flag('metadata_key')}", asked, known)


def _join_on(session: Session, key: Key, table: Table, first_document: int, replace: bool) -> Join:
    prefix = f"{key.kind}." if key.kind else ""
    rows = {
        value: {
            field: cell
            for name, cell in row.items()
            if (field := name.removeprefix(prefix)) != key.field
        }
        for value, row in table.rows.items()
        if value != nameless(table.column)
    }
    held, values = keyed.fields(session, key.kind), set(keyed.values(session, key))
    columns = dict.fromkeys(column for value in rows if value in values for column in rows[value])
    with session.showing("described", _as_table("value", rows)):
        if not replace:
            _refuse(keyed.changes(session, key, last=first_document - 1, rows="described"))
        if changes := keyed.changes(session, key, rows="described"):
            keyed.withdraw(session, key.kind, set(columns))
        keyed.keep(session, key)
    loaded = keyed.values(session, key, first_document) or sorted(values)
    return Join(
        rows=len(table.rows),
        files=len(values & rows.keys()),
        rows_without_file=sorted(table.rows.keys() - values),
        files_without_row=[value for value in loaded if value not in rows],
        new_columns=[prefix + column for column in columns if column not in held],
        key=str(key),
        **_reported(changes),
    )


def _as_table(name: str, rows: Rows) -> pa.Table:
    values = pa.array([list(row.items()) for row in rows.values()], _MAP)
    return pa.table({name: strings([*rows]), "metadata": values})


def _refuse(lost: Changes) -> None:
    if lost:
        raise DataError(
            f"The metadata would change {_listed(lost)}. Give {flag('replace')} to overwrite "
            "what is stored; to keep both, rename the column."
        )


def _reported(changes: Changes) -> dict[str, Any]:
    names = ("document", "column", "old", "new")
    first = [dict(zip(names, row[1:], strict=True)) for row in changes]
    return {"changed": changes[0][0] if changes else 0, "changes": first}


def _listed(changes: Changes) -> str:
    first = [
        f"{field} of {document} from {shown(old)} to {shown(new)}"
        for _, document, field, old, new in changes[:3]
    ]
    total = changes[0][0]
    return f"{counted(total, 'value')}{', such as' if total > 3 else ':'} {'; '.join(first)}"


def apply(session: Session, sources: Sequence[str], first_document: int) -> None:
    """Give new documents, and their regions, what earlier tables said of them."""
    _apply_to_files(session, sources)
    keys = keyed.keys(session)
    for key in keys:
        if changes := keyed.changes(session, key, first_document):
            notice(f"The metadata of an earlier load changes {_listed(changes)}.")
        keyed.overwrite(session, key, first_document)
        if not key.kind:  # a file's own row goes before a key's
            _apply_to_files(session, sources)


def _apply_to_files(session: Session, sources: Sequence[str]) -> None:
    with session.showing("touched", pa.table({"source": strings(sources)})):
        session.run(_APPLY)
