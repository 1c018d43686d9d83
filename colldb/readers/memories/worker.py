"""Reads a large memory in a second process, as parsing would keep Python from tokenising.

The process writes a pickle for each piece, with the progress and the notices that came before it.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Queue
from threading import Thread

from colldb.errors import ColldbError, DataError, flag
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.runtime import progress
from colldb.wording import marked, worded

Reader = Callable[[InputFile, Settings], Iterator[Piece]]

LEAST_BYTES = 16 << 20  # of a file that repays the start of a process
_PIECES_AHEAD = 32
_PROGRAM = f"from {__name__} import serve; serve()"


def read(reader: Reader, file: InputFile, settings: Settings) -> Iterator[Piece]:
    is_alone = (settings.threads or os.cpu_count()) == 1
    if file.path is None or file.size < LEAST_BYTES or is_alone:
        yield from reader(file, settings)
        return
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    ) as worker:
        assert worker.stdin is not None
        assert worker.stdout is not None
        try:
            pickle.dump(
                (reader, file.path, file.format, file.name, settings.encoding), worker.stdin
            )
            worker.stdin.close()
            while True:
                answer, amount, notices = pickle.load(worker.stdout)
                file.advance(amount)
                for message in notices:
                    settings.hint(message, message)
                if answer is None:
                    return
                if not isinstance(answer, Piece):
                    raise DataError(marked(answer))
                yield answer
        except (EOFError, BrokenPipeError, pickle.UnpicklingError) as error:
            raise DataError(
                f"The process that read {file} was ended. Try again with {flag('threads', 1)}."
            ) from error
        finally:
            worker.kill()


def serve() -> None:
    """An answer is a piece, the parts of an error's message, or None at the end."""
    gc.disable()  # elements and pieces have no cycles
    reader, path, kind, name, encoding = pickle.load(sys.stdin.buffer)
    file, amounts = InputFile.at(path, kind, name), list[float]()
    file.advance = amounts.append
    waiting: Queue[bytes] = Queue(_PIECES_AHEAD)
    Thread(target=_write, args=[waiting], daemon=True).start()
    with progress.gathered() as remarks:

        def send(answer: object) -> None:
            waiting.put(pickle.dumps((answer, sum(amounts), list(map(str, remarks.notices)))))
            amounts.clear()
            remarks.notices.clear()

        try:
            for piece in reader(file, Settings(encoding=encoding)):
                send(piece)
            send(None)
        except ColldbError as error:
            send(worded(error.args[0]).parts)
    waiting.join()


def _write(waiting: Queue[bytes]) -> None:
    with suppress(OSError):
        while True:
            sys.stdout.buffer.write(waiting.get())
            sys.stdout.buffer.flush()
            waiting.task_done()
    os._exit(1)  # the load has gone
