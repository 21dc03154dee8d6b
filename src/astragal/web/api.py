"""The JSON API: what a seat can do, for scripts. A key goes in the Authorization header."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import msgspec
from starlette.requests import Request as HttpRequest
from starlette.responses import Response
from starlette.routing import Route

from astragal.errors import NotAllowed, Refusal
from astragal.rules.inputs import read_number
from astragal.table import (
    Act,
    Cancel,
    Hide,
    Moderate,
    Reply,
    Report,
    Revise,
    Rewind,
    Seat,
    Take,
    Undo,
    to_json,
)
from astragal.table.reckoning import Wanted, never
from astragal.table.requests import AskAgain, Overturn, Request, Whisper, WriteNote
from astragal.table.table import CARDS
from astragal.web.http import Call, endpoint
from astragal.web.screen import MOST_CARDS

T = TypeVar("T")
MOST_SKIPPED = 100_000


class NewCampaign(msgspec.Struct, forbid_unknown_fields=True):
    """With no name, it is the game's ready table."""

    game: str
    name: str | None = None


class Join(msgspec.Struct, forbid_unknown_fields=True):
    code: str
    name: str
    character: str | None = None


class Ask(msgspec.Struct, forbid_unknown_fields=True):
    action: str
    actor: str | None = None
    inputs: dict[str, Any] = {}
    scene: str | None = None
    suppose: dict[str, int | str] = {}


class OddsOf(msgspec.Struct, forbid_unknown_fields=True):
    action: str | None = None
    actor: str | None = None
    inputs: dict[str, Any] = {}
    scene: str | None = None
    question: str | None = None
    answer: Any = None


def read(call: Call, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(call.body, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        fields = ", ".join(getattr(kind, "__struct_fields__", ()))
        cause = " ".join(str(error).split())[:200]
        raise Refusal(f"The request cannot be read ({cause}); send JSON with {fields}.") from None


def reply(value: object, status: int = 200) -> Response:
    return Response(to_json(value), status, media_type="application/json")


def seat_of(call: Call) -> Seat:
    return call.lobby.seat_for(call.bearer)


@endpoint
def campaigns(call: Call) -> Response:
    with call.trying_a_link():
        if not call.lobby.is_host(call.bearer):
            raise NotAllowed(
                "Only the host can start a campaign; send the key from the host’s link."
            )
    new, lobby = read(call, NewCampaign), call.lobby
    seat, key = lobby.try_it(new.game) if new.name is None else lobby.create(new.game, new.name)
    return reply(
        {"seat": seat, "key": key, "invitation": call.table.view(seat, reckon=never).invitation},
        201,
    )


@endpoint
def join(call: Call) -> Response:
    joining = read(call, Join)
    call.lobby.check_code(joining.code, call.sender)
    call.table.limits.joining.spend(call.sender)
    seat, key = call.lobby.join(joining.code, joining.name, joining.character)
    return reply({"seat": seat, "key": key}, 201)


async def _with_odds(call: Call, value: object, wanted: list[Wanted]) -> Response:
    if call.given("odds").lower() not in ("false", "0"):
        await call.reckoner.fill(wanted)
    return reply(value)


@endpoint
def view(call: Call) -> Awaitable[Response]:
    cards = read_number(call.given("cards") or CARDS, "Cards", 0, MOST_CARDS)
    scene, actor, until = (call.given(name) or None for name in ("scene", "actor", "until"))
    wanted: list[Wanted] = []
    shown = call.table.view(seat_of(call), scene, actor, cards, True, until, wanted.append)
    return _with_odds(call, shown, wanted)


@endpoint
def preview(call: Call) -> Awaitable[Response]:
    seat, ask, wanted = seat_of(call), read(call, Ask), list[Wanted]()
    suppose = {label: str(value) for label, value in ask.suppose.items()}
    shown = call.table.preview(
        seat, ask.action, ask.actor, ask.inputs, ask.scene, suppose, wanted.append
    )
    return _with_odds(call, shown, wanted)


@endpoint
def odds(call: Call) -> Awaitable[Response]:
    seat, ask = seat_of(call), read(call, OddsOf)
    if ask.question is not None and ask.action is None:
        job = call.table.odds_of_answer(seat, ask.question, ask.answer)
    elif ask.action is not None and ask.question is None:
        job = call.table.all_the_odds(seat, ask.action, ask.actor, ask.inputs, ask.scene)
    else:
        raise Refusal("Odds are of an action or of a question; send one of the two.")

    async def worked_out() -> Response:
        return reply(await call.reckoner.result(job))

    return worked_out()


@endpoint
def undo_preview(call: Call) -> Response:
    return reply(call.table.undo_preview(seat_of(call), call.given("action")))


@endpoint
def rewind_preview(call: Call) -> Response:
    return reply(call.table.rewind_preview(seat_of(call), call.given("action")))


@endpoint
def waiting(call: Call) -> Response:
    return reply({"waiting": call.table.waiting(seat_of(call))})


@endpoint
def search(call: Call) -> Response:
    skip = read_number(call.given("skip") or 0, "Skip", 0, MOST_SKIPPED)
    cards, more = call.table.search(seat_of(call), call.given("q"), skip)
    return reply({"cards": cards, "more": more})


def doing(kind: type[Request]) -> Callable[[HttpRequest], Awaitable[Response]]:
    @endpoint
    def do(call: Call) -> Response:
        seat = seat_of(call)
        return reply({"action": call.table.act(seat, read(call, kind))})

    return do


REQUESTS: dict[str, type[Request]] = {
    "act": Act,
    "answer": Reply,
    "undo": Undo,
    "cancel": Cancel,
    "take": Take,
    "rewind": Rewind,
    "revise": Revise,
    "hide": Hide,
    "report": Report,
    "moderate": Moderate,
    "overturn": Overturn,
    "whisper": Whisper,
    "note": WriteNote,
    "ask_again": AskAgain,
}
ROUTES = [
    Route("/api/campaigns", campaigns, methods=["POST"]),
    Route("/api/join", join, methods=["POST"]),
    Route("/api/view", view),
    Route("/api/preview", preview, methods=["POST"]),
    Route("/api/odds", odds, methods=["POST"]),
    Route("/api/undo", undo_preview),
    Route("/api/rewind", rewind_preview),
    Route("/api/waiting", waiting),
    Route("/api/search", search),
    *(Route(f"/api/{name}", doing(kind), methods=["POST"]) for name, kind in REQUESTS.items()),
]
