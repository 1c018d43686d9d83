"""Chooses a format, and writes a file whole or not at all."""

import io
import re
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import IO, Any, cast

from colldb.errors import ColldbError, UsageError, flag, unknown
from colldb.export import Listing
from colldb.options import File
from colldb.runtime import overwriting, staging
from colldb.store.locks import is_database

Writer = Callable[[Listing, IO[bytes]], None]


def _imported(module: str, function: str) -> Any:
    """A format's module is imported once a file needs it."""
    return getattr(import_module(f"colldb.export.{module}"), function)


def _text(module: str, function: str) -> Writer:
    """Of a function that yields a listing's text."""

    def write(listing: Listing, stream: IO[bytes]) -> None:
        for text in _imported(module, function)(listing):
            stream.write(text.encode())

    return write


def _bytes(module: str, function: str) -> Writer:
    return lambda listing, stream: _imported(module, function)(listing, stream)


def _table(listing: Listing, stream: IO[bytes]) -> None:
    from colldb.export import terminal

    text = io.TextIOWrapper(stream, "utf-8", newline="")
    try:
        terminal.show(listing, text)
    finally:
        text.detach()


WRITERS: dict[str, Writer] = {
    "table": _table,
    "csv": _text("data", "csv"),
    "tsv": _text("data", "tsv"),
    "json": _text("data", "json_array"),
    "jsonl": _text("data", "json_lines"),
    "markdown": _text("documents", "markdown"),
    "latex": _text("documents", "latex"),
    "html": _text("documents", "html_page"),
    "parquet": _bytes("binary", "parquet"),
    "xlsx": _bytes("binary", "xlsx"),
    "ds": _bytes("ucs", "data_set"),
    "tbx": _text("tbx", "termbase"),
}
_OF_ENTRIES = {"markdown": _text("entries", "markdown"), "html": _text("entries", "html_page")}
_ONE_COMMANDS = {"mtx": "matrix", "word2vec": "vectors"}
_EXTENSIONS = {"txt": "table", "md": "markdown", "tex": "latex", "htm": "html", "ndjson": "jsonl"}
_EXTENSIONS |= {"vec": "word2vec", "w2v": "word2vec"}


def _is_packed(target: File) -> bool:
    return Path(target).name.lower().endswith(".ds.gz")


def format_of(target: File | None, named: str | None) -> str:
    known = WRITERS | _ONE_COMMANDS
    if named is not None and named not in known:
        raise unknown("format", named, known)
    if named or target is None:
        return named or "table"
    extension = "ds" if _is_packed(target) else Path(target).suffix.lower().removeprefix(".")
    if (kind := _EXTENSIONS.get(extension, extension)) not in known:
        raise UsageError(
            f"The name {target} does not say which format to write. End it in .csv, "
            ".tsv, .json, .jsonl, .md, .tex, .html, .parquet, .xlsx, .tbx, .ds or "
            f".ds.gz, or give {flag('format')}."
        )
    return kind


def write(listing: Listing, stream: IO[bytes], kind: str) -> None:
    if kind in _ONE_COMMANDS:
        raise UsageError(f"The {kind} format is for the command `{_ONE_COMMANDS[kind]}`.")
    writers = WRITERS | _OF_ENTRIES if listing.as_entries else WRITERS
    writers[kind](listing, stream)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose content takes the file's place if all goes well."""
    with _replacing(path) as stream:
        if _is_packed(path):
            import gzip

            # With no name or time in it, the same rows give the same file.
            with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed:
                yield cast(IO[bytes], packed)
        else:
            yield stream


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    check_target(path)
    if path.exists() and not path.is_file():  # a device or a pipe, such as /dev/stdout
        with _named_errors(path), path.open("wb") as stream:
            yield stream
        return
    with (
        staging.until_the_end(_draft_of(path)) as draft,
        _named_errors(path),
        draft.open("xb") as stream,
    ):
        yield stream


def check_target(path: Path) -> None:
    """Refuse to write over a database, or over anything that the command reads."""
    overwriting.check(path)
    log = re.fullmatch(r"(.+)\.wal(\.checkpoint|\.recovery)?", path.name)
    if is_database(path) or (log and is_database(path.with_name(log[1]))):
        raise UsageError(f"{path} is a database, or part of one, and is not written over.")


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    real = path.resolve()
    draft = real.with_name(f".colldb-{uuid.uuid4().hex[:12]}")
    try:
        yield draft
        with _named_errors(path):
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _named_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ColldbError(f"{path} cannot be written: {error.strerror or error}.") from error
