"""Rate limits, on a clock that stands still, and how much a campaign may hold."""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from astragal import Refusal
from astragal.errors import TooFast
from astragal.table import Act, Database, Lobby, Moderate, Report, Table, Undo, capacity, pacing
from astragal.table.pacing import Limits, Pace
from astragal.table.passes import Passes
from astragal.table.requests import WriteNote
from astragal.web.app import create_app
from tests.web.test_routes import routes


@pytest.fixture
def t(tmp_path):
    t = SimpleNamespace(now=0)
    t.table = Table(Database(tmp_path / "table.sqlite"), limits=Limits(lambda: t.now))
    t.lobby, t.app = Lobby(t.table), create_app(t.table)
    t.gm, t.key = t.lobby.try_it("d6")
    t.code = t.table.view(t.gm, buttons=False).invitation
    t.ana, t.ben = (t.lobby.join(t.code, name, name)[0] for name in ("osric", "yara"))
    t.client = TestClient(t.app, follow_redirects=False)
    t.headers = {"Cookie": f"astragal_seat_{t.gm.id}={t.key}", "Authorization": f"Bearer {t.key}"}
    yield t
    t.table.database.close()


def use_up(pace, sender):
    with pytest.raises(TooFast):
        for _ in range(pace.burst + 1):
            pace.spend(sender)


def test_a_burst_is_allowed_and_then_a_steady_pace():
    now = 0
    pace = Pace("rolls", 3, 2, lambda: now)

    def allowed(tries):
        for done in range(tries):
            try:
                pace.spend("ana")
            except TooFast as refusal:
                return done, refusal.wait
        return tries, 0

    assert [allowed(9), allowed(9)] == [(3, 2), (0, 2)]
    now = 5
    assert allowed(9) == (2, 1)
    now = 1000
    assert allowed(9) == (3, 2)


def test_the_limiter_forgets_the_idle_before_the_busy(monkeypatch):
    monkeypatch.setattr(pacing, "MOST_REMEMBERED", 10)
    pace = Pace("rolls", 1, 1, lambda: 0)
    pace.spend("busy")
    for sender in range(100):
        pace.spend(str(sender))
        with pytest.raises(TooFast):
            pace.spend("busy")
    assert len(pace._rested) == 10


def test_a_seat_that_acts_too_fast_is_told_when_to_try_again(t):
    use_up(t.table.limits.acting, t.gm.id)
    say = {"action": "say", "inputs": {"text": "Again"}}
    replies = [t.client.post("/api/act", json=say, headers=t.headers)]
    for path in ("say?text=Again", "move", "renew", "tv"):
        replies.append(t.client.post(f"/seat/{t.gm.id}/{path}", headers=t.headers))
    for reply in replies:
        assert (reply.status_code, reply.headers["retry-after"]) == (429, "1")
        assert "too many actions in a row; wait 1 second, and try again." in reply.text
    assert t.table.search(t.gm, "Again") == ([], False)
    t.table.act(t.ana, Act("say", inputs={"text": "From the same address"}))
    t.now += 1
    assert t.client.post("/api/act", json=say, headers=t.headers).status_code == 200


def test_a_first_halt_is_never_refused_and_safety_is_counted_apart(t):
    post = t.table.act(t.ben, Act("say", inputs={"text": "Too far"}))
    use_up(t.table.limits.acting, t.ana.id)
    t.table.act(t.ana, Act("add_boundary", inputs={"topic": "Spiders"}))
    t.table.act(t.ana, Report(post))
    use_up(t.table.limits.safety, t.ana.id)
    for _ in range(2):
        t.table.act(t.ana, Act("Halt"))
        assert t.table.view(t.ben, buttons=False).scene.halted
        with pytest.raises(TooFast):
            t.table.act(t.ana, Act("halt"))
        t.table.act(t.ben, Act("resume", inputs={"how": "carry_on"}))


def by_code(t, method, path, code, client=None):
    given = {"code": code, "name": "Cy"}
    sent = {"json": given} if path.startswith("/api") else {"params": given}
    return (client or t.client).request(method, path.format(code=code), **sent).status_code


def test_wrong_codes_are_counted_on_every_route_that_takes_one(t):
    assert {by_code(t, "GET", "/join", t.code) for _ in range(61)} == {303}
    wrong = [by_code(t, *route, "WRONG234") for route in (routes("invited") * 9)[:61]]
    assert wrong == [404] * 60 + [429]
    assert {by_code(t, *route, t.code) for route in routes("invited")} == {429}
    assert by_code(t, "GET", "/join", t.code, TestClient(t.app, client=("192.0.2.1", 1))) == 200
    assert t.client.get(f"/seat/{t.gm.id}", headers=t.headers).status_code == 200


