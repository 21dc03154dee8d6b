"""The OpenAPI document of the JSON routes, worked out from the types that they read and write."""

import json
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec.inspect import StructType, multi_type_info
from starlette.responses import Response
from starlette.routing import Route

from astragal.table import View
from astragal.table.forecasts import Forecast
from astragal.table.offers import Preview
from astragal.table.table import CARDS
from astragal.table.taking_back import UndoPreview
from astragal.web import api, replies
from astragal.web.fights import Simulate
from astragal.web.http import HEALTH, JSON, Call, endpoint
from astragal.web.screen import MOST_CARDS

Json = dict[str, Any]
PATH = "/api/openapi.json"
SCHEMAS = "#/components/schemas/"


class Operation(NamedTuple):
    """`key` says whose it takes. One that `sends` nothing is a GET."""

    id: str
    path: str
    summary: str
    key: Literal["", "host", "seat", "staff", "gm"]
    gets: type
    sends: type | None = None
    query: tuple[Json, ...] = ()
    status: int = 200


def _query(name: str, about: str, kind: str = "string", needed: bool = False, **more: Any) -> Json:
    schema = {"type": kind, **more}
    return {"name": name, "in": "query", "description": about, "required": needed, "schema": schema}


_ODDS = _query("odds", "Whether to wait for the odds.", "boolean", default=True)
_ACTION = (_query("action", "A card's id.", needed=True),)
_VIEW = (
    _query("scene", "A scene's id."),
    _query("actor", "The character whose buttons to give."),
    _query("cards", "How many.", "integer", minimum=0, maximum=MOST_CARDS, default=CARDS),
    _query("until", "The id of the last card to give."),
    _ODDS,
)
_SEARCH = (
    _query("q", "The words to find.", needed=True),
    _query("skip", "How many cards to skip.", "integer", minimum=0, maximum=api.MOST_SKIPPED),
)


def _doing(name: str, summary: str, key: Literal["seat", "staff", "gm"] = "seat") -> Operation:
    return Operation(name, f"/api/{name}", summary, key, replies.Done, api.REQUESTS[name])


OPERATIONS = (
    Operation(
        "start_campaign",
        "/api/campaigns",
        "Start a campaign",
        "host",
        replies.Started,
        api.NewCampaign,
        status=201,
    ),
    Operation("join", "/api/join", "Take a new seat", "", replies.Seated, api.Join, status=201),
    Operation("view", "/api/view", "See a scene", "seat", View, query=_VIEW),
    Operation("preview", "/api/preview", "Preview an action", "seat", Preview, api.Ask, (_ODDS,)),
    Operation("odds", "/api/odds", "Get all the odds", "seat", Forecast, api.OddsOf),
    _doing("act", "Take an action"),
    _doing("answer", "Answer a question"),
    _doing("ask_again", "End a standing answer"),
    Operation("preview_undo", "/api/undo", "Preview an undo", "seat", UndoPreview, query=_ACTION),
    _doing("undo", "Undo an action"),
    _doing("cancel", "Close an action's questions", "staff"),
    _doing("take", "Play a character"),
    Operation(
        "preview_rewind", "/api/rewind", "Preview a rewind", "staff", UndoPreview, query=_ACTION
    ),
    _doing("rewind", "Undo all that followed an action", "staff"),
    _doing("overturn", "Give an action another outcome", "gm"),
    Operation("simulate", "/api/simulate", "Test a fight", "gm", replies.Findings, Simulate),
    _doing("whisper", "Whisper to a seat"),
    _doing("note", "Write, rewrite or delete a note"),
    _doing("revise", "Edit a post of one's own"),
    _doing("report", "Bring a card to staff"),
    _doing("hide", "Hide a card, or show it again", "staff"),
    _doing("moderate", "Block, mute, ban, remove or promote a seat"),
    Operation("waiting", "/api/waiting", "List what waits for a seat", "seat", replies.AllWaiting),
    Operation("search", "/api/search", "Search the story", "seat", replies.Found, query=_SEARCH),
    Operation("openapi", PATH, "Get this document", "", dict),
    Operation("health", HEALTH, "See whether the database answers", "", replies.Healthy),
)

