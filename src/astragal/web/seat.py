"""A seat's page, the panels that open on it, and what its buttons post."""

from functools import partial
from typing import Any

from markupsafe import Markup
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from astragal.dice import notation
from astragal.dice.sources import NeedsDice
from astragal.errors import NotFound, Refusal
from astragal.rules.fields import item_kinds
from astragal.rules.inputs import read_number
from astragal.rules.items import keyed
from astragal.table import Act, Cancel, Reply, Take, Undo
from astragal.table.correctable import fields_to_correct
from astragal.table.house_rules import departures
from astragal.table.reckoning import never
from astragal.table.requests import NEW, Request
from astragal.table.scenes import FIRST_SCENE, OPENING, scene_id
from astragal.table.taking import draft_id
from astragal.web import keypad
from astragal.web.http import Call, endpoint
from astragal.web.inviting import ways_in
from astragal.web.screen import Screen, asked_for

INPUT, SEVERAL, CHOICE = "in.", "many.", "choice."
MOST_UNREAD = 200


@endpoint
def page(call: Call) -> Response:
    latest = not call.given("until")
    unread = (
        call.table.unread(call.seat, call.given("scene") or None, MOST_UNREAD) if latest else []
    )
    asked = asked_for(call)
    if unread:
        asked |= {"unread": unread[0], "cards": max(asked["cards"], len(unread) + 3)}
    screen = Screen(call.table, call.seat, **asked)
    regions = {name: Markup(html) for name, html in screen.regions().items()}
    seat = screen.view.seat
    shown = {"regions": regions, "waiting": screen.live_names["waiting"], "tab": call.given("tab")}
    shown["unread"] = asked["unread"]
    shown["ways_in"] = ways_in(call, screen) if seat.gm else ""
    return HTMLResponse(screen.render("watching.html" if seat.watching else "table.html", **shown))


def prefixed(call: Call, prefix: str) -> dict[str, str]:
    return {k.removeprefix(prefix): v for k, v in call.form.items() if k.startswith(prefix)}


def inputs_of(call: Call) -> dict[str, Any]:
    several = {name: call.form.getlist(SEVERAL + name) for name in prefixed(call, SEVERAL)}
    return {**prefixed(call, INPUT), **several}


def small_screen(call: Call) -> Screen:
    """For a panel, which needs the records and none of the story."""
    return Screen(call.table, call.seat, call.given("scene") or None, cards=0, buttons=False)


@endpoint
def preview(call: Call) -> Response:
    shown = call.table.preview(
        call.seat,
        call.given("action"),
        call.given("actor") or None,
        inputs_of(call),
        call.given("scene") or None,
        reckon=never,
    )
    html = small_screen(call).render(
        "panels/preview.html",
        preview=shown,
        fixed=call.form.getlist("fixed"),
        label=call.given("label"),
        again=bool(call.given("again")),
    )
    return HTMLResponse(html)


def picks_of(call: Call) -> list[int]:
    return [read_number(place, "A die’s place", 1, 10_000) for place in call.form.getlist("pick")]


@endpoint
def picked(call: Call) -> Response:
    screen = small_screen(call)
    question = next((q for q in screen.view.questions if q.id == call.given("question")), None)
    if question is None or not question.dice:
        return Response(status_code=204)
    return HTMLResponse(screen.render("panels/picked.html", q=question, count=len(picks_of(call))))


@endpoint
def why(call: Call) -> Response:
    screen = small_screen(call)
    rules = {
        id: rule for id in call.form.getlist("rule") if (rule := screen.game.reference.get(id))
    }
    return HTMLResponse(screen.render("panels/why.html", rules=rules, departures=departures))


def editor(call: Call) -> Response:
    screen, opened = small_screen(call), call.given("item")
    seat, wanted = screen.view.seat, call.form.getlist("show")
    records = [screen.view.records.get(id) for id in call.form.getlist("record")]
    rows = [
        (record, name, field)
        for record in records
        if record is not None
        for name, field in fields_to_correct(screen.game, seat, record).items()
        if name in wanted or not wanted
    ]
    if not rows:
        raise NotFound("That is not yours to correct; ask its player or the GM.")
    here = partial(screen.url, "/correct", record=call.form.getlist("record"), show=wanted)
    # An item of a list has a page of its own, until it is removed.
    record, name, _ = next((row for row in rows if row[1] == call.given("list")), rows[0])
    if name in item_kinds(type(record)) and (item := keyed(getattr(record, name), opened)):
        return HTMLResponse(
            screen.render("panels/item.html", record=record, list=name, item=item, editor=here)
        )
    return HTMLResponse(screen.render("panels/editor.html", rows=rows, editor=here))


