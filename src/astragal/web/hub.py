"""Wakes a campaign's sockets, and draws the pages of those that wake together in one go."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool

from astragal.table import Table
from astragal.table.still import in_one_look

T = TypeVar("T")
Loop = asyncio.AbstractEventLoop
Batch = tuple[list[Callable[[Table], Any]], asyncio.Task[list[Any]]]


class Hub:
    """A door that is opened from a page has a loop of its own."""

    def __init__(self, table: Table) -> None:
        self._table, self._lock = table, Lock()
        self._watching: dict[str, dict[asyncio.Event, Loop]] = {}
        self._batches: dict[tuple[Loop, str], Batch] = {}

    def changed(self, campaign: str) -> None:
        """From any thread."""
        with self._lock:
            watching = dict(self._watching.get(campaign, {}))
        for loop in set(watching.values()):
            loop.call_soon_threadsafe(_set, [e for e, its in watching.items() if its is loop])

    @contextmanager
    def watch(self, campaigns: set[str]) -> Iterator[asyncio.Event]:
        event = asyncio.Event()
        with self._lock:
            for campaign in campaigns:
                self._watching.setdefault(campaign, {})[event] = asyncio.get_running_loop()
        try:
            yield event
        finally:
            with self._lock:
                for campaign in campaigns:
                    del self._watching[campaign][event]

    async def read(self, campaign: str, reader: Callable[[Table], T]) -> T:
        key = asyncio.get_running_loop(), campaign
        if key not in self._batches:
            self._batches[key] = [], asyncio.create_task(self._read_all(key))
        readers, task = self._batches[key]
        place = len(readers)
        readers.append(reader)
        result: T | Exception = (await asyncio.shield(task))[place]
        if isinstance(result, Exception):
            raise result
        return result

    async def _read_all(self, key: tuple[Loop, str]) -> list[Any]:
        readers, _ = self._batches.pop(key)
        return await run_in_threadpool(in_one_look, self._table, readers)


def _set(events: list[asyncio.Event]) -> None:
    for event in events:
        event.set()
