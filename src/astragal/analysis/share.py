"""A share of the workers, waited for without holding up a loop or a thread."""

import asyncio
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from astragal.analysis.workers import Busy, Workers

P = ParamSpec("P")
T = TypeVar("T")


class Share:
    """So many calls for each worker at a time, so that a door that is open to anyone cannot fill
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
