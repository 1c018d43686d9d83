"""A process that works for the server, and the server's end of the line to it."""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from colldb.web.messages import HEAD_BYTES, packed


class Child:
    def __init__(self, process: Process, folder: Path) -> None:
        self.process, self.folder = process, folder

    @classmethod
    async def start(cls, module: str, folder: Path) -> Self:
        """`folder` is for what it spills and writes."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", module),
            stdin=PIPE,
            stdout=PIPE,
            env={**os.environ, "TMPDIR": str(folder)},
            start_new_session=True,  # Ctrl-C is for the server
        )
        return cls(process, folder)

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
