"""The limits on time and on calls at once."""

import asyncio
import os
from collections.abc import Awaitable
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import Any

from colldb.web.calls import Call
from colldb.web.endpoints import ENDPOINTS
from colldb.web.lanes import Lane
from colldb.web.messages import Answer, Service, refusal
from colldb.web.worker import OUT_OF_MEMORY

WAITING_A_PLACE = 4  # calls that may wait, for each that may run
PATIENCE_SECONDS = 5.0
_LOOKUP_TURN_SECONDS, _OTHER_TURN_SECONDS = 1.0, 2.0
_GRACE_SECONDS = 0.3  # a short call costs less to finish than a new worker does to start
_BUSY = "The service is busy with other queries. Try again in a moment."


class Pool:
    """Lookups have a lane of their own, and a quarter of the places is kept for them. SQL has one
    too, as its worker opens the file in another way."""

    def __init__(self, service: Service) -> None:
        self._service, self._size = service, service.options.max_queries
        self._places = asyncio.Semaphore(self._size)
        self._slow_places = asyncio.Semaphore(self._size - self._size // 4)
        self._cores = os.cpu_count() or 1
        cores = min(self._cores, self._size)
        self._lookups = Lane(service, _LOOKUP_TURN_SECONDS, cores)
        self._sql = Lane(service, _OTHER_TURN_SECONDS, max(1, cores // 2))
        self._others = Lane(service, _OTHER_TURN_SECONDS, max(1, cores // 2))
        self._departures: set[asyncio.Future[Any]] = set()  # one a call, running or waiting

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

    async def answer(self, call: Call, client_left: Awaitable[object]) -> Answer:
        lane, left = self._lane_of(call), asyncio.ensure_future(client_left)
        self._departures.add(left)
        try:
            if len(self._departures) > self._size * (1 + WAITING_A_PLACE):
                return refusal(503, _BUSY)
            async with lane.turn(self._is_crowded), AsyncExitStack() as places:
                try:
                    async with asyncio.timeout(PATIENCE_SECONDS):
                        if lane is not self._lookups:
                            await places.enter_async_context(self._slow_places)
                        await places.enter_async_context(self._places)
                except TimeoutError:
                    return refusal(503, _BUSY)
                return refusal(503, _BUSY) if left.done() else await self._run(lane, call, left)
        finally:
            self._departures.remove(left)
            left.cancel()

    async def _run(self, lane: Lane, call: Call, left: asyncio.Future[Any]) -> Answer:
        worker, seconds = await lane.take(), self._service.options.time_limit
        call = replace(call, is_one_of_many=self._is_crowded)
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
                await lane.take_back(worker)
            else:
                work.cancel()
                await asyncio.wait([work])
                await worker.end()
