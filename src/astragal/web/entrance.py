"""The start page, new campaigns and joining."""

from urllib.parse import quote as url_quote

from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from astragal.errors import NotAllowed, NotFound, Refusal
from astragal.exchange.files import LARGEST_CAMPAIGN
from astragal.rules.game import broken_games, installed_games
from astragal.table import Seat
from astragal.web.http import HOST_COOKIE, SEAT_COOKIE, Call, endpoint, keep_key
from astragal.web.templating import Sheet, render


@endpoint
def start(call: Call) -> Response:
    host, seats = call.is_host, call.seats_held()
    held = {seat.campaign for seat in seats}
    campaigns = [listed for listed in call.lobby.campaigns() if host or listed.id in held]
    games = {game.id: game for game in installed_games()}
    waiting = [item for seat in seats for item in call.table.waiting(seat)]
    shown = {"games": games, "campaigns": campaigns, "seats": seats, "waiting": waiting}
    return HTMLResponse(
        render(
            "start.html",
            host=host,
            broken=broken_games(),
            backups=host and call.table.database.path,
            largest=LARGEST_CAMPAIGN,
            **shown,
        )
    )


@endpoint
def host_link(call: Call) -> Response:
    with call.trying_a_link():
        if not call.lobby.is_host(key := call.given("key")):
            raise NotAllowed("That is not the host’s link; use the one that Astragal printed.")
    return keep_key(call, RedirectResponse("/", 303), HOST_COOKIE, key)


def as_host(call: Call) -> None:
    if not call.is_host:
        raise NotAllowed("Only the host can do that; open the link that Astragal printed.")


def sit(call: Call, seat: Seat, key: str) -> Response:
    return keep_key(call, RedirectResponse(f"/seat/{seat.id}", 303), SEAT_COOKIE + seat.id, key)


@endpoint
def try_it(call: Call) -> Response:
    as_host(call)
    return sit(call, *call.lobby.try_it(call.given("game")))


@endpoint
def new_campaign(call: Call) -> Response:
    as_host(call)
    return sit(call, *call.lobby.create(call.given("game"), call.given("name")))


@endpoint
def continue_campaign(call: Call) -> Response:
    as_host(call)
    return sit(call, *call.lobby.recover_gm(call.given("campaign")))


@endpoint
def typed_code(call: Call) -> Response:
    try:
        call.lobby.check_code(call.given("code"), call.sender)
        code = call.lobby.invitation(call.given("code")).code
    except NotFound as refusal:
        return HTMLResponse(
            render("problem.html", message=str(refusal), code=call.given("code")), 404
        )
    return RedirectResponse(f"/join/{url_quote(code)}", 303)


def invitation_page(call: Call, problem: str = "") -> Response:
    invitation = call.lobby.invitation(call.given("code"))
    game = call.table.find_game(invitation.game)
    page = render(
        "join.html",
        game=game,
        own=Sheet(game),
        invitation=invitation,
        seats=[seat for seat in call.seats_held() if seat.campaign == invitation.campaign],
        name=call.given("name"),
        problem=problem,
    )
    return HTMLResponse(page, 400 if problem else 200)


@endpoint
def invited(call: Call) -> Response:
    return invitation_page(call)


@endpoint
def join(call: Call) -> Response:
    try:
        return sit(
            call, *call.lobby.join(call.given("code"), call.given("name"), call.given("character"))
        )
    except Refusal as refusal:
        return invitation_page(call, str(refusal))


ROUTES = [
    Route("/", start),
    Route("/host/{key}", host_link),
    Route("/try/{game}", try_it, methods=["POST"]),
    Route("/new/{game}", new_campaign, methods=["POST"]),
    Route("/continue/{campaign}", continue_campaign, methods=["POST"]),
    Route("/join", typed_code),
    Route("/join/{code}", invited),
    Route("/join/{code}", join, methods=["POST"]),
]
