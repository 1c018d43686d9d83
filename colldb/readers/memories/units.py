"""Gathers one file's translation units into pieces."""

from collections.abc import Iterable, Iterator, Mapping

from colldb.errors import DataError
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece, Translations

PIECE_CHARACTERS = 2_000_000
PIECE_UNITS = 20_000

Unit = tuple[Mapping[str, str], Mapping[str, str]]  # its text in each language, and its metadata


def pieces(file: InputFile, units: Iterable[Unit]) -> Iterator[Piece]:
    """Units are named by their number in the file. The first unit's first language is the source."""
    held: list[Unit] = []
    first, size = 1, 0
    for unit in units:
        held.append(unit)
        size += sum(map(len, unit[0].values()))
        if size >= PIECE_CHARACTERS or len(held) >= PIECE_UNITS:
            yield _piece(file, held, first)
            held, first, size = [], first + len(held), 0
    if held:
        yield _piece(file, held, first)


def _piece(file: InputFile, units: list[Unit], first: int) -> Piece:
    texts, described = zip(*units, strict=True)
    codes = {code: None for own in texts for code in own}
    fields = list({field: None for own in described for field in own})
    return Piece(
        Translations((code, [own.get(code) for own in texts]) for code in codes),
        [f"{file.name}#{number}" for number in range(first, first + len(units))],
        fields,
        [[own.get(field, "") for own in described] for field in fields],
    )


def add(metadata: dict[str, str], field: str, value: str | None) -> None:
    """A field that a unit has twice keeps both values."""
    if value and (value := value.strip()):
        held = metadata.get(field, value)
        metadata[field] = value if held == value else f"{held}; {value}"


def bad_unit(file: InputFile, number: int, problem: str) -> DataError:
    return DataError(f"{file}, unit {number:,}: {problem}")
