"""What every route shares: reading a request, its keys, and the form that a refusal takes."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import wraps
from urllib.parse import parse_qsl

from markupsafe import escape
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from astragal.caching import cached_property
from astragal.errors import NotAllowed, NotFound, Refusal, TooFast, Unavailable
from astragal.table import Lobby, Seat, Table
from astragal.table.hosting import Hosting
from astragal.table.reckoner import Reckoner
from astragal.web.addresses import household
from astragal.web.templating import render

LARGEST_BODY, MOST_FIELDS, MOST_SEATS_HELD = 250_000, 3000, 200
LONGEST_STALL = 60
HOST_COOKIE, SEAT_COOKIE = "astragal_host", "astragal_seat_"
JSON, JSON_LINES = "application/json", "application/x-ndjson"
HEALTH = "/health"
POLICY_VIOLATION = 1008
_STATUS = {NotAllowed: 403, NotFound: 404, TooFast: 429, Unavailable: 503}
_READING_FILES = ThreadPoolExecutor(2, "files")
"""A file can take seconds and much memory, so these wait their turn, off the requests' threads."""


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
        posted = self.body if is_form and len(self.body) <= LARGEST_BODY else b""
        return ImmutableMultiDict(
            [*fields_in(self.request.scope["query_string"]), *fields_in(posted)]
        )

    @property
    def sender(self) -> str:
        """What the limits on joining count by."""
        return household(self.request.client.host) if self.request.client else ""

    @contextmanager
    def trying_a_link(self) -> Iterator[None]:
        """Its key is too long to guess, so a right one is never held up by others' wrong ones."""
        try:
            yield
        except (NotAllowed, NotFound):
            self.table.limits.wrong_codes.spend(self.sender)
            raise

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
        keys = [key for name, key in self.request.cookies.items() if name.startswith(SEAT_COOKIE)]
        for key in keys[-MOST_SEATS_HELD:]:
            with suppress(NotAllowed):  # revoked, or from another database at this address
                seats.append(self.lobby.seat_for(key))
        return seats

    @property
    def is_host(self) -> bool:
        return self.lobby.is_host(self.request.cookies.get(HOST_COOKIE, ""))


def fields_in(form: bytes) -> list[tuple[str, str]]:
    try:
        return parse_qsl(form.decode(errors="replace"), True, max_num_fields=MOST_FIELDS)
    except ValueError:
        raise Refusal(f"That form has too many fields; keep to {MOST_FIELDS:,}.") from None


def keep_key(call: Call, response: Response, name: str, key: str) -> Response:
    # Not always Secure: phones on Wi-Fi reach the table over plain HTTP.
    origin = (
        call.request.headers.get("origin", "") if call.request.scope["method"] == "POST" else ""
    )
    secure = call.request.scope["scheme"] == "https" or origin.startswith("https:")
    response.set_cookie(name, key, 400 * 24 * 3600, secure=secure, httponly=True, samesite="lax")
    return response


def endpoint(
    handler: Callable[[Call], Response | Awaitable[Response]],
    largest: int = LARGEST_BODY,
    allowed: Callable[[Call], object] | None = None,
) -> Callable[[Request], Awaitable[Response]]:
    """The handler runs in a thread. To wait for slow work, it gives back something to await.
    One that takes a file has `allowed`, which can refuse the sender before it is taken in."""

    def handle(call: Call) -> Response | Awaitable[Response]:
        _check_address(call)
        return handler(call)

    def expect_file(call: Call) -> None:
        _check_address(call)
        if allowed:
            allowed(call)
        call.table.limits.uploads.spend(call.request.path_params.get("seat", HOST_COOKIE))

    @wraps(handler)
    async def respond(request: Request) -> Response:
        try:
            if allowed:
                await run_in_threadpool(expect_file, Call(request))
            call = Call(request, await _body(request, largest) if request.method == "POST" else b"")
            if allowed:
                reply = await asyncio.wrap_future(_READING_FILES.submit(handle, call))
            else:
                reply = await run_in_threadpool(handle, call)
            return reply if isinstance(reply, Response) else await _while_wanted(request, reply)
        except ClientDisconnect:
            return Response(status_code=204)
        except Refusal as refusal:
            response = problem(request, str(refusal), _STATUS.get(type(refusal), 400))
            if isinstance(refusal, TooFast):
                response.headers["Retry-After"] = str(refusal.wait)
            return response

    return respond


def _check_address(call: Call) -> None:
    """Here, so that no route can forget to."""
    if "seat" in call.request.path_params:
        _ = call.seat
    if "code" in call.request.path_params:
        call.lobby.check_code(call.given("code"), call.sender)
        if call.request.scope["method"] == "POST":
            call.table.limits.joining.spend(call.sender)


async def _body(request: Request, largest: int) -> bytes:
    declared, body = request.headers.get("content-length", ""), bytearray()
    _check_length(int(declared[:20]) if declared.isdecimal() else 0, largest)
    try:
        async with asyncio.timeout(LONGEST_STALL) as patience:
            async for chunk in request.stream():
                body += chunk
                _check_length(len(body), largest)
                patience.reschedule(asyncio.get_running_loop().time() + LONGEST_STALL)
    except TimeoutError:
        raise Refusal("That stopped arriving; check your connection, and send it again.") from None
    return bytes(body)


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


def problem(request: HTTPConnection, message: str, status: int) -> Response:
    if request.scope["path"].startswith(("/api/", HEALTH)) or request.headers.get("accept") in (
        JSON,
        JSON_LINES,
    ):
        return JSONResponse({"error": message}, status)
    if request.headers.get("hx-request"):
        return HTMLResponse(
            escape(message), status, {"HX-Retarget": "#toast", "HX-Reswap": "innerHTML"}
        )
    return HTMLResponse(render("problem.html", message=message), status)
