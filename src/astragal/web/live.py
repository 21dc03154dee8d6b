"""Live updates. A socket only ever receives; seats act by POST.

A socket is sent each piece that differs from what it was last sent, starting from nothing. So
a phone that reconnects catches up whatever it missed, and a hidden entry sends no byte at all.
Buttons and questions are sent first, and their odds when they are ready.
"""

import asyncio
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from astragal.errors import Refusal, TooFast, Unavailable
from astragal.table import Table
from astragal.table.reckoner import Following
from astragal.table.reckoning import Wanted, never
from astragal.table.retelling import Retelling
from astragal.web.http import POLICY_VIOLATION, Call
from astragal.web.redrawing import Page
from astragal.web.screen import Screen, asked_for

TRY_LATER = 1013
RETRY = 1
ODDS_EVERY = 0.25
"""Seconds that quick odds wait for slow ones, and that old odds may stay on show."""


async def follow(socket: WebSocket) -> None:
    call = Call(socket)
    try:
        seat, asked = await run_in_threadpool(lambda: (call.seat, asked_for(call)))
        with call.table.limits.socket(seat.id):
            await _keep_up(socket, call, asked)
    except Refusal as refusal:
        passing = isinstance(refusal, Unavailable | TooFast)
        await socket.close(TRY_LATER if passing else POLICY_VIOLATION)


async def _keep_up(socket: WebSocket, call: Call, asked: dict[str, Any]) -> None:
    await socket.accept()
    seats = call.seat, *asked["others"]
    # The tab's title counts what is waiting in this browser's other campaigns too.
    with socket.app.state.hub.watch({seat.campaign for seat in seats}) as changed:
        async with asyncio.TaskGroup() as tasks:
            sending = tasks.create_task(_send_changes(socket, call, asked, changed))
            while (await socket.receive())["type"] != "websocket.disconnect":
                pass
            sending.cancel()


async def _send_changes(
    socket: WebSocket, call: Call, asked: dict[str, Any], changed: asyncio.Event
) -> None:
    only, odds = call.given("only"), Following(call.reckoner)
    page, tell = Page(only), Retelling(call.given("since"))

    def draw(table: Table) -> str:
        wanted: list[Wanted] = []
        reckon = never if only else wanted.append
        screen = Screen(table, call.seat, **asked, buttons=not only, reckon=reckon, tell=tell)
        odds.show(wanted)
        return page.changes(screen)

    try:
        while True:
            changed.clear()
            try:
                message = await socket.app.state.hub.read(call.seat.campaign, draw)
            except Unavailable:
                page = Page(only)  # it may count as sent what was lost with the rest
                await asyncio.sleep(RETRY)
                continue
            if message:
                await socket.send_text(message)
            if pending := odds.start():
                await _odds_or_a_change(pending, odds.patient, changed)
            else:
                await changed.wait()
            odds.patient = changed.is_set()
    except Refusal:
        await socket.close(POLICY_VIOLATION)
    except WebSocketDisconnect:
        pass
    finally:
        odds.stop()


async def _odds_or_a_change(
    pending: list[asyncio.Task[Any]], stale: bool, changed: asyncio.Event
) -> None:
    """`stale` odds are on show, and must soon be taken down."""

    async def some_are_ready() -> None:
        done, _ = await asyncio.wait(pending, timeout=ODDS_EVERY)
        if not (done or stale):
            await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)

    waits = asyncio.create_task(some_are_ready()), asyncio.create_task(changed.wait())
    try:
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for wait in waits:
            wait.cancel()


ROUTES = [WebSocketRoute("/seat/{seat}/live", follow)]
