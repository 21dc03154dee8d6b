"""Starting the server, and telling the host where it is."""

import socket
import sys
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from threading import Thread
from typing import Literal

import uvicorn
from starlette.applications import Starlette

from astragal.analysis.garbage import collect_briefly
from astragal.analysis.workers import cores
from astragal.errors import Refusal
from astragal.table import Database, Lobby, Table
from astragal.table.hosting import Beside, Hosting
from astragal.table.pacing import Limits
from astragal.web.addresses import origin, reachable_at, read_proxies, read_public_url
from astragal.web.app import create_app
from astragal.web.doors import Doors
from astragal.web.gate import LARGEST_HEADERS, LONGEST_ADDRESS
from astragal.web.logs import keep_keys_out_of_logs
from astragal.web.processes import keep_running
from astragal.web.sockets import allow_many_files, listen


def serve(
    host: str,
    port: int | None,
    database: str | None,
    open_browser: bool,
    bot: Beside | None,
    workers: int = 1,
    public_url: str | None = None,
    proxy: str | None = None,
    rate_limits: bool = True,
) -> None:
    public = read_public_url(public_url) if public_url else ""
    proxies, limits = read_proxies(proxy) if proxy else (), Limits if rate_limits else Limits.lifted
    keep_keys_out_of_logs()
    allow_many_files()
    if workers > 1 and not (database or "").startswith("postgres"):
        raise Refusal("Several workers need PostgreSQL; add --database postgresql://….")
    with listen(host, port) as listener:
        table = Table(Database(database), limits=limits())
        address, port = listener.getsockname()[:2]
        origins = [origin(each, port) for each in reachable_at(address)]
        # A name that it was told to listen on is one that it answers to.
        origins += [origin(host, port)] * (bool(origins) and host != address)
        link = f"{public or origin(_own(address), port)}/host/{Lobby(table).new_host_key()}"
        print(f"Astragal is running. Open this link, and keep it to yourself:\n\n  {link}\n")
        if public:
            print(f"It listens at {origin(address, port)}, and invites players to {public}.")
        elif origins:
            print(f"Phones on the same network reach it at {origins[0]}: tap Invite for the code.")
        else:
            print("Only this computer can reach it. For phones, tap Invite, or use --lan.")
        print(f"Campaigns are kept in {table.database.name}. Press Ctrl+C to stop.", flush=True)
        if open_browser:
            Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        with suppress(KeyboardInterrupt), closing(table.database):
            if workers == 1:
                ready = server(table, listener, origins, bot, public, proxies)
                collect_briefly()
                ready.run(sockets=[listener])
                return
            table.database.close()
            bots = [bot] + [bot and _bot_elsewhere] * (workers - 1)
            doors = partial(Doors, origins, fixed=True, public=public, proxies=proxies)
            work = partial(_work, database, listener, doors, limits, workers)
            keep_running([partial(work, each) for each in bots])


def _work(
    database: str | None,
    listener: socket.socket,
    doors: Callable[[], Doors],
    limits: Callable[[], Limits],
    of: int,
    bot: Beside | None,
) -> None:
    """One of several workers. No door is opened from a page, since only one would know of it."""
    keep_keys_out_of_logs()
    with suppress(KeyboardInterrupt), closing(Database(database)) as opened:
        app = create_app(Table(opened, limits=limits()), doors(), bot, max(1, cores() // of))
        collect_briefly()
        _uvicorn(app, lifespan="on").run(sockets=[listener])


async def _bot_elsewhere(_: Hosting) -> None:
    """The first worker runs the bot, and the others only hand out its codes."""


def server(
    table: Table,
    listener: socket.socket,
    origins: list[str],
    bot: Beside | None = None,
    public: str = "",
    proxies: Sequence[str] = (),
) -> uvicorn.Server:
    address, port = listener.getsockname()[:2]

    def listen_too(address: str) -> None:
        """It ends with the process."""
        more = _uvicorn(app, lifespan="off")
        Thread(target=more.run, args=([listen(address, port)],), daemon=True).start()

    local = origin(_own(address), port)
    app = create_app(table, Doors(origins, port, local, listen_too, False, public, proxies), bot)
    return _uvicorn(app, lifespan="on")


def _own(address: str) -> str:
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)


def _uvicorn(app: Starlette, lifespan: Literal["on", "off"]) -> uvicorn.Server:
    # Access logs would hold keys and invitations.
    config = uvicorn.Config(
        app,
        lifespan=lifespan,
        loop="astragal.web.sockets:windows_loop" if sys.platform == "win32" else "auto",
        access_log=False,
        log_level="warning",
        proxy_headers=False,  # the gate decides whom to believe
        server_header=False,
        h11_max_incomplete_event_size=2 * (LONGEST_ADDRESS + LARGEST_HEADERS),
        ws_max_size=4096,
        ws_per_message_deflate=False,  # updates are small, and it would take 300 kB a socket
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