_KEYS = {
    "host": "Takes the host's key.",
    "seat": "Takes a seat's key.",
    "staff": "Takes the key of staff or the GM.",
    "gm": "Takes the GM's key.",
    "": "Takes no key.",
}
_REFUSALS = {
    "400": "Refused, and nothing has changed.",
    "403": "The key is missing or wrong, or only another seat could do this.",
    "404": "A name or an id is unknown.",
    "429": "Beyond a rate limit.",
    "503": "The database is out of reach. A change may have been made; resend it with its key.",
    "default": "Any other refusal, or a fault.",
}
_FRACTION = {"type": "string", "pattern": "^-?[0-9]+(/[0-9]+)?$", "examples": ["19/27"]}
_TYPE = {"type": "string", "description": "A name and a version.", "pattern": "/[1-9][0-9]*$"}


def _schemas(kinds: list[type]) -> tuple[dict[type, Json], Json]:
    refs, parts = msgspec.json.schema_components(
        kinds, schema_hook=_unknown_to_msgspec, ref_template=SCHEMAS + "{name}"
    )
    sent = {each.sends.__name__ for each in OPERATIONS if each.sends}
    whole = {kind.__name__ for kind in _written_whole(multi_type_info(kinds))}
    for name, part in parts.items():
        if "description" in part:
            part["description"] = " ".join(part["description"].split())
        if name not in sent:
            part.pop("additionalProperties", None)  # a reply may gain keys
        if name in whole - sent:
            part["required"] = list(part["properties"])
            for field in part["properties"].values():
                field.pop("default", None)
    for name in ("Record", "Character", "Scene"):
        parts[name]["properties"]["type"] = _TYPE
        parts[name]["required"] = sorted({"type", *parts[name]["required"]})
    for name in ("Record", "Character"):
        parts[name]["description"] = "Its other fields are its game's. A secret one is null."
        parts[name]["additionalProperties"] = True
    abilities = parts["Character"]["properties"]["abilities"]
    abilities["type"] = [abilities["type"], "null"]
    # How conditions are kept is the kernel's own.
    parts["Character"]["properties"]["effects"] = {"type": "array", "items": {"type": "object"}}
    del parts["Effect"]
    return dict(zip(kinds, refs, strict=True)), dict(sorted(parts.items()))


def _unknown_to_msgspec(kind: type) -> Json:
    if kind is object:
        return {"description": "Any value."}
    if kind is Fraction:
        return _FRACTION
    raise NotImplementedError(kind)


def _written_whole(info: Any) -> Iterator[type]:
    """The structs in a type whose defaults are sent too; msgspec describes what it would read."""
    if isinstance(info, StructType) and not info.cls.__struct_config__.omit_defaults:
        yield info.cls
    if isinstance(info, tuple | msgspec.Struct):
        for inner in info if isinstance(info, tuple) else msgspec.structs.astuple(info):
            yield from _written_whole(inner)


def _operation(each: Operation, refs: Mapping[type, Json]) -> Json:
    described: Json = {
        "operationId": each.id,
        "summary": each.summary,
        "description": _KEYS[each.key],
        "security": [{"key": []}] if each.key else [],
    }
    if each.query:
        described["parameters"] = each.query
    if each.sends:
        described["requestBody"] = {"required": True, **_content(refs[each.sends])}
    done = {str(each.status): {"description": "Done.", **_content(refs[each.gets])}}
    refused = {status: {"$ref": f"#/components/responses/{status}"} for status in _REFUSALS}
    return described | {"responses": done | refused}


def _content(schema: Json) -> Json:
    return {"content": {JSON: {"schema": schema}}}


@cache
def openapi() -> str:
    used = (kind for each in OPERATIONS for kind in (each.sends, each.gets) if kind)
    refs, schemas = _schemas([replies.Problem, *dict.fromkeys(used)])
    paths: Json = {}
    for each in OPERATIONS:
        paths.setdefault(each.path, {})["post" if each.sends else "get"] = _operation(each, refs)
    refusals: Json = {
        status: {"description": about, **_content(refs[replies.Problem])}
        for status, about in _REFUSALS.items()
    }
    wait = {"description": "Seconds to wait.", "schema": {"type": "integer"}}
    refusals["429"]["headers"] = {"Retry-After": wait}
    document = {
        "openapi": "3.1.0",
        "info": {
            "title": "Astragal",
            "description": "What a seat can do. Later releases only add to it.",
            "version": "1",
        },
        "paths": paths,
        "components": {
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
            "responses": refusals,
            "schemas": schemas,
        },
    }
    return json.dumps(document, indent=1) + "\n"


@endpoint
def document(_: Call) -> Response:
    return Response(openapi(), media_type=JSON)


ROUTES = [Route(PATH, document)]