def test_wrong_links_are_counted_and_never_keep_out_a_right_one(t):
    use_up(t.table.limits.wrong_codes, "testclient")
    assert t.client.get("/host/wrong").status_code == 429
    assert t.client.post("/move/wrong").status_code == 429
    assert t.client.post("/api/campaigns", headers=t.headers).status_code == 429
    assert t.client.get(f"/host/{t.lobby.new_host_key()}").status_code == 303
    assert t.client.post(f"/move/{Passes(t.table).link(t.ana)}").status_code == 303


def test_joins_knocks_and_uploads_are_counted(t):
    use_up(t.table.limits.joining, "testclient")
    assert {by_code(t, *each, t.code) for each in routes("invited") if "POST" in each} == {429}
    use_up(t.table.limits.uploads, t.gm.id)
    assert t.client.post(f"/seat/{t.gm.id}/upload", headers=t.headers).status_code == 429


def test_a_seat_has_only_so_many_sockets(t, monkeypatch):
    monkeypatch.setattr(pacing, "MOST_SOCKETS", 2)

    def connect():
        return t.client.websocket_connect(f"/seat/{t.gm.id}/live?only=top", headers=dict(t.headers))

    for _ in range(2):
        with ExitStack() as stack:
            for _ in range(2):
                assert stack.enter_context(connect()).receive_text()
            with pytest.raises(WebSocketDisconnect) as closed:
                stack.enter_context(connect())
            assert closed.value.code == 1013


def test_a_ban_closes_a_socket_that_is_already_open(t):
    cy, key = t.lobby.join(t.code, "Cy")
    headers = {"Cookie": f"astragal_seat_{cy.id}={key}"}
    with t.client.websocket_connect(f"/seat/{cy.id}/live?only=story", headers=headers) as live:
        live.receive_text()
        t.table.act(t.gm, Moderate(cy.id, "ban"))
        t.table.act(t.gm, Act("say", inputs={"text": "Now that they have gone"}))
        with pytest.raises(WebSocketDisconnect):
            live.receive_text()


def test_watchers_cannot_take_the_players_room(t, monkeypatch):
    monkeypatch.setattr(capacity, "MOST_PLAYERS", 4)
    monkeypatch.setattr(capacity, "MOST_WATCHING", 1)
    t.lobby.watch(t.code)
    with pytest.raises(Refusal, match="has 1 watching screens"):
        t.lobby.watch(t.code)
    t.lobby.join(t.code, "Cy")
    with pytest.raises(Refusal, match="has 4 seats"):
        t.lobby.join(t.code, "Di")
    t.table.act(t.gm, Moderate(t.ben.id, "remove"))
    t.lobby.join(t.code, "Di")


def test_a_full_campaign_takes_nothing_new_and_plays_on(t, monkeypatch):
    clock = t.table.act(t.gm, Act("add_clock", inputs={"name": "Dawn"}))
    t.table.act(t.gm, Act("edit", "settings", {"field": "by_post", "value": "true"}))
    monkeypatch.setattr(capacity, "MOST_SCENES", 1)
    with pytest.raises(Refusal, match="has 1 scenes"):
        t.table.act(t.ana, Act("open_scene", inputs={"name": "Another"}))
    t.table.act(t.gm, Act("new_scene", inputs={"name": "Another"}))
    monkeypatch.setattr(capacity, "MOST_RECORDS", 1)
    with pytest.raises(Refusal, match="holds 1 characters, notes"):
        t.table.act(t.ana, WriteNote("One more"))
    t.table.act(t.gm, Undo(t.table.act(t.gm, Undo(clock))))
    t.table.act(t.ana, Act("halt"))
    t.table.act(t.ana, Act("add_boundary", inputs={"topic": "Spiders"}))
    monkeypatch.setattr(capacity, "MOST_ITEMS", 1)
    with pytest.raises(Refusal, match="list holds 1 things"):
        t.table.act(t.ana, Act("add_boundary", inputs={"topic": "Moths"}))


@pytest.mark.parametrize("limit", ["MOST_PAUSED", "MOST_PAUSED_EACH"])
def test_only_so_many_actions_can_wait_and_a_report_always_can(t, monkeypatch, limit):
    monkeypatch.setattr(capacity, limit, 1)
    t.table.dice = SimpleNamespace(face=lambda *_: 6, finish=lambda: None)
    attack = t.table.act(t.ana, Act("attack", inputs={"target": "yara"}))
    with pytest.raises(Refusal, match="actions wait for answers"):
        t.table.act(t.ana, Act("attack", inputs={"target": "yara"}))
    t.table.act(t.ben, Report(attack))
