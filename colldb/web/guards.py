"""Who may ask, and how much: the Host header, the token, a request's size, and the headers that
keep the page to itself."""

import ipaddress
import json
import secrets
import socket
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from colldb.errors import UsageError, flag
from colldb.options import Serve
from colldb.web.library import Refusal
from colldb.wording import worded

Model = TypeVar("Model", bound=BaseModel)

MOST_REQUEST_BYTES = 64 << 10
_TOO_LONG = "A request holds at most {:,} bytes."
_COOKIE_SECONDS = 365 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
# What the page that asks for the token needs is the package's own, and says nothing of the corpus.
_OPEN_FILES = (
    "/page/icon.svg",
    *(f"/page/styles/{name}.css" for name in ("theme", "base", "controls", "entrance")),
)
_ENTRANCE = """<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <title>colldb</title>
    {links}
  </head>
  <body>
    <main class="entrance">
      <h1>This corpus needs a token</h1>
      <p>Ask whoever runs the service for its token, or for the link that holds it. This browser
      will then remember it.</p>
      {problem}
      <form{action}>
        <div class="field">
          <label for="token">Token</label>
          <input id="token" name="token" type="password" required autofocus>
        </div>
        <button class="button primary">Open</button>
      </form>
    </main>
  </body>
</html>
"""
_WRONG = '<p role="alert">That is not the token. It may have been changed.</p>'


def _entrance(path: str, *, has_tried: bool) -> Response:
    """Addresses are relative, as a proxy may serve all this in a folder."""
    root = "./" + "../" * (path.count("/") - 1)
    links = (
        f'<link rel="{"stylesheet" if file.endswith(".css") else "icon"}" href="{root}{file[1:]}">'
        for file in _OPEN_FILES
    )
    page = _ENTRANCE.format(
        links="\n    ".join(links),
        problem=_WRONG if has_tried else "",
        action="" if path == "/" else f' action="{root}"',  # with none, the view after # is kept
    )
    return HTMLResponse(page, 401)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def refused(status: int, message: str) -> Response:
    return JSONResponse({"error": worded(message, "http")}, status)


async def json_object(
    request: Request, example: str, most: int = MOST_REQUEST_BYTES
) -> dict[str, Any]:
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > most:
            raise Refusal(413, _TOO_LONG.format(most))
    try:
        return dict(json.loads(body).items())
    except (ValueError, AttributeError, RecursionError) as error:
        raise UsageError(f"Send a JSON object, such as {example}.") from error


def checked(model: type[Model], given: dict[str, Any]) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}.") from error


async def client_left(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


class Guard:
    def __init__(self, app: ASGIApp, options: Serve, port: int) -> None:
        self._app, self._token = app, options.token
        self._cookie = f"colldb_{port}"  # a browser sends a cookie to every port
        self._is_shared = not is_loopback(options.host)
        self._names = {name.lower() for name in options.allow_host or ()}
        self._proxies = set(self._names)
        if self._is_shared:
            self._names |= {options.host.lower(), socket.gethostname().lower()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        return await (self._stopped(HTTPConnection(scope)) or self._app)(
            scope, receive, with_headers
        )

    def _knows(self, header: str) -> bool:
        """Another site can point a name of its own at this machine, but not an address."""
        name, colon, port = header.lower().rpartition(":")
        name = name if colon and port.isdecimal() else header.lower()
        return (
            is_loopback(name) or name in self._names or (self._is_shared and bool(_address(name)))
        )

    def _is_foreign(self, headers: Headers) -> bool:
        """Whether another site's page sent this. Over plain HTTP, a browser may give only Origin."""
        if site := headers.get("sec-fetch-site"):
            return site not in ("same-origin", "none")
        if (origin := headers.get("origin")) is None:
            return False
        place = origin.lower().partition("://")[2]
        return place != headers.get("host", "").lower() and place not in self._proxies

    def _fits(self, token: str | None) -> bool:
        return secrets.compare_digest((token or "").encode(), (self._token or "").encode())

    def _stopped(self, request: HTTPConnection) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        if not self._knows(headers.get("host", "")):
            return refused(
                400, f"The Host header does not name this service. See {flag('allow_host')}."
            )
        if len(request.scope["query_string"]) > MOST_REQUEST_BYTES:
            return refused(414, _TOO_LONG.format(MOST_REQUEST_BYTES))
        if self._is_foreign(headers) and path.startswith("/api/"):
            return refused(403, "Other sites' pages may not use this service.")
        if self._token is None or path in _OPEN_FILES:
            return None
        if path == "/" and self._fits(request.query_params.get("token")):
            response = RedirectResponse("./", 303)
            response.set_cookie(
                self._cookie, self._token, _COOKIE_SECONDS, httponly=True, samesite="lax"
            )
            return response
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if self._fits(token if scheme.lower() == "bearer" else request.cookies.get(self._cookie)):
            return None
        if path == "/" or "text/html" in headers.get("accept", ""):
            refusal = _entrance(path, has_tried="token" in request.query_params)
        else:
            refusal = refused(
                401,
                "This service needs its token. Open /?token=TOKEN in a browser, or send the header "
                "Authorization: Bearer TOKEN.",
            )
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal
