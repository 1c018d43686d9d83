"""`--key`: rows that name their own documents, so that a later load knows them again.

`keyed_rows` has a hash of each such row. The hashes of all arriving rows are compared with those in
SQL, and only new and changed rows go on to the tokeniser.
"""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.errors import DataError, UsageError, flag
from colldb.readers import objects
from colldb.readers.files import InputFile
from colldb.readers.grids import NoHeaderError, key
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.readers.tables import records, units
from colldb.readers.tables.rows import Columns, Rows, batches_of
from colldb.readers.tables.sheet import Batch
from colldb.runtime.progress import Advance, counted, some, task
from colldb.runtime.waiting import behind
from colldb.store import documents, erasing, languages
from colldb.store.expressions import text_literal
from colldb.store.session import Session
from colldb.text.stream import Numbers

# A column of whole numbers becomes one of floats as soon as a value is missing.
_WHOLE_NUMBER = r"^(-?\d+)\.0+$"
_AS_WHOLE = rf"""
CASE WHEN ends_with({{0}}, '0') AND contains({{0}}, '.')
THEN regexp_replace({{0}}, '{_WHOLE_NUMBER}', '\1') ELSE {{0}} END
"""
_CREATE = "CREATE OR REPLACE TEMP TABLE arriving_rows (n BIGINT, document VARCHAR, digest UHUGEINT)"
_HASH = "INSERT INTO arriving_rows SELECT n, document, md5_number(concat({})) FROM part"
_FRESH = """
CREATE OR REPLACE TEMP TABLE fresh_rows AS
SELECT document, min(n) AS n, min(digest) AS digest, min(digest) <> max(digest) AS is_repeated
FROM arriving_rows
WHERE document IN (SELECT document FROM arriving_rows ANTI JOIN keyed_rows USING (document, digest))
GROUP BY document
"""
_FIRST = "SELECT document, count(*) OVER () FROM {} ORDER BY n LIMIT 6"
_CHANGED = "fresh_rows SEMI JOIN keyed_rows USING (document)"
_OF_CHANGED = f"""
SELECT document_id FROM catalogue SEMI JOIN (FROM {_CHANGED}) USING (document)
"""
_RECORD = """
DELETE FROM keyed_rows WHERE document IN (SELECT document FROM fresh_rows);
INSERT INTO keyed_rows SELECT document, digest FROM fresh_rows;
DROP TABLE fresh_rows; DROP TABLE arriving_rows
"""
_CLASH = """
WITH held AS NOT MATERIALIZED ({catalogues})
SELECT document FROM held
WHERE document IN (SELECT document FROM held WHERE document_id >= $first)
GROUP BY document HAVING min(document_id) < max(document_id) AND document IN (
    SELECT document FROM keyed_rows
)
ORDER BY document LIMIT 1
"""


@dataclass
class Keyed:
    """A table with a key."""

    label: str
    rows: Rows
    column: str
    text_column: str
    earlier_column: str | None = None  # by which the same source was loaded before
    fresh: Numbers | None = None  # for each row, whether it is to be stored; None if none is

    def pieces(self, _: Advance | None = None) -> Iterator[Piece]:
        return records.documents(
            self._batches(), self.text_column, self.label, key_column=self.column
        )

    def _batches(self) -> Iterator[Batch]:
        if self.fresh is None:
            return
        for part in self.rows.chosen(self.fresh):
            at = self.place_in(part)
            yield from batches_of(part.set_column(at, self.column, _names(part.column(at))))

    def place_in(self, part: pa.Table) -> int:
        keys = list(map(key, part.column_names))
        if key(self.column) not in keys:
            raise DataError(
                f"{NoHeaderError(self.label, part.column_names).marked}. None is called "
                f"{self.column}, which {flag('key')} names."
            )
        earlier = key(self.earlier_column or self.column)
        if earlier != key(self.column) and earlier in keys:
            raise UsageError(
                f"{self.label} was loaded with {flag('key', self.earlier_column)}, and another key "
                "would add its rows again. Give that one, or remove its documents first."
            )
        return keys.index(key(self.column))


@dataclass
class Comparison:
    """Numbers of rows."""

    unchanged: int = 0
    changed: int = 0


def of_file(
    file: InputFile, column: str, earlier: str | None, settings: Settings, stack: ExitStack
) -> Keyed:
    def read() -> Generator[Columns, None, None]:
        with records.naming_the_text(wanted):
            yield from records.columns(file, settings.encoding, units.first_column(wanted))

    wanted = _text_column(settings)
    return Keyed(file.label, file.rows or Rows(read, stack), column, wanted, earlier)


def of_frame(frame: Any, column: str, settings: Settings, stack: ExitStack) -> Keyed:
    rows = Rows(lambda: objects.table_columns(frame, column), stack)
    return Keyed("The table", rows, column, _text_column(settings))


