"""A seat's "Import and export" page, a sheet to print, and the host's import of a campaign."""

from msgspec.structs import replace
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from astragal.errors import NotAllowed, NotFound, Refusal, listing
from astragal.exchange import exports
from astragal.exchange.campaigns import import_campaign
from astragal.exchange.characters import arrival, exportable
from astragal.exchange.files import LARGEST_CAMPAIGN, LARGEST_CHARACTER
from astragal.exchange.foreign import convert, open_json
from astragal.exchange.formats import CampaignFile, CharacterFile
from astragal.exchange.list_imports import lists_for
from astragal.exchange.opening import export_in, is_export, open_export
from astragal.rules.records import Character
from astragal.rules.secrets import known
from astragal.table.scenes import FIRST_SCENE
from astragal.table.taking import draft_id
from astragal.web.community import list_page
from astragal.web.entrance import as_host
from astragal.web.files import download, go_to, show, upload_route
from astragal.web.foreign import offer
from astragal.web.http import Call, endpoint
from astragal.web.screen import Screen
from astragal.web.templating import render


def _screen(call: Call, scene: str = FIRST_SCENE) -> Screen:
    return Screen(call.table, call.seat, scene, None, 0, False, others=call.seats_held())


@endpoint
def page(call: Call) -> Response:
    return list_page(
        call,
        _screen(call),
        "exchange",
        lists=lists_for(call.table, call.seat),
        characters=exportable(call.table, call.seat),
        host=call.is_host and call.seat.gm,
        largest_character=LARGEST_CHARACTER,
    )


@endpoint
def export(call: Call) -> Response:
    if who := call.given("character"):
        return download(*exports.character_file(call.table, call.seat, who))
    format, public = call.given("format") or "json", bool(call.given("public"))
    return download(*exports.seat_file(call.table, call.seat, format, public))


@endpoint
def export_campaign(call: Call) -> Response:
    as_host(call)
    return download(*exports.campaign_file(call.table, call.given("campaign")))


@endpoint
def sheet(call: Call) -> Response:
    screen = _screen(call, call.given("scene") or FIRST_SCENE)
    who = screen.view.records.get(call.given("character"))
    if not (isinstance(who, Character) and screen.view.seat.speaks_for(who.id)):
        raise NotFound("You play no such character; pick one of your own.")
    view = screen.view
    # The GM prints a sheet to hand it over, so it must keep the GM's secrets.
    if for_player := view.seat.gm and not (who.foe or who.hidden):
        view.seat = replace(view.seat, gm=False, staff=False, characters=(who.id,))
        view.records = known(view.records.values(), view.seat.viewer)
    shown = {"who": view.records[who.id], "for_player": for_player}
    return HTMLResponse(screen.render("exchange/print.html", paper=True, **shown))


def import_character(call: Call) -> Response:
    """A preview, until it is confirmed."""
    value, screen = open_json(call.body), _screen(call)
    if not is_export(value):
        return offer(call, screen, convert(screen.game, value, len(call.body)), call.form)
    file = export_in(value, len(call.body), call.table.find_game)
    if not isinstance(file, CharacterFile):
        raise NotAllowed("That is a whole campaign; the host can import it on the start page.")
    coming = arrival(call.table, call.seat, file)
    if not (key := call.given("confirm")):
        shown = {"who": coming.request.character, "afresh": coming.afresh}
        return show(screen.render("exchange/arrival.html", key=call.table.token(), **shown))
    id = draft_id(call.table.act(call.seat, replace(coming.request, key=key)))
    return go_to(screen.url("", actor=id, tab="first"))


def import_whole(call: Call) -> Response:
    file = open_export(call.body, call.table.find_game)
    if not isinstance(file, CampaignFile):
        raise Refusal(
            "That is one character; open a campaign, then “Import and export” in its menu."
        )
    listed = import_campaign(call.table, file)
    players = [seat.name for seat in call.lobby.seats_of(listed.id) if seat.can_return]
    named = "the players" if players[6:] else listing(players) if players else ""
    return show(render("exchange/imported.html", campaign=listed, players=named))


ROUTES = [
    Route("/seat/{seat}/exchange", page),
    Route("/seat/{seat}/export", export),
    Route("/seat/{seat}/print", sheet),
    Route("/export/{campaign}", export_campaign),
    upload_route("/seat/{seat}/import-character", import_character, LARGEST_CHARACTER),
    upload_route("/import", import_whole, LARGEST_CAMPAIGN, as_host),
]
