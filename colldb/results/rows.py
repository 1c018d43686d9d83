"""The rows that a command gives."""

import io
import re
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from copy import copy
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import IO, Any, Self

import pyarrow as pa

from colldb.errors import ColldbError, UsageError, flag, require
from colldb.export import Listing, batches_of, files
from colldb.export.stamps import STAMPED, Stamp
from colldb.options import File
from colldb.results import provenance
from colldb.results.shaping import Shape
from colldb.runtime import overwriting, staging
from colldb.store import definitions, languages
from colldb.store.database import Database
from colldb.store.expressions import Clause
from colldb.store.session import Statement, UserQuery, printed
from colldb.wording import Message, worded

PREVIEW_ROWS = 25
MOST_KEPT_ROWS = 1_000_000  # of a result that is unread when its corpus changes
_FOR_READERS = ("table", "markdown", "latex", "html")
_HIGHLIGHTING = ("table", "markdown", "html")


# Gives, for each of some rows, the text that stands for its value in a table for reading.
Labeller = Callable[[pa.RecordBatch], list[str]]


class _Outdated(UsageError):
    pass


class Row(tuple[Any, ...]):
    """A tuple whose values can also be had by column: `row.pmi` or `row["pmi"]`."""

    __slots__ = ()
    _fields: tuple[str, ...] = ()

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return self._asdict()[key]
        return super().__getitem__(key)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"No column {name!r}; there are {', '.join(self._fields)}.")

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __repr__(self) -> str:
        return f"Row({', '.join(f'{k}={v!r}' for k, v in self._asdict().items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _row, (self._fields, tuple(self))


@cache
def _row_type(fields: tuple[str, ...]) -> type[Row]:
    def getter(place: int) -> property:
        return property(lambda row: tuple.__getitem__(row, place))

    columns = {name: getter(i) for i, name in enumerate(fields) if not name.startswith("_")}
    return type("Row", (Row,), {**columns, "__slots__": (), "_fields": fields})


def _row(fields: tuple[str, ...], values: tuple[Any, ...]) -> Row:
    return _row_type(fields)(values)


