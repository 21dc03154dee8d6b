"""Where the bot does whatever may wait, such as reading the database."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
A = TypeVarTuple("A")


class Threads:
    """Not the loop's own pool: connecting to Discord needs that one, to look up its address."""

    def __init__(self, count: int) -> None:
        self._pool = ThreadPoolExecutor(count, "discord")

    async def run(self, work: Callable[[*A], T], *arguments: *A) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._pool, work, *arguments)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
