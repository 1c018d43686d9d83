"""Who may ask: the Host header, the token, and the headers that keep the page to itself."""

import ipaddress
import secrets
import socket

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from colldb.options import Serve
from colldb.web.entrance import OPEN_FILES, entrance

MOST_REQUEST_BYTES = 64 << 10
_COOKIE_SECONDS = 365 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def refused(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)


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
            return refused(400, "The Host header does not name this service. See --allow-host.")
        if len(request.scope["query_string"]) > MOST_REQUEST_BYTES:
            return refused(414, f"A request holds at most {MOST_REQUEST_BYTES:,} bytes.")
        if self._is_foreign(headers) and path.startswith("/api/"):
            return refused(403, "Other sites' pages may not use this service.")
        if self._token is None or path in OPEN_FILES:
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
            refusal = entrance(path, has_tried="token" in request.query_params)
        else:
            refusal = refused(
                401,
                "This service needs its token. Open /?token=TOKEN in a browser, or send the header "
                "Authorization: Bearer TOKEN.",
            )
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal
