"""Answers a call, in a worker."""

import codecs
import json
import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import colldb
from colldb.corpus import Corpus
from colldb.counting.measures import is_sql
from colldb.errors import ColldbError, LockedError, QueryError, UsageError
from colldb.export import Listing, batches_of, data, files
from colldb.options import flag
from colldb.results import Result
from colldb.store.confinement import is_plain_filter, leaves_no_trace
from colldb.web.calls import Call
from colldb.web.code import in_code
from colldb.web.endpoints import MOST_PAGE_ROWS
from colldb.web.holding import Holder
from colldb.web.library import without_folder
from colldb.web.messages import Answer, Service, refusal
from colldb.wording import speaking_to, worded

MOST_PAGE_BYTES = 32 << 20
_CONDITIONS = ("subcorpus", "a", "b")
_FORMULAS = ("by", "measures", "weight")
_ODD_DATE = "A date is infinite, or outside the years 1 to 9999. To see it, add ::VARCHAR."
_LOCKED = "The corpus is being changed, as by `colldb load`. Try again when that is done."


class _Notices(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.seen: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.seen.append(record.getMessage())


def _holding_sql(call: Call) -> str | None:
    """The first part of a call that is SQL from the client. A metadata filter is not."""
    if call.name == "sql":
        return "a query"
    for name, given in call.options.items():
        if name in _CONDITIONS and given.strip() and not is_plain_filter(given, flag(name)):
            return f"this {flag(name)}, which does more than compare columns with values"
        if name in _FORMULAS and is_sql(given):
            return f"a formula in {flag(name)}"
    return None


class Answerer:
    def __init__(self, service: Service) -> None:
        self._service, self._most_rows = service, service.options.max_rows
        self._holder = Holder(service)
        self._revision: str | None = None  # of the corpus that is being asked
        self._notices = _Notices()
        logging.getLogger("colldb").addHandler(self._notices)

    def let_go(self) -> None:
        self._holder.let_go()

    def rest(self) -> None:
        self._holder.rest()

    def answer(self, call: Call, target: Path) -> Answer:
        """`target` is where a download goes, less its extension."""
        with speaking_to("http"):
            self._revision = None
            answer = self._answer(call, target)
        return replace(answer, revision=self._revision)

    def _answer(self, call: Call, target: Path) -> Answer:
        self._notices.seen.clear()
        try:
            if (what := _holding_sql(call)) and not self._service.allows_sql:
                return refusal(
                    403, worded(f"This service takes no SQL, such as {what}. See --allow-sql.")
                )
            if self._service.library and call.corpus is None:
                return self._deliver(colldb.measures, call, target)  # the one call that needs none
            file, is_confined = call.corpus or self._service.database, what is not None
            is_traceless = call.name == "sql" and leaves_no_trace(call.arguments[0])
            with self._holder.opened(
                file, call.reference, is_confined=is_confined, leaves_no_trace=is_traceless
            ) as (own, other):
                self._revision = own.revision
                if not is_confined:
                    own.database.keep_to_one_thread(call.is_one_of_many)
                method = getattr(own.corpus, call.name)
                return self._deliver(method, call, target, other)
        except LockedError:
            return refusal(503, _LOCKED)
        except QueryError as error:
            return refusal(400, error, query=error.query, at=error.at)
        except OverflowError:
            if call.name != "sql":
                raise
            return refusal(422, _ODD_DATE)
        except ColldbError as error:
            message = self._without_paths(str(error))
            return refusal(400 if isinstance(error, UsageError) else 422, message)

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
            code = in_code(call, self._service.name_of(call.corpus), ask, self._page_size(call))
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
            if call.delivery.non_finite:
                rows = batches_of(result.to_arrow())
                files.write(Listing(rows, result.caption, spells_non_finite=True), stream, kind)
            else:
                result.write(stream, kind)
        return Answer(200, file=file)

    def _check_rows(self, rows: int) -> None:
        if rows > self._most_rows:
            raise UsageError(
                f"This service gives at most {self._most_rows:,} rows of a result. Lower --top or "
                "add a filter."
            )

    def _page_size(self, call: Call) -> int:
        size = min(call.delivery.page_size, self._most_rows)
        return call.options.get("top", size) if call.counts_rows else size

    def _page(self, call: Call, ask: Any) -> Answer:
        page, size = call.delivery.page, self._page_size(call)
        if size > MOST_PAGE_ROWS:
            raise UsageError(
                f"A page has at most {MOST_PAGE_ROWS:,} rows. Lower --top and ask for each page, or "
                "download with format=csv."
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
            raise UsageError(f"A page holds at most {MOST_PAGE_BYTES >> 20} MB. Lower --top.")
        about = {
            "columns": rows.column_names,
            "caption": result.caption,
            "hints": result.hints,
            "notices": list(map(self._without_paths, self._notices.seen)),
            "page": page,
            "next_page": page + 1 if has_more and size else None,
            "revision": self._revision,
        }
        listing = Listing(batches_of(rows), spells_non_finite=call.delivery.non_finite)
        listed = "".join(data.json_array(listing))
        return Answer(200, f'{json.dumps(about)[:-1]}, "rows": {listed}}}'.encode())
