"""When each outlet is brought up to date. One that fails rests, and holds up no other."""

import asyncio
import logging
from collections.abc import Coroutine
from contextvars import copy_context

import aiohttp
import discord

from astragal.discord.delivery import Delivery, Instead
from astragal.discord.threads import Threads
from astragal.table import Table
from astragal.table.outbox import Due, Outbox
from astragal.table.outlets import Outlet

FIRST_REST, LONGEST_REST = 5, 300
UNKNOWN_CHANNEL = 10003
UNREACHABLE = (discord.HTTPException, aiohttp.ClientError, OSError)
log = logging.getLogger(__name__)


class Courier:
    """`closed` are the seats of those who take no direct messages."""

    def __init__(self, client: discord.Client, table: Table) -> None:
        self._client, self._table, self._outbox = client, table, Outbox(table)
        self._threads, self._loop = Threads(2), asyncio.get_running_loop()
        self._tasks: set[asyncio.Task[None]] = set()
        self._stale: dict[str, bool] = {}
        self._busy: set[str] = set()
        self._resting: dict[str, asyncio.TimerHandle] = {}
        self._failures: dict[str, int] = {}
        self._stopped = False
        self.closed: set[str] = set()
        self._context = copy_context()
        table.listeners.append(self._changed)

    def _changed(self, campaign: str) -> None:
        self._loop.call_soon_threadsafe(self.wake, campaign, context=self._context)

    async def catch_up(self) -> None:
        """For whenever Discord is reached, at first or again."""
        self._stop_resting()
        for campaign in await self._threads.run(self._outbox.campaigns):
            self.wake(campaign)

    def _stop_resting(self) -> None:
        while self._resting:
            self._resting.popitem()[1].cancel()

    async def stop(self) -> None:
        if self._stopped:
            return
        self._stopped = True
        self._table.listeners.remove(self._changed)
        self._stop_resting()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._threads.close()

    def wake(self, campaign: str) -> None:
        if campaign not in self._stale and not self._stopped:
            self._start(self._look(campaign))
        self._stale[campaign] = True

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _look(self, campaign: str) -> None:
        try:
            while self._stale[campaign]:
                self._stale[campaign] = False
                but = {*self._busy, *self._resting}
                for due in await self._threads.run(self._outbox.due, campaign, but):
                    self._busy.add(due.outlet.seat)
                    self._start(self._deliver(due))
        except Exception:
            log.exception("A campaign could not be read for Discord")
            self._loop.call_later(LONGEST_REST, self.wake, campaign)
        finally:
            del self._stale[campaign]

    async def _deliver(self, due: Due) -> None:
        outlet = due.outlet
        try:
            await Delivery(self._client, self._threads, self._outbox, due).run()
        except Exception as error:
            await self._failed(outlet, error)
        else:
            self._failures.pop(outlet.seat, None)
            self.closed.discard(outlet.seat)
        finally:
            self._busy.discard(outlet.seat)
            self.wake(outlet.campaign)

    async def _failed(self, outlet: Outlet, error: Exception) -> None:
        count = self._failures[outlet.seat] = self._failures.get(outlet.seat, 0) + 1
        rest = min(FIRST_REST * 2 ** min(count - 1, 10), LONGEST_REST)
        # Discord bans an address that is refused too often.
        rest = LONGEST_REST if isinstance(error, discord.Forbidden) else rest
        self._resting[outlet.seat] = self._loop.call_later(rest, self._rested, outlet)
        if outlet.person and isinstance(error, discord.Forbidden):
            self.closed.add(outlet.seat)
        elif outlet.channel and getattr(error, "code", 0) == UNKNOWN_CHANNEL:
            await self._threads.run(self._outbox.close, outlet)
        elif not isinstance(error, UNREACHABLE):
            log.error("The story could not be sent to Discord", exc_info=error)
        elif count == 1 and outlet.channel:
            log.warning(
                "Discord’s channel %s is behind, and will catch up: %s", outlet.channel, error
            )

    def _rested(self, outlet: Outlet) -> None:
        del self._resting[outlet.seat]
        self.wake(outlet.campaign)

    async def hand_over(self, outlet: Outlet, instead: Instead) -> None:
        """Give someone what their closed direct messages have kept from them."""
        seat = outlet.seat
        if seat not in self.closed or seat not in self._resting or seat in self._busy:
            return
        self._busy.add(seat)
        try:
            for due in await self._threads.run(self._outbox.due_to, outlet):
                if due.outlet.seat == seat:
                    await Delivery(self._client, self._threads, self._outbox, due, instead).run()
        finally:
            self._busy.discard(seat)
            self.wake(outlet.campaign)
