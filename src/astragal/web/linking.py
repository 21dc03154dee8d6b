"""A seat's Discord panel: the one-use codes, its pings, and the channels that are linked."""

from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from astragal.errors import NotFound
from astragal.rules.inputs import read_choice, read_toggle
from astragal.table.links import Links
from astragal.web.http import Call, endpoint
from astragal.web.seat import small_screen

USES = {use: use for use in ("me", "campaign", "scene")}


def _links(call: Call) -> Links:
    if call.hosting is None:
        raise NotFound("The Discord bot is not running; the host can start it with --discord.")
    return Links(call.table)


def panel(call: Call, code: str = "", use: str = "") -> Response:
    links, seat = _links(call), call.seat
    shown = {"person": links.of_seat(seat), "channels": links.channels(seat), "bot": call.hosting}
    return HTMLResponse(
        small_screen(call).render("panels/discord.html", code=code, use=use, **shown)
    )


@endpoint
def make_code(call: Call) -> Response:
    use = read_choice(call.given("use"), "use for a code", USES)
    scene = {"campaign": "", "scene": small_screen(call).view.scene.id}.get(use)
    return panel(call, _links(call).code(call.seat, scene), use)


@endpoint
def notify(call: Call) -> Response:
    pings, secrets = (
        read_toggle(call.given(name), name.title()) if call.given(name) else None
        for name in ("pings", "secrets")
    )
    _links(call).notify(call.seat, pings, secrets)
    return panel(call)


@endpoint
def unlink(call: Call) -> Response:
    _links(call).unlink(call.seat, call.given("which"))
    return panel(call)


ROUTES = [
    Route("/seat/{seat}/discord", endpoint(panel)),
    Route("/seat/{seat}/discord/code", make_code, methods=["POST"]),
    Route("/seat/{seat}/discord/notify", notify, methods=["POST"]),
    Route("/seat/{seat}/discord/unlink", unlink, methods=["POST"]),
]
