"""Waits that Ctrl-C can end."""

from concurrent.futures import Future, wait
from typing import TypeVar

Done = TypeVar("Done")

POLL_SECONDS = 0.1  # on Windows, only a wait that ends lets Ctrl-C through


def result_of(future: Future[Done]) -> Done:
    while not wait([future], POLL_SECONDS).done:
        pass
    return future.result()
