"""Starting the server, and telling the host where it is."""

import errno
import os
import socket
import webbrowser
from contextlib import closing, suppress
from functools import partial
from threading import Thread
from typing import Literal

import uvicorn
from starlette.applications import Starlette

from astragal.analysis.garbage import collect_seldom
from astragal.analysis.workers import cores
from astragal.errors import Refusal, quote
from astragal.table import Database, Lobby, Table
from astragal.table.hosting import Beside, Hosting
from astragal.web.addresses import origin, reachable_at
from astragal.web.app import create_app
from astragal.web.doors import Doors
from astragal.web.processes import keep_running

USUAL_PORT = 8420


def serve(
    host: str,
    port: int | None,
    database: str | None,
    open_browser: bool,
    bot: Beside | None,
    workers: int = 1,
) -> None:
    if workers > 1 and not (database or "").startswith("postgres"):
        raise Refusal("Several workers need PostgreSQL; add --database postgresql://….")
    with listen(host, port) as listener:
        table = Table(Database(database))
        address, port = listener.getsockname()[:2]
        origins = [origin(each, port) for each in reachable_at(address)]
        link = f"{origin(_own(address), port)}/host/{Lobby(table).new_host_key()}"
        print(f"Astragal is running. Open this link, and keep it to yourself:\n\n  {link}\n")
        if origins:
            print(f"Phones on the same network reach it at {origins[0]}: tap Invite for the code.")
        else:
            print("Only this computer can reach it. For phones, tap Invite, or use --lan.")
        print(f"Campaigns are kept in {table.database.name}. Press Ctrl+C to stop.", flush=True)
        if open_browser:
            Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        with suppress(KeyboardInterrupt), closing(table.database):
            if workers == 1:
                ready = server(table, listener, origins, bot)
                collect_seldom()
                ready.run(sockets=[listener])
                return
            table.database.close()
            bots = [bot] + [bot and _bot_elsewhere] * (workers - 1)
            keep_running([partial(_work, database, listener, origins, b, workers) for b in bots])


def _work(
    database: str | None, listener: socket.socket, origins: list[str], bot: Beside | None, of: int
) -> None:
    """One of several workers. No door is opened from a page, since only one would know of it."""
    with suppress(KeyboardInterrupt), closing(Database(database)) as opened:
        doors = Doors(origins, fixed=True)
        app = create_app(Table(opened), doors, bot, max(1, cores() // of))
        collect_seldom()
        _uvicorn(app, lifespan="on").run(sockets=[listener])


async def _bot_elsewhere(_: Hosting) -> None:
    """The first worker runs the bot, and the others only hand out its codes."""


def server(
    table: Table, listener: socket.socket, origins: list[str], bot: Beside | None = None
) -> uvicorn.Server:
    address, port = listener.getsockname()[:2]

    def listen_too(address: str) -> None:
        """It ends with the process."""
        more = _uvicorn(app, lifespan="off")
        Thread(target=more.run, args=([listen(address, port)],), daemon=True).start()

    app = create_app(table, Doors(origins, port, origin(_own(address), port), listen_too), bot)
    return _uvicorn(app, lifespan="on")


def _own(address: str) -> str:
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)


def _uvicorn(app: Starlette, lifespan: Literal["on", "off"]) -> uvicorn.Server:
    # Access logs would hold keys and invitations.
    config = uvicorn.Config(
        app,
        lifespan=lifespan,
        access_log=False,
        log_level="warning",
        ws_max_size=4096,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def listen(host: str, port: int | None) -> socket.socket:
    """With no port given, the usual one, or else the next that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for number in range(USUAL_PORT, USUAL_PORT + 20) if port is None else (port,):
        try:
            listener = socket.create_server((host, number), family=family)
        except (OSError, TypeError) as error:
            code = getattr(error, "errno", None) or 0
            if code != errno.EADDRINUSE:
                cause = os.strerror(code) if code > 0 else "no such address"
                raise Refusal(
                    f"Astragal cannot listen on {quote(host)}, port {number} ({cause}); "
                    "try another --host or --port."
                ) from None
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise Refusal(f"Port {number} is in use; stop what is using it, or pick another with --port.")
