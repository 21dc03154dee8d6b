"""Heavy work, in processes of its own and under a budget of time and memory.

The pools of the standard library and of loky cannot stop one call, and lose every call when one
worker dies. Pebble's can, but it has no limit on memory and its `submit` is not the standard one.
"""

import os
import pickle
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import partial
from threading import Condition, Thread
from time import monotonic, sleep
from typing import Any, ParamSpec, TypeVar

from astragal.analysis.worker import Worker, result_of
from astragal.errors import Refusal, TooCostly

P = ParamSpec("P")
T = TypeVar("T")

LOOK_EVERY = 0.05
# A cancelled call may finish in this time, which is about what a new worker would cost.
GRACE = 0.5
# A call that gets no processor time is given up after this many times its budget.
PATIENCE = 5


class Busy(Refusal):
    """Too much is waiting for the workers. The same request may succeed later."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or "Astragal is busy with other odds; try again in a moment.")


class WorkerLost(Refusal):
    """A worker ended in the middle of a call."""


@dataclass(frozen=True)
class Budget:
    """For each call: processor time, and the memory of its whole process."""

    seconds: float = 20
    megabytes: float = 500


@dataclass
class _Job:
    call: bytes
    future: Future[Any]
    worker: Worker | None = None
    began: float = 0
    spent_before: float | None = None
    cancelled_at: float | None = None
    stopped: Refusal | None = None


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


class Workers(Executor):
    """An executor whose processes start when first needed, and rest when long idle.

    A function must be importable by name, and its arguments and result picklable. `submit` raises
    `Busy` when `most_waiting` calls are waiting. A future fails with `TooCostly` when its call
    passes the budget, and with `WorkerLost` when its process dies; other calls are not touched.
    A future stays pending until it is done, so `cancel` stops even a call that has begun.
    """

    def __init__(
        self,
        count: int | None = None,
        budget: Budget = Budget(),
        *,
        most_waiting: int = 500,
        background: bool = True,
        rest_after: float = 600,
    ) -> None:
        self.count, self.budget = count or cores(), budget
        self._most_waiting, self._background = most_waiting, background
        self._rest_after = rest_after
        self._changed = Condition()
        self._waiting: deque[_Job] = deque()
        self._running: dict[int, _Job] = {}
        self._threads: list[Thread] = []
        self._watching = self._closed = False

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        job = _Job(pickle.dumps(partial(fn, *args, **kwargs)), Future())
        with self._changed:
            if self._closed:
                raise Busy("Astragal is stopping; try again once it is back.")
            if len(self._waiting) >= self._most_waiting:
                self._drop_cancelled()
                if len(self._waiting) >= self._most_waiting:
                    raise Busy
            self._waiting.append(job)
            if len(self._threads) < min(self.count, len(self._waiting) + len(self._running)):
                self._threads.append(Thread(target=self._feed, daemon=True))
                self._threads[-1].start()
            self._changed.notify()
        return job.future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """`cancel_futures` stops the calls that have begun, too."""
        with self._changed:
            self._closed = True
            jobs = [*self._waiting, *self._running.values()]
            self._changed.notify_all()
        if cancel_futures:
            for job in jobs:
                job.future.cancel()
            with self._changed:
                for job in self._running.values():
                    self._stop(job, Busy())
        if wait:
            for thread in self._threads:
                thread.join()

    def _drop_cancelled(self) -> None:
        for job in [job for job in self._waiting if job.future.cancelled()]:
            self._waiting.remove(job)
            job.future.set_running_or_notify_cancel()

    def _feed(self) -> None:
        """One thread for each worker, which hands it one call at a time."""
        worker: Worker | None = None
        while True:
            with self._changed:
                patience = self._rest_after if worker else None
                self._changed.wait_for(lambda: self._waiting or self._closed, patience)
                job = self._waiting.popleft() if self._waiting else None
                if job:
                    job.began, self._running[id(job)] = monotonic(), job
                    if not self._watching:
                        self._watching = True
                        Thread(target=self._watch, daemon=True).start()
            if worker and not (job and worker.alive):
                worker.close()
                worker = None
            if job:
                worker = self._run(job, worker)
            elif self._closed:
                return

    def _run(self, job: _Job, worker: Worker | None) -> Worker | None:
        """Gives the worker back if it is fit for another call."""
        result, error, answer = None, None, b""
        try:
            if not job.future.cancelled():
                worker = worker or Worker()
                job.worker = worker
                worker.ready(self._background)
                job.spent_before = worker.usage()[0]
                answer = worker.call(job.call)
        except Exception:
            lost = WorkerLost("That was cut short, as its worker stopped; try it again.")
            error = job.stopped = job.stopped or lost
        with self._changed:
            del self._running[id(job)]
        # Python seldom gives memory back, and the next call should have room.
        if worker and (job.stopped or worker.usage()[1] > self.budget.megabytes * 1e6 / 2):
            worker.close()
            worker = None
        if job.future.set_running_or_notify_cancel():
            try:
                if error:
                    raise error
                result = result_of(answer)
            except MemoryError:
                job.future.set_exception(self._too_big())
            except Exception as raised:
                job.future.set_exception(raised)
            else:
                job.future.set_result(result)
        return worker

    def _watch(self) -> None:
        while True:
            sleep(LOOK_EVERY)
            with self._changed:
                if not self._running:
                    self._watching = False
                    return
                for job in self._running.values():
                    if reason := self._reason_to_stop(job):
                        self._stop(job, reason)

    def _reason_to_stop(self, job: _Job) -> Refusal | None:
        now, seconds = monotonic(), self.budget.seconds
        if job.future.cancelled():
            job.cancelled_at = job.cancelled_at or now
            if now - job.cancelled_at > GRACE:
                return Busy()
        spent, memory = job.worker.usage() if job.worker else (0, 0)
        if memory > self.budget.megabytes * 1e6:
            return self._too_big()
        if job.spent_before is not None and (
            spent - job.spent_before > seconds or now - job.began > seconds * PATIENCE + 5
        ):
            return TooCostly(f"That would take more than {seconds:g} seconds; ask for less.")
        return None

    def _too_big(self) -> TooCostly:
        return TooCostly(
            f"That would need more than {self.budget.megabytes:g} MB of memory; ask for less."
        )

    def _stop(self, job: _Job, reason: Refusal) -> None:
        job.stopped = job.stopped or reason
        if job.worker:
            job.worker.kill()
