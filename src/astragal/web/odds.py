"""The odds that a page asks for once its buttons are there."""

from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urlencode

from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from astragal.errors import Refusal
from astragal.rules.inputs import read_number
from astragal.table.asking import Open, option_for_dice
from astragal.table.forecasts import Forecast
from astragal.table.prospects import InFull
from astragal.table.reckoning import Wanted, never
from astragal.web.http import Call, endpoint
from astragal.web.seat import inputs_of, picks_of, prefixed, small_screen

SUPPOSE = "suppose."


def _action(call: Call) -> tuple[str, str | None, dict[str, Any], str | None]:
    actor, scene = call.given("actor") or None, call.given("scene") or None
    return call.given("action"), actor, inputs_of(call), scene


def _answer(call: Call) -> object:
    return call.form.getlist("pick") if call.given("many") else call.given("answer") or None


def _question(call: Call, wanted: list[Wanted] | None = None) -> Open | None:
    every = call.table.questions(call.seat, never if wanted is None else wanted.append)
    return next((q for q in every if q.id == call.given("question")), None)


async def _then(waiting: Awaitable[Any], html: Callable[[Any], str]) -> Response:
    return HTMLResponse(html(await waiting))


@endpoint
def of_preview(call: Call) -> Response | Awaitable[Response]:
    screen, wanted = small_screen(call), list[Wanted]()
    try:
        shown = call.table.preview(
            call.seat, *_action(call), prefixed(call, SUPPOSE), wanted.append
        )
    except Refusal:
        return HTMLResponse("")  # the preview itself says why
    return _then(
        call.reckoner.fill(wanted), lambda _: screen.render("panels/odds.html", preview=shown)
    )


@endpoint
def of_pick(call: Call) -> Response | Awaitable[Response]:
    """Of an answer that is put together, and so has no button to bear its odds."""
    screen, wanted = small_screen(call), list[Wanted]()
    question = _question(call, wanted)

    def html(forecast: Forecast | None, answer: object = None) -> str:
        return screen.render("panels/pick_odds.html", q=question, forecast=forecast, answer=answer)

    if question and question.dice:
        option = option_for_dice(question, picks_of(call))
        advice = call.reckoner.fill([each for each in wanted if each.place == question.id])
        return _then(advice, lambda _: html(option.forecast, option.answer) if option else "")
    try:
        job = call.table.odds_of_answer(call.seat, call.given("question"), _answer(call))
    except Refusal:
        return HTMLResponse("")  # not an answer yet
    return _then(call.reckoner.result_or_none(job), html)


@endpoint
def all_the_odds(call: Call) -> Response | Awaitable[Response]:
    """The dialog opens at once, and then asks again for what goes in it."""
    screen, question = small_screen(call), _question(call) if call.given("question") else None
    job: InFull
    if call.given("question"):
        job = call.table.odds_of_answer(call.seat, call.given("question"), _answer(call))
    else:
        job = call.table.all_the_odds(call.seat, *_action(call))
    kept = [pair for pair in call.form.multi_items() if pair[0] not in ("case", "ready")]
    case = read_number(call.given("case") or 0, "The case", 0, 10_000)

    def html(found: Forecast | str | None) -> str:
        return screen.render(
            "panels/all_odds.html",
            found=found,
            again=f"{call.request.url.path}?{urlencode(kept)}",
            q=question,
            answer=job.reply and job.reply[1],
            case=case,
        )

    async def worked_out() -> Forecast | str:
        try:
            return await call.reckoner.result(job)
        except Refusal as refusal:
            return str(refusal)

    return _then(worked_out(), html) if call.given("ready") else HTMLResponse(html(None))


ROUTES = [
    Route("/seat/{seat}/odds", of_preview),
    Route("/seat/{seat}/pick_odds", of_pick),
    Route("/seat/{seat}/all_odds", all_the_odds),
]
