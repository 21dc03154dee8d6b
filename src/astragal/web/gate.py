"""What every request passes before any route, and what every response carries."""

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from astragal.errors import quote
from astragal.web.addresses import name_in
from astragal.web.doors import Doors
from astragal.web.http import HEALTH, MOST_FIELDS, POLICY_VIOLATION, problem

LONGEST_ADDRESS = LARGEST_HEADERS = 60_000
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Gate:
    def __init__(self, app: ASGIApp, doors: Doors) -> None:
        self._app, self._doors = app, doors
        self._forwarded: ASGIApp = ProxyHeadersMiddleware(self._admit, list(doors.proxies))  # type: ignore[arg-type, assignment]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        else:
            admit = self._forwarded if self._doors.proxied else self._admit
            await admit(scope, receive, with_headers)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        if self._doors.is_secure(request.headers.get("host", "")):
            scope["scheme"] = "https" if scope["type"] == "http" else "wss"
        if (refusal := self._refusal(request)) is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose(POLICY_VIOLATION)(scope, receive, send)
        else:
            await problem(request, *refusal)(scope, receive, send)

    def _refusal(self, request: HTTPConnection) -> tuple[str, int] | None:
        scope, host = request.scope, request.headers.get("host", "")
        if len(scope["path"]) + len(scope["query_string"]) > LONGEST_ADDRESS:
            return f"That address is too long; keep to {LONGEST_ADDRESS:,} characters.", 414
        if scope["query_string"].count(b"&") >= MOST_FIELDS:
            return f"That address has too many fields; keep to {MOST_FIELDS:,}.", 414
        if sum(len(name) + len(value) for name, value in scope["headers"]) > LARGEST_HEADERS:
            return "That request’s headers are too large; clear this site’s cookies.", 431
        # Another site could point its own name at this computer, and then read the answers.
        came_to = (scope.get("server") or ("",))[0]
        if not self._doors.answers_to(name_in(host), came_to) and scope["path"] != HEALTH:
            return (
                f"This table does not answer to {quote(host)}; use the address in its invitation, "
                "or ask the host to give this one as --public-url."
            ), 421
        # Browsers always send it with these. A script sends none, and holds no one's cookies.
        origin = request.headers.get("origin")
        if scope.get("method") in ("GET", "HEAD") or origin in (None, self._doors.public):
            return None
        scheme = "https" if scope["scheme"] in ("https", "wss") else "http"
        if origin != f"{scheme}://{host}":
            return (
                "That came from another site; use the table’s own page, or ask the host to give "
                "its address as --public-url."
            ), 403
        return None
