"""Changes to a library's corpora. They take turns, each in a loader of its own."""

import asyncio
import shutil
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4

from colldb.options import Serve
from colldb.store import replacing
from colldb.web.changes import Change, Outcome, Progress, Ready
from colldb.web.processes import Child
from colldb.web.worker import OUT_OF_MEMORY

_MOST_ENDED = 50  # that are remembered
_CANCELLED = Outcome(409, error="This was cancelled, and the corpus is as it was.")
_TOO_BIG = "This was stopped, as it took too much memory. The corpus is as it was."
_DIED = "The load's process ended before it was done."
_FORGOTTEN = "This failed. Why is no longer kept, as the message may quote text that was removed."


@dataclass(eq=False)
class Job:
    change: Change
    id: str = field(default_factory=lambda: uuid4().hex[:12])
    progress: Progress | None = None  # None while it waits
    outcome: Outcome | None = None
    is_past_cancelling: bool = False
    cancelled: asyncio.Event = field(default_factory=asyncio.Event)
    ended: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def corpus(self) -> str:
        return self.change.database.stem

    @property
    def state(self) -> str:
        if self.outcome is None:
            return "waiting" if self.progress is None else "running"
        if self.outcome is _CANCELLED:
            return "cancelled"
        return "done" if self.outcome.error is None else "failed"

    def described(self) -> dict[str, Any]:
        outcome = self.outcome or Outcome(202)
        progress = self.progress if self.outcome is None else None
        return {
            "job": self.id,
            "corpus": self.corpus,
            "action": self.change.action,
            "state": self.state,
            "step": progress and progress.step,
            "fraction": progress and progress.fraction,
            "report": outcome.report,
            "notices": outcome.notices,
            "error": outcome.error,
        }

    async def cancel(self) -> None:
        self.cancelled.set()
        await self.ended.wait()


class Jobs:
    def __init__(self, options: Serve) -> None:
        self._options = options
        self._changing, self._previewing = asyncio.Semaphore(1), asyncio.Semaphore(2)
        self._tasks: dict[Job, asyncio.Task[None]] = {}
        self.changes: dict[str, Job] = {}  # by ID, oldest first

    @property
    def unended(self) -> list[Job]:
        return list(self._tasks)

    def start(self, change: Change) -> Job:
        """The job removes the upload's folder when it ends."""
        job = Job(change)
        self._tasks[job] = asyncio.create_task(self._see_through(job))
        if change.action != "preview":
            self.changes[job.id] = job
        for old in [old for old in self.changes.values() if old.outcome][:-_MOST_ENDED]:
            del self.changes[old.id]
        return job

    async def cancel_all(self, corpus: str | None = None) -> None:
        chosen = [job for job in self.unended if corpus in (None, job.corpus)]
        await asyncio.gather(*(job.cancel() for job in chosen))

    def forget_remarks(self, corpus: str) -> None:
        """Notices, errors and joins may name or quote what has been taken out of the corpus."""
        for job in self.changes.values():
            if job.corpus == corpus and job.outcome and job.outcome is not _CANCELLED:
                error = job.outcome.error and _FORGOTTEN
                report = job.outcome.report
                if report and report.get("join"):
                    report = report | {"join": None}
                job.outcome = Outcome(job.outcome.status, report, error)

    async def _see_through(self, job: Job) -> None:
        work: asyncio.Future[Any] = asyncio.ensure_future(self._run(job))
        cancelled = asyncio.ensure_future(job.cancelled.wait())
        await asyncio.wait([work, cancelled], return_when=asyncio.FIRST_COMPLETED)
        cancelled.cancel()
        if not job.is_past_cancelling:
            work.cancel()
        await asyncio.wait([work])
        await asyncio.to_thread(shutil.rmtree, job.change.upload.folder, ignore_errors=True)
        if work.cancelled():
            outcome = _CANCELLED
        else:
            outcome = Outcome(503, error=_DIED) if work.exception() else work.result()
        if outcome.report and (job.change.action == "remove" or outcome.report.get("replaced")):
            self.forget_remarks(job.corpus)
        job.change, job.outcome = replace(job.change, documents=[]), outcome
        del self._tasks[job]
        job.ended.set()

    async def _run(self, job: Job) -> Outcome:
        async with self._previewing if job.change.action == "preview" else self._changing:
            job.progress = Progress("Starting")
            loader = await Child.start("colldb.web.loader", job.change.upload.folder)
            try:
                loader.send((self._options, job.change))
                while not isinstance(news := await loader.receive(), Outcome):
                    if isinstance(news, Ready):
                        job.is_past_cancelling = True
                        loader.send(news)
                    else:
                        job.progress = news
                return news
            except asyncio.IncompleteReadError:
                if await loader.process.wait() == OUT_OF_MEMORY:
                    return Outcome(422, error=_TOO_BIG)
                raise
            finally:
                job.is_past_cancelling = True
                await loader.end()
                if job.change.action != "preview":
                    await asyncio.to_thread(replacing.sweep, job.change.database.parent)
