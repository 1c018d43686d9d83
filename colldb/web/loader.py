"""A process that makes one change to a corpus, or one preview."""

import logging
import shutil
import traceback
from contextlib import ExitStack, closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import colldb
from colldb import demo
from colldb.build.opening import allowance_of, inputs
from colldb.errors import ColldbError, UsageError, unknown
from colldb.options import Loading, Resources
from colldb.readers.finding import files_in
from colldb.runtime import progress
from colldb.runtime.startup import reuse_memory
from colldb.store.database import Database
from colldb.store.origins import Origin
from colldb.store.replacing import by_a_copy
from colldb.web.library import Library, status_of, without_folder
from colldb.web.messages import FAULT, READY, Change, Outcome, Service, Upload
from colldb.web.processes import Pipe
from colldb.wording import speaking_to


def _look_inside(upload: Upload, service: Service) -> None:
    """Check the unpacked size. Put metadata that came among the files where it would be if it had
    been sent by itself."""
    with ExitStack() as stack, progress.gathered():
        size = 0
        files = [file for path in upload.paths() for file in files_in(path, stack)]
        service.check_upload(len(files), sum(file.size for file in files))
        for file in files:
            for more in map(len, file.blocks(1 << 20)) if file.is_compressed else [file.size]:
                service.check_upload(0, size := size + more)
        if name := upload.table_name:
            from colldb.web.uploads import created

            named = {file.name: file for file in files}
            # A lone zip's own name may stand before it.
            if (table := named.get(name) or named.get(name.partition("/")[2])) is None:
                raise unknown("uploaded file", name, named)
            with table.open() as stream, created(upload.table, name.rpartition("/")[2]) as copy:
                shutil.copyfileobj(stream, copy)
            if table.path:
                table.path.unlink()


def _placed(upload: Upload, origin: str, db: Path, options: Loading) -> Upload:
    """Files are named from within the folder that they came in. In a corpus that has those names
    from another folder, or has this folder by its name, they are named from above it."""
    with closing(Database.open(db, allowance_of(options))) as database:
        records = database.rows("SELECT source, digest FROM sources")
    known = {name: Origin.parse(record).digest for name, record in records}
    if not any(name.startswith(f"{origin}/") for name in known):
        with progress.gathered(), inputs(upload.paths(), None, options) as (files, _):
            shared = {file.name: file.digest() for file in files if file.name in known}
        changed = [name for name in shared if shared[name] != known[name]]
        if options.replace or 2 * len(changed) <= len(shared):
            return upload
        progress.notice(
            f"The corpus has other texts named {progress.some(changed)}, so the names of the new "
            f"ones start with {origin}/."
        )
    if upload.paths() != [inner := upload.files / origin]:  # a zip is its own folder
        aside = upload.files.rename(upload.folder / "aside")
        upload.files.mkdir()
        aside.rename(inner)
    return replace(upload, is_named_from_above=True)


class _Loader:
    def __init__(self, pipe: Pipe, change: Change) -> None:
        self._pipe, self._change = pipe, change
        self._folders = [change.database.parent]  # which messages must not name

    def _report(self, remarks: progress.Remarks) -> dict[str, Any]:
        change, service = self._change, self._pipe.service
        file, upload = change.database, change.upload
        Library(file.parent).check_is_new(file.stem, change.is_new)  # it may have waited
        _look_inside(upload, service)
        options = change.options | service.options.given(Resources)
        loading = options | {"metadata": upload.metadata()}
        if upload.origin and upload.paths() and file.exists():
            upload = _placed(upload, upload.origin, file, Loading.parse(loading))
        if change.action == "preview":
            seen = colldb.preview(upload.paths(), db=file, **loading)
            notices = map(self._plain, [*remarks.notices, *seen.notices])
            return asdict(seen) | {"notices": list(notices)}
        with by_a_copy(file, file) as draft:
            self._folders.insert(0, draft.parent)
            if change.action == "remove":
                removed = colldb.remove(draft, change.documents, **options)
                report = {"removed": removed, **change.options}
            elif change.action == "demo":
                report = asdict(demo.build(draft))
            elif upload.paths() or draft.exists():
                report = asdict(colldb.load(draft, upload.paths(), **loading))
            else:
                raise UsageError("A new corpus needs files, as well as their metadata.")
            self._pipe.send(READY)
            self._pipe.receive()
        return report

    def _plain(self, message: str) -> str:
        message = self._change.upload.in_own_names(message)
        for folder in self._folders:
            message = without_folder(message, folder)
        return message

    def outcome(self) -> Outcome:
        progress.display.set(self._pipe.showing)
        with speaking_to("http"), progress.gathered() as remarks:
            try:
                status, report, message = 200, self._report(remarks), None
            except ColldbError as error:
                status, report, message = status_of(error), None, self._plain(str(error))
        return Outcome(status, report, message, list(map(self._plain, remarks.notices)))


def main(pipe: Pipe) -> None:
    reuse_memory()
    logging.getLogger("colldb").addHandler(logging.NullHandler())  # notices go to the client
    try:
        pipe.send(_Loader(pipe, pipe.receive()).outcome())
    except Exception:
        traceback.print_exc()
        pipe.send(Outcome(500, error=FAULT))
    pipe.receive()  # nothing comes: the server ends it
