"""A process that makes one change to a corpus, or one preview. The server ends it to cancel that."""

import dataclasses
import logging
import shutil
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import colldb
from colldb.errors import ColldbError, LockedError, UsageError, unknown
from colldb.options import Loading, Resources, Serve
from colldb.runtime import progress
from colldb.runtime.startup import prepare, reuse_memory
from colldb.web import folders
from colldb.web.changes import Change, Limits, Outcome, Progress, Ready, Upload
from colldb.web.library import Library, Refusal, without_folder
from colldb.web.worker import FAULT, Line, watch_memory
from colldb.wording import speaking_to

_SECONDS_BETWEEN_NEWS = 0.1


def _check_unpacked(upload: Upload, limits: Limits) -> None:
    from colldb.readers.finding import files_in

    with ExitStack() as stack, progress.gathered():
        size = 0
        files = [file for path in upload.paths() for file in files_in(path, stack)]
        limits.check(len(files), sum(file.size for file in files))
        for file in files:
            sizes = map(len, file.blocks(1 << 20)) if file.is_compressed else [file.size]
            for more in sizes:
                limits.check(0, size := size + more)


def _set_table_aside(upload: Upload) -> None:
    """Put metadata that came among the files where one that is sent by itself would be."""
    from colldb.readers.finding import files_in
    from colldb.web.uploads import created

    if upload.table_name is None:
        return
    with ExitStack() as stack, progress.gathered():
        files = {file.name: file for path in upload.paths() for file in files_in(path, stack)}
        # A lone zip's own name may stand before it.
        name = upload.table_name
        if (table := files.get(name) or files.get(name.partition("/")[2])) is None:
            raise unknown("uploaded file", name, files)
        with table.open() as stream, created(upload.table, name.rpartition("/")[2]) as copy:
            shutil.copyfileobj(stream, copy)
        if table.path:
            table.path.unlink()


class _Loader:
    def __init__(self, line: Line, options: Serve, change: Change) -> None:
        self._line, self._change = line, change
        self._limits, self._resources = Limits.of(options), options.given(Resources)
        self._folders = [change.database.parent]  # which messages must not name

    @contextmanager
    def _shown(self, label: str, total: float | None) -> Iterator[progress.Advance]:
        done, told = 0.0, time.monotonic()

        def advance(amount: float) -> None:
            nonlocal done, told
            done += amount
            if total and time.monotonic() - told > _SECONDS_BETWEEN_NEWS:
                told = time.monotonic()
                self._line.send(Progress(label, min(done / total, 1)))

        self._line.send(Progress(label, 0 if total else None))
        yield advance
        self._line.send(Progress("Working"))

    def _keywords(self) -> dict[str, Any]:
        return self._change.options | self._resources | {"metadata": self._change.upload.metadata()}

    def _apply(self, draft: Path) -> dict[str, Any]:
        from colldb import demo

        change = self._change
        if change.action == "remove":
            removed = colldb.remove(draft, change.documents, **change.options, **self._resources)
            return {"removed": removed, **change.options}
        if change.action == "demo":
            return dataclasses.asdict(demo.build(draft))
        if not (change.upload.paths() or draft.exists()):
            raise UsageError("A new corpus needs files, as well as their metadata.")
        return dataclasses.asdict(colldb.load(draft, change.upload.paths(), **self._keywords()))

    def _report(self, remarks: progress.Remarks) -> dict[str, Any]:
        from colldb.store.replacing import by_a_copy

        file = self._change.database
        Library(file.parent).check_is_new(file.stem, self._change.is_new)  # it may have waited
        _check_unpacked(self._change.upload, self._limits)
        _set_table_aside(self._change.upload)
        if self._change.upload.origin:
            upload = folders.placed(self._change.upload, file, Loading.parse(self._keywords()))
            self._change = dataclasses.replace(self._change, upload=upload)
        change = self._change
        if change.action == "preview":
            seen = colldb.preview(change.upload.paths(), db=change.database, **self._keywords())
            notices = map(self._plain, [*remarks.notices, *seen.notices])
            return dataclasses.asdict(seen) | {"notices": list(notices)}
        with by_a_copy(change.database, change.database) as draft:
            self._folders.insert(0, draft.parent)
            report = self._apply(draft)
            self._line.send(Ready())
            self._line.received.get()
        return report

    def _plain(self, message: str) -> str:
        message = self._change.upload.in_own_names(message)
        for folder in self._folders:
            message = without_folder(message, folder)
        return message

    def outcome(self) -> Outcome:
        progress.display.set(self._shown)
        with speaking_to("http"), progress.gathered() as remarks:
            try:
                status, report, message = 200, self._report(remarks), None
            except ColldbError as error:
                status, report, message = _status(error), None, self._plain(str(error))
        return Outcome(status, report, message, list(map(self._plain, remarks.notices)))


def _status(error: ColldbError) -> int:
    if isinstance(error, Refusal):
        return error.status
    if isinstance(error, LockedError):
        return 503
    return 400 if isinstance(error, UsageError) else 422


def main() -> None:
    prepare()
    reuse_memory()
    logging.getLogger("colldb").addHandler(logging.NullHandler())  # notices go to the client
    line, busy = Line(), threading.Event()
    options, change = line.received.get()
    busy.set()
    watch_memory(options.memory_limit, busy)
    try:
        outcome = _Loader(line, options, change).outcome()
    except Exception:
        traceback.print_exc()
        outcome = Outcome(500, error=FAULT)
    line.send(outcome)
    threading.Event().wait()  # the server ends it


if __name__ == "__main__":
    main()
