"""Odds reach a page after its buttons, and hold up nothing. No test here depends on a time."""

import asyncio
import pickle
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from threading import Event, Semaphore

import pytest
from playwright.sync_api import expect

from astragal.table import reckoner, reckoning
from astragal.table.reckoning import Job
from tests.web.browsing import roll, tap
from tests.web.test_http import Site, bearer

MORE_THAN_THE_SERVERS_THREADS = 45
FOR_EVER = 60


def forget_odds():
    reckoning._memory.cache_clear()
    reckoning._recent.cache_clear()
    reckoning._lent.cache_clear()


@pytest.fixture
def gate(monkeypatch):
    """All odds are stuck until it is set."""
    gate, result = Event(), Job.result

    def stuck(job, *budget):
        assert gate.wait(FOR_EVER)
        return result(job, *budget)

    forget_odds()
    monkeypatch.setattr(Job, "result", stuck)
    yield gate
    gate.set()


@pytest.fixture
def ship(tmp_path):
    site = Site(tmp_path / "table.sqlite", "mommyship")
    site.ana = site.join("Ana", "imre")
    with site.client:
        yield site


def until(live, text):
    while text not in (message := live.receive_text()):
        pass
    return message


def test_a_roll_and_an_answer_go_through_while_all_odds_are_stuck(ship, gate, monkeypatch):
    waiting, result = Semaphore(0), reckoner.Reckoner.result

    def counted(self, job):
        waiting.release()
        return result(self, job)

    monkeypatch.setattr(reckoner.Reckoner, "result", counted)
    id = ship.client.get("/api/view?odds=false", headers=bearer(ship.ana)).json()["seat"]["id"]
    cookie, seat = {"Cookie": f"astragal_seat_{id}={ship.ana}"}, f"/seat/{id}"
    form = {"action": "check", "actor": "imre", "in.stat": "fear"}

    def get(path):
        return ship.client.get(seat + path, params=form, headers=cookie).text

    with ThreadPoolExecutor(MORE_THAN_THE_SERVERS_THREADS) as phones:
        odds = [phones.submit(get, "/odds") for _ in range(MORE_THAN_THE_SERVERS_THREADS)]
        assert all(waiting.acquire(timeout=FOR_EVER) for _ in odds)
        with ship.client.websocket_connect(f"{seat}/live", headers=cookie) as live:
            assert "Fear Save" in get("") and "Fear Save" in live.receive_text()
            assert "Roll under 35" in get("/preview")
            ship.post(ship.gm, "act", action="call_for_roll", inputs={"who": ["imre"]})
            assert "%</b>" not in until(live, 'name="answer" value="none"')
            view = ship.client.get("/api/view?odds=false", headers=bearer(ship.ana)).json()
            ship.post(
                ship.gm,
                "act",
                action="edit",
                actor="settings",
                inputs={"field": "real_dice", "value": "true"},
            )
            answer = {"question": view["questions"][0]["id"], "answer": "none", "dice": "12"}
            assert ship.client.post(f"{seat}/answer", data=answer, headers=cookie).is_success
            until(live, "12 is under 35")
            rolled = ship.client.post(f"{seat}/act", data=form | {"dice": "21"}, headers=cookie)
            assert rolled.is_success
            assert 'class="chance"' not in until(live, "21 is under 35")
            assert not any(each.done() for each in odds)

            gate.set()
            assert "35%" in until(live, 'class="chance"')
        assert all("Critical Success" in each.result() for each in odds)


