"""A process that answers one call at a time. The server ends it to stop a call."""

import os
import pickle
import queue
import re
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

from colldb.runtime.startup import prepare
from colldb.web.messages import HEAD_BYTES, packed, refusal

IDLE_SECONDS = 2.0
OUT_OF_MEMORY = 3  # the exit code
FAULT = "colldb has a fault here. The service's log shows where."
_MEMORY = Path("/proc/self/statm")
_UNITS = {"k": 10, "m": 20, "g": 30, "t": 40}


class Line:
    """A process's end of the line to the server."""

    def __init__(self) -> None:
        self._out, self._sending = os.fdopen(os.dup(1), "wb"), threading.Lock()
        os.dup2(2, 1)  # whatever a library prints must not get among the answers
        self.received: queue.Queue[Any] = queue.Queue()
        threading.Thread(target=self._listen, args=(sys.stdin.buffer,), daemon=True).start()

    def _listen(self, pipe: IO[bytes]) -> None:
        while head := pipe.read(HEAD_BYTES):
            self.received.put(pickle.loads(pipe.read(int.from_bytes(head))))
        os._exit(0)  # the server is gone, so any work is in vain

    def send(self, message: object) -> None:
        with self._sending:
            self._out.write(packed(message))
            self._out.flush()


def watch_memory(limit: str, busy: threading.Event) -> None:
    if _MEMORY.exists():
        threading.Thread(target=_watch_memory, args=(limit, busy), daemon=True).start()


def _watch_memory(limit: str, busy: threading.Event) -> None:
    """DuckDB's own limit leaves out some memory, such as that of long strings."""
    size = re.match(r"\s*([\d.]+)\s*([kmgt])", limit.lower())
    most = 2 * float(size[1]) * 2 ** _UNITS[size[2]] + 2**30 if size else float("inf")
    while busy.wait():
        if int(_MEMORY.read_text().split()[1]) * os.sysconf("SC_PAGESIZE") > most:
            os._exit(OUT_OF_MEMORY)
        time.sleep(0.05)


def main() -> None:
    prepare()
    # On the main thread, each query would start another, so that Ctrl-C can reach it.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(_answer_calls).result()


def _answer_calls() -> None:
    from colldb.web.answers import Answerer

    line = Line()
    calls, busy = line.received, threading.Event()
    service = calls.get()
    watch_memory(service.options.memory_limit, busy)
    answerer = Answerer(service)
    line.send("ready")
    while True:
        try:
            call = calls.get(timeout=IDLE_SECONDS)
        except queue.Empty:
            answerer.rest()
            call = calls.get()
        busy.set()
        try:
            answer = answerer.answer(*call)
        except Exception:
            traceback.print_exc()
            answerer.let_go()
            answer = refusal(500, FAULT)
        busy.clear()
        line.send(answer)


if __name__ == "__main__":
    main()
