"""The workers, and the limits on time and on calls at once."""

import asyncio
import shutil
import tempfile
from collections.abc import Awaitable
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from colldb.web.calls import Call
from colldb.web.messages import Answer, Service, refusal
from colldb.web.processes import Child
from colldb.web.worker import OUT_OF_MEMORY

WAITING_A_PLACE = 4  # calls that may wait, for each that may run
PATIENCE_SECONDS = 5.0
_AT_START = 3
_GRACE_SECONDS = 0.3  # a short call costs less to finish than a new worker does to start
_BUSY = "The service is busy with other queries. Try again in a moment."


class _Worker(Child):
    @classmethod
    async def serving(cls, service: Service) -> "_Worker":
        worker = await cls.start("colldb.web.worker", Path(tempfile.mkdtemp(dir=service.scratch)))
        worker.send(service)
        return worker

    async def ask(self, call: Call) -> Answer:
        self.send((call, self.folder / uuid4().hex))
        answer: Answer = await self.receive()
        if answer.file:  # out of the folder that goes with the worker
            return replace(answer, file=answer.file.rename(self.folder.with_name(answer.file.name)))
        return answer

    async def end(self) -> None:
        await super().end()
        shutil.rmtree(self.folder, ignore_errors=True)


class Pool:
    def __init__(self, service: Service) -> None:
        self._service, self._size = service, service.options.max_queries
        self._places = asyncio.Semaphore(self._size)
        self._idle: list[_Worker] = []  # the last one worked last, and may have the file open
        self._running = 0
        self._departures: set[asyncio.Future[Any]] = set()  # one a call, running or waiting

    async def start(self) -> None:
        self._idle = [
            await _Worker.serving(self._service) for _ in range(min(_AT_START, self._size))
        ]

    def give_up(self) -> None:
        """End every call, as if its client had left."""
        for left in self._departures:
            left.cancel()

    async def stop(self) -> None:
        while self._idle:
            await self._idle.pop().end()

    async def answer(self, call: Call, client_left: Awaitable[object]) -> Answer:
        left = asyncio.ensure_future(client_left)
        self._departures.add(left)
        try:
            if len(self._departures) > self._size * (1 + WAITING_A_PLACE):
                return refusal(503, _BUSY)
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await self._places.acquire()
            except TimeoutError:
                return refusal(503, _BUSY)
            self._running += 1
            try:
                return refusal(503, _BUSY) if left.done() else await self._run(call, left)
            finally:
                self._running -= 1
                self._places.release()
        finally:
            self._departures.remove(left)
            left.cancel()

    async def _take(self) -> _Worker:
        """Leaves one to spare, so that no quick call waits for a worker to start."""
        while self._idle and self._idle[-1].process.returncode is not None:
            await self._idle.pop().end()
        worker = self._idle.pop() if self._idle else await _Worker.serving(self._service)
        if not self._idle and self._running < self._size:
            self._idle.insert(0, await _Worker.serving(self._service))
        return worker

    async def _run(self, call: Call, left: asyncio.Future[Any]) -> Answer:
        worker, seconds = await self._take(), self._service.options.time_limit
        work: asyncio.Future[Any] = asyncio.ensure_future(worker.ask(call))
        try:
            await asyncio.wait([work, left], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            if left.done():
                await asyncio.wait([work], timeout=_GRACE_SECONDS)
            if not work.done() and left.done():
                return refusal(503, "The service is stopping.")
            if not work.done():
                return refusal(
                    422,
                    f"The query was stopped at the time limit of {seconds:g} s. Ask for less, or run "
                    "it on the command line.",
                )
            if work.exception() is None:
                return work.result()
            if await worker.process.wait() == OUT_OF_MEMORY:
                return refusal(422, "The query was stopped, as it took too much memory.")
            return refusal(503, "The query's process ended before it answered.")
        finally:
            if work.done() and work.exception() is None:
                self._idle.append(worker)
            else:
                work.cancel()
                await asyncio.wait([work])
                await worker.end()
