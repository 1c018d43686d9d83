"""A process that answers one call at a time, and keeps its corpus open between them."""

import codecs
import json
import logging
import pkgutil
import queue
import sys
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from importlib import import_module
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

import colldb
from colldb import reports
from colldb.build.opening import allowance_of, in_language
from colldb.corpus import Corpus
from colldb.counting.measures import is_sql
from colldb.errors import ColldbError, LockedError, QueryError, UsageError, flag
from colldb.export import Listing, batches_of, data, files
from colldb.options import Opening
from colldb.results import Result
from colldb.runtime import progress
from colldb.store import languages, locks
from colldb.store.confinement import is_plain_filter, leaves_no_trace
from colldb.store.database import Database
from colldb.web import writing
from colldb.web.code import in_code
from colldb.web.endpoints import ENDPOINTS, MOST_PAGE_ROWS, TABLES, Call
from colldb.web.library import Refusal, revision, status_of, without_folder
from colldb.web.messages import FAULT, READY, Answer, LetGo, Service, Write, refusal
from colldb.web.processes import Pipe
from colldb.wording import speaking_to

IDLE_SECONDS = 2.0
MOST_PAGE_BYTES = 32 << 20
_CONDITIONS = ("subcorpus", "a", "b")
_FORMULAS = ("by", "measures", "weight")
_ODD_DATE = "A date is infinite, or outside the years 1 to 9999. To see it, add ::VARCHAR."
_LOCKED = "The corpus is being changed, as by `colldb load`. Try again when that is done."
_HELD = "Another program has the corpus open. Try again when it has let go."


def _sql_in(call: Call) -> str | None:
    """The first part of a call that is SQL from the client. A metadata filter is not."""
    if call.name == "sql":
        return "a query"
    for name, given in call.options.items():
        if name in _CONDITIONS and given.strip() and not is_plain_filter(given, flag(name)):
            return f"this {flag(name)}, which does more than compare columns with values"
        if name in _FORMULAS and is_sql(given):
            return f"a formula in {flag(name)}"
    return None


def _log_revision(file: Path) -> str | None:
    """The log has the changes of a writer that was killed."""
    return revision(file.with_name(f"{file.name}.wal"))


class _OpenFile:
    """A corpus's file, as it was when it was opened."""

    def __init__(self, file: Path, service: Service) -> None:
        while True:
            self.revision = revision(file)
            self.database = Database.open(file, allowance_of(service.options))
            if revision(file) == self.revision:
                break
            self.database.close()  # there is no telling which of the two it is
        self.database.storage.name = service.name_of(file)
        # Or the worker would keep the memory of its largest query.
        self.database.rows("SET allocator_background_threads = true")
        opening = {} if service.library else service.options.given(Opening)
        self.file, self.corpus = file, Corpus(self.database, opening)
        self._is_locked, self._log = True, _log_revision(file)

    def unlock(self) -> bool:
        """Let other programs write to the file, but keep what was read of it in case none does."""
        if self._is_locked:
            self._is_locked, self._log = False, _log_revision(self.file)
            return locks.release_read_lock(self.file)
        return True

    def lock_if_unchanged(self) -> bool:
        if not self._is_locked:
            if not locks.restore_read_lock(self.file) or _log_revision(self.file) != self._log:
                return False
            self._is_locked = True
        return revision(self.file) == self.revision


