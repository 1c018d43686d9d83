"""Files with a unit a line, whose extensions are their languages, as Moses and OPUS have them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from colldb.errors import DataError, flag
from colldb.readers.decoding import lines
from colldb.readers.files import InputFile, format_by_extension
from colldb.readers.memories import units
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.text import codes

_ENDING = re.compile(r"(?i)\.(?:txt|(?:txt\.)?(?:gz|bz2|xz))$")
_OPUS = re.compile(r"(?:^|[./])(\w+)-(\w+)\.$")
# Some of these are also the codes of rare languages.
_NO_LANGUAGES = (
    "ids src tgt trg ref idx log bak tmp old doc zip tar gz xz py sh rst yml png jpg".split()
)


def _parts(file: InputFile) -> tuple[str, str]:
    """What its name shares with its translations', and its language's code or nothing."""
    name = _ENDING.sub("", file.name)
    start = max(name.rfind("."), name.rfind("/")) + 1
    stem, code = name[:start], name[start:]
    is_code = codes.CODE.fullmatch(code) and code.lower() not in _NO_LANGUAGES
    return stem, code if is_code and not format_by_extension(f"a.{code}") else ""


def groups(files: Sequence[InputFile], *, only_opus: bool = False) -> list[list[InputFile]]:
    """The files that translate each other. Of Books.en-fr.en and its like, the name gives the order."""
    by_stem: dict[str, dict[str, InputFile]] = {}
    for file in files:
        stem, code = _parts(file)
        if code:
            by_stem.setdefault(stem, {}).setdefault(code, file)
    found = []
    for stem, sides in by_stem.items():
        if (pair := _OPUS.search(stem)) and len({*pair.groups()} & sides.keys()) == 2:
            found.append([sides[code] for code in pair.groups()])
        elif len(sides) > 1 and not only_opus:
            found.append(list(sides.values()))
    return found


def likely_group(files: Sequence[InputFile]) -> list[InputFile]:
    """The first whose extensions are all well-known languages', if there is one."""
    for group in groups([file for file in files if not file.name.endswith(".txt")]):
        if all(
            _parts(file)[0].endswith(".") and codes.is_common(_parts(file)[1]) for file in group
        ):
            return group
    return []


def joined(files: Sequence[InputFile]) -> list[InputFile]:
    """The files, with one input in place of each group of aligned ones: c.en+fr for c.en and c.fr."""
    aligned = [file for file in files if file.format == "aligned"]
    found = groups(aligned)
    grouped = {id(file) for group in found for file in group}
    if lone := next((file for file in aligned if id(file) not in grouped), None):
        raise DataError(
            f"{lone} has no translation beside it. {flag('input_format', 'aligned')} takes files "
            "whose names differ only in a language's code at the end, such as news.en and news.fr."
        )
    wholes = {id(group[0]): _whole(group) for group in found}
    kept = (file for file in files if id(file) in wholes or id(file) not in grouped)
    return [wholes.get(id(file), file) for file in kept]


def _whole(sides: list[InputFile]) -> InputFile:
    return replace(
        sides[0],
        name=_parts(sides[0])[0] + "+".join(sorted(_parts(side)[1] for side in sides)),
        label=" with ".join(map(str, sides)),
        size=sum(side.size for side in sides),
        sides=sides,
    )


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    return units.pieces(file, _units(file, settings))


def _units(file: InputFile, settings: Settings) -> Iterator[units.Unit]:
    sides = [replace(side, advance=file.advance) for side in file.sides]
    langs = [_parts(side)[1] for side in sides]
    for row in zip_longest(*(_lines(side, settings) for side in sides)):
        if None not in row:
            yield dict(zip(langs, row, strict=True)), {}
        elif any(line and line.strip() for line in row):  # empty lines at the end do no harm
            sizes = (f"{s} has {sum(1 for _ in _lines(s.uncounted(), settings)):,}" for s in sides)
            raise DataError(
                f"Aligned files need the same number of lines, but {' and '.join(sizes)}. Mend "
                "them so that each line stands beside its translation, or an empty line."
            )


def _lines(file: InputFile, settings: Settings) -> Iterator[str]:
    return lines(file, settings.encoding, has_stray_returns=True)
