"""Finds the input files in the paths that a user names."""

import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO

from colldb import urls
from colldb.errors import DataError, UsageError, flag
from colldb.readers import READERS, counts, databases, memories, signs
from colldb.readers.decoding import start_of
from colldb.readers.files import (
    TRIED_FORMATS,
    InputFile,
    Load,
    check_expansion,
    format_by_extension,
    printable,
    suffix_of,
)
from colldb.readers.memories import aligned, choosing
from colldb.readers.settings import Settings
from colldb.readers.tables import records
from colldb.readers.talk import whatsapp
from colldb.readers.trials import leave_out_unreadable
from colldb.runtime import overwriting
from colldb.runtime.progress import counted, notice, some

_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx", "icon\r", "$recycle.bin", "__pycache__"}
_IN_TEXT_FILES = ("tokens", "tagged", "iramuteq", "nexis", "whatsapp")
_SAY_LITTLE = ("", ".txt", ".text")  # extensions
NEVER_TEXT = set(
    ".pdf .doc .docx .odt .rtf .pages .epub .xls .ods .ppt .pptx .jpg .jpeg .png .gif .tif "
    ".tiff .mp3 .mp4 .wav .exe .7z .rar .tar .tgz .zip .duckdb .wal .db .sqlite .html .htm".split()
)


def find(
    paths: Sequence[str | os.PathLike[str]], settings: Settings, stack: ExitStack
) -> list[InputFile]:
    """The files to read, in name order within each folder, each once. They can be read for as
    long as the stack is open."""
    found: dict[str, InputFile] = {}
    for path in paths:
        for file in _at(path, settings, stack):
            found.setdefault(os.path.abspath(file.label), file)  # noqa: PTH100 (links stay)
            if file.path:
                overwriting.protect(file.path)
    if (settings.input_table, settings.input_query) != (None, None) and not any(
        file.rows for file in found.values()
    ):
        option = flag("input_query" if settings.input_table is None else "input_table")
        raise UsageError(f"{option} is for a DuckDB or SQLite file, or a database's URL. Name one.")
    if len({file.name for file in found.values()}) < len(found):
        # Two folders hold the same name, so all names start from the folder above both.
        top = os.path.commonpath(list(found))
        for place, file in found.items():
            name = PurePath(place).relative_to(top)
            file.name = (name.parent / file.name if file.rows else name).as_posix()
    load = Load(aligned.joined(list(found.values())))
    if advice := choosing.aligned_advice([f for f in load.files if f.format == "text"], settings):
        notice(advice)
    for file in load.files:
        file.load = load
    return list(load.files)


def _at(given: str | os.PathLike[str], settings: Settings, stack: ExitStack) -> list[InputFile]:
    if urls.is_url(given) or databases.is_file(Path(given)):
        return [databases.at(given, settings, stack)]
    path = Path(given)
    if str(path) == "-":
        overwriting.protect_stream(sys.stdin, "standard input")
        return [_piped(sys.stdin.buffer, settings, stack)]
    if not path.exists():
        raise UsageError(f"There is no file or folder named {printable(path)}.")
    if not (path.is_dir() or path.is_file()):
        return [_piped(stack.enter_context(path.open("rb")), settings, stack)]
    if path.is_dir() or path.suffix.lower() == ".zip":
        return _chosen(path, files_in(path, stack), settings, stack)
    kind = settings.input_format or format_by_extension(path.name)
    if kind is None and (suffix := suffix_of(path.name)) in NEVER_TEXT:
        if suffix in (".duckdb", ".db", ".sqlite"):
            raise DataError(f"{path} is no DuckDB or SQLite database. Check that it is whole.")
        fix = "Unpack it first" if suffix in (".tar", ".tgz", ".7z", ".rar") else "Save it as text"
        raise DataError(
            f"{path} is a {suffix} file, which colldb does not read. {fix}, or name its format "
            f"with {flag('input_format')}."
        )
    return [_named(InputFile.at(path, kind or "text"), settings)]