@endpoint
def correct(call: Call) -> Response:
    send(call, act_from(call))
    return editor(call)


@endpoint
def undo_preview(call: Call) -> Response:
    undo = call.table.undo_preview(call.seat, call.given("action"))
    return HTMLResponse(small_screen(call).render("panels/undo.html", undo=undo))


def send(call: Call, request: Request) -> Response:
    """The socket brings the result, to this seat as to the others."""
    return _sent(call, request)[1]


def _sent(call: Call, request: Request) -> tuple[str, Response]:
    try:
        return call.table.act(call.seat, request), Response(status_code=204)
    except NeedsDice as need:
        if not call.given("real"):
            raise
        html = small_screen(call).render(
            "panels/keypad.html",
            need=need,
            kinds=keypad.kinds_to_count(need),
            faces=keypad.faces_given(call),
            carried=keypad.carried(call),
            to=call.request.url.path,
        )
        return "", HTMLResponse(
            html, headers={"HX-Retarget": "#dialog-body", "HX-Reswap": "innerHTML"}
        )


def act_from(call: Call, action: str = "", inputs: dict[str, str] | None = None) -> Act:
    return Act(
        action or call.given("action"),
        call.given("actor") or None if action in ("", "post") else None,
        inputs_of(call) if inputs is None else inputs,
        call.given("scene") or None,
        keypad.faces_given(call),
        key=call.given("key"),
    )


@endpoint
def act(call: Call) -> Response:
    request = act_from(call)
    id, response = _sent(call, request)
    if request.action in (action.id for action in OPENING):
        response.headers["HX-Redirect"] = small_screen(call).url("", scene=scene_id(id))
    return response


@endpoint
def say(call: Call) -> Response:
    if (dice := dice_in(call.text)) is not None:
        return send(call, act_from(call, "roll", {"notation": dice}))
    in_character = call.given("in_character") and call.given("actor")
    return send(call, act_from(call, "post" if in_character else "say", {"text": call.text}))


def dice_in(text: str) -> str | None:
    """It is chat, unless it is dice notation or begins with /roll."""
    command, _, rest = text.partition(" ")
    if command.lower() in ("/r", "/roll"):
        return rest
    return text if is_plainly_dice(text) else None


def is_plainly_dice(text: str) -> bool:
    """So that "2d6+1" is rolled, but "12" and "d6 is my favourite" are said."""
    try:
        comment = notation.parse(text).comment
    except Refusal:
        return False
    return "d" in text.partition("#")[0].lower() and (not comment or "#" in text)


@endpoint
def answer(call: Call) -> Response:
    given: Any = call.form.get("answer")
    if given == "picked" and call.given("many"):
        given = call.form.getlist("pick")
    elif call.given("default"):
        given = None
    dice, always = keypad.faces_given(call), bool(call.given("always"))
    return send(call, Reply(call.given("question"), given, dice, always, key=call.given("key")))


@endpoint
def undo(call: Call) -> Response:
    return send(call, Undo(call.given("action"), prefixed(call, CHOICE), key=call.given("key")))


@endpoint
def cancel(call: Call) -> Response:
    return send(call, Cancel(call.given("action"), key=call.given("key")))


@endpoint
def take(call: Call) -> Response:
    id = call.table.act(call.seat, Take(call.given("character"), key=call.given("key")))
    if call.given("character") != NEW:
        return Response(status_code=204)
    page = small_screen(call).url("", scene=FIRST_SCENE, actor=draft_id(id), tab="first")
    return Response(status_code=204, headers={"HX-Redirect": page})


ROUTES = [
    Route("/seat/{seat}", page),
    Route("/seat/{seat}/preview", preview),
    Route("/seat/{seat}/picked", picked),
    Route("/seat/{seat}/why", why),
    Route("/seat/{seat}/correct", endpoint(editor)),
    Route("/seat/{seat}/undo", undo_preview),
    *(
        Route(f"/seat/{{seat}}/{handler.__name__}", handler, methods=["POST"])
        for handler in (act, say, answer, correct, undo, cancel, take)
    ),
]
