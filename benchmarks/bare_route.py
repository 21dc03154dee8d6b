"""The least that an action could cost: python -m benchmarks.bare_route [--postgresql]

One Starlette route under uvicorn commits one insert, in a thread, through our own `Database`.
It is sent 100 requests a second for 20 seconds, by the client of `benchmarks.crowds`.
"""

import asyncio
import sys
from multiprocessing import get_context
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from time import perf_counter

import uvicorn
from sqlalchemy import insert
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from astragal.table import Database, schema
from astragal.web.sockets import listen
from benchmarks.crowds import Line
from benchmarks.servers import cpu_seconds
from tests.databases import places

A_SECOND, SECONDS = 100, 20


def serve(where, listener):
    database, add = Database(where), insert(schema.keys)

    def act(_):
        with database.writing() as db:
            db.execute(add, {"hash": token_hex(32)})
        return Response(status_code=204)

    app = Starlette(routes=[Route("/", act, methods=["POST"])])
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run(sockets=[listener])


async def measure(port):
    line, times = Line(port, ""), []
    await line.post("/", {})
    began, cpu = perf_counter(), cpu_seconds()
    for number in range(A_SECOND * SECONDS):
        due = began + number / A_SECOND
        await asyncio.sleep(due - perf_counter())
        assert await line.post("/", {}) == (204, "")
        times.append(perf_counter() - due)
    return sorted(times), cpu_seconds() - cpu


def main():
    kind = "postgresql" if "--postgresql" in sys.argv else "sqlite"
    with (
        TemporaryDirectory() as folder,
        places(kind, Path(folder)) as new,
        listen("127.0.0.1", 0) as listener,
    ):
        server = get_context("spawn").Process(target=serve, args=(new(), listener))
        server.start()
        try:
            times, cpu = asyncio.run(measure(listener.getsockname()[1]))
        finally:
            server.kill()
    median, p99 = (1000 * times[int(len(times) * part)] for part in (0.5, 0.99))
    print(f"Median {median:.1f} ms, p99 {p99:.1f} ms, CPU {1000 * cpu / len(times):.2f} ms each")


if __name__ == "__main__":
    main()
