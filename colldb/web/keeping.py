"""The routes that keep a user's own work in a corpus: codes, and named subcorpora."""

import json
import os
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Request, Response
from pydantic import AfterValidator, BaseModel, Field

from colldb.errors import UsageError, flag
from colldb.web import openapi
from colldb.web.endpoints import is_text
from colldb.web.guards import checked, json_object
from colldb.web.library import Refusal
from colldb.web.messages import Service, Write
from colldb.web.pool import Pool
from colldb.wording import worded

MOST_BYTES = 2 << 20


def _text(given: str) -> str:
    if not is_text(given):
        raise ValueError("it holds a character that no text has")
    return given


_Text = Annotated[str, AfterValidator(_text)]
_Place = Annotated[int, Field(ge=1, lt=1 << 31)]


class _Change(BaseModel, extra="forbid"):
    corpus: _Text | None = Field(None, description="In a library, the corpus to change.")
    drop: bool = Field(False, description="Remove it.")


class CodedLine(BaseModel, extra="forbid"):
    document: _Text
    position: _Place
    length: _Place
    match: _Text | None = Field(None, description="What must stand there, as `kwic` gave it.")
    attributes: dict[_Text, _Text | None] = Field(description="Its codes. A null clears one.")


class Annotation(_Change):
    kind: _Text = Field(description="The kind of region, such as `code`.")
    rows: list[CodedLine] = []
    lang: _Text | None = Field(None, description="The language of a parallel corpus.")


class NamedSubcorpus(_Change):
    name: _Text
    condition: _Text | None = Field(None, description="It may only compare columns with values.")


class Stored(BaseModel):
    revision: str | None


def why_unchangeable(service: Service, file: Path) -> str | None:
    if file.is_relative_to(service.scratch):
        return (
            "This service reads input files, and would forget such work when it stops. Make a "
            "database of them with `colldb load`, and serve that."
        )
    if not service.allows_changes:
        reason = f"This service lets its readers change nothing. See {flag('allow_upload')}."
        return worded(reason, "http")
    file = file.resolve()
    # Its mode too, as root may write any file. DuckDB's log goes in the folder.
    is_writable = os.access(file, os.W_OK) and file.stat().st_mode & 0o222
    if not (is_writable and os.access(file.parent, os.W_OK)):
        return "The corpus's file is read-only, or its folder is."
    return None


class KeepingRoutes:
    def __init__(self, service: Service, pool: Pool) -> None:
        self._service, self._pool = service, pool

    def add_to(self, app: FastAPI) -> None:
        for route, model in ((self.annotate, Annotation), (self.subcorpus, NamedSubcorpus)):
            described: dict[str, Any] = {"openapi_extra": openapi.body(model)}
            app.post(f"/api/{route.__name__}", response_model=Stored, **described)(route)

    def _file(self, corpus: str | None) -> Path:
        if library := self._service.library:
            return library.existing(corpus)
        if corpus is not None:
            raise UsageError("This service has one corpus, so leave out corpus.")
        return self._service.database

    async def _store(self, command: str, change: _Change) -> Response:
        file = self._file(change.corpus)
        if reason := why_unchangeable(self._service, file):
            raise Refusal(403, reason)
        answer = await self._pool.write(Write(command, file, change.model_dump(exclude={"corpus"})))
        body = answer.body or json.dumps({"revision": await self._pool.revision(file)})
        return Response(body, answer.status, media_type=openapi.MEDIA["json"])

    async def annotate(self, request: Request) -> Response:
        """Set or clear the codes of some lines, all of them or none; or drop a kind."""
        example = '{"kind": "code", "rows": [...]}'
        change = checked(Annotation, await json_object(request, example, MOST_BYTES))
        if change.drop == bool(change.rows):
            raise UsageError("Give either rows, or drop.")
        return await self._store("annotate", change)

    async def subcorpus(self, request: Request) -> Response:
        """Keep a condition under a name, or drop the name."""
        example = '{"name": "early", "condition": "year < 1900"}'
        return await self._store(
            "subcorpus", checked(NamedSubcorpus, await json_object(request, example))
        )
