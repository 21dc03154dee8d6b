"""Live updates. A socket only ever receives; seats act by POST.

A socket is sent each region that differs from what it was last sent, starting from nothing. So
a phone that reconnects catches up whatever it missed, and a hidden entry sends no byte at all.
Buttons and questions are sent first, and their odds when they are ready.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from starlette.concurrency import run_in_threadpool
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from astragal.errors import Refusal, TooFast, Unavailable
from astragal.table import Seat
from astragal.table.reckoner import Following
from astragal.table.reckoning import Wanted, never
from astragal.web.http import POLICY_VIOLATION, Call
from astragal.web.screen import WITH_ODDS, Screen

TRY_LATER = 1013
RETRY = 1
ODDS_EVERY = 0.25
"""Seconds that quick odds wait for slow ones, and that old odds may stay on show."""


class Hub:
    """Wakes a campaign's sockets, from any thread."""

    def __init__(self) -> None:
        self._watching: dict[str, set[Callable[[], object]]] = {}

    def changed(self, campaign: str) -> None:
        for wake in tuple(self._watching.get(campaign, ())):
            wake()

    @contextmanager
    def watch(self, campaigns: set[str]) -> Iterator[asyncio.Event]:
        event, loop = asyncio.Event(), asyncio.get_running_loop()

        def wake() -> None:
            loop.call_soon_threadsafe(event.set)

        for campaign in campaigns:
            self._watching.setdefault(campaign, set()).add(wake)
        try:
            yield event
        finally:
            for campaign in campaigns:
                self._watching[campaign].discard(wake)


async def follow(socket: WebSocket) -> None:
    call = Call(socket)
    try:
        seats = await run_in_threadpool(lambda: [call.seat, *call.seats_held()])
        with call.table.limits.socket(call.seat.id):
            await _keep_up(socket, call, seats)
    except Refusal as refusal:
        passing = isinstance(refusal, Unavailable | TooFast)
        await socket.close(TRY_LATER if passing else POLICY_VIOLATION)


async def _keep_up(socket: WebSocket, call: Call, seats: list[Seat]) -> None:
    await socket.accept()
    # The tab's title counts what is waiting in this browser's other campaigns too.
    with socket.app.state.hub.watch({seat.campaign for seat in seats}) as changed:
        async with asyncio.TaskGroup() as tasks:
            sending = tasks.create_task(_send_changes(socket, call, changed))
            while (await socket.receive())["type"] != "websocket.disconnect":
                pass
            sending.cancel()


async def _send_changes(socket: WebSocket, call: Call, changed: asyncio.Event) -> None:
    sent: dict[str, str] = {}
    only, odds = call.given("only"), Following(call.reckoner)

    def draw(wanted: list[Wanted]) -> tuple[Screen, dict[str, str]]:
        screen = Screen.of(call, reckon=never if only else wanted.append)
        odds.as_before(wanted)
        return screen, screen.regions(only)

    async def send(regions: dict[str, str]) -> None:
        if message := "".join(
            f'<hx-partial hx-target="#{name}" hx-swap="innerMorph">{html}</hx-partial>'
            for name, html in regions.items()
            if sent.get(name) != html
        ):
            await socket.send_text(message)
        sent.update(regions)

    try:
        while True:
            changed.clear()
            wanted: list[Wanted] = []
            try:
                screen, regions = await run_in_threadpool(draw, wanted)
            except Unavailable:
                await asyncio.sleep(RETRY)
                continue
            await send(regions)
            odds.want(wanted)
            unfinished = True
            while unfinished and not changed.is_set():
                await _odds_or_a_change(odds, changed)
                unfinished = bool(odds.pending)
                if not changed.is_set() and odds.show():
                    try:
                        await send(await run_in_threadpool(screen.regions, *WITH_ODDS))
                    except Unavailable:
                        changed.set()
            await changed.wait()
    except Refusal:
        await socket.close(POLICY_VIOLATION)
    except WebSocketDisconnect:
        pass
    finally:
        odds.want([])


async def _odds_or_a_change(odds: Following, changed: asyncio.Event) -> None:
    if pending := odds.pending:
        ready = asyncio.create_task(asyncio.wait(pending, timeout=ODDS_EVERY))
        change = asyncio.create_task(changed.wait())
        try:
            await asyncio.wait([ready, change], return_when=asyncio.FIRST_COMPLETED)
        finally:
            ready.cancel()
            change.cancel()


ROUTES = [WebSocketRoute("/seat/{seat}/live", follow)]
