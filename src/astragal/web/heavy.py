"""Waiting for the workers from a request, without holding up the loop or a thread."""

import asyncio
from typing import TypeVar

from starlette.requests import Request

T = TypeVar("T")


class Abandoned(Exception):
    """The browser stopped waiting."""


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
