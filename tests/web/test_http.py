"""Routes, keys and refusals, with no browser."""

import re
import socket
import sqlite3
from contextlib import closing
from fractions import Fraction
from types import SimpleNamespace

import pytest
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from astragal import Refusal
from astragal.table import Database, Lobby, Table
from astragal.table.wording import percent
from astragal.web import addresses, community, seat
from astragal.web.app import create_app
from astragal.web.sockets import listen


class Site:
    def __init__(self, path, game):
        self.path, self.table = path, Table(Database(path))
        self.client = TestClient(create_app(self.table), follow_redirects=False)
        self.host = Lobby(self.table).new_host_key()
        made = self.post(self.host, "campaigns", game=game).json()
        self.gm, self.code = made["key"], made["invitation"]

    def post(self, key, route, **body):
        return self.client.post(f"/api/{route}", json=body, headers=bearer(key))

    def join(self, name, character):
        joined = self.post("", "join", code=self.code, name=name, character=character)
        return joined.json()["key"]

    def view(self, key):
        return self.client.get("/api/view", headers=bearer(key)).json()

    def cookie(self, key):
        id = self.view(key)["seat"]["id"]
        return id, {"Cookie": f"astragal_seat_{id}={key}"}

    def rows(self):
        with closing(sqlite3.connect(self.path)) as db:
            return list(db.iterdump())


def bearer(key):
    return {"Authorization": f"Bearer {key}"} if key else {}


@pytest.fixture
def site(tmp_path):
    """A d6 table at which Osric has 2 successes against Yara, who has yet to defend."""
    site = Site(tmp_path / "table.sqlite", "d6")
    site.ana, site.ben = site.join("Ana", "osric"), site.join("Ben", "yara")
    allow = {"field": "real_dice", "value": "true"}
    site.post(site.gm, "act", action="edit", actor="settings", inputs=allow)
    site.post(site.ben, "act", action="check", inputs={"stat": "strength"})
    made = site.post(site.ana, "act", action="attack", inputs={"target": "yara"}, dice=[5, 6, 1])
    site.action, site.question = made.json()["action"], site.view(site.ben)["questions"][0]["id"]
    yield site
    site.table.database.close()


def test_a_script_can_see_act_answer_and_undo(site):
    preview = site.post(site.ana, "preview", action="check", inputs={"stat": "strength"}).json()
    assert preview["forecast"]["cases"][0]["success"] == "19/27"
    assert site.post(site.ben, "answer", question=site.question, dice=[2]).status_code == 200
    view = site.view(site.ana)
    assert view["story"][-1]["outcome"] == "attacker"
    assert view["records"]["yara-in-scene"]["hp"] == 4
    assert view["records"]["tollkeeper"]["strength"] is None
    assert site.view(site.gm)["records"]["tollkeeper"]["strength"] == 2

    undo = site.client.get("/api/undo", params={"action": site.action}, headers=bearer(site.gm))
    assert [change["text"] for change in undo.json()["changes"]] == ["Yara: HP 4 → 6"]
    site.post(site.gm, "undo", action=site.action)
    assert site.view(site.ana)["records"]["yara-in-scene"]["hp"] == 6


STRENGTH = {"action": "check", "inputs": {"stat": "strength"}}


@pytest.mark.parametrize(
    ("who", "route", "body", "status", "says"),
    [
        ("ana", "act", {"action": "roll", "inputs": {"notation": "2d6r1"}}, 400, "ro1"),
        ("host", "campaigns", {"game": "moon"}, 404, "did you mean moons?"),
        ("gm", "campaigns", {"game": "moons"}, 403, "Only the host"),
        ("ana", "act", {"action": "chek"}, 404, "did you mean check?"),
        ("ana", "act", {"action": "check", "inputs": {"stats": "x"}}, 404, "did you mean stat?"),
        ("ana", "act", {"action": "check", "inputs": {"stat": [1]}}, 404, "strength"),
        ("ana", "act", {"action": "check"}, 400, "needs stat"),
        ("ana", "act", STRENGTH | {"dice": [1, 2]}, 400, "more than the 2 faces"),
        ("ana", "act", STRENGTH | {"dice": [1, 2, 3, 4]}, 400, "3 faces, not 4"),
        ("ana", "act", STRENGTH | {"dice": [1, 2, 7]}, 400, "cannot show 7"),
        ("ana", "act", STRENGTH | {"actor": "yara"}, 403, "Yara is not yours"),
        ("ana", "act", STRENGTH | {"scene": "moon"}, 404, "no such scene"),
        ("ana", "act", {"actoin": "check"}, 400, "actoin"),
        ("ana", "act", {"action": "say", "inputs": {"text": "x" * 300_000}}, 400, "too much"),
        ("ana", "answer", {"question": "QUESTION"}, 403, "for Yara’s player"),
        ("ben", "answer", {"question": "QUESTION", "answer": "flee"}, 400, "roll or allow"),
        ("ben", "answer", {"question": "other"}, 404, "not open"),
        ("ana", "undo", {"action": "ACTION"}, 403, "ask the GM"),
        ("ana", "cancel", {"action": "ACTION"}, 403, "Only the GM"),
        ("ana", "take", {"character": "yara"}, 400, "not free"),
        ("code", "act", STRENGTH, 403, "opens no seat"),
        ("ana", "join", {"code": "ZZZZ", "name": "Cy"}, 404, "No table has the code"),
        ("ana", "join", {"code": "CODE", "name": "ana"}, 400, "already at this table"),
        ("ana", "join", {"code": "CODE", "name": "Cy", "character": "yara"}, 400, "not free"),
        ("ana", "nowhere", {}, 404, "nothing at this address"),
    ],
)
def test_bad_input_gets_one_sentence_and_changes_nothing(site, who, route, body, status, says):
    real = {"QUESTION": site.question, "ACTION": site.action, "CODE": site.code}
    body = {name: real.get(str(value), value) for name, value in body.items()}
    before = site.rows()
    response = site.post(getattr(site, who), route, **body)
    error = response.json()["error"]
    assert (response.status_code, says in error) == (status, True), error
    assert error[-1] in ".?" and not re.search(r"\n|[.?] [A-Z]", error)
    assert site.rows() == before


