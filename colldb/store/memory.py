"""Keeps what queries of an open database use again and again, until the database changes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any

from colldb.runtime.waiting import Done

_LEAST_BYTES = 10_000  # what an entry is taken to cost, so that there are not too many


class Memory:
    """Past its size, what was used longest ago goes first."""

    def __init__(self, most_bytes: int = 0) -> None:
        self.most_bytes = most_bytes
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable, work_out: Callable[[], Done]) -> Done:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return self._entries[key][0]
        value = work_out()
        size = _LEAST_BYTES + getattr(value, "nbytes", 0)
        with self._lock:
            if key not in self._entries and size <= self.most_bytes:
                self._entries[key] = value, size
                self._bytes += size
            while self._bytes > self.most_bytes:
                self._bytes -= self._entries.popitem(last=False)[1][1]
        return value
