"""Waiting for the workers from a request, without holding up the loop or a thread."""

import asyncio
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from starlette.requests import Request

from astragal.analysis.workers import Busy, Workers

P = ParamSpec("P")
T = TypeVar("T")


class Abandoned(Exception):
    """The browser stopped waiting."""


class Share:
    """So many calls for each worker at a time, so that a page that is open to anyone cannot fill
    the queue that the table uses too."""

    def __init__(self, workers: Workers, each: int = 6) -> None:
        self._workers, self._free = workers, each * workers.count

    async def run(self, call: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Cancelling this cancels the call."""
        if self._free <= 0:
            raise Busy
        self._free -= 1
        try:
            return await asyncio.wrap_future(self._workers.submit(call, *args, **kwargs))
        finally:
            self._free += 1


async def while_wanted(request: Request, work: asyncio.Future[T]) -> T:
    """For a request whose body is not needed. The work is cancelled if the browser leaves."""

    async def left() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    leaving = asyncio.create_task(left())
    try:
        await asyncio.wait((work, leaving), return_when=asyncio.FIRST_COMPLETED)
        if not work.done():
            raise Abandoned
        return work.result()
    finally:
        leaving.cancel()
        work.cancel()
        await asyncio.gather(work, leaving, return_exceptions=True)
