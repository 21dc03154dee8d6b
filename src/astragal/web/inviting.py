"""Letting people in: the invitation, a TV, a returning player and another device."""

import segno
from markupsafe import Markup
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from astragal.errors import NotAllowed, NotFound
from astragal.rules.inputs import read_choice
from astragal.table import Seat, Table
from astragal.table.passes import Passes
from astragal.table.reckoning import never
from astragal.web.addresses import is_loopback
from astragal.web.doors import Doors
from astragal.web.entrance import as_host, sit
from astragal.web.http import Call, endpoint, keep_key
from astragal.web.screen import Screen
from astragal.web.templating import render

KNOCK_COOKIE = "astragal_knock"


def _doors(call: Call) -> Doors:
    doors: Doors = call.request.app.state.doors
    return doors


def links_to(call: Call, path: str) -> list[str]:
    """Someone who came by an address that others can use passes that one on, after a public one."""
    url, doors = call.request.url, _doors(call)
    own = [] if is_loopback(url.hostname or "") else [f"{url.scheme}://{url.netloc}"]
    return [origin + path for origin in dict.fromkeys(doors.outside + own + doors.origins)]


def qr_code(links: list[str]) -> Markup:
    codes = (
        segno.make(link).svg_inline(omitsize=True, light="#fff", title="QR code") for link in links
    )
    return Markup(next(codes, ""))


def ways_in(call: Call, screen: Screen) -> Markup:
    links, doors = links_to(call, f"/join/{screen.view.invitation}"), _doors(call)
    shown = {
        "links": links,
        "qr": qr_code(links),
        "host": call.is_host and not (doors.fixed or doors.public),
    }
    online = doors.tunnel in doors.origins
    return Markup(screen.render("panels/ways_in.html", lan=doors.lan, online=online, **shown))


@endpoint
def door(call: Call) -> Response:
    doors, seat = _doors(call), call.seat
    ways = {"lan": doors.open_lan, "tunnel": doors.open_tunnel, "no_tunnel": doors.close_tunnel}
    way = read_choice(call.given("way"), "way in", {name: name for name in (*ways, "renew")})
    if way == "renew":
        call.lobby.renew_invitation(seat)
    else:
        as_host(call)
        ways[way]()
    return HTMLResponse(ways_in(call, Screen(call.table, seat, cards=0, buttons=False)))


@endpoint
def tv(call: Call) -> Response:
    code = call.table.view(call.seat, cards=0, buttons=False, reckon=never).invitation
    if code is None:
        raise NotAllowed("That is for the GM; open the invitation and tap “Just watch”.")
    call.table.limits.acting.spend(call.seat.id)
    held = (s for s in call.seats_held() if s.watching and s.campaign == call.seat.campaign)
    if watcher := next(held, None):
        return RedirectResponse(f"/seat/{watcher.id}", 303)
    return sit(call, *call.lobby.watch(code, call.seat))


@endpoint
def watch(call: Call) -> Response:
    return sit(call, *call.lobby.watch(call.given("code")))


@endpoint
def knock(call: Call) -> Response:
    invitation = call.lobby.invitation(call.given("code"))
    key = Passes(call.table).knock(invitation.campaign, call.given("who"))
    return keep_key(
        call, RedirectResponse(f"/join/{invitation.code}/again", 303), KNOCK_COOKIE, key
    )


@endpoint
def at_the_door(call: Call) -> Response:
    """It reloads itself until the GM has answered."""
    key = call.request.cookies.get(KNOCK_COOKIE, "")
    if number := Passes(call.table).number_of(key):
        game = call.table.find_game(call.lobby.invitation(call.given("code")).game)
        return HTMLResponse(render("knocking.html", game=game, number=number))
    try:
        response = sit(call, call.lobby.seat_for(key), key)
    except NotAllowed:
        raise NotAllowed("You were not let in; open the invitation and try again.") from None
    response.delete_cookie(KNOCK_COOKIE)
    return response


@endpoint
def let_in(call: Call) -> Response:
    who, number = call.given("who"), call.given("number")
    Passes(call.table).answer(call.seat, who, number, bool(call.given("yes")))
    return Response(status_code=204)


def link_to_seat(table: Table, doors: Doors, seat: Seat) -> str:
    """For someone who is not on a page yet."""
    if not doors.origins:
        raise NotFound(
            "Only the host’s computer can open the pages; ask them to tap “Over the internet” "
            "under Invite."
        )
    return f"{doors.origins[0]}/move/{Passes(table).link(seat)}"


@endpoint
def move(call: Call) -> Response:
    links = links_to(call, f"/move/{Passes(call.table).link(call.seat)}")
    if not links:
        raise NotFound("No other device can reach this table; under Invite, tap “Same Wi-Fi”.")
    return HTMLResponse(render("panels/move.html", link=links[0], qr=qr_code(links)))


@endpoint
def moving(_: Call) -> Response:
    """A chat app opens a link to preview it, so only a tap spends it."""
    return HTMLResponse(render("moving.html"))


@endpoint
def moved(call: Call) -> Response:
    with call.trying_a_link():
        return sit(call, *Passes(call.table).spend(call.given("key")))


SEAT_ROUTES = [
    Route(f"/seat/{{seat}}/{handler.__name__}", handler, methods=["POST"])
    for handler in (door, tv, let_in, move)
]
ROUTES = [
    *SEAT_ROUTES,
    Route("/join/{code}/watch", watch, methods=["POST"]),
    Route("/join/{code}/again", knock, methods=["POST"]),
    Route("/join/{code}/again", at_the_door),
    Route("/move/{key}", moving),
    Route("/move/{key}", moved, methods=["POST"]),
]
