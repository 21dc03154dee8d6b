"""What every route shares: reading a request, its keys, and the form that a refusal takes."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from urllib.parse import parse_qsl

from markupsafe import escape
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from astragal.errors import NotAllowed, NotFound, Refusal, Unavailable
from astragal.table import Lobby, Seat, Table
from astragal.table.hosting import Hosting
from astragal.table.reckoner import Reckoner
from astragal.web.templating import render

LARGEST_BODY = 250_000
HOST_COOKIE, SEAT_COOKIE = "astragal_host", "astragal_seat_"
JSON, JSON_LINES = "application/json", "application/x-ndjson"
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self' ws: wss:; "
        "frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class Call:
    """A request whose body has been read, so that its handler can run in a thread."""

    request: HTTPConnection
    body: bytes = b""

    @property
    def table(self) -> Table:
        table: Table = self.request.app.state.table
        return table

    @property
    def reckoner(self) -> Reckoner:
        reckoner: Reckoner = self.request.app.state.reckoner
        return reckoner

    @property
    def hosting(self) -> Hosting | None:
        """If the Discord bot runs."""
        hosting: Hosting | None = self.request.app.state.hosting
        return hosting

    @property
    def lobby(self) -> Lobby:
        return Lobby(self.table)

    @cached_property
    def form(self) -> ImmutableMultiDict[str, str]:
        """The query string, then the posted form. Of a repeated name, the last counts."""
        is_form = self.request.headers.get("accept") != JSON  # a file is sent as it is
        posted = parse_qsl(self.body.decode(errors="replace") if is_form else "", True)
        return ImmutableMultiDict([*self.request.query_params.multi_items(), *posted])

    def given(self, name: str) -> str:
        return str(self.request.path_params.get(name) or self.form.get(name, ""))

    @property
    def text(self) -> str:
        """A post. Browsers count a line break as one character, and send two."""
        return self.given("text").replace("\r\n", "\n").strip()

    @property
    def bearer(self) -> str:
        scheme, _, key = self.request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not key.strip():
            raise NotAllowed("This request has no key; send “Authorization: Bearer KEY”.")
        return key.strip()

    @cached_property
    def seat(self) -> Seat:
        """The seat that the URL names, if this browser holds its key."""
        id = self.given("seat")
        key = self.request.cookies.get(SEAT_COOKIE + id)
        if key is None or (seat := self.lobby.seat_for(key)).id != id:
            raise NotAllowed("This browser does not hold that seat; open the GM’s invitation.")
        return seat

    def seats_held(self) -> list[Seat]:
        seats = []
        for name, key in self.request.cookies.items():
            try:
                seats += [self.lobby.seat_for(key)] if name.startswith(SEAT_COOKIE) else []
            except NotAllowed:
                continue  # from another database at this address
        return [seat for seat in seats if not (seat.banned or seat.removed)]

    @property
    def is_host(self) -> bool:
        return self.lobby.is_host(self.request.cookies.get(HOST_COOKIE, ""))


def keep_key(response: Response, name: str, key: str) -> Response:
    # Not Secure: phones reach the table over plain HTTP.
    response.set_cookie(name, key, max_age=400 * 24 * 3600, httponly=True, samesite="lax")
    return response


def check_origin(request: HTTPConnection) -> None:
    sent = request.headers.get("origin")
    if sent is not None and sent.partition("://")[2] != request.headers.get("host"):
        raise NotAllowed("That came from another site; use the table’s own page.")


def endpoint(
    handler: Callable[[Call], Response | Awaitable[Response]],
    largest: int = LARGEST_BODY,
    allowed: Callable[[Call], object] | None = None,
) -> Callable[[Request], Awaitable[Response]]:
    """The handler runs in a thread. To wait for slow work, it gives back something to await.
    `allowed` can refuse the sender before a large body is taken in."""

    @wraps(handler)
    async def respond(request: Request) -> Response:
        try:
            body = bytearray()
            if request.method == "POST":
                check_origin(request)
                if allowed:
                    await run_in_threadpool(allowed, Call(request))
                declared = request.headers.get("content-length", "")
                _check_length(int(declared) if declared.isdecimal() else 0, largest)
                async for chunk in request.stream():
                    body += chunk
                    _check_length(len(body), largest)
            reply = await run_in_threadpool(handler, Call(request, bytes(body)))
            response = reply if isinstance(reply, Response) else await _while_wanted(request, reply)
        except Refusal as refusal:
            status = {NotFound: 404, NotAllowed: 403, Unavailable: 503}.get(type(refusal), 400)
            response = problem(request, str(refusal), status)
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    return respond


async def _while_wanted(request: Request, reply: Awaitable[Response]) -> Response:
    """Gives the work up if whoever asked for it goes away."""

    async def gone() -> Response:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        return Response(status_code=204)

    tasks = [asyncio.ensure_future(reply), asyncio.create_task(gone())]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return next(task for task in tasks if task.done()).result()
    finally:
        for task in tasks:
            task.cancel()


def _check_length(length: int, largest: int) -> None:
    if length > largest:
        most = f"{largest:,} bytes" if largest % 10**6 else f"{largest // 10**6} MB"
        raise Refusal(f"That is too much to send; keep to {most}.")


def problem(request: Request, message: str, status: int) -> Response:
    if request.scope["path"].startswith(("/api/", "/health")) or request.headers.get("accept") in (
        JSON,
        JSON_LINES,
    ):
        return JSONResponse({"error": message}, status)
    if request.headers.get("hx-request"):
        return HTMLResponse(
            escape(message), status, {"HX-Retarget": "#toast", "HX-Reswap": "innerHTML"}
        )
    return HTMLResponse(render("problem.html", message=message), status)
