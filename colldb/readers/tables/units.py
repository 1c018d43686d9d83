"""Tables in which a row is a translation unit, with a column for each language."""

from collections.abc import Iterable, Iterator

from colldb.errors import DataError, UsageError, flag
from colldb.readers.grids import NoHeaderError, key
from colldb.readers.piece import Piece, Translations
from colldb.readers.tables.sheet import Batch
from colldb.store.languages import CODE


def columns_in(text_column: str) -> dict[str, str] | None:
    """Each language's column, if `--text-column` names several: en,fr or en=source,fr=target."""
    parts = [part.partition("=") for part in text_column.split(",")]
    found = {code.strip(): (column or code).strip() for code, _, column in parts}
    if len(parts) < 2 or not all(map(CODE.fullmatch, found)):
        return None
    if len({*map(key, found)}) < len(parts) or len({*map(key, found.values())}) < len(parts):
        raise UsageError(f"{flag('text_column', text_column)} names a language or a column twice.")
    return found


def first_column(text_column: str) -> str:
    """The one by which a table's header is known."""
    columns = columns_in(text_column)
    return next(iter(columns.values())) if columns else text_column


def documents(
    table: Iterable[Batch], wanted: dict[str, str], name: str, first: int
) -> Iterator[Piece]:
    for header, columns in table:
        keys, size = list(map(key, header)), len(columns[0])
        for column in wanted.values():
            if key(column) not in keys and not name.lower().endswith((".json", ".jsonl")):
                raise DataError(
                    f"{NoHeaderError(name, header).marked}. None is called {column}, which "
                    f"{flag('text_column')} names."
                )
        by_key = dict(zip(keys, columns, strict=True))
        texts = Translations(
            (code, [cell.strip() for cell in by_key.get(key(column), [""] * size)])
            for code, column in wanted.items()
        )
        others = [i for i, own in enumerate(keys) if own not in map(key, wanted.values())]
        names = [f"{name}#{number}" for number in range(first, first + size)]
        yield Piece(texts, names, [header[i] for i in others], [columns[i] for i in others])
        first += size
