"""A seat's notes, pictures, whispers and options."""

from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from astragal.rules.props import Note
from astragal.table.pictures import LARGEST_FILE
from astragal.table.requests import AskAgain, Portray, Whisper, WriteNote
from astragal.web.community import list_page, matches, page_of
from astragal.web.files import upload_route
from astragal.web.http import Call, endpoint
from astragal.web.screen import Screen
from astragal.web.seat import dice_in, send, small_screen


@endpoint
def notes(call: Call) -> Response:
    scene = call.given("scene") or None
    screen = Screen(call.table, call.seat, scene, cards=0, buttons=False, others=call.seats_held())
    found = [r for r in screen.view.records.values() if isinstance(r, Note)]
    found = [note for note in found if matches(call, note.name, note.text)]
    found.sort(key=lambda note: note.written, reverse=True)
    return list_page(call, screen, "notes", **page_of(call, found))


@endpoint
def note(call: Call) -> Response:
    screen = small_screen(call)
    found = screen.view.records.get(call.given("note"))
    shown = found if isinstance(found, Note) else Note()
    return HTMLResponse(screen.render("panels/note.html", note=shown))


@endpoint
def write(call: Call) -> Response:
    public, table, delete = (bool(call.given(name)) for name in ("public", "table", "delete"))
    content = call.given("name"), call.text, call.given("picture")
    place = call.given("note") or None, delete, call.given("scene") or None
    return send(call, WriteNote(*content, public, table, *place, key=call.given("key")))


def upload(call: Call) -> Response:
    id = call.table.add_picture(call.seat, call.body, bool(call.given("portrait")))
    return JSONResponse({"picture": id})


@endpoint
def picture(call: Call) -> Response:
    data = call.table.picture(call.seat, call.given("picture"))
    cache = {"Cache-Control": "private, max-age=31536000, immutable"}
    return Response(data, headers=cache, media_type="image/webp")


@endpoint
def portray(call: Call) -> Response:
    who, scene = call.given("actor"), call.given("scene") or None
    return send(call, Portray(who, call.given("picture"), scene, key=call.given("key")))


@endpoint
def whisper_form(call: Call) -> Response:
    return HTMLResponse(small_screen(call).render("panels/whisper.html"))


@endpoint
def whisper(call: Call) -> Response:
    dice, scene = dice_in(call.text), call.given("scene") or None
    text = call.text if dice is None else dice
    return send(
        call, Whisper(call.given("to"), text, dice is not None, scene, key=call.given("key"))
    )


def options(call: Call) -> Response:
    scene, actor = call.given("scene") or None, call.given("actor") or None
    screen = Screen(call.table, call.seat, scene, actor, cards=0, buttons=False)
    return HTMLResponse(screen.render("panels/options.html", discord=bool(call.hosting)))


@endpoint
def ask_again(call: Call) -> Response:
    send(call, AskAgain(call.given("standing")))
    return options(call)


ROUTES = [
    Route("/seat/{seat}/notes", notes),
    Route("/seat/{seat}/note", note),
    Route("/seat/{seat}/picture/{picture}", picture),
    Route("/seat/{seat}/whisper", whisper_form),
    Route("/seat/{seat}/options", endpoint(options)),
    upload_route("/seat/{seat}/upload", upload, LARGEST_FILE),
    *(
        Route(f"/seat/{{seat}}/{handler.__name__}", handler, methods=["POST"])
        for handler in (write, portray, whisper, ask_again)
    ),
]
