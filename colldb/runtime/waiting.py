"""Work on other threads, and waits for it that Ctrl-C can end."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

Item = TypeVar("Item")
Done = TypeVar("Done")

POLL_SECONDS = 0.1  # on Windows, only a wait that ends lets Ctrl-C through


def result_of(future: Future[Done]) -> Done:
    while not wait([future], POLL_SECONDS).done:
        pass
    return future.result()


def ahead(work: Callable[[Item], Done], items: Iterable[Item], threads: int) -> Iterator[Done]:
    """`map`, on threads that stay a few items ahead of the consumer."""
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[Done]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > threads or waiting[0].done():
                yield result_of(waiting.popleft())
        while waiting:
            yield result_of(waiting.popleft())


def behind(work: Callable[[Item], None], items: Iterable[Item]) -> None:
    """Work on each item in turn, on another thread, while this one gets the next."""
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(lambda: None)
        for item in items:
            result_of(running)
            running = thread.submit(work, item)
        result_of(running)
