"""Several server processes on one socket. One that dies is replaced, and none is left behind."""

import os
import signal
import sys
from collections.abc import Callable, Sequence
from multiprocessing import get_context, parent_process
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from threading import Thread
from time import monotonic, sleep

RESTART_AFTER = 1
"""Seconds from one start to the next, so that a worker that cannot start does not spin."""
GRACE = 5


def keep_running(jobs: Sequence[Callable[[], object]]) -> None:
    """Until interrupted or told to stop. Each job must be picklable."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    running: dict[int, tuple[BaseProcess, float]] = {}
    try:
        while True:
            for place, job in enumerate(jobs):
                if place in running:
                    process, began = running[place]
                    if process.is_alive():
                        continue
                    print("A worker has stopped; starting another.", file=sys.stderr, flush=True)
                    sleep(max(0, began + RESTART_AFTER - monotonic()))
                process = get_context("spawn").Process(target=_work, args=(job,))
                process.start()
                running[place] = process, monotonic()
            wait([process.sentinel for process, _ in running.values()])
    finally:
        for process, _ in running.values():
            process.terminate()
        for process, _ in running.values():
            process.join(GRACE)
            process.kill()


def _work(job: Callable[[], object]) -> None:
    def follow(parent: BaseProcess) -> None:
        parent.join()
        os._exit(1)  # nothing is held in memory, so there is nothing to save

    Thread(target=follow, args=(parent_process(),), daemon=True).start()
    job()
