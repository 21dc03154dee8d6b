"""The published OpenAPI document, against the routes and what they really send."""

import json
from contextlib import closing
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from astragal.dice.sources import RandomDice
from astragal.table import Lobby
from tests.exchange.evenings import GAMES, asked
from tests.web.test_http import Site, bearer

PUBLISHED = (Path(__file__).parents[2] / "docs" / "openapi.json").read_text(encoding="utf-8")
DOCUMENT = json.loads(PUBLISHED)
OPERATIONS = {(method, path) for path, item in DOCUMENT["paths"].items() for method in item}
# Closed here, so that a key which the document does not describe is found.
CLOSED = {
    name: {"additionalProperties": False} | schema
    for name, schema in DOCUMENT["components"]["schemas"].items()
}


def check(value, schema):
    Draft202012Validator(schema | {"components": {"schemas": CLOSED}}).validate(value)


class Client:
    """Checks each request and each reply against the document."""

    def __init__(self, site):
        self.site, self.used = site, set()

    def send(self, method, path, key, status, body=None, query=None):
        reply = self.site.client.request(method, path, json=body, params=query, headers=bearer(key))
        assert reply.status_code == status, reply.text
        operation = DOCUMENT["paths"][path][method]
        response = operation["responses"][str(status)]
        if status >= 400:
            response = DOCUMENT["components"]["responses"][response["$ref"].rpartition("/")[2]]
        else:
            self.used.add((method, path))
            assert bool(key) == bool(operation["security"])
            assert set(query or ()) <= {each["name"] for each in operation.get("parameters", ())}
            if body is not None:
                check(body, operation["requestBody"]["content"]["application/json"]["schema"])
        check(reply.json(), response["content"][reply.headers["content-type"]]["schema"])
        return reply.json()

    def get(self, key, name, status=200, /, **query):
        return self.send("get", f"/api/{name}", key, status, query=query)

    def post(self, key, name, status=200, /, **body):
        return self.send("post", f"/api/{name}", key, status, body)


@pytest.fixture
def api(tmp_path):
    site = Site(tmp_path / "table.sqlite", "d6")
    site.table.dice = RandomDice(1)
    with closing(site.table.database), site.client:
        yield Client(site)


def test_the_published_document_is_current_and_has_every_json_route(api):
    assert api.site.client.get("/api/openapi.json").text == PUBLISHED, "Run scripts/write_schema.py"
    assert {
        (method.lower(), route.path)
        for route in api.site.client.app.routes
        if route.path.startswith(("/api/", "/health"))
        for method in route.methods - {"HEAD"}
    } == OPERATIONS


def test_every_route_takes_and_gives_what_the_document_says(api):
    made = api.post(api.site.host, "campaigns", 201, game="d6")
    gm, code = made["key"], made["invitation"]
    ana = api.post("", "join", 201, code=code, name="Ana", character="osric")["key"]
    joined = api.post("", "join", 201, code=code, name="Ben")
    ben, seat = joined["key"], joined["seat"]["id"]
    api.post(ben, "take", character="yara")
    said = api.post(ben, "act", action="say", inputs={"text": "Who goes there?"})["action"]
    api.post(ben, "revise", action=said, text="Who comes here?")
    assert api.get(ana, "search", q="comes", skip=0)["cards"]
    api.post(ana, "report", action=said, reason="Rude")
    api.post(gm, "hide", action=said)
    api.post(ana, "whisper", to=seat, text="2d6", roll=True)
    api.post(ana, "note", name="Clues", text="None yet.")
    api.post(ana, "moderate", seat=seat, how="block", on=False)

    test = {"action": "check", "inputs": {"stat": "strength"}}
    assert api.post(ana, "preview", **test)["forecast"]
    rolled = api.post(gm, "act", actor="osric", dice=[1, 1, 1], **test)["action"]
    api.post(gm, "overturn", action=rolled, outcome="success")
    attack = {"action": "attack", "inputs": {"target": "yara"}}
    assert api.post(ana, "odds", **attack)["cases"]
    cancelled = api.post(gm, "act", actor="osric", dice=[5, 6, 1], **attack)["action"]
    assert api.get(ben, "waiting")["waiting"]
    assert api.get(gm, "undo", action=cancelled)["closes"]
    api.post(gm, "cancel", action=cancelled)
    api.post(gm, "undo", action=cancelled)
    api.post(gm, "act", actor="osric", dice=[5, 6, 1], **attack)
    (question,) = (each for each in api.get(ben, "view", cards=3)["questions"] if each["mine"])
    assert api.post(ben, "odds", question=question["id"])["spreads"]
    api.post(ben, "answer", question=question["id"], always=True)
    ((standing, _),) = api.get(ben, "view", odds=False)["seat"]["standing"]
    api.post(ben, "ask_again", standing=standing)

    up = {"action": "adjust", "actor": "osric", "inputs": {"field": "strength", "by": 1}}
    first = api.post(gm, "act", **up)["action"]
    api.post(gm, "act", action="edit", actor="osric", inputs={"field": "strength", "value": 9})
    assert api.get(gm, "undo", action=first)["conflicts"]
    assert api.get(gm, "rewind", action=first)["changes"]
    api.post(gm, "rewind", action=first)
    duel = {"party": ["hild"], "foes": {"hound": 1}}
    assert api.post(gm, "simulate", **duel)["exact"]
    assert not api.post(gm, "simulate", fights=5, sample=True, **duel)["exact"]
    api.get("", "openapi.json")
    api.send("get", "/health", "", 200)
    assert api.used == OPERATIONS

    api.post(ana, "act", 400, acton="say")
    api.post(ana, "simulate", 403)
    api.get(ana, "undo", 404, action="nothing")


@pytest.mark.parametrize("game", GAMES)
def test_each_games_views_fit_the_document(api, game):
    evening = asked(game).moved_to(api.site.table)
    gm = Lobby(api.site.table).recover_gm(evening.gm.campaign)[1]
    scene = evening.view.questions[0].scene
    view = api.get(gm, "view", scene=scene, odds=False)
    assert view["questions"] and view["story"]
    player = api.post("", "join", 201, code=view["invitation"], name="Newcomer")["key"]
    records = api.get(player, "view", odds=False)["records"]
    assert any(None in record.values() for record in records.values())
