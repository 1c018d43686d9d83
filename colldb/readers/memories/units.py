"""Gathers one file's translation units into pieces."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat

from colldb.errors import DataError, bad_line
from colldb.readers.decoding import declared_encoding, lines
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece, Translations
from colldb.readers.settings import Settings
from colldb.runtime.progress import notice
from colldb.store import languages
from colldb.text import codes

PIECE_CHARACTERS = 1_000_000
PIECE_UNITS = 10_000
MOST_FIELDS = 500
_AT_A_TIME = 50  # units that are measured together

Unit = tuple[dict[str, str], dict[str, str]]  # its text in each language, and its metadata


def pieces(file: InputFile, units: Iterable[Unit]) -> Iterator[Piece]:
    """Units are named by their number in the file. The first language to come is the source."""
    held: list[Unit] = []
    first, size, rest = 1, 0, iter(units)
    while some := list(islice(rest, min(_AT_A_TIME, PIECE_UNITS))):
        held += some
        size += sum(map(len, chain.from_iterable([texts.values() for texts, _ in some])))
        if size >= PIECE_CHARACTERS or len(held) >= PIECE_UNITS:
            yield _piece(file, held, first)
            held, first, size = [], first + len(held), 0
    if held:
        yield _piece(file, held, first)
    elif first == 1:
        notice(f"{file} holds no translation unit.")


def _column(rows: Iterable[dict[str, str]], name: str) -> list[str]:
    return list(map(dict.get, rows, repeat(name), repeat("")))


def _piece(file: InputFile, units: list[Unit], first: int) -> Piece:
    from colldb.readers.memories.placeholders import without_placeholders

    texts, described = zip(*units, strict=True)
    present = dict.fromkeys(chain.from_iterable(texts))
    fields = list(dict.fromkeys(chain.from_iterable(described)))
    if len(present) > languages.MOST_LANGUAGES or len(fields) > MOST_FIELDS:
        raise DataError(
            f"{file} has more than {languages.MOST_LANGUAGES} languages or {MOST_FIELDS} kinds of "
            "property, which are the limits. Export it with fewer."
        )
    return Piece(
        Translations((code, without_placeholders(_column(texts, code), code)) for code in present),
        [f"{file.name}#{number}" for number in range(first, first + len(units))],
        fields,
        [_column(described, field) for field in fields],
    )


def add(metadata: dict[str, str], field: str, value: str | None) -> None:
    """A field that a unit has twice keeps both values."""
    if value and (value := value.strip()):
        held = metadata.get(field, value)
        metadata[field] = value if held == value else f"{held}; {value}"


def checked_code(file: InputFile, settings: Settings, code: str) -> str:
    """A language's code as an attribute in an XML file gives it."""
    if not codes.CODE.fullmatch(code.strip()):
        raise bad_xml(
            file,
            settings,
            rf"(?i:lang(?:uage)?)\s*=\s*[\"']{re.escape(code)}[\"']",
            f"{code[:40]!r} is no language code. Put one in its place, such as fr or fr-CA.",
        )
    return code.strip()


def bad_xml(file: InputFile, settings: Settings, pattern: str, problem: str) -> DataError:
    """An error at the first line that has the pattern, as trees do not know their lines."""
    search = re.compile(pattern).search
    numbered = enumerate(lines(file.uncounted(), declared_encoding(file, settings.encoding)), 1)
    line = next((number for number, text in numbered if search(text)), None)
    return bad_line(file, line, problem) if line else DataError(f"{file}: {problem}")


def with_translation(
    settings: Settings, source: tuple[str, str], target: tuple[str, str]
) -> dict[str, str]:
    """The texts of a unit of a bilingual file, from the code and text of each side."""
    if not target[1]:
        return dict([source])
    if languages.is_same(source[0], target[0]):
        settings.hint(
            "same language", f"Translations from {source[0]} into {target[0]} itself are left out."
        )
        return dict([source])
    return dict([source, target])


def tell_of_unsure(file: InputFile, settings: Settings) -> None:
    settings.hint(
        "unsure",
        "Translations that are marked as fuzzy, drafts or in need of review are left out, and "
        f"their source text is kept. The first is in {file}.",
    )
