"""The routes that list a library's corpora and change them. Their docstrings describe the API."""

import asyncio
import json
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from pydantic import BaseModel, Field
from starlette.responses import JSONResponse

from colldb.build.preview import Preview
from colldb.errors import UsageError, flag
from colldb.store import drafts, replacing
from colldb.store.locks import is_database
from colldb.web import openapi, uploads
from colldb.web.endpoints import Call, Delivery, is_text
from colldb.web.guards import client_left, json_object, refused
from colldb.web.jobs import Job, Jobs
from colldb.web.keeping import why_unchangeable
from colldb.web.library import Library, Refusal
from colldb.web.messages import Action, Change, Service, Upload
from colldb.web.pool import Pool

MOST_JOBS = 16  # that are being sent, wait or run
PREVIEW_SECONDS = 120
_REMOVAL = '{"documents": ["a.txt"]} or {"column": "year"}'


class _Switches(BaseModel, extra="forbid"):
    wait: bool = Field(True, description="With false, a job is given at once, with status 202.")
    new: bool | None = Field(None, description="Whether the corpus must be new, or must not be.")


Switches = Annotated[_Switches, Query()]


class Removal(BaseModel):
    documents: list[str] = []
    column: str = ""


class Corpora(BaseModel):
    columns: list[str] = ["corpus", "documents", "tokens"]
    rows: list[dict[str, Any]]
    revisions: dict[str, str | None]
    unchangeable: dict[str, str | None]
    notices: list[str]


async def _removal(request: Request, change: Change) -> Change:
    asked = await json_object(request, _REMOVAL)
    documents, column = asked.get("documents", []), asked.get("column", "")
    are_names = isinstance(documents, list) and all(map(is_text, [*documents, column]))
    if not (are_names and (documents or column)):
        raise UsageError(f"Name what to remove, as in {_REMOVAL}.")
    options = {"column": column} if column else {}
    return replace(change, options=options, is_new=False, documents=documents)


