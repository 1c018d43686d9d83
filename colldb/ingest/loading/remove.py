"""`remove`: takes documents out of a corpus."""

from collections.abc import Sequence
from pathlib import PurePath

import pyarrow as pa

from colldb.errors import UsageError, unknown
from colldb.ingest.loading.load import follow_change
from colldb.ingest.text.stream import strings
from colldb.progress import some
from colldb.store import documents
from colldb.store.database import Database
from colldb.store.session import Session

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
_FORGET = """
DELETE FROM sources
WHERE source IN (FROM asked) OR (NOT whole AND source NOT IN (
    SELECT source FROM catalogue WHERE source IS NOT NULL
))
"""


def remove(database: Database, names: Sequence[str]) -> int:
    """Remove documents, or all those of a file. Returns how many went."""
    with (
        database.writing() as session,
        session.showing("asked", pa.table({"name": strings(names)})),
    ):
        found = session.rows(_EXACT)
        ids = {document_id for _, document_id in found}
        for name in sorted(set(names) - {name for name, _ in found}):
            ids.update(_by_other_name(session, name))
        documents.remove(session, pa.table({"document_id": pa.array(sorted(ids), pa.int32())}))
        session.run(_FORGET)
        follow_change(session, database)
    return len(ids)


def _by_other_name(session: Session, name: str) -> list[int]:
    found = session.rows(_LOOSE, name=name, path=PurePath(name).as_posix())
    if len(found) > 1:
        raise UsageError(
            f"{name} fits documents of {some([f for f, _ in found])}. Give a whole name."
        )
    if not found:
        near = (
            "SELECT document FROM catalogue ORDER BY jaro_similarity(document, $name) DESC LIMIT 8"
        )
        raise unknown("document", name, [document for (document,) in session.rows(near, name=name)])
    return found[0][1]
