"""Characters from other programs, and from sheets that exist only on paper."""

from collections.abc import Mapping

from starlette.responses import Response
from starlette.routing import Route

from astragal.errors import NotFound
from astragal.exchange.foreign import Converted, check_arrival, convert_form
from astragal.rules import Importer
from astragal.table.requests import Bring
from astragal.table.scenes import FIRST_SCENE
from astragal.table.taking import draft_id
from astragal.web.community import list_page
from astragal.web.files import go_to, show, upload_route
from astragal.web.http import LARGEST_BODY, Call, endpoint, fields_in
from astragal.web.screen import Screen


def offer(call: Call, screen: Screen, found: Converted, form: Mapping[str, str]) -> Response:
    """A preview, until that same preview is confirmed."""
    check_arrival(call.table, call.seat, found)
    if (key := form.get("confirm")) and form.get("digest") == found.digest:
        id = draft_id(call.table.act(call.seat, Bring(found.who, key=key)))
        return go_to(screen.url("", actor=id, tab="first"))
    return show(screen.render("exchange/foreign.html", found=found, key=call.table.token()))


def _paper(call: Call) -> tuple[Screen, Importer]:
    screen = Screen(call.table, call.seat, FIRST_SCENE, None, 0, False, others=call.seats_held())
    for number, importer in enumerate(screen.game.importers):
        if importer.form and call.given("sheet") == str(number):
            return screen, importer
    raise NotFound("This game has no such sheet to type in; go back to “Import and export”.")


@endpoint
def form(call: Call) -> Response:
    screen, importer = _paper(call)
    shown = {"importer": importer, "sheet": call.given("sheet"), "largest": LARGEST_BODY}
    return list_page(call, screen, "type_sheet", **shown)


def typed(call: Call) -> Response:
    screen, importer = _paper(call)
    sent: dict[str, list[str]] = {}
    for name, value in fields_in(call.body):
        if value:
            sent.setdefault(name, []).append(value)
    found = convert_form(screen.game, importer, sent)
    return offer(call, screen, found, {name: values[-1] for name, values in sent.items()})


ROUTES = [
    Route("/seat/{seat}/type-sheet", form),
    upload_route("/seat/{seat}/type-sheet/read", typed, LARGEST_BODY),
]
