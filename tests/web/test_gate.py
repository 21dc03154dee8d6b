"""Host, Origin, proxies, sizes and the headers of every response."""

import pytest
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from astragal import Refusal
from astragal.table import Database, Lobby, Table
from astragal.web import addresses
from astragal.web.app import create_app
from astragal.web.doors import Doors
from astragal.web.http import Call

PUBLIC = "https://table.test"


@pytest.fixture
def table(tmp_path):
    table = Table(Database(tmp_path / "table.sqlite"))
    yield table
    table.database.close()


def client_of(table, doors, peer="127.0.0.1"):
    """The server's own address is 192.0.2.7."""
    app = create_app(table, doors)
    quiet = {"follow_redirects": False, "raise_server_exceptions": False}
    return TestClient(app, "http://192.0.2.7:8420", client=(peer, 1), **quiet)


def test_it_answers_only_to_its_own_addresses(table, monkeypatch):
    monkeypatch.setattr("astragal.web.doors.own_names", lambda: {"laptop.local"})
    doors = Doors(["http://192.0.2.8:8420"], public=PUBLIC)
    doors.tunnel, client = "https://calm-words.test", client_of(table, doors)
    own = "localhost:8420 127.0.0.1 [::1]:8420 192.0.2.7:8420 192.0.2.8:8420 Laptop.local.:8420"
    for host in (*own.split(), "table.test", "calm-words.test"):
        assert client.get("/", headers={"Host": host}).status_code == 200, host
    others = "other.test 192.0.2.9 localhost.other.test table.test.other.test table.test@other.test"
    for host in (*others.split(), "", "table.test/x", "table.test:x"):
        for path in ("/", "/static/base.css", "/lab"):
            reply = client.get(path, headers={"Host": host})
            assert (reply.status_code, "--public-url" in reply.text) == (421, True), host
    assert client.get("/health", headers={"Host": "balancer.test"}).status_code == 200

    gm, key = Lobby(table).try_it("d6")
    rebound = {"Host": "other.test", "Origin": "http://other.test"}
    with pytest.raises(WebSocketDisconnect):
        headers = rebound | {"Cookie": f"astragal_seat_{gm.id}={key}"}
        client.websocket_connect(f"/seat/{gm.id}/live", headers=headers).__enter__()


@pytest.mark.parametrize(
    ("host", "origin", "status", "secure"),
    [
        ("table.test", PUBLIC, 303, True),
        ("127.0.0.1:8420", PUBLIC, 303, True),  # a proxy that does not pass Host on
        ("table.test", "http://table.test", 403, False),
        ("192.0.2.7:8420", "http://192.0.2.7:8420", 303, False),
        ("192.0.2.7:8420", "http://192.0.2.7:9000", 403, False),
    ],
)
def test_a_cookie_is_secure_behind_tls_and_not_on_wifi(table, host, origin, status, secure):
    code = table.view(Lobby(table).try_it("d6")[0], buttons=False).invitation
    headers = {"Host": host, "Origin": origin}
    reply = client_of(table, Doors(public=PUBLIC)).post(f"/join/{code}/watch", headers=headers)
    assert (reply.status_code, "; Secure" in reply.headers.get("set-cookie", "")) == (
        status,
        secure,
    )


def test_the_public_address_is_in_invitations_and_in_links_for_discord(table):
    gm, key = Lobby(table).try_it("d6")
    app = create_app(table, Doors(["http://192.0.2.8:8420"], public=PUBLIC), bot=object())
    headers = {"Cookie": f"astragal_seat_{gm.id}={key}"}
    page = TestClient(app).get(f"/seat/{gm.id}", headers=headers).text
    assert f'value="{PUBLIC}/join/{table.view(gm, buttons=False).invitation}"' in page
    assert app.state.hosting.link_to(gm).startswith(f"{PUBLIC}/move/")


@pytest.mark.parametrize(
    ("doors", "peer", "sender"),
    [
        ({}, "127.0.0.1", "127.0.0.1"),
        ({"public": PUBLIC}, "127.0.0.1", "203.0.113.5"),
        ({"public": PUBLIC}, "192.0.2.20", "192.0.2.20"),
        ({"proxies": ["192.0.2.0/24"]}, "192.0.2.20", "203.0.113.5"),
        ({"proxies": ["192.0.2.0/24"]}, "127.0.0.1", "127.0.0.1"),
        ({}, "2001:db8::5:6", "2001:db8::/64"),
        ({}, "::ffff:192.0.2.20", "192.0.2.20"),
    ],
)
def test_only_the_proxy_is_believed_and_only_its_own_word(table, monkeypatch, doors, peer, sender):
    seen = []
    monkeypatch.setattr(Call, "seats_held", lambda call: seen.append(call.sender) or [])
    headers = {"X-Forwarded-For": "198.51.100.1, 203.0.113.5"}
    client_of(table, Doors(**doors), peer).get("/", headers=headers)
    assert seen == [sender]


def test_every_kind_of_response_has_a_strict_policy(table, monkeypatch):
    client = client_of(table, Doors())
    monkeypatch.setattr(Call, "seats_held", lambda _: 1 / 0)
    tag = client.get("/static/base.css").headers["etag"]
    replies = {
        200: client.get("/static/games/d6/theme.css"),
        304: client.get("/static/base.css", headers={"If-None-Match": tag}),
        307: client.get("/lab/"),
        400: client.post("/new/d6", content="a" * 250_001),
        404: client.get("/static/nothing.js"),
        405: client.put("/"),
        414: client.get("/lab?" + "x" * 60_001),
        421: client.get("/", headers={"Host": "other.test"}),
        431: client.get("/lab", headers={"Cookie": "x" * 60_001}),
        500: client.get("/"),
    }
    assert client.get("/lab?" + "a&" * 3001).status_code == 414
    host = {"Cookie": f"astragal_host={Lobby(table).new_host_key()}"}
    assert "too many fields" in client.post("/new/d6", content="a&" * 3001, headers=host).text
    for status, reply in replies.items():
        rules = dict(r.split(" ", 1) for r in reply.headers["content-security-policy"].split("; "))
        assert (reply.status_code, rules["default-src"]) == (status, "'none'")
        assert set(rules.values()) == {"'self'", "'none'"}
        assert reply.headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (" HTTPS://Table.Test:443/ ", PUBLIC),
        ("http://[::1]:8000", "http://[::1]:8000"),
        ("https://würfel.test", "https://xn--wrfel-kva.test"),
    ],
)
def test_a_public_url_is_read_as_a_browser_would_send_it(typed, read):
    assert addresses.read_public_url(typed) == read


@pytest.mark.parametrize(
    "typed", ["table.test", "ftp://a", "https://", "https://a:b", "https://u@a", "https://a/b"]
)
def test_any_other_public_url_is_refused(typed):
    with pytest.raises(Refusal, match="--public-url cannot"):
        addresses.read_public_url(typed)
    with pytest.raises(Refusal, match="--proxy cannot"):
        addresses.read_proxies(typed)