def test_a_worker_gives_the_heavy_odds_and_is_sent_no_secret(ship, monkeypatch):
    foe = next(
        r for r in ship.view(ship.gm)["records"].values() if r.get("foe") and not r["hidden"]
    )
    secret = {"field": "notes", "value": "It fears bells"}
    assert ship.post(ship.gm, "act", action="edit", actor=foe["id"], inputs=secret).is_success
    workers, sent = ship.client.app.state.workers, []
    submit = workers.submit
    monkeypatch.setattr(workers, "submit", lambda f: sent.append(pickle.dumps(f)) or submit(f))
    monkeypatch.setattr(reckoner, "QUICK", 0)

    odds = ship.post(ship.ana, "odds", action="check", inputs={"stat": "fear"}).json()
    # Doubles from 44 to 99 are Critical Failures, and Stress is then 8 against a d20.
    panic = Fraction(6, 100) * Fraction(8, 20)
    assert odds["cases"][0]["success"] == "7/20"
    assert (odds["consequences"][0]["text"], odds["consequences"][0]["chance"]) == (
        "Panic",
        str(panic),
    )
    (job,) = sent
    assert foe["name"].encode() in job and b"It fears bells" not in job


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({}, 400, "send one of the two"),
        ({"action": "check", "question": "x"}, 400, "send one of the two"),
        ({"question": "x"}, 404, "not open for you"),
        ({"action": "check", "inputs": {"stat": "luck"}}, 400, "luck"),
        ({"action": "check", "actor": "odile"}, 403, "not yours to play"),
    ],
)
def test_odds_of_nothing_are_refused(ship, body, status, words):
    refused = ship.post(ship.ana, "odds", **body)
    assert (refused.status_code, words in refused.text) == (status, True)


def test_late_advice_picks_the_best_dice_unless_some_are_picked_already(group, gate):
    group.try_it("Werewolf")
    ana, ben = group.join("Ana", "Mara"), group.join("Ben", "Dez")
    for page, skill, faces in ((ana, "Athletics", (7, 4, 2, 8, 6, 3)), (ben, "Larceny", None)):
        tap(page, skill)
        count = int(page.locator("#go").inner_text().split()[1])
        group.dice.load(*(faces or (4, *[3] * (count - 1))))
        page.get_by_label("Difficulty").select_option("4")
        roll(page)
    ben.locator("#ask").get_by_role("img", name="4,").click()
    expect(ben.get_by_role("button", name="Reroll 1 die")).to_be_enabled()

    gate.set()
    expect(ana.get_by_role("button", name="Reroll 3 dice")).to_be_enabled()
    expect(ana.locator("#ask")).to_contain_text("Best gives the highest chance of “Win”")
    # Three successes are kept, so the fourth comes unless all three dice fail.
    expect(ana.locator("#ask .legend")).to_contain_text("13%Failure")
    expect(ben.locator("#ask")).to_contain_text("Best gives")
    expect(ben.locator("#ask input[name=pick]:checked")).to_have_count(1)


def test_a_fault_in_the_odds_leaves_the_buttons(ship, monkeypatch, caplog):
    monkeypatch.setattr(Job, "result", lambda *_: 1 // 0)
    forget_odds()
    buttons = ship.view(ship.ana)["buttons"]
    assert buttons and not any(button["forecast"] for button in buttons)
    assert "ZeroDivisionError" in caplog.text


def test_heavy_odds_are_given_up_when_whoever_asked_goes_away(ship, monkeypatch):
    heavy, begun, given_up = Future(), Event(), Event()
    heavy.add_done_callback(lambda _: given_up.set())
    workers = ship.client.app.state.workers
    monkeypatch.setattr(workers, "submit", lambda _: begun.set() or heavy)
    monkeypatch.setattr(reckoner, "QUICK", 0)
    forget_odds()
    body = [b'{"action": "check", "inputs": {"stat": "fear"}}']

    async def receive():
        if body:
            return {"type": "http.request", "body": body.pop()}
        await asyncio.to_thread(begun.wait, FOR_EVER)
        return {"type": "http.disconnect"}

    async def send(_):
        pass

    headers = [(b"authorization", f"Bearer {ship.ana}".encode()), (b"host", b"localhost")]
    scope = {"type": "http", "method": "POST", "path": "/api/odds", "query_string": b""}
    ship.client.portal.call(ship.client.app, scope | {"headers": headers}, receive, send)
    assert given_up.wait(FOR_EVER) and heavy.cancelled()
