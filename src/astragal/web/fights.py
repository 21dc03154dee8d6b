"""“Test this fight” on the GM's screen, and the same for programs.

A run lives in the one request that asked for it, and ends when that request does.
"""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing, suppress
from secrets import randbelow
from threading import Event
from time import monotonic
from typing import Any, NamedTuple

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from astragal.analysis.fights import BATCH, Fight
from astragal.analysis.findings import Findings, findings_of, noun_for, warm_up
from astragal.analysis.lineups import MOST_A_SIDE, Lineup, Picks
from astragal.analysis.simulation import FIGHTS, SEEDS, simulate
from astragal.analysis.workers import Busy, Workers
from astragal.errors import Refusal
from astragal.rules.inputs import read_number
from astragal.web.api import read, seat_of
from astragal.web.http import JSON_LINES, Call, endpoint
from astragal.web.seat import INPUT, prefixed, small_screen

MOST_FIGHTS = 100_000
MORE = 10
"""How many times as many fights “Play more” plays."""
FIRST_CALLS = 1 + FIGHTS // BATCH
"""The exact attempt and the batches beside it. More would keep the table's odds waiting."""
HURRY_AFTER, FEWEST = 1.5, 200
"""After so many seconds, the panel's first answer makes do with fewer fights."""
TELL_EVERY = 0.1
COUNT = "count."


class Run(NamedTuple):
    fight: Fight
    fights: int
    seed: int
    exact: bool
    hurried: bool = False


class Simulator:
    """Gives a seat one run at a time on these workers: a new one stops the one before."""

    def __init__(self, workers: Workers) -> None:
        self._workers, self._stops = workers, dict[str, Event]()

    def warm(self, game: str) -> None:
        """While the GM is still picking sides, the workers start and load the game."""
        with suppress(Busy):
            for _ in range(min(self._workers.count, FIRST_CALLS)):
                self._workers.submit(warm_up, game)

    async def follow(self, seat: str, run: Run) -> AsyncGenerator[int | Findings, None]:
        """How many fights have been played, again and again, and then the findings. Closing it
        stops the work."""
        stop, played, due = Event(), 0, monotonic() + HURRY_AFTER

        def tell(done: int, _: int) -> None:
            nonlocal played
            played = done
            if stop.is_set():
                raise Refusal("This seat has begun another simulation; run one at a time.")

        def enough(done: int) -> bool:
            return run.hurried and done >= FEWEST and monotonic() > due

        def wait_for_workers() -> Findings:
            tell(0, 0)
            ahead = max(FIRST_CALLS, 2 * self._workers.count)
            report = simulate(
                *run[:3], self._workers, tell, exact=run.exact, ahead=ahead, enough=enough
            )
            # A small report is not worth a wait behind batches that have just been cancelled.
            if len(report.endings) <= FIGHTS:
                return findings_of(report)
            return self._workers.submit(findings_of, report).result()

        self._stops.get(seat, Event()).set()
        self._stops[seat] = stop
        # Not one of the threads that requests need.
        work = asyncio.create_task(asyncio.to_thread(wait_for_workers))
        try:
            while not (await asyncio.wait([work], timeout=TELL_EVERY))[0]:
                yield played
            yield work.result()
        finally:
            stop.set()
            work.cancel()
            if self._stops.get(seat) is stop:
                del self._stops[seat]


def _simulator(call: Call) -> Simulator:
    simulator: Simulator = call.request.app.state.simulator
    return simulator


def _run(fight: Fight, fights: object, seed: int | None, sample: bool) -> Run:
    fights = read_number(fights, "The number of fights", 1, MOST_FIGHTS)
    return Run(fight, fights, randbelow(SEEDS) if seed is None else seed, not sample)


def _lineup(call: Call) -> Lineup:
    return call.table.lineup(call.seat, call.given("scene") or None)


def _picked(call: Call, lineup: Lineup) -> Fight:
    party, foes = ([(id, 1) for id in call.form.getlist(side)] for side in ("party", "foes"))
    counts = [(id, n or 0) for id, n in prefixed(call, COUNT).items() if n != "0"]
    return lineup.fight(party, [*counts, *foes], prefixed(call, INPUT))


def _panel(call: Call, lineup: Lineup, template: str, fight: Callable[[], Fight]) -> Response:
    try:
        tactics, problem = fight().tactics, ""
    except Refusal as refusal:
        tactics, problem = lineup.tactics(prefixed(call, INPUT)), str(refusal)
    shown = {"lineup": lineup, "tactics": tactics, "problem": problem, "most": MOST_A_SIDE}
    shown |= {"noun": noun_for(lineup.kind)}
    return HTMLResponse(small_screen(call).render(template, **shown))


@endpoint
def panel(call: Call) -> Response:
    lineup = _lineup(call)
    _simulator(call).warm(lineup.world.game.id)
    return _panel(call, lineup, "fights/form.html", lineup.fight)


@endpoint
def picked(call: Call) -> Response:
    lineup = _lineup(call)
    return _panel(call, lineup, "fights/picked.html", lambda: _picked(call, lineup))


@endpoint
def stream(call: Call) -> Response:
    """A line of JSON for each step of the progress bar, and one with the result."""
    fight, screen = _picked(call, _lineup(call)), small_screen(call)
    seed = read_number(call.given("seed"), "The seed", 0, SEEDS) if call.given("seed") else None
    run = _run(fight, call.given("fights") or FIGHTS, seed, sample=seed is not None)
    run = run._replace(hurried=not call.given("fights"))

    def html(found: Findings) -> str:
        more = min(found.sampled * MORE, MOST_FIGHTS) if found.sampled < MOST_FIGHTS else 0
        return screen.render("fights/result.html", found=found, more=more)

    async def lines() -> AsyncIterator[str]:
        try:
            async with aclosing(_simulator(call).follow(call.seat.id, run)) as steps:
                async for step in steps:
                    if isinstance(step, int):
                        yield _line(played=step, of=run.fights)
                    else:
                        yield _line(html=await run_in_threadpool(html, step))
        except Refusal as refusal:
            yield _line(error=str(refusal))

    return StreamingResponse(lines(), media_type=JSON_LINES)


def _line(**data: object) -> str:
    return json.dumps(data) + "\n"


class Simulate(msgspec.Struct, forbid_unknown_fields=True):
    party: list[str] | dict[str, int] | None = None
    foes: list[str] | dict[str, int] | None = None
    choices: dict[str, Any] = {}
    rulings: dict[str, Any] = {}
    scene: str | None = None
    fights: int = FIGHTS
    seed: int | None = None
    sample: bool = False


def _picks(side: list[str] | dict[str, int] | None) -> Picks | None:
    if isinstance(side, dict):
        return side.items()
    return None if side is None else [(name, 1) for name in side]


@endpoint
def for_programs(call: Call) -> Awaitable[Response]:
    seat, asked = seat_of(call), read(call, Simulate)
    given = {"rulings": asked.rulings, **asked.choices}
    fight = call.table.lineup(seat, asked.scene).fight(
        _picks(asked.party), _picks(asked.foes), given
    )
    run = _run(fight, asked.fights, asked.seed, asked.sample)

    async def reply() -> Response:
        async with aclosing(_simulator(call).follow(seat.id, run)) as steps:
            found = [step async for step in steps if isinstance(step, Findings)]
        return JSONResponse(found[0].as_data())

    return reply()


ROUTES = [
    Route("/seat/{seat}/fight", panel),
    Route("/seat/{seat}/fight/picked", picked),
    Route("/seat/{seat}/fight", stream, methods=["POST"]),
    Route("/api/simulate", for_programs, methods=["POST"]),
]
