"""A folder's PDFs, saved pages and the like may be no part of the corpus. So they are read before
the load, to leave out those that give no text. What they gave is kept in a temporary file."""

import pickle
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import IO

from colldb.errors import ColldbError, DataError
from colldb.readers import READERS
from colldb.readers.documents.whole import LockedOrScannedError
from colldb.readers.files import TRIED_FORMATS, InputFile
from colldb.readers.grids import NoHeaderError
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.readers.tables.json_objects import NoObjectsError
from colldb.runtime import progress

_MOST_REASONS = 20


def leave_out_unreadable(files: Sequence[InputFile], settings: Settings, stack: ExitStack) -> None:
    """Takes the format from each file that is left out, and says why.

    A broken file or a missing extra is an error, unless files of other formats lie beside it.
    """
    tried = [file for file in files if file.format in TRIED_FORMATS]
    if not tried:
        return
    has_others = any(file.format not in ("", *TRIED_FORMATS) for file in files)
    kept = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    failures: list[ColldbError] = []
    with progress.task("Reading documents", sum(file.size for file in tried)) as advance:
        for file in tried:
            start = kept.tell()
            try:
                for piece in READERS[file.format](file, settings):
                    pickle.dump(piece, kept)
                file.pieces = partial(_kept_pieces, file, kept, start, kept.tell())
            except ColldbError as error:
                is_sound = isinstance(error, LockedOrScannedError | NoObjectsError)
                if not (has_others or is_sound or isinstance(error.__cause__, NoHeaderError)):
                    raise
                file.format = ""
                # A copy, as the error's traceback holds the file.
                failures.append(DataError(*error.args))
            advance(file.size)
    last = None if any(file.format for file in files) else failures.pop()
    for failure in failures[:_MOST_REASONS]:
        progress.notice(f"Skipped: {failure.marked}")
    if len(failures) > _MOST_REASONS:
        progress.notice(f"Skipped {len(failures) - _MOST_REASONS:,} more that cannot be read.")
    if last:
        raise last


def _kept_pieces(file: InputFile, kept: IO[bytes], start: int, end: int) -> Iterator[Piece]:
    while start < end:
        kept.seek(start)
        piece = pickle.load(kept)
        start = kept.tell()
        yield piece
    file.advance(file.size)
