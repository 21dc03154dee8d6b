"""House rules on the page: changing a table's rows, and saving or loading the file."""

import json
from contextlib import suppress
from typing import Any

from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from astragal.errors import NotAllowed
from astragal.exchange.house_files import LARGEST, house_rules_file, house_rules_in
from astragal.rules.charts import particulars
from astragal.rules.fields import item_kinds
from astragal.rules.house import ADDED, REMOVED, TABLES, Data, only_list
from astragal.rules.items import keyed
from astragal.rules.records import Record
from astragal.rules.tables import Rewritable
from astragal.table import Act
from astragal.table.house_rules import Unchanged, house_rules, would_change
from astragal.web.files import download, show, upload_route
from astragal.web.http import Call, endpoint
from astragal.web.screen import Screen
from astragal.web.seat import inputs_of, prefixed, small_screen

FACES = "faces."


def _check_staff(call: Call) -> None:
    if not call.seat.staff:
        raise NotAllowed("House rules are for the GM and staff to change; ask them.")


def _panel(screen: Screen, table: Rewritable[Any], field: str = "", row: str = "") -> Response:
    """The table, or one of its rows."""
    record: Record = table.of(screen.world)
    lists = [name for name in table.fields(record) if name in item_kinds(type(record))]
    shown = {"table": table, "record": record, "lists": lists, "particulars": particulars}
    if field in lists and (item := keyed(getattr(record, field), row)):
        return HTMLResponse(screen.render("house/row.html", list=field, row=item, **shown))
    return HTMLResponse(screen.render("house/table.html", **shown))


@endpoint
def tables(call: Call) -> Response:
    _check_staff(call)
    screen = small_screen(call)
    if not call.given("table"):
        return HTMLResponse(screen.render("house/tables.html"))
    table = screen.game.table(call.given("table"))
    return _panel(screen, table, call.given("list"), call.given("row"))


def _changes(call: Call, table: Rewritable[Any]) -> Data:
    field, row = call.given("list"), call.given("row")
    if not field:
        return inputs_of(call)
    if not row:
        rows: Data = {key: {"faces": faces} for key, faces in prefixed(call, FACES).items()}
    else:
        marks = {mark: True for mark in (ADDED, REMOVED) if call.given(mark)}
        rows = {row: marks or inputs_of(call)}
    return rows if only_list(table) else {field: rows}


def _take(call: Call, changes: Data, afresh: bool) -> None:
    inputs = {"changes": json.dumps(changes, ensure_ascii=False), "afresh": afresh}
    scene = call.given("scene") or None
    with suppress(Unchanged):
        call.table.act(call.seat, Act(house_rules.id, None, inputs, scene, key=call.given("key")))


@endpoint
def change(call: Call) -> Response:
    _check_staff(call)
    table = small_screen(call).game.table(call.given("table"))
    _take(call, {TABLES: {table.id: _changes(call, table)}}, bool(call.given("restore")))
    opened = call.given("row").strip() if call.given(ADDED) else ""
    return _panel(small_screen(call), table, call.given("list"), opened)


@endpoint
def save(call: Call) -> Response:
    screen = small_screen(call)
    name = f"{screen.view.campaign} house rules.toml"
    return download(house_rules_file(screen.world).encode(), name, "application/toml")


def load(call: Call) -> Response:
    screen = small_screen(call)
    rules = house_rules_in(call.body, screen.world)
    changes = would_change(screen.world, rules)
    if loaded := bool(call.given("confirmed")):
        _take(call, rules, afresh=True)
    return show(screen.render("house/loading.html", changes=changes, loaded=loaded))


ROUTES = [
    Route("/seat/{seat}/house", tables),
    Route("/seat/{seat}/house", change, methods=["POST"]),
    Route("/seat/{seat}/house-rules.toml", save),
    upload_route("/seat/{seat}/house/load", load, LARGEST, _check_staff),
]
