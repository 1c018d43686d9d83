"""Documents' metadata as typed columns."""

from colldb.store import definitions
from colldb.store.session import Session, quoted, text_literal


def create_view(session: Session) -> None:
    """Make `typed_metadata`, the one view whose columns depend on what was loaded."""
    fields = session.rows("FROM metadata_types()") if _has_metadata(session) else []
    columns = "".join(
        f", CAST(metadata[{text_literal(name)}] AS {kind}) AS {quoted(name)}"
        for name, kind in fields
    )
    session.run(
        "CREATE OR REPLACE VIEW typed_metadata AS"
        f" SELECT document_id, document, tokens{columns} FROM catalogue;"
        "COMMENT ON VIEW typed_metadata IS 'The view `documents`, with each document''s id.'"
    )


def refresh(session: Session) -> None:
    create_view(session)
    definitions.comment_columns(session, ["typed_metadata"])
    definitions.reinstall_view(session, "documents")


def _has_metadata(session: Session) -> bool:
    return bool(session.value("SELECT 1 FROM catalogue WHERE cardinality(metadata) > 0 LIMIT 1"))
