"""The routes, and the server that runs them."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from socket import socket

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

import colldb
from colldb.corpus import Corpus
from colldb.errors import UsageError, unknown
from colldb.web import calls, downloads, openapi
from colldb.web.endpoints import ENDPOINTS, MOST_PAGE_ROWS, Endpoint
from colldb.web.guards import MOST_REQUEST_BYTES, Guard, refused
from colldb.web.messages import Service
from colldb.web.pool import Pool
from colldb.wording import speaking_to

_PAGE = Path(__file__).with_name("page")
# Left to guess, Python asks the Windows registry, which may call a script plain text.
_PAGE_MEDIA = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


async def _in_body(request: Request) -> list[tuple[str, str]]:
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > MOST_REQUEST_BYTES:
            raise HTTPException(413, f"A request holds at most {MOST_REQUEST_BYTES:,} bytes.")
    try:
        given = [(name, value) for name, value in json.loads(body).items() if value is not None]
        return [(name, v if isinstance(v, str) else json.dumps(v)) for name, v in given]
    except (ValueError, AttributeError, RecursionError) as error:
        raise UsageError('Send a JSON object, such as {"query": "SELECT 1"}.') from error


async def _client_left(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _route(endpoint: Endpoint, pool: Pool) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        try:
            more = await _in_body(request) if request.method == "POST" else []
            call = calls.parse(endpoint, [*request.query_params.multi_items(), *more])
        except (UsageError, ClientDisconnect) as error:
            with speaking_to("http"):
                return refused(400, str(error))
        answer = await pool.answer(call, _client_left(request))
        if (file := answer.file) is None:
            later = {"Retry-After": "2"} if answer.status == 503 else None
            return Response(answer.body, answer.status, later, openapi.MEDIA["json"])
        return FileResponse(
            file,
            media_type=openapi.MEDIA[file.suffix[1:]],
            filename=None if endpoint.name == "plot" else downloads.file_stem(call) + file.suffix,
            background=BackgroundTask(file.unlink),
        )

    return respond


def create_app(service: Service, pool: Pool, port: int) -> FastAPI:
    options = service.options

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        await pool.start()
        yield
        await pool.stop()

    # FastAPI's own pages of documentation need the internet.
    app = FastAPI(
        title="colldb", version=colldb.__version__, lifespan=lifespan, docs_url=None, redoc_url=None
    )
    app.add_middleware(Guard, options=options, port=port)

    @app.exception_handler(HTTPException)
    async def explained(request: Request, error: HTTPException) -> Response:
        name, message = request.url.path.removeprefix("/api/"), error.detail
        if error.status_code == 404 and request.url.path.startswith("/api/"):
            message = str(unknown("command that only reads", name, ENDPOINTS))
        response = refused(error.status_code, message)
        response.headers.update(error.headers or {})
        return response

    for name, endpoint in ENDPOINTS.items():
        app.add_api_route(
            f"/api/{name}",
            _route(endpoint, pool),
            methods=["POST" if name == "sql" else "GET"],
            operation_id=name,
            summary=name,
            description=" ".join(getattr(Corpus, name).__doc__.partition("Keywords:")[0].split()),
            openapi_extra=openapi.operation(endpoint, in_body=name == "sql"),
        )

    @app.get("/api/service", operation_id="service", summary="service")
    async def about() -> dict[str, str | bool | int | float]:
        """Name the corpus, and say what this service allows."""
        return {
            "source": service.source,
            "version": colldb.__version__,
            "allows_sql": service.allows_sql,
            "time_limit": options.time_limit,
            "max_rows": options.max_rows,
            "max_page_rows": MOST_PAGE_ROWS,
        }

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return await page_file("index.html")

    files = {path.relative_to(_PAGE).as_posix(): path for path in _PAGE.rglob("*.*")}

    @app.api_route("/page/{name:path}", methods=["GET", "HEAD"], include_in_schema=False)
    async def page_file(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return FileResponse(files[name], media_type=_PAGE_MEDIA.get(files[name].suffix))

    return app


class Server(uvicorn.Server):
    def __init__(self, service: Service, port: int) -> None:
        self._pool = Pool(service)
        config = uvicorn.Config(
            create_app(service, self._pool, port),
            log_level="warning",
            http="h11",
            ws="none",
            h11_max_incomplete_event_size=2 * MOST_REQUEST_BYTES,
            timeout_graceful_shutdown=5,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket] | None = None) -> None:
        self._pool.give_up()
        await super().shutdown(sockets)