class Result:
    """Rows to iterate, convert or write. The query runs when they are first needed, and they are
    always those of the corpus as it was when they were asked for."""

    def __init__(
        self,
        database: Database | None,
        rows: Statement | Callable[[], Statement] | pa.Table,
        *,
        caption: str | Callable[[], str] = "",
        hidden: Sequence[str] = (),
        as_records: bool = False,
        as_sentences: bool = False,
        limit: int | None = None,
        advise: Callable[[pa.Table], list[str]] | None = None,
        grouped_by: str | Sequence[str] = (),
        labels: Mapping[str, Labeller] | None = None,
        stream: Callable[[], Iterator[pa.RecordBatch]] | None = None,
        draw: Callable[["Result"], Any] | None = None,
        highlight: Callable[[pa.RecordBatch], pa.RecordBatch] | None = None,
        stamp: Stamp | None = None,
    ) -> None:
        """`stream` gives the statement's rows in a way of its own, in one batch or more. A `caption`
        that takes work waits for the rows. `draw` gives a figure. `labels` are by column.
        `highlight` reads the database again, to put `HIGHLIGHT` into rows for a reader. A `stamp` is
        for rows that no call of a corpus gave."""
        self._caption, self._draw, self._highlight = caption, draw, highlight
        self._hidden, self._as_records, self._as_sentences = hidden, as_records, as_sentences
        self._grouped_by = [grouped_by] if isinstance(grouped_by, str) else grouped_by
        self._stream, self._labels, self._shape = stream, labels or {}, Shape()
        self._database = database
        self._table: pa.Table | None = rows if isinstance(rows, pa.Table) else None
        self._source: Any = None if isinstance(rows, pa.Table) else rows
        self._head: pa.Table | None = None
        self._limit, self._advise = limit, advise
        self._hints: list[str] | None = None
        self._printed: str | None = None
        self._for_other_clients: Callable[[str], str] = str
        if database is not None and not isinstance(rows, UserQuery):
            self._for_other_clients = database.storage.for_other_clients(database.schema)
        self._choice = "" if database is None else languages.choice(database)
        self._inputs = overwriting.current()
        self._provenance, self._given_stamp = provenance.current(), stamp
        if database is not None:
            self._revision = database.storage.revision
            database.storage.before_change(self)

    @classmethod
    def of_rows(cls, rows: Sequence[Mapping[str, object]], **how: Any) -> "Result":
        return cls(None, pa.Table.from_pylist(rows), **how)

    def shaped(self, shape: Shape) -> Self:
        """Make this result give only some columns, or round. Hints and pictures still see all."""
        self._shape = replace(shape, unrounded=self._labels.keys())
        if shape.names is not None:
            self._hidden = self._grouped_by = ()
            if not isinstance(self._source, UserQuery):  # whose errors all wait until it runs
                shape.places(self._schema().names)
        return self

    def _schema(self) -> pa.Schema:
        """That of all the columns, if possible without running the query."""
        if self._table is None and isinstance(statement := self._statement, Clause):
            assert self._database is not None
            with self._as_asked(), self._database.session() as session:
                return session.columns(statement)
        return self._top().schema

    @contextmanager
    def _as_asked(self) -> Iterator[None]:
        """Read the database, which must still be as it was when the result was made."""
        if self._database is None:
            yield
            return
        with self._database.reading():
            if self._database.storage.revision != self._revision:
                raise _Outdated(
                    f"{self._database} has changed since this result was asked for, so it cannot be "
                    "worked out any more. Ask again."
                )
            yield

    def _fetch_before_change(self) -> None:
        with suppress(ColldbError):  # whoever reads the result will meet that error, or another
            self._fetch(MOST_KEPT_ROWS)
            self._hints = [*self.hints]
            self._statement  # noqa: B018 (composed now, for `sql`)

    def _fetch(self, most_rows: int) -> None:
        kept, rows = [], 0
        with closing(self._batches()) as batches:
            for batch in batches:
                kept.append(batch)
                if (rows := rows + len(batch)) > most_rows and self._table is None:
                    return
        self._table = pa.Table.from_batches(kept)

    @property
    def caption(self) -> str:
        """What the rows were taken from."""
        return self._worked_out("_caption")

    @caption.setter
    def caption(self, text: str) -> None:
        self._caption = text

    @property
    def _statement(self) -> Statement | None:
        return self._worked_out("_source")

    def _worked_out(self, attribute: str) -> Any:
        """An attribute that may still hold the function that gives it."""
        if callable(getattr(self, attribute)):
            # A change in another thread may work it out while this one waits for the lock.
            with self._database.reading() if self._database else nullcontext():
                if callable(work_out := getattr(self, attribute)):
                    with self._as_asked():
                        setattr(self, attribute, work_out())
        return getattr(self, attribute)

    @property
    def has_sql(self) -> bool:
        return self._source is not None

    @property
    def sql(self) -> str:
        """A query that gives these rows in any DuckDB client that has the file open."""
        if self._statement is None:
            raise UsageError("This result does not come from one SQL query.")
        if self._printed is None:
            self._printed = self._print(self._statement)
        text = self._in_shape(self._printed)
        remarks = [
            f"-- {name} needs {measure.notes['Needs']}, so this runs only through colldb. "
            f"{name}_normal is its approximation in plain SQL.\n"
            for name, measure in definitions.measures().items()
            if "Needs" in measure.notes and re.search(rf"\b{name}\(", text)
        ]
        return "".join(remarks) + self._choice + self._for_other_clients(text)

    def _in_shape(self, query: str) -> str:
        return query if self._shape.changes_nothing else self._shape.sql(query, self._schema())

    def _print(self, statement: Statement) -> str:
        if isinstance(statement, Clause) and self._database is not None:
            with self._as_asked():  # hits may have to be found, to be listed
                return printed(statement)
        return printed(statement)

    @property
    def columns(self) -> list[str]:
        return self._shape.applied(self._top()[:0]).column_names

    @property
    def hints(self) -> list[Message]:
        """Advice on the top rows, such as a filter that would improve them."""
        if self._hints is None and self._advise:
            head = self._advised_on()
            with suppress(_Outdated), self._as_asked():
                self._hints = self._advise(head)
        return [worded(hint) for hint in self._hints or ()]

    def _advised_on(self) -> pa.Table:
        return self._top()[:PREVIEW_ROWS]

    def to_arrow(self) -> pa.Table:
        return self._shape.applied(self._whole())

    def _whole(self) -> pa.Table:
        if self._table is None:
            self._table = pa.Table.from_batches(list(self._batches()))
        return self._table

    def head(self, rows: int) -> "Result":
        """The first rows."""
        with overwriting.watching(self._inputs):
            first = Result(
                None,
                self._whole()[:rows],
                caption=self.caption,
                hidden=self._hidden,
                as_sentences=self._as_sentences,
                labels=self._labels,
            )
        is_cut = len(first) < len(self)
        first._provenance = self._provenance
        if is_cut and self._provenance:
            first._provenance = self._provenance.head(len(first))
        return first.shaped(self._shape)

    def prepare(self) -> None:
        """Do now the work that showing the result would wait for."""
        self._whole()

    def to_pandas(self) -> Any:
        require("pandas", "pandas")
        return self.to_arrow().to_pandas()

    def to_polars(self) -> Any:
        return require("polars", "polars").from_arrow(self.to_arrow())

    def plot(self, output: File | None = None) -> Any:
        """Draw the result. Returns the matplotlib figure, and saves it to any `output`."""
        from colldb.export import plots

        if self._draw is None:
            raise UsageError(
                f"Only `compare`, `evaluate` and `words` with {flag('across')} can draw their own "
                "rows. For other pictures, see `plot`."
            )
        require("matplotlib", "plot")
        if output is not None:
            plots.check_path(output)
        if not len(self):
            raise UsageError(" ".join(["There is nothing to draw.", *self.hints]))
        figure = self._draw(copy(self).shaped(Shape()))
        if output is not None:
            with overwriting.watching(self._inputs):
                made = self._provenance
                plots.save(figure, output, made.of_picture(output) if made else None)
        return figure

    def write(self, target: File | IO[bytes], format: str | None = None) -> None:
        """Stream the rows to a binary stream, or to a file, in the format of its extension. The
        file is replaced only once the new one is complete."""
        if not isinstance(target, str | PathLike):
            return self._write(target, files.format_of(None, format), None)
        path = Path(target)
        kind = files.format_of(path, format)
        with (
            overwriting.watching(self._inputs),
            staging.all_or_nothing(),  # a format may have further files
            files.replacing(path) as stream,
        ):
            return self._write(stream, kind, path)

    def _write(self, stream: IO[bytes], kind: str, path: Path | None) -> None:
        with closing(self._batches()) as batches:
            self._write_listing(self._listing(batches, kind), stream, kind, path)

    def _write_listing(
        self, listing: Listing, stream: IO[bytes], kind: str, path: Path | None
    ) -> None:
        files.write(replace(listing, stamp=self.stamp(kind, path)), stream, kind)

    def stamp(self, format: str, path: Path | None = None) -> Stamp | None:
        """What a file of this format says of how it was made. Plain data says nothing."""
        if format not in STAMPED:
            return None
        return self._provenance.of_file(format, path) if self._provenance else self._given_stamp

    def __iter__(self) -> Iterator[Row]:
        return _rows(self.to_arrow())

    def __len__(self) -> int:
        return len(self._whole())

    def __getitem__(self, index: int | slice) -> Any:
        places = range(len(self))[index]
        if isinstance(places, int):
            return next(_rows(self._shape.applied(self._whole().slice(places, 1))))
        return list(_rows(self._shape.applied(self._whole().take(pa.array(places, pa.int64())))))

    def __repr__(self) -> str:
        from colldb.export import terminal

        text = io.StringIO()
        terminal.show(self._preview(), text)
        return text.getvalue().rstrip("\n") + self._more("\n{}")

    def _repr_html_(self) -> str:
        from colldb.export.documents import html_preview

        return html_preview(self._preview()) + self._more("<p>{}</p>")

    def _more(self, frame: str) -> str:
        has_more = len(self._top()) > PREVIEW_ROWS
        return frame.format(f"The first {PREVIEW_ROWS} rows.") if has_more else ""

    def _preview(self) -> Listing:
        return self._listing(batches_of(self._top()[:PREVIEW_ROWS]), "table")

    def _listing(self, batches: Iterator[pa.RecordBatch], kind: str) -> Listing:
        if kind == "table":
            batches = map(self._labelled, batches)
        if self._highlight and kind in _HIGHLIGHTING:
            batches = map(self._highlighted, batches)
        has_p_values = kind in _FOR_READERS and not isinstance(self._source, UserQuery)
        return Listing(
            map(self._shape.applied, batches),
            self.caption,
            self._hidden,
            self._as_records,
            grouped_by=self._grouped_by,
            as_sentences=self._as_sentences,
            digits=self._shape.digits,
            unrounded=self._shape.unrounded,
            p_values=["p"] if has_p_values else [],
        )

    def _highlighted(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        assert self._highlight
        with suppress(ColldbError), self._as_asked():  # rows may outlast their corpus
            return self._highlight(batch)
        return batch

    def _labelled(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        for name, label in self._labels.items():
            texts = pa.array(label(batch), pa.string())
            batch = batch.set_column(batch.schema.get_field_index(name), name, texts)
        return batch

    def _top(self) -> pa.Table:
        """The first rows: more than a preview holds, if there are more."""
        if self._table is not None:
            return self._table
        if self._head is None:
            for _ in self._batches():
                if self._table is not None:
                    return self._table
                if self._head is not None and len(self._head) > PREVIEW_ROWS:
                    break
        return self._head

    def _batches(self) -> Generator[pa.RecordBatch, None, None]:
        if self._table is None:
            # A change in another thread may fetch the rows while this one waits for the lock.
            assert self._database is not None
            with self._database.reading():
                if self._table is None:
                    with self._as_asked():
                        yield from self._from_database()
                    return
        yield from batches_of(self._table)

    def _from_database(self) -> Iterator[pa.RecordBatch]:
        self.caption  # noqa: B018 (worked out now, as the rows may outlast the corpus)
        seen, first = 0, []
        for batch in self._fresh_batches():
            batch = batch if self._limit is None else batch[: self._limit - seen]
            if seen <= PREVIEW_ROWS:
                first.append(batch)
                self._head = pa.Table.from_batches(first)
            seen += len(batch)
            yield batch
            if seen == self._limit:
                break
        if seen <= PREVIEW_ROWS:
            self._table = self._head

    def _fresh_batches(self) -> Iterator[pa.RecordBatch]:
        if self._stream:
            return self._stream()
        assert self._database is not None and self._statement is not None
        return self._database.batches(self._statement)


def _rows(table: pa.Table) -> Iterator[Row]:
    kind = _row_type(tuple(table.column_names))
    for batch in table.to_batches(1 << 14):
        yield from map(kind, zip(*(column.to_pylist() for column in batch.columns), strict=True))
