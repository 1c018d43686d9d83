"""The routes that list a library's corpora and change them. Their docstrings describe the API."""

import asyncio
import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.responses import JSONResponse

from colldb.errors import UsageError, unknown
from colldb.store import drafts, replacing
from colldb.store.locks import is_database
from colldb.web import bodies, library_openapi, uploads
from colldb.web.calls import Call
from colldb.web.changes import Action, Change, Upload
from colldb.web.endpoints import Delivery
from colldb.web.guards import refused
from colldb.web.jobs import Job, Jobs
from colldb.web.library import Library, Refusal, revision
from colldb.web.messages import Service
from colldb.web.pool import Pool

MOST_JOBS = 16  # that are being sent, wait or run
PREVIEW_SECONDS = 120
_DOCUMENTS = '{"documents": ["a.txt"]}'
_COLUMN = '{"column": "year"}'


def _switch(request: Request, name: str) -> bool | None:
    for other in request.query_params.keys() - {"wait", "new"}:
        raise UsageError(f"This takes wait= and new=, and no {other!r}. Options go in the form.")
    if (given := request.query_params.get(name)) is None:
        return None
    if given.lower() not in ("true", "false", "1", "0"):
        raise unknown(f"value of {name}", given, ["true", "false"])
    return given.lower() in ("true", "1")


