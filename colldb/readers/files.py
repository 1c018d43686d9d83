"""Finds the input files under the paths that a user names."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import IO

from colldb.errors import DataError, UsageError
from colldb.options import File
from colldb.progress import counted, notice

_FORMATS = {".txt": "text", ".text": "text", ".md": "text", "": "text"}
_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx", "icon\r", "$recycle.bin"}


def _no_progress(amount: float) -> None:
    pass


@dataclass(slots=True)
class InputFile:
    name: str  # its name in the database: the path within the folder that was loaded
    path: Path
    format: str
    size: int
    advance: Callable[[float], None] = _no_progress

    def __str__(self) -> str:
        return _printable(str(self.path))

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.path.open("rb") as stream:
                yield stream
        except OSError as error:
            raise DataError(f"{self} cannot be read: {error.strerror or error}.") from error

    def blocks(self, size: int) -> Iterator[bytes]:
        with self.open() as stream:
            while block := stream.read(size):
                self.advance(len(block))
                yield block

    def digest(self) -> str:
        with self.open() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]


def find(paths: Sequence[File], input_format: str | None) -> list[InputFile]:
    """The files to read, in name order within each folder, each once."""
    found: dict[str, InputFile] = {}
    for path in map(Path, paths):
        if not path.exists():
            raise UsageError(f"There is no file or folder named {path}.")
        files = _in_folder(path, input_format) if path.is_dir() else [_named(path, input_format)]
        for file in files:
            found.setdefault(os.path.abspath(file.path), file)  # noqa: PTH100 (links stay)
    if len({file.name for file in found.values()}) == len(found):
        return list(found.values())
    # Two folders hold the same name, so all names start from the folder above both.
    top = os.path.commonpath(list(found))
    return [replace(f, name=_name(PurePath(path).relative_to(top))) for path, f in found.items()]


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


def _name(path: PurePath) -> str:
    return _printable(path.as_posix())


def _named(path: Path, input_format: str | None) -> InputFile:
    kind = input_format or _FORMATS.get(path.suffix.lower(), "text")
    return InputFile(_name(PurePath(path.name)), path, kind, path.stat().st_size)


def _walk(folder: Path) -> Iterator[Path]:
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise DataError(f"{folder} cannot be read: {error.strerror}.") from error
    for path in entries:
        if path.name.startswith((".", "~$")) or path.name.lower() in _CLUTTER:
            continue
        if not path.is_dir():
            yield path
        elif not (path.is_symlink() and folder.resolve().is_relative_to(path.resolve())):
            yield from _walk(path)


def _in_folder(folder: Path, input_format: str | None) -> list[InputFile]:
    files, skipped = [], []
    for path in _walk(folder):
        kind, name = _FORMATS.get(path.suffix.lower()), _name(path.relative_to(folder))
        if (input_format or kind) and path.is_file():
            files.append(InputFile(name, path, input_format or kind or "", path.stat().st_size))
        else:
            skipped.append(name)
    if skipped:
        notice(
            f"Skipped {counted(len(skipped), 'file')} of other kinds in {folder}: "
            f"{', '.join(skipped[:5])}{', ...' if len(skipped) > 5 else ''}"
        )
    if not files:
        raise DataError(
            f"{folder} holds no file that colldb reads. For an unusual extension, "
            "name the format with --input-format."
        )
    return files