class _Worker:
    def __init__(self, service: Service) -> None:
        self._service, self._most_rows = service, service.options.max_rows
        self._open: _OpenFile | None = None
        self._revision: str | None = None  # of the corpus that is being asked
        self._notices = BufferingHandler(sys.maxsize)
        logging.getLogger("colldb").addHandler(self._notices)

    def run(self, pipe: Pipe) -> None:
        progress.display.set(pipe.showing)
        pipe.send(READY)
        while True:
            call, target, is_followed = self._next(pipe)
            self._revision = None
            self._notices.flush()
            try:
                with (
                    speaking_to("http"),
                    progress.task("Working") if is_followed else nullcontext(),
                ):
                    answer = self._answer(call, target)
            except Exception:
                traceback.print_exc()
                self._close()
                answer = refusal(500, FAULT)
            pipe.send(replace(answer, revision=self._revision))

    def _next(self, pipe: Pipe) -> tuple[Call | Write, Path, bool]:
        while True:
            try:
                message = pipe.receive(IDLE_SECONDS)
            except queue.Empty:
                self._let_go()
                message = pipe.receive()
            if not isinstance(message, LetGo):
                return message
            if self._open and self._open.file.resolve() == message.file.resolve():
                self._let_go()
                if message.has_changed:
                    self._close()

    def _let_go(self) -> None:
        if self._open and not self._open.unlock():
            self._close()

    def _close(self) -> None:
        if self._open:
            self._open.corpus.close()
        self._open = None

    @contextmanager
    def _corpora(self, call: Call, is_confined: bool) -> Iterator[tuple[_OpenFile, Corpus | None]]:
        """The call's corpus and its reference. Confinement holds for the whole process, so a
        confined call opens the file for itself alone, unless it leaves no trace."""
        file = call.corpus or self._service.database
        is_alone = is_confined and not (call.name == "sql" and leaves_no_trace(call.arguments[0]))
        own = self._open
        is_alike = own and (own.file, own.database.storage.is_confined) == (file, is_confined)
        if own is None or is_alone or not (is_alike and own.lock_if_unchanged()):
            self._close()
            own = self._open = _OpenFile(file, self._service)
        with ExitStack() as stack:
            if is_alone:
                stack.callback(self._close)
            other, self._revision = own, call.renamed.get(own.revision, own.revision)
            if call.reference and call.reference.resolve() != file.resolve():
                other = _OpenFile(call.reference, self._service)
                stack.callback(other.corpus.close)
            if is_confined:
                for database in {own.database, other.database}:
                    database.storage.confine()
            else:
                own.database.storage.keep_to_one_thread(call.is_one_of_many)
            try:
                yield own, other.corpus if call.reference else None
            except BaseException:
                if is_confined:  # after some errors, DuckDB answers no more
                    self._close()
                raise

    def _answer(self, call: Call | Write, target: Path) -> Answer:
        """`target` is where a download goes, less its extension."""
        try:
            if isinstance(call, Write):
                self._close()
                writing.store(call, self._service)
                return Answer(200)
            if (what := _sql_in(call)) and not self._service.allows_sql:
                raise Refusal(
                    403, f"This service takes no SQL, such as {what}. See {flag('allow_sql')}."
                )
            if self._service.library and call.corpus is None:
                return self._deliver(colldb.measures, call, target)  # the one call that needs none
            with self._corpora(call, is_confined=what is not None) as (own, reference):
                lang, fields = self._service.options.lang, ENDPOINTS[call.name].fields
                if lang and "lang" in fields and languages.listed(own.database):
                    call = replace(call, options={"lang": lang} | call.options)
                return self._deliver(getattr(own.corpus, call.name), call, target, reference)
        except LockedError:
            return refusal(503, _HELD if isinstance(call, Write) else _LOCKED)
        except QueryError as error:
            return refusal(400, error, query=error.query, at=error.at)
        except OverflowError:
            if isinstance(call, Write) or call.name != "sql":
                raise
            return refusal(422, _ODD_DATE)
        except ColldbError as error:
            return refusal(status_of(error), self._without_paths(str(error)))

    def _without_paths(self, message: str) -> str:
        if self._service.library:
            return without_folder(message, self._service.database)
        return message.replace(str(self._service.database), self._service.source)

    def _deliver(
        self, method: Callable[..., Result], call: Call, target: Path, other: Corpus | None = None
    ) -> Answer:
        options = call.options if other is None else call.options | {"reference": other}

        def ask(**changed: Any) -> Result:
            return method(*call.arguments, **options | changed)

        kind, top = call.delivery.format, call.options.get("top")
        if call.delivery.show_sql:
            source, lang = self._service.name_of(call.corpus), call.options.get("lang")
            choice = languages.choice(in_language(self._open.database, lang)) if self._open else ""
            code = in_code(call, source, choice, ask, self._page_size(call))
            return Answer(200, json.dumps(code).encode())
        if call.name == "plot":
            ask(output=(file := target.with_suffix(f".{kind or 'png'}")))
            return Answer(200, file=file)
        if kind in (None, "json"):
            return self._page(call, ask)
        is_open_ended = call.counts_rows and (top is None or top > self._most_rows)
        result = ask(top=self._most_rows + 1) if is_open_ended else ask()
        self._check_rows(len(result))
        file = target.with_suffix(f".{kind}")
        with files.replacing(file) as stream:
            if call.delivery.bom and kind in ("csv", "tsv"):
                stream.write(codecs.BOM_UTF8)
            if call.delivery.non_finite and kind in TABLES:
                rows = batches_of(result.to_arrow())
                listing = Listing(rows, result.caption, spells_non_finite=True)
                files.write(replace(listing, stamp=result.stamp(kind)), stream, kind)
            else:
                result.write(stream, kind)
        return Answer(200, file=file)

    def _check_rows(self, rows: int) -> None:
        if rows > self._most_rows:
            raise UsageError(
                f"This service gives at most {self._most_rows:,} rows of a result. Lower "
                f"{flag('top')} or add a filter."
            )

    def _page_size(self, call: Call) -> int:
        size = min(call.delivery.page_size, self._most_rows)
        return call.options.get("top", size) if call.counts_rows else size

    def _page(self, call: Call, ask: Any) -> Answer:
        page, size = call.delivery.page, self._page_size(call)
        if size > MOST_PAGE_ROWS:
            raise UsageError(
                f"A page has at most {MOST_PAGE_ROWS:,} rows. Lower {flag('top')} and ask for each "
                "page, or download with format=csv."
            )
        self._check_rows(page * size)
        start = (page - 1) * size
        if call.name == "kwic":  # it finds the text for one page alone
            result = ask(top=size, page=page)
            rows = result.to_arrow()
            has_more = len(rows) == size
        else:
            result = ask(top=start + size + 1) if call.counts_rows else ask()
            rows, has_more = result.to_arrow().slice(start, size), len(result) > start + size
        if rows.nbytes > MOST_PAGE_BYTES:
            raise UsageError(
                f"A page holds at most {MOST_PAGE_BYTES >> 20} MB. Lower {flag('top')}."
            )
        about = {
            "columns": rows.column_names,
            "caption": result.caption,
            "hints": result.hints,
            "notices": [
                self._without_paths(notice.getMessage()) for notice in self._notices.buffer
            ],
            "page": page,
            "next_page": page + 1 if has_more and size else None,
            "revision": self._revision,
        }
        if call.name == "entry" and (stamp := result.stamp("markdown")):
            about["stamp"] = stamp.facts  # for /api/layout
        listing = Listing(batches_of(rows), spells_non_finite=call.delivery.non_finite)
        listed = "".join(data.json_array(listing))
        return Answer(200, f'{json.dumps(about)[:-1]}, "rows": {listed}}}'.encode())


def main(pipe: Pipe) -> None:
    for report in pkgutil.iter_modules(reports.__path__):  # so that no request waits for an import
        import_module(f"{reports.__name__}.{report.name}")
    # On the main thread, each query would start another, so that Ctrl-C can reach it.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(_Worker(pipe.service).run, pipe).result()
