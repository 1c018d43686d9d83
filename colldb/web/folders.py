"""Keeps the files of two folders apart where they have the same names."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from colldb.options import Loading
from colldb.runtime import progress
from colldb.web.changes import Upload


def placed(upload: Upload, db: Path, options: Loading) -> Upload:
    """Files are named from within the folder that they came in. In a corpus that has those names
    from another folder, or has this folder by its name, they are named from above it."""
    if not (upload.origin and upload.paths() and db.exists()):
        return upload
    known, changed, unchanged = _compared(upload, db, options)
    if not any(name.startswith(f"{upload.origin}/") for name in known):
        if options.replace or len(changed) <= unchanged:
            return upload
        progress.notice(
            f"The corpus has other texts named {progress.some(changed)}, so the names of the new "
            f"ones start with {upload.origin}/."
        )
    if upload.paths() != [upload.files / upload.origin]:  # a zip is its own folder
        aside = upload.files.rename(upload.folder / "aside")
        upload.files.mkdir()
        aside.rename(upload.files / upload.origin)
    return replace(upload, is_named_from_above=True)


def _compared(upload: Upload, db: Path, options: Loading) -> tuple[list[str], list[str], int]:
    """The corpus's files, those that the upload has with other content, and how many with the same."""
    from colldb.build.opening import inputs
    from colldb.store.database import Database
    from colldb.store.origins import Origin

    with closing(Database.open(db, options)) as database:
        records = database.rows("SELECT source, digest FROM sources")
    known = {name: Origin.parse(record).digest for name, record in records}
    with progress.gathered(), inputs(upload.paths(), None, options) as (files, _):
        held = {file.name: file.digest() for file in files if file.name in known}
    changed = [name for name in held if held[name] != known[name]]
    return list(known), changed, len(held) - len(changed)
