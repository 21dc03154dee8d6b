"""A seat's "Import and export" page."""

from starlette.responses import Response
from starlette.routing import Route

from astragal.exchange.list_imports import lists_for
from astragal.table.scenes import FIRST_SCENE
from astragal.web.community import list_page
from astragal.web.http import Call, endpoint
from astragal.web.screen import Screen


@endpoint
def page(call: Call) -> Response:
    screen = Screen(call.table, call.seat, FIRST_SCENE, None, 0, False, others=call.seats_held())
    return list_page(call, screen, "exchange", lists=lists_for(call.table, call.seat))


ROUTES = [Route("/seat/{seat}/exchange", page)]
