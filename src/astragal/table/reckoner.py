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
        return job.keep(*await asyncio.wrap_future(self.workers.submit(job.solved)))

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
    wants carries on, and the rest is given up.

    While it is `patient`, old odds keep their place, or every change would make them blink.
    """

    def __init__(self, reckoner: Reckoner) -> None:
        self._reckoner, self.patient = reckoner, True
        self._missing: dict[Hashable, Job[Any]] = {}
        self._tasks: dict[Hashable, asyncio.Task[Any]] = {}
        self._results: dict[Hashable, Any] = {}
        self._shown: dict[Hashable, Any] = {}

    def show(self, wanted: Sequence[Wanted]) -> None:
        """Those that are ready. It can be called from any thread."""
        before, known = self._shown if self.patient else {}, self._results
        self._shown, self._results, self._missing = {}, {}, {}
        for place, job, show in wanted:
            key = job.key
            if key in known:
                result = self._results[key] = known[key]
            elif (task := self._tasks.get(key)) and task.done():
                result = self._results[key] = task.result()
            elif memory := job.remembered:
                result = self._results[key] = memory[0]
            else:
                result, self._missing[key] = before.get(place), job
            self._shown[place] = result
            show(result)

    def start(self) -> list[asyncio.Task[Any]]:
        """The work on those that were not."""
        result, old = self._reckoner.result_or_none, self._tasks
        self._tasks = {
            key: old.pop(key) if key in old else asyncio.create_task(result(job))
            for key, job in self._missing.items()
        }
        for task in old.values():
            task.cancel()
        return list(self._tasks.values())

    def stop(self) -> None:
        for task in self._tasks.values():
            task.cancel()
