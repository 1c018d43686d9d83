"""An entry that a client has edited, written by the code that writes any other."""

import codecs
import io
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import Request, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from colldb.export.stamps import Stamp
from colldb.results import Entry
from colldb.web.guards import checked, json_object
from colldb.web.openapi import MEDIA

MOST_BYTES = 2 << 20
_EDITED = "The command gives the draft. Its rows may have been edited since."
_Count = Annotated[int, Field(ge=0, lt=1 << 63)]


class Collocation(BaseModel):
    pos: str | None
    sense: _Count
    relation: str
    collocate: str
    form: str | None
    f12: _Count
    docs: _Count
    score: float | None
    example: str | None
    sense_name: str | None = None
    word: str


class EditedEntry(BaseModel):
    rows: list[Collocation] = Field(min_length=1, description="As `entry` gave them, or changed.")
    caption: str = ""
    stamp: Stamp | None = Field(None, description="As `entry` gave it.")
    format: Literal["markdown", "html", "csv", "tsv", "xlsx"] = "markdown"
    bom: bool = False

    def written(self) -> bytes:
        rows = [row.model_dump() for row in self.rows]
        stream = io.BytesIO()
        if self.bom and self.format in ("csv", "tsv"):
            stream.write(codecs.BOM_UTF8)
        stamp = self.stamp and replace(self.stamp, note=_EDITED)
        Entry.of_rows(rows, caption=self.caption, stamp=stamp).write(stream, self.format)
        return stream.getvalue()


async def layout(request: Request) -> Response:
    """Write an entry's rows, as you have edited them, to a file."""
    entry = checked(EditedEntry, await json_object(request, '{"rows": [...]}', MOST_BYTES))
    return Response(
        await run_in_threadpool(entry.written),
        headers={"Content-Disposition": "attachment"},
        media_type=MEDIA[entry.format],
    )
