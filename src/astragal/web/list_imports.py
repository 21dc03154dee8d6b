"""The page that imports one list: from a file, from pasted text or from another campaign."""

from starlette.responses import Response
from starlette.routing import Route

from astragal.errors import NotAllowed, Refusal
from astragal.exchange.columns import columns_of
from astragal.exchange.grids import LARGEST_LIST, MOST_ROWS
from astragal.exchange.list_imports import (
    ListPreview,
    find_list,
    is_typed,
    lists_for,
    preview_copy,
    preview_list,
)
from astragal.exchange.list_templates import csv_template, xlsx_template
from astragal.table import Seat
from astragal.table.scenes import FIRST_SCENE
from astragal.table.shelves import find_shelf
from astragal.table.stocking import Destination
from astragal.web.community import list_page
from astragal.web.files import download, go_to, show, upload_route
from astragal.web.http import Call, endpoint
from astragal.web.screen import Screen

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def _screen(call: Call) -> Screen:
    return Screen(call.table, call.seat, FIRST_SCENE, None, 0, False, others=call.seats_held())


def _place(call: Call) -> Destination:
    return find_list(call.table, call.seat, call.given("list"), call.given("into") or None)


def _sources(call: Call) -> dict[str, tuple[str, Seat | str]]:
    """The game's other campaigns whose secrets this browser may read, each with its name."""
    campaigns, host = call.lobby.campaigns(), call.is_host
    game = next(each.game for each in campaigns if each.id == call.seat.campaign)
    runs = {seat.campaign: seat for seat in call.seats_held() if seat.gm}
    return {
        each.id: (each.name, runs.get(each.id, each.id))
        for each in campaigns
        if each.game == game and each.id != call.seat.campaign and (host or each.id in runs)
    }


@endpoint
def page(call: Call) -> Response:
    screen = _screen(call)
    shelf = find_shelf(screen.game, call.given("list"))
    titles = dict(lists_for(call.table, call.seat)).get(shelf, {})
    undecided = len(titles) > 1 and not call.given("into")
    return list_page(
        call,
        screen,
        "import_list",
        shelf=shelf,
        titles=titles,
        place=None if undecided else _place(call),
        columns=columns_of(shelf.kind),
        sources={id: name for id, (name, _) in _sources(call).items()},
        largest=LARGEST_LIST,
        most_rows=MOST_ROWS,
    )


@endpoint
def template(call: Call) -> Response:
    shelf = find_shelf(_screen(call).game, call.given("list"))
    if call.given("as") == "csv":
        return download(csv_template(shelf), f"{shelf.key}.csv", "text/csv; charset=utf-8")
    return download(xlsx_template(shelf), f"{shelf.key}.xlsx", XLSX)


def _preview(call: Call) -> ListPreview:
    if source := call.given("source"):
        if source not in (sources := _sources(call)):
            raise NotAllowed("You can copy only from a campaign that you run; pick one of those.")
        return preview_copy(call.table, _place(call), sources[source][1])
    name = call.given("file")
    if not name and not call.body.strip():
        raise Refusal("There is nothing to read yet; paste a list, or pick a file.")
    return preview_list(_place(call), call.body, is_typed(name))


def bring(call: Call) -> Response:
    preview, screen = _preview(call), _screen(call)
    if call.given("go") and call.given("digest") == preview.digest:
        ticked = call.form.getlist("pick")
        picked = [place for place in range(len(preview.things)) if str(place) in ticked]
        if picked:
            replace = call.given("go") == "replace"
            request = preview.request(replace, picked, call.given("key"))
            call.table.act(call.seat, request)
            return go_to(
                screen.url("", actor=request.into if preview.place.shelf.on_sheets else None)
            )
        preview.notes.insert(0, "Nothing was ticked, so nothing was imported.")
    elif call.given("go"):
        preview.notes.insert(0, "The list has changed since the preview; look it over again.")
    return show(
        screen.render("exchange/list_preview.html", preview=preview, key=call.table.token())
    )


ROUTES = [
    Route("/seat/{seat}/import-list", page),
    Route("/seat/{seat}/import-list/template", template),
    upload_route("/seat/{seat}/import-list/read", bring, LARGEST_LIST, _place),
]
