"""Workers for one kind of call, and whose turn it is."""

import asyncio
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from colldb.web.calls import Call
from colldb.web.messages import Answer, Service
from colldb.web.processes import Child


class Worker(Child):
    _is_ready = False

    @classmethod
    async def serving(cls, service: Service) -> "Worker":
        worker = await cls.start("colldb.web.worker", Path(tempfile.mkdtemp(dir=service.scratch)))
        worker.send(service)
        return worker

    async def get_ready(self) -> None:
        """Wait for its imports, which are no part of a query's time."""
        if not self._is_ready:
            with suppress(asyncio.IncompleteReadError):  # it has died, which `ask` will find
                await self.receive()
            self._is_ready = True

    async def ask(self, call: Call) -> Answer:
        self.send((call, self.folder / uuid4().hex))
        answer: Answer = await self.receive()
        if answer.file:  # out of the folder that goes with the worker
            return replace(answer, file=answer.file.rename(self.folder.with_name(answer.file.name)))
        return answer

    async def end(self) -> None:
        await super().end()
        shutil.rmtree(self.folder, ignore_errors=True)


class Lane:
    """More calls at once than cores would end no sooner, and each worker holds its own copy of the
    corpus. So calls wait for a turn, of which there are `width`. A call that outlasts its turn
    goes on, beside the next one."""

    def __init__(self, service: Service, turn_seconds: float, width: int) -> None:
        self._service, self._turn_seconds, self._width = service, turn_seconds, width
        self._turns = asyncio.Semaphore(width)
        self._idle: list[Worker] = []  # the last one worked last, so it is the warmest

    async def start(self) -> None:
        self._idle = [await Worker.serving(self._service) for _ in range(min(2, self._width))]

    async def stop(self) -> None:
        while self._idle:
            await self._idle.pop().end()

    @asynccontextmanager
    async def turn(self, is_crowded: bool) -> AsyncIterator[None]:
        """In a crowd a call has about half a core, so its turn is twice as long."""
        await self._turns.acquire()
        seconds = self._turn_seconds * (2 if is_crowded else 1)
        passing_on = asyncio.ensure_future(asyncio.sleep(seconds))
        passing_on.add_done_callback(lambda _: self._turns.release())
        try:
            yield
        finally:
            passing_on.cancel()

    async def take(self) -> Worker:
        while self._idle and self._idle[-1].process.returncode is not None:
            await self._idle.pop().end()
        worker = self._idle.pop() if self._idle else await Worker.serving(self._service)
        await worker.get_ready()
        return worker

    async def take_back(self, worker: Worker) -> None:
        self._idle.append(worker)
        if len(self._idle) > self._width + 1:
            await self._idle.pop(0).end()