async def _until_ended(job: Job, request: Request, seconds: float | None = None) -> None:
    """Or until the client leaves."""
    ends = [asyncio.ensure_future(end) for end in (job.ended.wait(), bodies.client_left(request))]
    try:
        await asyncio.wait(ends, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for end in ends:
            end.cancel()


class LibraryRoutes:
    def __init__(self, service: Service, library: Library, pool: Pool, jobs: Jobs) -> None:
        self._service, self._library, self._pool, self._jobs = service, library, pool, jobs
        self._arriving: list[Path] = []  # the corpus of each request that is still being sent
        self._sizes: dict[str, tuple[str | None, dict[str, Any]]] = {}  # revision, and row

    def add_to(self, app: FastAPI) -> None:
        for method, path, route in (
            ("GET", "corpora", self.corpora),
            ("POST", "corpora/{name}/preview", self.preview),
            ("POST", "corpora/{name}/files", self.add_files),
            ("POST", "corpora/{name}/demo", self.add_demo),
            ("POST", "corpora/{name}/remove", self.remove_documents),
            ("DELETE", "corpora/{name}", self.remove_corpus),
            ("GET", "jobs", self.jobs),
            ("GET", "jobs/{job}", self.job),
            ("DELETE", "jobs/{job}", self.cancel),
        ):
            name = route.__name__
            app.add_api_route(
                f"/api/{path}",
                route,
                methods=[method],
                operation_id=name,
                summary=name,
                openapi_extra=library_openapi.operation(name, path),
            )

    async def corpora(self, request: Request) -> Response:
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
            if known is None or known[0] != revision(file):
                call = Call("info", [], {}, Delivery(), file)
                answer = await self._pool.answer(call, bodies.client_left(request))
                said = json.loads(answer.body)
                if answer.status == 200:
                    row = {key: said["rows"][0][key] for key in ("documents", "tokens")}
                    known = answer.revision, {"corpus": name, **row}
                else:
                    notices.append(f"{name} cannot be read now. {said['error']}")
            if known:
                sizes[name] = known
        self._sizes = sizes
        return JSONResponse(
            {
                "columns": ["corpus", "documents", "tokens"],
                "rows": [row for _, row in sizes.values()],
                "revisions": {name: stamp for name, (stamp, _) in sizes.items()},
                "notices": notices,
            }
        )

    def _check_allowed(self) -> None:
        if not self._service.allows_upload:
            raise Refusal(403, "This service takes no uploads or changes. See --allow-upload.")

    @contextmanager
    def _admitted(self, request: Request) -> Iterator[tuple[Path, Path]]:
        """Refuse before the body is read. Gives the corpus's file, and a folder for a job."""
        self._check_allowed()
        _switch(request, "wait")
        file, most = self._library.file(request.path_params["name"]), self._service.options
        self._library.check_is_new(file.stem, _switch(request, "new"))
        coming = [*self._arriving, *(job.change.database for job in self._jobs.unended)]
        if not file.exists() and len({*self._library.files(), *coming, file}) > most.max_corpora:
            raise Refusal(
                413,
                f"The library holds at most {most.max_corpora:,} corpora. Remove one, or start the "
                "service with a higher --max-corpora.",
            )
        if len(coming) >= MOST_JOBS:
            raise Refusal(503, "The service is busy with other loads. Try again in a moment.")
        folder = Path(tempfile.mkdtemp(dir=self._service.scratch))
        self._arriving.append(file)
        try:
            yield file, folder
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        finally:
            self._arriving.remove(file)

    async def _uploaded(self, request: Request, action: Action) -> Job:
        with self._admitted(request) as (file, folder):
            upload, options = await uploads.receive(request, folder, self._service.options)
            return self._jobs.start(Change(action, file, upload, options, _switch(request, "new")))

    async def _reply(self, job: Job, request: Request) -> Response:
        if _switch(request, "wait") is not False:
            await _until_ended(job, request)
        return JSONResponse(job.described(), job.outcome.status if job.outcome else 202)

    async def preview(self, request: Request) -> Response:
        """Tell how files would be read, and store nothing."""
        job = await self._uploaded(request, "preview")
        await _until_ended(job, request, PREVIEW_SECONDS)
        if (outcome := job.outcome) is None:
            await job.cancel()
            return refused(422, f"The preview was stopped after {PREVIEW_SECONDS} s. Send less.")
        if outcome.error is not None:
            return refused(outcome.status, outcome.error)
        return Response(json.dumps(outcome.report, default=str), media_type="application/json")

    async def add_files(self, request: Request) -> Response:
        """Create a corpus from files, or add them to it. All or nothing is stored."""
        return await self._reply(await self._uploaded(request, "load"), request)

    async def add_demo(self, request: Request) -> Response:
        """Load the US State of the Union addresses."""
        with self._admitted(request) as (file, folder):
            change = Change("demo", file, Upload(folder), is_new=_switch(request, "new"))
            job = self._jobs.start(change)
        return await self._reply(job, request)

    async def remove_documents(self, request: Request) -> Response:
        """Remove documents, all those of a file, or a column of the metadata."""
        with self._admitted(request) as (file, folder):
            self._library.existing(file.stem)
            asked = await bodies.json_object(request, _DOCUMENTS)
            documents, column = asked.get("documents", []), asked.get("column", "")
            if not (_are_names(documents) and _are_names([column]) and (documents or column)):
                raise UsageError(f"Name what to remove, as in {_DOCUMENTS} or {_COLUMN}.")
            options = {"column": column} if column else {}
            change = Change("remove", file, Upload(folder), options, False, documents)
            job = self._jobs.start(change)
        return await self._reply(job, request)

    async def remove_corpus(self, request: Request) -> Response:
        """Delete a corpus's file, and cancel its jobs."""
        self._check_allowed()
        file = self._library.existing(name := request.path_params["name"])
        if not is_database(file):
            raise Refusal(422, f"{file.name} is not a colldb database. It was left untouched.")
        await self._jobs.cancel_all(file.stem)
        self._jobs.forget_remarks(file.stem)
        try:
            replacing.sweep(file.parent)
            drafts.delete(file)
        except OSError as error:
            raise Refusal(503, f"{file.name} cannot be removed now: {error.strerror}.") from error
        return JSONResponse({"removed": name})

    async def jobs(self) -> Response:
        """List the jobs that have not ended and the latest others, oldest first."""
        return JSONResponse({"jobs": [job.described() for job in self._jobs.changes.values()]})

    def _job(self, request: Request) -> Job:
        if (job := self._jobs.changes.get(request.path_params["job"])) is None:
            raise Refusal(404, "There is no such job. The service may have been started anew.")
        return job

    async def job(self, request: Request) -> Response:
        """Tell how far a job is."""
        return JSONResponse(self._job(request).described())

    async def cancel(self, request: Request) -> Response:
        """Cancel a job. Its state is `done` if it was too late for that."""
        self._check_allowed()
        await (job := self._job(request)).cancel()
        return JSONResponse(job.described())


def _are_names(names: object) -> bool:
    return isinstance(names, list) and all(
        isinstance(name, str) and not re.search("[\0\ud800-\udfff]", name) for name in names
    )