@pytest.mark.parametrize("body", [b"", b"{", b"\xff\xfe", b"[" * 50_000, b'{"action": "\xff"}'])
def test_unreadable_json_is_refused(site, body):
    response = site.client.post("/api/act", content=body, headers=bearer(site.ana))
    assert response.status_code == 400
    assert "send JSON with" in response.json()["error"]


def test_every_seat_route_needs_that_seats_own_key(site):
    gm, _ = site.cookie(site.gm)
    borrowed = {"Cookie": f"astragal_seat_{gm}={site.ana}"}
    for route in (*seat.ROUTES, *community.ROUTES):
        for headers in ({}, borrowed, site.cookie(site.ana)[1]):
            method = "POST" if "POST" in route.methods else "GET"
            response = site.client.request(method, route.path.format(seat=gm), headers=headers)
            assert response.status_code == 403, route.path
    with pytest.raises(WebSocketDisconnect):
        site.client.websocket_connect(f"/seat/{gm}/live", headers=borrowed).__enter__()


def test_another_site_can_neither_post_nor_listen(site):
    id, cookie = site.cookie(site.ana)
    for origin, status in (
        ("http://elsewhere.test", 403),
        ("null", 403),
        ("http://testserver", 204),
    ):
        headers = cookie | {"Origin": origin}
        response = site.client.post(f"/seat/{id}/say", data={"text": "Hello"}, headers=headers)
        assert response.status_code == status
    with pytest.raises(WebSocketDisconnect):
        headers = cookie | {"Origin": "http://elsewhere.test"}
        site.client.websocket_connect(f"/seat/{id}/live", headers=headers).__enter__()


def test_only_the_hosts_link_starts_or_recovers_a_campaign(site):
    campaign = site.view(site.gm)["seat"]["campaign"]
    assert "The Salt Road" not in site.client.get("/").text
    for path in ("/try/d6", "/new/d6?name=x", f"/continue/{campaign}"):
        assert site.client.post(path).status_code == 403
    assert site.client.get(f"/host/{site.gm}").status_code == 403

    site.client.get(f"/host/{site.host}")
    response = site.client.post(f"/continue/{campaign}")
    assert {"httponly", "samesite=lax"} <= set(response.headers["set-cookie"].lower().split("; "))
    assert "You are the </span>GM" in site.client.get(response.headers["location"]).text


def test_opening_an_invitation_spends_nothing_and_no_key_is_stored(site):
    before = site.rows()
    assert site.client.get(f"/join/{site.code}").status_code == 200
    assert site.rows() == before
    assert not any(key in row for key in (site.host, site.gm, site.ana) for row in before)


def test_a_hidden_entry_sends_a_players_socket_nothing(site):
    id, cookie = site.cookie(site.ana)
    with site.client.websocket_connect(f"/seat/{id}/live", headers=cookie) as live:
        message = live.receive_text()
        assert "Waiting for Yara" in message
        while 'class="chance"' not in message:
            message = live.receive_text()
        site.post(site.gm, "act", action="roll_in_secret", inputs={"notation": "d20 hush"})
        site.post(site.gm, "act", action="say", inputs={"text": "A bell rings."})
        message = live.receive_text()
    assert "A bell rings." in message
    assert "hush" not in message


@pytest.mark.parametrize(
    ("text", "rolled"),
    [
        ("2d6+1", True),
        ("d20 # sneak", True),
        ("12", False),
        ("d6 is my game", False),
        ("dd", False),
    ],
)
def test_chat_rolls_only_what_is_plainly_dice(text, rolled):
    assert seat.is_plainly_dice(text) is rolled


@pytest.mark.parametrize(
    ("chance", "shown"),
    [("0", "0%"), ("1/1000", "<1%"), ("5/18", "28%"), ("999/1000", ">99%"), ("1", "100%")],
)
def test_only_the_impossible_and_the_certain_are_0_and_100(chance, shown):
    assert percent(Fraction(chance)) == shown


def test_the_home_network_is_offered_first_and_loopback_never(monkeypatch):
    found = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "169.254.3.3",
        "en0": "192.168.1.7",
    }
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in found.items()
    ]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)
    assert addresses.reachable_at("0.0.0.0") == ["192.168.1.7", "172.17.0.1"]
    assert addresses.reachable_at("127.0.0.1") == []


def test_a_port_in_use_is_refused_by_name():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(Refusal, match=f"Port {port} is in use"):
            listen("127.0.0.1", port)
