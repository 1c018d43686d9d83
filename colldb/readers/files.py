"""An input file, whether plain, compressed, in an archive or piped in."""

import bz2
import gzip
import hashlib
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import IO, TYPE_CHECKING, Any

from colldb.errors import ColldbError, DataError
from colldb.readers.piece import Piece
from colldb.runtime import overwriting
from colldb.store import locks

if TYPE_CHECKING:
    from colldb.readers.tables.rows import Rows

DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_EXTENSIONS = {
    "text": ("", ".txt", ".text", ".md"),
    "conllu": (".conllu", ".conllup", ".cupt"),
    "treetagger": (".tt",),
    "vrt": (".vrt", ".vert"),
    "tei": (".xml", ".tei"),
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm"),
    "jsonl": (".jsonl", ".ndjson"),
    "parquet": (".parquet",),
    "ucs": (".ds",),
    "docx": (".docx", ".docm"),
    "odt": (".odt", ".fodt"),
    "pdf": (".pdf",),
    "epub": (".epub",),
    "html": (".html", ".htm", ".xhtml"),
    "subtitles": (".srt", ".vtt"),
    "chat": (".cha",),
    "elan": (".eaf",),
    "textgrid": (".textgrid",),
    "tmx": (".tmx",),
    "xliff": (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"),
    "po": (".po", ".pot"),
    "json": (".json",),
}
# Files of these formats often lie beside a corpus without being part of it. See trials.py.
TRIED_FORMATS = ("docx", "odt", "pdf", "epub", "html", "subtitles", "json")
_FORMATS = {suffix: name for name, suffixes in _EXTENSIONS.items() for suffix in suffixes}
# What follows the last dot in "Mr. Smith", "J.Smith", "Vol.IV" or "notes 3.5.2020".
_NO_EXTENSION = re.compile(r"\.(?:\d(?!z$|gp$).*|[A-Z][a-z]{2}.*|[IVX]+|.*[^\w~+-].*|.*[^ -~].*|)")
_CAPITALISED = ".rmd .rnw .rds .rproj .rout .rhistory .doc .rtf .zip .jpg .png".split()

# Real text shrinks to between a third and a thirtieth.
MAX_EXPANSION = 200
ALWAYS_EXPANDED = 64 * 2**20
MAX_DEPTH = 1000  # of elements in elements


def suffix_of(name: str) -> str:
    """A name's extension, behind that of any compression."""
    stem, suffix = os.path.splitext(name)  # noqa: PTH122 (far quicker, for many files)
    if suffix.lower() in DECOMPRESSORS:
        suffix = os.path.splitext(stem)[1]  # noqa: PTH122
    is_known = suffix.lower() in _FORMATS or suffix.lower() in _CAPITALISED
    return suffix.lower() if is_known or not _NO_EXTENSION.fullmatch(suffix) else ""


def format_by_extension(name: str) -> str | None:
    return _FORMATS.get(suffix_of(name))


def printable(name: object) -> str:
    """A path as valid Unicode, whatever bytes it is made of."""
    return os.fsencode(str(name)).decode(errors="backslashreplace")


def check_expansion(file: object, packed: int, unpacked: int) -> None:
    if unpacked > max(ALWAYS_EXPANDED, MAX_EXPANSION * packed):
        raise DataError(
            f"{file} expands to more than {MAX_EXPANSION} times its size, which is the limit. "
            "If it is real text, unpack it and load that."
        )


@dataclass(eq=False)
class Load:
    """The files that are read together, as one may list the speakers of another."""

    files: list["InputFile"]


@dataclass(slots=True)
class InputFile:
    name: str  # in the database: the path within the folder that was loaded
    label: str  # in messages
    format: str
    size: int
    opener: Callable[[], AbstractContextManager[IO[bytes]]]
    advance: Callable[[float], None] = lambda amount: None
    path: Path | None = None  # where it is a file of its own
    size_in_archive: int | None = None
    pieces: Callable[[], Iterator[Piece]] | None = None  # where it has been read already
    load: Load | None = field(default=None, repr=False, compare=False)
    sides: Sequence["InputFile"] = ()  # where it stands for aligned files, one a language
    rows: "Rows | None" = None  # where it stands for a database's table or query

    @classmethod
    def at(cls, path: Path, format: str, name: str | None = None) -> "InputFile":
        """Without a `format`, it is not known yet whether the file will be read."""
        size = path.stat().st_size
        if format:
            overwriting.protect(path)

        def opener() -> IO[bytes]:
            if locks.is_open_database(path, size):
                raise DataError(f"{printable(path)} is a database, not text. Leave it out.")
            return path.open("rb")

        return cls(printable(name or path.name), printable(path), format, size, opener, path=path)

    @property
    def packed_size(self) -> int:
        return self.size if self.size_in_archive is None else self.size_in_archive

    @property
    def is_compressed(self) -> bool:
        return PurePath(self.name).suffix.lower() in DECOMPRESSORS

    def uncounted(self) -> "InputFile":
        """For a look ahead, which is no progress."""
        return replace(self, advance=lambda amount: None)

    def __str__(self) -> str:
        return self.label

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes as they are stored."""
        try:
            with self.opener() as stream:
                yield stream
        except (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
            reason = getattr(error, "strerror", None) or error
            raise DataError(f"{self} cannot be read: {reason}. Check that it is whole.") from error

    @contextmanager
    def parsing(self, kind: str) -> Iterator[None]:
        """Turns whatever a library raises into an error that names the file."""
        try:
            yield
        except (ColldbError, MemoryError):
            raise
        except Exception as error:
            reason = error.args[0] if isinstance(error, KeyError) else error
            problem = f"is not a whole {kind} file ({reason}). Save it again."
            if "Excessive depth" in str(error):
                problem = "has elements nested deeper than the limit of 256. Save it as text."
            raise DataError(f"{self} {problem}") from error

    def blocks(self, size: int) -> Generator[bytes, None, None]:
        """The bytes, decompressed."""
        with self.open() as packed:
            unpack = DECOMPRESSORS.get(self.name[self.name.rfind(".") :].lower())
            stream = unpack(packed) if unpack else packed
            done = unpacked = 0
            while block := stream.read(size):
                unpacked += len(block)
                check_expansion(self, packed.tell(), unpacked)
                self.advance(packed.tell() - done)
                done = packed.tell()
                yield block

    def digest(self) -> str:
        if self.rows:
            return self.rows.digest()
        if self.sides:
            digests = (side.digest() for side in sorted(self.sides, key=lambda side: side.name))
            return hashlib.sha256("".join(digests).encode()).hexdigest()
        with self.open() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
