"""Works out odds away from requests: quick ones in a thread of their own, the rest in workers.

Nothing here holds a thread that requests need, so no odds can hold up a roll.
"""

import asyncio
import logging
from collections.abc import Hashable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from astragal.errors import Refusal, TooCostly
from astragal.table.reckoning import QUICK, Job, Wanted

T = TypeVar("T")


class Reckoner:
    def __init__(self, workers: Executor) -> None:
        self.workers, self._thread = workers, ThreadPoolExecutor(1, "odds")

    async def result(self, job: Job[T]) -> T:
        """Cancelling it gives up the work."""
        if memory := job.remembered:
            return memory[0]
        with suppress(TooCostly):
            return await asyncio.wrap_future(self._thread.submit(job.result, QUICK))
        memory.append(await asyncio.wrap_future(self.workers.submit(job.result)))
        return memory[0]

    async def result_or_none(self, job: Job[T]) -> T | None:
        try:
            return await self.result(job)
        except Refusal:
            return None
        except Exception:
            logging.getLogger(__name__).exception("Odds could not be worked out")
            return None  # a fault in them must not take the table down

    async def fill(self, wanted: Sequence[Wanted]) -> None:
        results = await asyncio.gather(*(self.result_or_none(each.job) for each in wanted))
        for each, result in zip(wanted, results, strict=True):
            each.show(result)

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)


class Following:
    """The odds of one page, from one drawing of it to the next. Work that the next drawing still
    wants carries on, and the rest is given up."""

    def __init__(self, reckoner: Reckoner) -> None:
        self._reckoner = reckoner
        self._wanted: Sequence[Wanted] = ()
        self._tasks: dict[Hashable, asyncio.Task[Any]] = {}
        self._shown: dict[Hashable, Any] = {}

    def as_before(self, wanted: Sequence[Wanted]) -> None:
        """Old odds keep their place for a moment, or every change would make them blink."""
        for each in wanted:
            each.show(self._shown.get(each.place))

    def want(self, wanted: Sequence[Wanted]) -> None:
        result = self._reckoner.result_or_none
        jobs, old = {each.job.key: each.job for each in wanted}, self._tasks
        self._wanted, self._tasks = (
            wanted,
            {
                key: old.pop(key) if key in old else asyncio.create_task(result(job))
                for key, job in jobs.items()
            },
        )
        for task in old.values():
            task.cancel()

    @property
    def pending(self) -> list[asyncio.Task[Any]]:
        return [task for task in self._tasks.values() if not task.done()]

    def show(self) -> bool:
        """Shows the odds that are ready and no others. Gives whether that changed any."""
        before, self._shown = self._shown, {}
        for each in self._wanted:
            task = self._tasks[each.job.key]
            result = self._shown[each.place] = task.result() if task.done() else None
            each.show(result)
        return any(before.get(place) != result for place, result in self._shown.items())
