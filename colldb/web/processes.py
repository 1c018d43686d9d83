"""A process that works for the server: `python -m colldb.web.processes worker`, or `loader`. The
server ends it to stop its work.

Not Pebble's pool: that runs the caller's script again in each process, cannot prefer the worker
that has read the corpus, takes 3 s to stop a query, and breaks when an idle worker is killed."""

import importlib
import os
import pickle
import queue
import re
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from colldb.runtime.progress import Advance
from colldb.runtime.startup import prepare

HEAD_BYTES = 8
OUT_OF_MEMORY = 3  # the exit code
_SECONDS_BETWEEN_NEWS = 0.1
_MEMORY = Path("/proc/self/statm")
_POWERS_OF_TWO = {"k": 10, "m": 20, "g": 30, "t": 40}


def packed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(HEAD_BYTES) + data


class Pipe:
    """This process's end of the pipe to the server, which first sends the `Service`."""

    def __init__(self) -> None:
        self._out, self._sending = os.fdopen(os.dup(1), "wb"), threading.Lock()
        os.dup2(2, 1)  # whatever a library prints must not get among the answers
        self._received: queue.Queue[bytes] = queue.Queue()
        self._is_busy = threading.Event()  # except while it waits for the server
        threading.Thread(target=self._listen, daemon=True).start()
        self.service = self.receive()
        if _MEMORY.exists():
            threading.Thread(target=self._watch_memory, daemon=True).start()

    def _listen(self) -> None:
        while head := sys.stdin.buffer.read(HEAD_BYTES):
            self._received.put(sys.stdin.buffer.read(int.from_bytes(head)))
        os._exit(0)  # the server is gone, so any work is in vain

    def _watch_memory(self) -> None:
        """DuckDB's own limit leaves out some memory, such as that of long strings."""
        size = re.match(r"\s*([\d.]+)\s*([kmgt])", self.service.options.memory_limit.lower())
        most = 2 * float(size[1]) * 2 ** _POWERS_OF_TWO[size[2]] + 2**30 if size else float("inf")
        while self._is_busy.wait():
            if int(_MEMORY.read_text().split()[1]) * os.sysconf("SC_PAGESIZE") > most:
                os._exit(OUT_OF_MEMORY)
            time.sleep(0.05)

    def receive(self, seconds: float | None = None) -> Any:
        """Raises `queue.Empty` if nothing comes in time."""
        self._is_busy.clear()
        message = self._received.get(timeout=seconds)
        self._is_busy.set()
        return pickle.loads(message)

    def send(self, message: object) -> None:
        with self._sending:
            self._out.write(packed(message))
            self._out.flush()

    @contextmanager
    def showing(self, label: str, total: float | None) -> Iterator[Advance]:
        """Tell the server of each step of the work, and how much of it is done."""
        done, told = 0.0, time.monotonic()

        def advance(amount: float) -> None:
            nonlocal done, told
            done += amount
            if total and time.monotonic() - told > _SECONDS_BETWEEN_NEWS:
                told = time.monotonic()
                self.send((label, min(done / total, 1)))

        self.send((label, 0.0 if total else None))
        yield advance
        self.send(("Working", None))


if __name__ == "__main__":
    prepare()  # before the libraries are imported
    importlib.import_module(f"colldb.web.{sys.argv[1]}").main(Pipe())
