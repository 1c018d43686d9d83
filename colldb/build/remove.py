"""`remove`: takes documents, a metadata column or an attribute out of a corpus."""

from collections.abc import Sequence
from pathlib import PurePath

import pyarrow as pa

from colldb.build.annotating import drop_codes_of
from colldb.build.following import follow_removal
from colldb.errors import UsageError, flag, unknown
from colldb.query.columns import column_names, is_subcorpus, metadata_columns, region_column
from colldb.query.regions import TURN
from colldb.readers.grids import key
from colldb.runtime.progress import notice, some
from colldb.store import documents, erasing, keyed, languages
from colldb.store.database import Database
from colldb.store.keyed import Key
from colldb.store.session import Session
from colldb.text.stream import strings

_EXACT = """
SELECT name, document_id FROM asked JOIN catalogue ON document = name
UNION SELECT name, document_id FROM asked JOIN catalogue ON source = name
"""
# An id within a file, or a file by the path that was loaded.
_LOOSE = """
SELECT coalesce(source, document), list(document_id) FROM catalogue
WHERE ends_with(document, '#' || $name) OR ends_with($path, '/' || source)
GROUP BY ALL ORDER BY ALL
"""
_BARE_SENTENCES = "DELETE FROM stored_regions WHERE kind = 's' AND cardinality(attributes) = 0"
_FORGET = """
DELETE FROM sources
WHERE source IN (FROM asked) OR (NOT whole AND source NOT IN (
    SELECT source FROM ({held}) WHERE source IS NOT NULL
))
"""


def remove(database: Database, names: Sequence[str], column: str | None = None) -> int:
    """Remove documents, or all those of a file, or a column. Returns how many documents went."""
    with database.writing(may_wipe=True) as session:
        earlier = erasing.in_use(session)
        if column is not None:
            _drop_column(session, column)
        removed = _remove_documents(session, names) if names else 0
        follow_removal(session, database, earlier)
    return removed


def _drop_column(session: Session, column: str) -> None:
    if is_subcorpus(session, str(column)):
        raise UsageError(
            f"{column} is a named subcorpus. Remove it with: colldb subcorpus DB {column} --drop"
        )
    known = metadata_columns(session)
    name = column if column in known else key(str(column))
    if name in known:
        dropped = Key(name)
    elif (found := region_column(session, str(column))) and found.attribute:
        dropped = Key(found.attribute, found.kind)
    else:
        raise unknown("metadata column", column, column_names(session))
    for side in languages.each(session):
        keyed.drop_field(side, dropped)
        side.run(_BARE_SENTENCES)
    # A table's column may have become both metadata and an attribute of its turns.
    twin = Key(dropped.field, "" if dropped.kind else TURN)
    if twin.field in keyed.fields(session, twin.kind):
        notice(
            f"The corpus still has {twin}. To remove that too, give {flag('column', str(twin))}."
        )


def _remove_documents(session: Session, names: Sequence[str]) -> int:
    """A translation unit goes in all its languages."""
    sides = languages.each(session)
    with session.showing("asked", pa.table({"name": strings(names)})):
        found = [row for side in sides for row in side.rows(_EXACT)]
        ids = {document_id for _, document_id in found}
        for name in sorted(set(names) - {name for name, _ in found}):
            ids.update(_by_other_name(session, name))
        leaving = pa.table({"document_id": pa.array(sorted(ids), pa.int32())})
        drop_codes_of(session, leaving)
        for side in sides:
            documents.remove(side, leaving)
        held = " UNION ".join(f"SELECT source FROM {side.schema}.catalogue" for side in sides)
        session.run(_FORGET.format(held=held))
    return len(ids)


def _by_other_name(session: Session, name: str) -> list[int]:
    found: dict[str, list[int]] = {}
    for side in languages.each(session):
        for source, ids in side.rows(_LOOSE, name=name, path=PurePath(name).as_posix()):
            found.setdefault(source, []).extend(ids)
    if len(found) > 1:
        raise UsageError(f"{name} fits documents of {some([*found])}. Give a whole name.")
    if not found:
        near = (
            "SELECT document FROM catalogue ORDER BY jaro_similarity(document, $name) DESC LIMIT 8"
        )
        raise unknown("document", name, [document for (document,) in session.rows(near, name=name)])
    return found.popitem()[1]