def _named(file: InputFile, settings: Settings) -> InputFile:
    if not settings.input_format and (unread := _recognise(file, settings)):
        raise DataError(
            f"{file} is {unread}, which colldb does not read. Save its text in another format, or "
            f"give {flag('input_format', 'text')} to count all that it holds as words."
        )
    return file


def _recognise(file: InputFile, settings: Settings) -> str | None:
    """Give a file the format that it plainly has. If that has no reader, returns what it is."""
    suffix = suffix_of(file.name)
    is_unknown = format_by_extension(file.name) is None
    if not (suffix in _SAY_LITTLE or is_unknown or file.format == "tei"):
        return None
    start = start_of(file, settings.encoding)
    sign = signs.sign_in(start) or signs.BY_EXTENSION.get(suffix)
    if sign is None:
        is_markup = is_unknown and signs.is_markup(start)
        return "a file of markup or brackets throughout" if is_markup else None
    if sign.format not in READERS:
        return sign.described
    if file.format != "tei" or sign.format != "tagged":  # whose reader knows no XML
        file.format = sign.format
    return None


def _recognise_all(folder: Path, files: Sequence[InputFile], settings: Settings) -> dict[str, str]:
    """Takes the format from each file that has no reader. Returns what those are, by name."""
    unread = {}
    for file in files:
        suffix = suffix_of(file.name)
        if not file.format:
            what = sign.described if (sign := signs.BY_EXTENSION.get(suffix)) else None
        elif not suffix and "\0" in start_of(file, settings.encoding):
            what = "a file that is not text"
        else:
            what = _recognise(file, settings)
        if what:
            file.format, unread[file.name] = "", what
    for what in dict.fromkeys(unread.values()):
        names = [name for name in unread if unread[name] == what]
        notice(f"Skipped {some(names)} in {folder}: colldb does not read {what}.", names)
    return unread


def _piped(stream: IO[bytes], settings: Settings, stack: ExitStack) -> InputFile:
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(stream, copy)

    @contextmanager
    def rewound() -> Iterator[IO[bytes]]:
        copy.seek(0)
        yield copy

    file = InputFile("", "standard input", settings.input_format or "text", copy.tell(), rewound)
    file.name = f"stdin-{file.digest()[:8]}"
    return _named(file, settings)


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _CLUTTER


def files_in(path: Path, stack: ExitStack) -> Iterator[InputFile]:
    """All the files of a folder or a zip, whatever their formats."""
    return _in_folder(path, path, stack) if path.is_dir() else _in_archive(path, "", stack)


def _in_folder(folder: Path, top: Path, stack: ExitStack) -> Iterator[InputFile]:
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise DataError(f"{folder} cannot be read: {error.strerror}.") from error
    for path in entries:
        name = path.relative_to(top).as_posix()
        if is_clutter(path.name):
            continue
        if path.is_dir():
            passed = (top / above for above in PurePath(name).parents)
            if not (path.is_symlink() and any(map(path.samefile, passed))):
                yield from _in_folder(path, top, stack)
        elif not path.is_file():
            notice(
                f"Skipped {printable(path)}, which is a broken link or no regular file.",
                [printable(name)],
            )
        elif path.suffix.lower() == ".zip":
            yield from _in_archive(path, printable(name) + "/", stack)
        else:
            yield InputFile.at(path, "", name)


