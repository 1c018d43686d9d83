"""The stored dense vectors, and what is known of them."""

import json
from typing import Any

import pyarrow as pa

from colldb.store import definitions
from colldb.store.session import Session

_MADE_WITH, _STALE = "vectors", "vectors_stale"


def made_with(settings: dict[str, str]) -> dict[str, Any] | None:
    return json.loads(settings[_MADE_WITH]) if _MADE_WITH in settings else None


def is_stale(settings: dict[str, str]) -> bool:
    return _STALE in settings


def described(session: Session) -> str | None:
    settings = session.settings()
    about = made_with(settings)
    if about is None:
        return None
    return f"{about['caption']} (stale)" if is_stale(settings) else about["caption"]


def create_view(session: Session) -> None:
    """An array's length is part of its type, so this view depends on what is stored."""
    size = session.value("SELECT len(vector) FROM stored_vectors LIMIT 1") or 1
    session.run(
        "CREATE OR REPLACE VIEW sized_vectors AS"
        f" SELECT term_id, vector::FLOAT[{size:d}] AS vector FROM stored_vectors;"
        "COMMENT ON VIEW sized_vectors IS 'The stored vectors as arrays, by term id.'"
    )


def replace(session: Session, rows: pa.Table | None, about: dict[str, Any] | None) -> None:
    if session.value("DELETE FROM stored_vectors"):
        session.mark_changed()
    if rows is not None:
        session.insert("stored_vectors", rows)
    session.set(_MADE_WITH, json.dumps(about) if about else None)
    session.set(_STALE, None)
    create_view(session)
    definitions.comment_columns(session, ["sized_vectors"])
    definitions.reinstall_view(session, "word_vectors")


def mark_stale(session: Session, counts: str | None = None, layer: str | None = None) -> None:
    """Note that the text has changed, or only one layer, or the imported counts of one name."""
    about = made_with(session.settings())
    if about and about["imported"] == counts and layer in (None, about["layer"]):
        session.set(_STALE, "true")
