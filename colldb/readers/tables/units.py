"""Tables in which a row is a translation unit, with a column for each language."""

from collections.abc import Iterable, Iterator, Sequence

from colldb.errors import DataError, UsageError, flag
from colldb.readers.grids import NoHeaderError, key
from colldb.readers.piece import Piece, Translations
from colldb.readers.tables.sheet import Batch, row_names
from colldb.text import codes

_SIDES = {"src", "tgt", "trg"}  # which look like codes


def columns_in(text_column: str) -> dict[str, str] | None:
    """Each language's column, if `--text-column` names several: en,fr or en=source,fr=target."""
    parts = [part.partition("=") for part in text_column.split(",")]
    found = {code.strip(): (column or code).strip() for code, _, column in parts}
    if len(parts) < 2 or not all(map(codes.CODE.fullmatch, found)) or {*map(key, found)} & _SIDES:
        return None
    if len({*map(key, found)}) < len(parts) or len({*map(key, found.values())}) < len(parts):
        raise UsageError(f"{flag('text_column', text_column)} names a language or a column twice.")
    return found


def advice(text_column: str, header: Sequence[str]) -> str:
    """For a table that lacks the column, where translations may have been meant."""
    if len(found := [name for name in header if codes.is_common(name) and key(name) != "id"]) > 1:
        return f" For translations, give {flag('text_column', ','.join(found))}."
    names = [part.rpartition("=")[2].strip() for part in text_column.split(",")]
    if len(names) < 2 or columns_in(text_column):
        return ""
    example = flag("text_column", f"en={names[0]},fr={names[1]}")
    return f" For translations, give each column's language by its code, as in {example}."


def first_column(text_column: str) -> str:
    """The one by which a table's header is known."""
    columns = columns_in(text_column)
    return next(iter(columns.values())) if columns else text_column


def documents(
    table: Iterable[Batch], wanted: dict[str, str], name: str, first: int, key_column: str | None
) -> Iterator[Piece]:
    from colldb.readers.memories.placeholders import without_placeholders

    seen: dict[str, None] = {}
    for header, columns in table:
        keys, size = list(map(key, header)), len(columns[0])
        seen |= dict.fromkeys(header)
        if ".json" not in name.lower():  # whose later objects may have more keys
            _check_columns(name, header, wanted)
        by_key = dict(zip(keys, columns, strict=True))
        texts = Translations(
            (code, without_placeholders(by_key.get(key(column), [""] * size), code))
            for code, column in wanted.items()
        )
        others = [i for i, own in enumerate(keys) if own not in map(key, wanted.values())]
        names = row_names((header, columns), name, first, key_column)
        yield Piece(texts, names, [header[i] for i in others], [columns[i] for i in others])
        first += size
    if seen:
        _check_columns(name, list(seen), wanted)


def _check_columns(name: str, header: Sequence[str], wanted: dict[str, str]) -> None:
    for column in wanted.values():
        if key(column) not in map(key, header):
            raise DataError(
                f"{NoHeaderError(name, header).marked}. None is called {column}, which "
                f"{flag('text_column')} names."
            )