def _in_archive(path: Path, prefix: str, stack: ExitStack) -> Iterator[InputFile]:
    """An archive's files, read where they are: nothing is unpacked to disk."""
    whole = InputFile.at(path, "zip")
    with whole.open() as stream, zipfile.ZipFile(stream) as archive:
        members = sorted(archive.infolist(), key=lambda member: member.filename)
    check_expansion(whole, whole.size, sum(member.file_size for member in members))
    reopened = cache(lambda: stack.enter_context(zipfile.ZipFile(path)))

    def opened(member: zipfile.ZipInfo) -> IO[bytes]:
        try:
            return reopened().open(member)
        except (RuntimeError, NotImplementedError) as error:  # a password, or a rare method
            raise DataError(f"{whole} cannot be read: {error}. Unpack it first.") from error

    for member in members:
        parts = [
            p for p in PurePosixPath(member.filename.replace("\\", "/")).parts if p.strip("./")
        ]
        if not member.is_dir() and not any(map(is_clutter, parts)):
            name = "/".join(parts)
            yield InputFile(
                prefix + name,
                f"{whole}/{name}",
                "",
                member.file_size,
                partial(opened, member),
                size_in_archive=member.compress_size,
            )


def _read_as(wanted: str, files: Sequence[InputFile], settings: Settings) -> None:
    """Choose the files that have the format's own extension, or else all that could be text."""
    if wanted == "aligned":
        choosing.mark_aligned(files, only_opus=False)
    elif wanted in memories.FORMATS:
        for file in files:
            if file.format == "tei":
                _recognise(file, settings)
    present = {file.format for file in files}
    own = {"text" if wanted in _IN_TEXT_FILES else wanted} & present
    if wanted in counts.FORMATS and not own:
        own = set(records.FORMATS) & present
    for file in files:
        if own and wanted in (*TRIED_FORMATS, *memories.FORMATS):
            is_other = file.format != wanted
        else:
            # A .json file may well hold JSON Lines.
            is_known = file.format not in ("", *TRIED_FORMATS, *own)
            is_other = suffix_of(file.name) in NEVER_TEXT or bool(own and is_known)
        file.format = "" if is_other else wanted


def _chosen(
    folder: Path, candidates: Iterable[InputFile], settings: Settings, stack: ExitStack
) -> list[InputFile]:
    """Those of a folder's files that hold documents, each with its format."""
    table = None
    if isinstance(settings.metadata, str | os.PathLike):
        table = Path(settings.metadata).resolve()
    files = [
        file
        for file in candidates
        if not (table and file.label.endswith(table.name) and Path(file.label).resolve() == table)
    ]
    for file in files:
        file.format = format_by_extension(file.name) or ""
    unread = {} if settings.input_format else _recognise_all(folder, files, settings)
    if settings.input_format:
        _read_as(settings.input_format, files, settings)
    else:
        choosing.mark_aligned(files, only_opus=True)
        # A PDF in a folder of counts describes them. Counts beside documents are not among those.
        beside = {"", *TRIED_FORMATS, *memories.FORMATS}
        has_only_counts = {file.format for file in files} - beside == {"ucs"}
        for file in files:
            if (file.format == "ucs") != has_only_counts:
                file.format = ""
    for file in whatsapp.attachments(files, settings):
        file.format = ""
    leave_out_unreadable(files, settings, stack)
    if (
        any(file.format not in ("", *records.FORMATS) for file in files)
        and not settings.text_column
    ):
        # A table with no text among other documents describes them.
        for file in files:
            if file.format in records.FORMATS and not records.has_text(file, settings):
                file.format = ""
    choosing.leave_out_templates(files)
    told = {*unread, *choosing.keep_one_kind(folder, files, settings)}
    if skipped := [file.name for file in files if not (file.format or file.name in told)]:
        notice(
            f"Skipped {counted(len(skipped), 'file')} of other kinds in {folder}: {some(skipped)}",
            skipped,
        )
    advice = choosing.aligned_advice(
        [f for f in files if not (f.format or f.name in told)], settings
    )
    if not any(file.format for file in files):
        fix = advice or f"For an unusual extension, name the format with {flag('input_format')}."
        raise DataError(f"{folder} holds no file that colldb reads. {fix}")
    if advice:
        notice(advice)
    return [file for file in files if file.format]