class LibraryRoutes:
    def __init__(self, service: Service, library: Library, pool: Pool, jobs: Jobs) -> None:
        self._service, self._library, self._pool, self._jobs = service, library, pool, jobs
        self._arriving: list[str] = []  # the corpus of each request that is still being sent
        self._sizes: dict[str, tuple[str | None, dict[str, Any]]] = {}  # revision, and row

    def add_to(self, app: FastAPI) -> None:
        form = {"openapi_extra": openapi.form()}
        gives_job = {"response_model": Job, "responses": {202: {"model": Job}, **openapi.REFUSALS}}
        removal = {"openapi_extra": openapi.body(Removal)}
        for add, path, route in (
            (app.get, "corpora", self.corpora),
            (app.delete, "corpora/{name}", self.remove_corpus),
            (app.get, "jobs", self.jobs),
            (app.get, "jobs/{job}", self.job),
            (app.delete, "jobs/{job}", self.cancel),
        ):
            add(f"/api/{path}")(route)
        more: dict[str, Any]
        for path, change, more in (
            ("preview", self.preview, form | {"response_model": Preview}),
            ("files", self.add_files, form | gives_job),
            ("demo", self.add_demo, gives_job),
            ("remove", self.remove_documents, removal | gives_job),
        ):
            app.post(f"/api/corpora/{{name}}/{path}", **more)(change)

    async def corpora(self, request: Request) -> Corpora:
        """List the corpora, with their sizes."""
        names = self._library.names()
        notices = [
            f"{file.name} is left out. Name it with letters, digits, - and _ alone."
            for file in self._library.files()
            if file.stem not in names
        ]
        sizes = {}
        for name in names:
            file, known = self._library.file(name), self._sizes.get(name)
            if known is None or known[0] != await self._pool.revision(file):
                call = Call("overview", [], {}, Delivery(), file)  # `info` reads all the text
                answer = await self._pool.answer(call, client_left(request))
                said = json.loads(answer.body)
                if answer.status == 200:
                    row = {key: said["rows"][0][key] for key in ("documents", "tokens")}
                    known = answer.revision, {"corpus": name, **row}
                else:
                    notices.append(f"{name} cannot be read now. {said['error']}")
            if known:
                sizes[name] = known
        self._sizes = sizes
        revisions = {name: stamp for name, (stamp, _) in sizes.items()}
        rows = [row for _, row in sizes.values()]
        reasons = {
            name: why_unchangeable(self._service, self._library.file(name)) for name in sizes
        }
        return Corpora(rows=rows, revisions=revisions, unchangeable=reasons, notices=notices)

    def _check_allowed(self) -> None:
        if not self._service.allows_upload:
            raise Refusal(
                403, f"This service takes no uploads or changes. See {flag('allow_upload')}."
            )

    async def _start(self, action: Action, request: Request, name: str, is_new: bool | None) -> Job:
        """What can be refused before the body is read, is."""
        self._check_allowed()
        file = self._library.existing(name) if action == "remove" else self._library.file(name)
        self._library.check_is_new(file.stem, is_new)
        coming = [*self._arriving, *(job.corpus for job, _ in self._jobs.unended.values())]
        corpora = {*(other.stem for other in self._library.files()), *coming, file.stem}
        if not file.exists() and len(corpora) > (most := self._service.options.max_corpora):
            raise Refusal(
                413,
                f"The library holds at most {most:,} corpora. Remove one, or start the service "
                f"with a higher {flag('max_corpora')}.",
            )
        if len(coming) >= MOST_JOBS:
            raise Refusal(503, "The service is busy with other loads. Try again in a moment.")
        folder = Path(tempfile.mkdtemp(dir=self._service.scratch))
        change = Change(action, file, Upload(folder), is_new=is_new)
        self._arriving.append(file.stem)
        try:
            if action == "remove":
                change = await _removal(request, change)
            elif action != "demo":
                upload, options = await uploads.receive(request, change.upload, self._service)
                change = replace(change, upload=upload, options=options)
            return self._jobs.start(change)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        finally:
            self._arriving.remove(file.stem)

    async def _until_ended(self, job: Job, request: Request, seconds: float | None = None) -> None:
        """Or until the client leaves."""
        ends = [asyncio.ensure_future(end) for end in (self._jobs.wait(job), client_left(request))]
        try:
            await asyncio.wait(ends, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for end in ends:
                end.cancel()

    async def _run(self, action: Action, request: Request, name: str, given: Switches) -> Response:
        job = await self._start(action, request, name, given.new)
        if given.wait:
            await self._until_ended(job, request)
        return JSONResponse(job.model_dump(), job.status)

    async def preview(self, request: Request, name: str, given: Switches) -> Response:
        """Tell how files would be read, and store nothing. It always waits."""
        job = await self._start("preview", request, name, given.new)
        await self._until_ended(job, request, PREVIEW_SECONDS)
        if job.job in self._jobs.unended:
            await self._jobs.cancel(job)
            return refused(422, f"The preview was stopped after {PREVIEW_SECONDS} s. Send less.")
        if job.error is not None:
            return refused(job.status, job.error)
        return Response(json.dumps(job.report, default=str), media_type="application/json")

    async def add_files(self, request: Request, name: str, given: Switches) -> Response:
        """Create a corpus from files, or add them to it. All or nothing is stored."""
        return await self._run("load", request, name, given)

    async def add_demo(self, request: Request, name: str, given: Switches) -> Response:
        """Load the US State of the Union addresses."""
        return await self._run("demo", request, name, given)

    async def remove_documents(self, request: Request, name: str, given: Switches) -> Response:
        """Remove documents, all those of a file, or a column of the metadata."""
        return await self._run("remove", request, name, given)

    async def remove_corpus(self, name: str) -> dict[str, str]:
        """Delete a corpus's file, and cancel its jobs."""
        self._check_allowed()
        file = self._library.existing(name)
        if not is_database(file):
            raise Refusal(422, f"{file.name} is not a colldb database. It was left untouched.")
        await self._jobs.cancel_all(file.stem)
        self._jobs.forget_remarks(file.stem)
        try:
            replacing.sweep(file.parent)
            drafts.delete(file)
        except OSError as error:
            raise Refusal(503, f"{file.name} cannot be removed now: {error.strerror}.") from error
        return {"removed": name}

    async def jobs(self) -> dict[str, list[Job]]:
        """List the jobs that have not ended and the latest others, oldest first."""
        return {"jobs": list(self._jobs.changes.values())}

    async def job(self, job: str) -> Job:
        """Tell how far a job is."""
        if job not in self._jobs.changes:
            raise Refusal(404, "There is no such job. The service may have been started anew.")
        return self._jobs.changes[job]

    async def cancel(self, job: str) -> Job:
        """Cancel a job. Its state is `done` if it was too late for that."""
        self._check_allowed()
        await self._jobs.cancel(found := await self.job(job))
        return found
