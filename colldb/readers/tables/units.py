"""Tables in which a row is a translation unit, with a column for each language."""

from collections.abc import Iterable, Iterator

from colldb.errors import DataError, UsageError, flag
from colldb.readers.grids import NoHeaderError, key
from colldb.readers.memories.placeholders import without_placeholders
from colldb.readers.piece import Piece, Translations
from colldb.readers.tables.sheet import Batch
from colldb.text.codes import CODE

_SIDES = {"src", "tgt", "trg"}  # which look like codes


def columns_in(text_column: str) -> dict[str, str] | None:
    """Each language's column, if `--text-column` names several: en,fr or en=source,fr=target."""
    parts = [part.partition("=") for part in text_column.split(",")]
    found = {code.strip(): (column or code).strip() for code, _, column in parts}
    if len(parts) < 2 or not all(map(CODE.fullmatch, found)) or {*map(key, found)} & _SIDES:
        return None
    if len({*map(key, found)}) < len(parts) or len({*map(key, found.values())}) < len(parts):
        raise UsageError(f"{flag('text_column', text_column)} names a language or a column twice.")
    return found


def advice(text_column: str) -> str:
    """For a `--text-column` that no column fits, where it may have been meant as several."""
    names = [part.rpartition("=")[2].strip() for part in text_column.split(",")]
    if len(names) < 2:
        return ""
    example = flag("text_column", f"en={names[0]},fr={names[1]}")
    return f" For translations, give each column's language by its code, as in {example}."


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
            (code, without_placeholders(by_key.get(key(column), [""] * size), code))
            for code, column in wanted.items()
        )
        others = [i for i, own in enumerate(keys) if own not in map(key, wanted.values())]
        names = [f"{name}#{number}" for number in range(first, first + size)]
        yield Piece(texts, names, [header[i] for i in others], [columns[i] for i in others])
        first += size
