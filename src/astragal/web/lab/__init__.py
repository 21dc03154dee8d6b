"""The odds lab. It needs no campaign and no key, and all its state is in its address."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from astragal.analysis.comparing import Comparison, compare
from astragal.analysis.heat_maps import HeatMap, heat_map
from astragal.analysis.share import Share
from astragal.analysis.workers import Busy, WorkerLost
from astragal.errors import Refusal
from astragal.web.heavy import Abandoned, while_wanted
from astragal.web.lab import drawing
from astragal.web.lab.mapping import Map, read_map
from astragal.web.lab.sides import Side, read_sides, rolls_on_offer
from astragal.web.templating import render

# The custom for a client that has left. No one receives it.
GONE = 499


def _page(template: str, *, odds: bool, heat: bool) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        sides, map = await run_in_threadpool(_read, request)
        share: Share = request.app.state.lab_share
        work = asyncio.gather(_compare(share, sides * odds), _map(share, map if heat else None))
        try:
            compared, mapped = await while_wanted(request, work)
        except Abandoned:
            return Response(status_code=GONE)
        pairs = [pair for part in (*sides, map) if part for pair in part.address()]
        page = await run_in_threadpool(
            render,
            template,
            sides=sides,
            map=map,
            compared=compared,
            mapped=mapped,
            rolls=rolls_on_offer(),
            draw=drawing,
            link=f"{request.base_url}lab?{urlencode(pairs, safe=',:')}",
        )
        return HTMLResponse(page, _status(compared if odds else mapped))

    return respond


def _read(request: Request) -> tuple[list[Side], Map | None]:
    sides = read_sides(request.query_params)
    return sides, read_map(request.query_params, sides)


async def _compare(share: Share, sides: Sequence[Side]) -> Comparison | Refusal | None:
    for side in sides:
        if side.problem:
            return Refusal(f"{side.name}: {side.problem}") if sides[1:] else side.problem
    try:
        return await share.run(compare, [side.variant for side in sides]) if sides else None
    except Refusal as refusal:
        return refusal


async def _map(share: Share, map: Map | None) -> HeatMap | Refusal | None:
    if map is None or any(side.problem for side in map.sides):
        return None
    try:
        return map.problem or await share.run(heat_map, [s.variant for s in map.sides], map.spots())
    except Refusal as refusal:
        return refusal


def _status(result: object) -> int:
    if isinstance(result, Busy | WorkerLost):
        return 503
    return 400 if isinstance(result, Refusal) else 200


ROUTES = [
    Route("/lab", _page("lab/page.html", odds=True, heat=True)),
    Route("/lab/odds", _page("lab/form.html", odds=True, heat=False)),
    Route("/lab/map", _page("lab/map.html", odds=False, heat=True)),
]
