"""The workers that answer calls, and the limits on time and on calls at once."""

import asyncio
import os
import pickle
import shutil
import sys
import tempfile
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from colldb.web import turns
from colldb.web.endpoints import ENDPOINTS, Call
from colldb.web.library import revision
from colldb.web.messages import Answer, LetGo, Service, Write, refusal
from colldb.web.processes import HEAD_BYTES, OUT_OF_MEMORY, packed

WAITING_A_PLACE = 4  # calls that may wait, for each that may run
PATIENCE_SECONDS = 5.0
_LOOKUP_HEAD_START_SECONDS, _HEAD_START_SECONDS = 1.0, 2.0
_GRACE_SECONDS = 0.3  # a short call costs less to finish than a new worker does to start
_BUSY = "The service is busy with other queries. Try again in a moment."


@dataclass
class Child:
    """The server's end of a worker or a loader."""

    process: Process
    folder: Path  # for what it spills and writes; removed when it ends
    is_ready: bool = False

    @classmethod
    async def start(cls, module: str, service: Service, folder: Path) -> Self:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "colldb.web.processes", module),
            stdin=PIPE,
            stdout=PIPE,
            env={**os.environ, "TMPDIR": str(folder)},
            start_new_session=True,  # Ctrl-C is for the server
        )
        (child := cls(process, folder)).send(service)
        return child

    def send(self, message: object) -> None:
        assert self.process.stdin is not None
        self.process.stdin.write(packed(message))

    async def receive(self) -> Any:
        assert self.process.stdout is not None
        size = int.from_bytes(await self.process.stdout.readexactly(HEAD_BYTES))
        return pickle.loads(await self.process.stdout.readexactly(size))

    async def end(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.process.communicate()
        await asyncio.to_thread(shutil.rmtree, self.folder, ignore_errors=True)


@dataclass
class Progress:
    """What a call is doing, and how much of that is done: 0 to 1."""

    step: str | None = None
    fraction: float | None = None


async def _answer_of(worker: Child, progress: Progress) -> Answer:
    while not isinstance(news := await worker.receive(), Answer):
        progress.step, progress.fraction = news
    return news


class Lane:
    """Workers for one kind of call. More calls at once than cores would end no sooner, and each
    worker holds its own copy of the corpus. So `width` calls have a head start, and the next waits
    until one of them has ended or used that up."""

    def __init__(self, service: Service, head_start_seconds: float, width: int) -> None:
        self._service, self._seconds, self._width = service, head_start_seconds, width
        self._head_starts = asyncio.Semaphore(width)
        self._idle: list[Child] = []  # the last one worked last, so it is the warmest

    async def _new_worker(self) -> Child:
        folder = Path(tempfile.mkdtemp(dir=self._service.scratch))
        return await Child.start("worker", self._service, folder)

    async def start(self) -> None:
        self._idle = [await self._new_worker() for _ in range(min(2, self._width))]

    async def stop(self) -> None:
        while self._idle:
            await self._idle.pop().end()

    @asynccontextmanager
    async def head_start(self, is_crowded: bool) -> AsyncIterator[None]:
        """In a crowd a call has about half a core, so its head start is twice as long."""
        await self._head_starts.acquire()
        seconds = self._seconds * (2 if is_crowded else 1)
        passing_on = asyncio.ensure_future(asyncio.sleep(seconds))
        passing_on.add_done_callback(lambda _: self._head_starts.release())
        try:
            yield
        finally:
            passing_on.cancel()

    async def take(self) -> Child:
        while self._idle and self._idle[-1].process.returncode is not None:
            await self._idle.pop().end()
        worker = self._idle.pop() if self._idle else await self._new_worker()
        if not worker.is_ready:  # its imports are no part of a query's time
            with suppress(asyncio.IncompleteReadError):  # it has died, which the call will find
                await worker.receive()
            worker.is_ready = True
        return worker

    def tell_the_idle(self, message: LetGo) -> None:
        for worker in self._idle:
            if worker.process.returncode is None:
                worker.send(message)

    async def take_back(self, worker: Child) -> None:
        self._idle.append(worker)
        if len(self._idle) > self._width + 1:
            await self._idle.pop(0).end()


class Pool:
    """Lookups have a lane of their own, and a quarter of the places is kept for them. SQL has one
    too, as its worker opens the file in another way. That is as wide, since most SQL is as light."""

    def __init__(self, service: Service) -> None:
        self._service, self._size = service, service.options.max_queries
        self._places = asyncio.Semaphore(self._size)
        self._slow_places = asyncio.Semaphore(self._size - self._size // 4)
        self._cores = os.cpu_count() or 1
        cores = min(self._cores, self._size)
        self._lookups = Lane(service, _LOOKUP_HEAD_START_SECONDS, cores)
        self._sql = Lane(service, _HEAD_START_SECONDS, cores)
        self._others = Lane(service, _HEAD_START_SECONDS, max(1, cores // 2))
        self._departures: set[asyncio.Future[Any]] = set()  # one a call, running or waiting
        self._followed: dict[str | None, Progress] = {}  # by ticket
        self._turns: dict[Path, turns.Turns] = {}

    async def start(self) -> None:
        await self._lookups.start()
        await self._others.start()
        if self._service.allows_sql:
            await self._sql.start()

    def give_up(self) -> None:
        """End every call, as if its client had left."""
        for left in self._departures:
            left.cancel()

    async def stop(self) -> None:
        for lane in (self._lookups, self._sql, self._others):
            await lane.stop()

    @property
    def _is_crowded(self) -> bool:
        return len(self._departures) > self._cores

    def _lane_of(self, call: Call) -> Lane:
        if ENDPOINTS[call.name].is_lookup:
            return self._lookups
        return self._sql if call.name == "sql" and self._service.allows_sql else self._others

    def progress_of(self, ticket: str) -> Progress:
        return self._followed.get(ticket, Progress())

    def _turns_at(self, file: Path) -> turns.Turns:
        if (file := file.resolve()) not in self._turns:
            self._turns[file] = turns.Turns(file)
        return self._turns[file]

    async def revision(self, file: Path) -> str | None:
        return await self._turns_at(file).revision()

    def _tell_the_idle(self, message: LetGo) -> None:
        for lane in (self._lookups, self._sql, self._others):
            lane.tell_the_idle(message)

    async def write(self, write: Write) -> Answer:
        """It goes on if its client leaves. Meanwhile, queries of the file wait."""
        at_file = self._turns_at(write.file)
        async with at_file.writing():
            self._tell_the_idle(LetGo(write.file))
            before, never = revision(write.file), asyncio.get_running_loop().create_future()
            answer = await self._run(self._lookups, write, never, None)
            if answer.status != 503:  # or else another program may have written
                at_file.note_write(before)
                self._tell_the_idle(LetGo(write.file, has_changed=True))
            return answer

    async def answer(
        self, call: Call, client_left: Awaitable[object], ticket: str | None = None
    ) -> Answer:
        """While a call runs, its client can ask for its progress by the `ticket` that it chose."""
        lane, left = self._lane_of(call), asyncio.ensure_future(client_left)
        self._departures.add(left)
        try:
            if len(self._departures) > self._size * (1 + WAITING_A_PLACE):
                return refusal(503, _BUSY)
            async with lane.head_start(self._is_crowded), AsyncExitStack() as places:
                try:
                    async with asyncio.timeout(PATIENCE_SECONDS):
                        if lane is not self._lookups:
                            await places.enter_async_context(self._slow_places)
                        await places.enter_async_context(self._places)
                except TimeoutError:
                    return refusal(503, _BUSY)
                if left.done():
                    return refusal(503, _BUSY)
                files = filter(None, (call.corpus or self._service.database, call.reference))
                at_files = [self._turns_at(file) for file in files]
                await places.enter_async_context(turns.reading(at_files))
                call = replace(call, is_one_of_many=self._is_crowded, renamed=at_files[0].renamed)
                return await self._run(lane, call, left, ticket)
        finally:
            self._followed.pop(ticket, None)
            self._departures.remove(left)
            left.cancel()

    async def _run(
        self, lane: Lane, call: Call | Write, left: asyncio.Future[Any], ticket: str | None
    ) -> Answer:
        worker, seconds = await lane.take(), self._service.options.time_limit
        worker.send((call, worker.folder / uuid4().hex, ticket is not None))
        progress = self._followed[ticket] = Progress()
        work = asyncio.ensure_future(_answer_of(worker, progress))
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
                answer = work.result()
                if file := answer.file:  # out of the folder that goes with the worker
                    return replace(answer, file=file.rename(self._service.scratch / file.name))
                return answer
            if await worker.process.wait() == OUT_OF_MEMORY:
                return refusal(422, "The query was stopped, as it took too much memory.")
            return refusal(503, "The query's process ended before it answered.")
        finally:
            if work.done() and work.exception() is None:
                await lane.take_back(worker)
            else:
                work.cancel()
                await asyncio.wait([work])
                await worker.end()