def _text_column(settings: Settings) -> str:
    if settings.document_column is not None:
        raise UsageError(
            f"{flag('key')} makes each row a document, and {flag('document_column')} makes it a "
            "turn of one. Give one of them."
        )
    return settings.text_column or "text"


def admit(session: Session, tables: Sequence[Keyed], *, replace: bool) -> Comparison:
    """Mark and record each table's fresh rows, and remove the documents that they replace."""
    if not tables:
        return Comparison()
    session.run(_CREATE)
    ends = [0]
    with task("Comparing rows"):
        for table in tables:
            ends.append(_hash(session, table, ends[-1]))
        session.run(_FRESH)
    labels = some([table.label for table in tables])
    if repeated := session.rows(_FIRST.format("fresh_rows WHERE is_repeated")):
        raise DataError(
            f"In {labels}, rows that differ share {_listed(repeated, 'key')}. "
            f"{flag('key')} takes a column with another value in each row."
        )
    changed = session.rows(_FIRST.format(_CHANGED))
    if changed and not replace:
        raise DataError(
            f"The corpus holds another text or other metadata than {labels} for "
            f"{_listed(changed, 'key')}. Give {flag('replace')} to store the new ones in their "
            "place. If they are other rows, they need keys of their own."
        )
    is_fresh = np.zeros(ends[-1], bool)
    is_fresh[session.table("SELECT n FROM fresh_rows")["n"].to_numpy()] = True
    for table, own in zip(tables, np.split(is_fresh, ends[1:-1]), strict=True):
        table.fresh = own if own.any() else None
    if changed:
        for side in languages.each(session):
            documents.remove(side, side.table(_OF_CHANGED))
    session.run(_RECORD)
    return Comparison(ends[-1] - int(is_fresh.sum()), changed[0][1] if changed else 0)


def _listed(first: Sequence[tuple[str, int]], noun: str) -> str:
    total = first[0][1]
    names = ", ".join(name[:60] for name, _ in first)
    return f"{counted(total, noun)}{', such as' if total > len(first) else ':'} {names}"


def _names(keys: pa.ChunkedArray) -> pa.ChunkedArray:
    keys = pc.utf8_trim_whitespace(keys)
    if pc.any(pc.ends_with(keys, "0")).as_py() and pc.any(pc.match_substring(keys, ".")).as_py():
        keys = pc.replace_substring_regex(keys, _WHOLE_NUMBER, r"\1")
    return keys if pc.all(pc.string_is_ascii(keys)).as_py() else pc.utf8_normalize(keys, "NFC")


def _hash(session: Session, table: Keyed, first: int) -> int:
    """Add a table's rows to those that arrive, numbered from `first`. Returns the next number."""
    texts = units.columns_in(table.text_column) or {"": table.text_column}
    roles = {key(column): f"={key(code)}" for code, column in texts.items()}
    end, seen = first, dict[str, None]()

    def insert(part: pa.Table) -> None:
        nonlocal end
        at, start, end = table.place_in(part), end, end + len(part)
        seen.update(dict.fromkeys(part.column_names))
        names = _names(part.column(at))
        if (empty := pc.index(names, "").as_py()) >= 0:
            raise DataError(
                f"{table.label}, row {start - first + empty + 1}, has no {table.column}. With "
                f"{flag('key')}, each row needs a value there."
            )
        # A change of the columns' order, of the text column's name or of empty cells is none.
        fields = [roles.get(name, name) for name in map(key, part.column_names)]
        cells = sorted((field, i) for i, field in enumerate(fields) if i != at or field[:1] == "=")
        data = {f"c{i}": pc.utf8_trim_whitespace(part.column(i)) for _, i in cells}
        data |= {"n": np.arange(start, end), "document": names}
        with session.showing("part", pa.table(data)):
            session.run(
                _HASH.format(", ".join(_cell(field, f"c{i}") for field, i in cells) or "''")
            )

    behind(insert, table.rows.holding())
    if seen:
        records.check_text_column(table.label, [*seen], table.text_column)
    return end


def _cell(field: str, column: str) -> str:
    value = column if field.startswith("=") else _AS_WHOLE.format(column)
    label = text_literal(f"\x1e{field}\x1f".replace("\0", ""))
    return f"CASE WHEN {column} <> '' THEN {label} || {value} END"


def check_names(session: Session, first_document: int) -> None:
    """Once documents are added: a key names one of them alone."""
    if not session.rows("FROM keyed_rows LIMIT 1"):
        return
    query = _CLASH.format(catalogues=erasing.all_documents(session))
    if clash := session.rows(query, first=first_document):
        raise DataError(
            f"{clash[0][0]} would name both a row, by its key, and another document. Remove or "
            "rename one of them."
        )
