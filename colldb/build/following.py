"""Renews what derives from the documents, once they have changed.

Subcorpora and layers need all the code of queries, so that is imported only where there are some."""

from colldb.build import counts
from colldb.store import attributes, definitions, erasing, languages, metadata, ordering, vectors
from colldb.store.database import Database
from colldb.store.executor import MAIN
from colldb.store.session import Session
from colldb.store.subcorpora import listed as named_subcorpora


def follow_change(session: Session, database: Database) -> None:
    """Renew all that derives from the documents."""
    lacks_views = database.storage.lacks_views
    for side in languages.each(session):
        if attributes.record(side) and not lacks_views:
            definitions.reinstall_view(side, "tokens")
        if not lacks_views and metadata.is_absent(side):
            continue
        ambiguous = metadata.create_view(side) if lacks_views else metadata.refresh(side)
        if side.schema == MAIN:
            ordering.point_out(side, ambiguous)
    if named_subcorpora(session):
        from colldb.build import subcorpora

        subcorpora.follow(session, has_views=not lacks_views)
    for side in languages.each(session):
        if side.rows("SELECT 1 FROM merged_layers LIMIT 1"):
            from colldb.build import merging

            merging.follow(side)
        counts.count_again(side)
        vectors.mark_stale(side)
    if not lacks_views:
        definitions.tie_macros(session)
    session.mark_changed()


def follow_removal(session: Session, database: Database, earlier: erasing.InUse) -> None:
    """`follow_change`, and leave nothing of the documents that are gone."""
    from colldb.build import merging

    for side in languages.each(session):
        merging.merge_again(side)
    follow_change(session, database)
    erasing.drop_unused(session, earlier)
    database.storage.wipe_at_the_end()
