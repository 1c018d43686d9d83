"""Changes to a library's corpora. They run one at a time, each in a loader of its own."""

import asyncio
import shutil
from typing import Any, Literal
from uuid import uuid4

from pydantic import BaseModel, Field

from colldb.store import replacing
from colldb.web.messages import READY, Action, Change, Outcome, Service
from colldb.web.pool import Child
from colldb.web.processes import OUT_OF_MEMORY

_MOST_ENDED = 50  # that are remembered
_CANCELLED = Outcome(409, error="This was cancelled, and the corpus is as it was.")
_TOO_BIG = "This was stopped, as it took too much memory. The corpus is as it was."
_DIED = "The load's process ended before it was done."
_FORGOTTEN = "This failed. Why is no longer kept, as the message may quote text that was removed."


class Job(BaseModel):
    job: str
    corpus: str
    action: Action
    state: Literal["waiting", "running", "done", "failed", "cancelled"] = "waiting"
    step: str | None = None
    fraction: float | None = None
    report: dict[str, Any] | None = None
    notices: list[str] = []
    error: str | None = None
    status: int = Field(default=202, exclude=True)
    can_be_cancelled: bool = Field(default=True, exclude=True)


class Jobs:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._changing, self._previewing = asyncio.Semaphore(1), asyncio.Semaphore(2)
        self.unended: dict[str, tuple[Job, asyncio.Task[None]]] = {}  # by ID, previews included
        self.changes: dict[str, Job] = {}  # by ID, oldest first

    def start(self, change: Change) -> Job:
        """The job removes the upload's folder when it ends."""
        job = Job(job=uuid4().hex[:12], corpus=change.database.stem, action=change.action)
        self.unended[job.job] = job, asyncio.create_task(self._see_through(job, change))
        if change.action != "preview":
            self.changes[job.job] = job
        for old in [old for old in self.changes if old not in self.unended][:-_MOST_ENDED]:
            del self.changes[old]
        return job

    async def wait(self, job: Job) -> None:
        if job.job in self.unended:
            await asyncio.wait([self.unended[job.job][1]])

    async def cancel(self, job: Job) -> None:
        await asyncio.sleep(0)  # a task that has not begun would not clean up
        if job.can_be_cancelled:
            job.can_be_cancelled = False
            self.unended[job.job][1].cancel()
        await self.wait(job)

    async def cancel_all(self, corpus: str | None = None) -> None:
        chosen = [job for job, _ in self.unended.values() if corpus in (None, job.corpus)]
        await asyncio.gather(*map(self.cancel, chosen))

    def forget_remarks(self, corpus: str) -> None:
        """Notices, errors and joins may name or quote what has been taken out of the corpus."""
        for job in self.changes.values():
            if job.corpus == corpus and job.state in ("done", "failed"):
                job.notices, job.error = [], job.error and _FORGOTTEN
                if job.report and job.report.get("join"):
                    job.report["join"] = None

    async def _see_through(self, job: Job, change: Change) -> None:
        try:
            async with self._previewing if job.action == "preview" else self._changing:
                job.state, job.step = "running", "Starting"
                outcome = await self._run(job, change)
        except asyncio.CancelledError:
            outcome = _CANCELLED
        except Exception:
            outcome = Outcome(503, error=_DIED)
        job.can_be_cancelled = False
        await asyncio.to_thread(shutil.rmtree, change.upload.folder, ignore_errors=True)
        if outcome.report and (job.action == "remove" or outcome.report.get("replaced")):
            self.forget_remarks(job.corpus)
        job.state = "cancelled" if outcome is _CANCELLED else "failed" if outcome.error else "done"
        job.status, job.step, job.fraction = outcome.status, None, None
        job.report, job.notices, job.error = outcome.report, outcome.notices, outcome.error
        del self.unended[job.job]

    async def _run(self, job: Job, change: Change) -> Outcome:
        loader = await Child.start("loader", self._service, change.upload.folder)
        try:
            loader.send(change)
            while not isinstance(news := await loader.receive(), Outcome):
                if news == READY:
                    job.can_be_cancelled = False
                    loader.send(READY)
                else:
                    job.step, job.fraction = news
            return news
        except asyncio.IncompleteReadError:
            if await loader.process.wait() == OUT_OF_MEMORY:
                return Outcome(422, error=_TOO_BIG)
            raise
        finally:
            job.can_be_cancelled = False
            await loader.end()
            if job.action != "preview":
                await asyncio.to_thread(replacing.sweep, change.database.parent)
