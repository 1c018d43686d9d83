"""A request's body, and its end."""

import json
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request

from colldb.errors import UsageError
from colldb.web.guards import MOST_REQUEST_BYTES


async def json_object(request: Request, example: str) -> dict[str, Any]:
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > MOST_REQUEST_BYTES:
            raise HTTPException(413, f"A request holds at most {MOST_REQUEST_BYTES:,} bytes.")
    try:
        return dict(json.loads(body).items())
    except (ValueError, AttributeError, RecursionError) as error:
        raise UsageError(f"Send a JSON object, such as {example}.") from error


async def client_left(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
