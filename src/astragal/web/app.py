"""The application: its routes and its static files."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import PathLike, StaticFiles
from starlette.types import ASGIApp, Scope

from astragal.analysis.share import Share
from astragal.analysis.workers import Workers
from astragal.errors import Unavailable
from astragal.rules.game import Game, installed_games
from astragal.table import Table
from astragal.table.hosting import Beside, Hosting
from astragal.table.reckoner import Reckoner
from astragal.table.watching import watching
from astragal.web import (
    api,
    belongings,
    community,
    entrance,
    exchange,
    fights,
    foreign,
    house,
    inviting,
    lab,
    linking,
    list_imports,
    live,
    odds,
    openapi,
    safekeeping,
    seat,
)
from astragal.web.doors import Doors
from astragal.web.gate import Gate
from astragal.web.http import problem
from astragal.web.hub import Hub
from astragal.web.plain import theme
from astragal.web.templating import MEASURES

DEADLINES_EVERY = 1
# Python would ask Windows' registry, where a script is often text/plain, which no browser runs.
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}


class Static(StaticFiles):
    def file_response(
        self, full_path: PathLike, stat_result: os.stat_result, scope: Scope, status_code: int = 200
    ) -> Response:
        response = super().file_response(full_path, stat_result, scope, status_code)
        if "Content-Type" in response.headers and (kind := _TYPES.get(Path(full_path).suffix)):
            response.headers["Content-Type"] = kind
        response.headers["Cache-Control"] = "no-cache"  # or an upgrade would meet old scripts
        return response


class Guarded(Starlette):
    def build_middleware_stack(self) -> ASGIApp:
        """Outermost, so that it also sees the answer to a fault."""
        return Gate(super().build_middleware_stack(), self.state.doors)


def _look_of(game: Game) -> Iterator[BaseRoute]:
    folder, path = game.folder / "static", f"/static/games/{game.id}"
    if not (folder / "theme.css").is_file():
        yield Route(f"{path}/theme.css", lambda _: Response(theme(game), media_type="text/css"))
    if folder.is_dir():
        yield Mount(path, Static(directory=folder))


def create_app(
    table: Table, doors: Doors | None = None, bot: Beside | None = None, cores: int | None = None
) -> Starlette:
    static = [route for game in installed_games() for route in _look_of(game)]
    static.append(
        Route("/static/measures.css", lambda _: Response(MEASURES, media_type="text/css"))
    )
    static.append(Mount("/static", Static(directory=Path(__file__).with_name("static"))))
    parts = (
        entrance,
        inviting,
        linking,
        seat,
        odds,
        fights,
        community,
        belongings,
        exchange,
        foreign,
        house,
        list_imports,
        safekeeping,
        live,
        api,
        openapi,
        lab,
    )
    app = Guarded(
        routes=[*(route for part in parts for route in part.ROUTES), *static],
        middleware=[Middleware(GZipMiddleware, compresslevel=5)],
        exception_handlers={404: _no_such_page, 405: _wrong_method, Exception: _fault},
        lifespan=_keeping_time,
    )
    app.state.table, app.state.doors, app.state.hub = table, doors or Doors(), Hub(table)
    app.state.workers = Workers(cores)
    app.state.lab_share = Share(app.state.workers)
    app.state.reckoner = Reckoner(app.state.workers)
    link_to = partial(inviting.link_to_seat, table, app.state.doors)
    hosting = Hosting(table, app.state.workers, app.state.reckoner, link_to)
    app.state.bot, app.state.hosting = bot, hosting if bot else None
    app.state.simulator = fights.Simulator(app.state.workers)
    table.listeners.append(app.state.hub.changed)
    safekeeping.back_up_sessions(table)
    return app


@asynccontextmanager
async def _keeping_time(app: Starlette) -> AsyncIterator[None]:
    """Starts with whatever fell due while the server was off."""

    async def watch() -> None:
        while True:
            try:
                await run_in_threadpool(app.state.table.expire)
            except Unavailable:
                pass  # they stay due
            except Exception:
                logging.getLogger(__name__).exception("A deadline could not be applied")
            await asyncio.sleep(DEADLINES_EVERY)

    clock = asyncio.create_task(watch())
    beside = [asyncio.create_task(app.state.bot(app.state.hosting))] if app.state.bot else []
    with watching(app.state.table):
        yield
    for task in (clock, *beside):
        task.cancel()
    await asyncio.gather(*beside, return_exceptions=True)
    app.state.doors.close_tunnel()
    app.state.reckoner.close()
    app.state.workers.shutdown(cancel_futures=True)


def _no_such_page(request: Request, _: Exception) -> Response:
    return problem(request, "There is nothing at this address; check the link.", 404)


def _wrong_method(request: Request, _: Exception) -> Response:
    return problem(request, f"This address does not take {request.method}; check the link.", 405)


def _fault(request: Request, _: Exception) -> Response:
    message = "Astragal has hit a fault of its own; reload, and tell the host if it happens again."
    return problem(request, message, 500)
