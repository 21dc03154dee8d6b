"""“Test this fight”, and its route for programs."""

import asyncio
import json
import re
from concurrent.futures import Future

import pytest
from playwright.sync_api import expect

from astragal.analysis.simulation import simulate
from astragal.errors import Refusal
from astragal.web import fights
from astragal.web.fights import Run, Simulator
from tests.analysis.test_simulation import brawl
from tests.web.browsing import PHONE, tap, tick
from tests.web.test_every_game import audit
from tests.web.test_http import Site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("fights") / "table.sqlite", "d6")
    site.ana = site.join("Ana", "osric")
    lurker = {"character": "hound", "name": "<i>Lurker", "hidden": True}
    site.post(site.gm, "act", action="add_character", inputs=lurker)
    yield site
    site.client.app.state.workers.shutdown(cancel_futures=True)
    site.table.database.close()


def panel(site, key, path="", form=None, seat_of=None):
    id = site.view(seat_of or key)["seat"]["id"]
    headers = {"Cookie": f"astragal_seat_{id}={key}", "Accept": "application/x-ndjson"}
    method = "GET" if form is None else "POST"
    return site.client.request(method, f"/seat/{id}/fight{path}", data=form, headers=headers)


def test_a_program_simulates_the_present_cast_and_nothing_changes(site):
    before = site.rows()
    found = site.post(site.gm, "simulate", fights=20, sample=True).json()
    assert [who["name"] for who in found["party"]] == ["Osric"]
    assert [who["name"] for who in found["foes"]] == [
        "<i>Lurker",
        "Gate Hound",
        "Sergeant Brack",
        "Tollkeeper",
    ]
    assert (
        site.post(site.gm, "simulate", fights=20, sample=True, seed=found["seed"]).json() == found
    )

    asked = {"party": ["yara"], "foes": {"tollkeeper": 2}, "choices": {"first": "foes"}}
    found = site.post(site.gm, "simulate", **asked, rulings={"base_hp": 0}).json()
    assert (found["exact"], found["choices"]["first"], len(found["foes"])) == (True, "foes", 2)
    assert site.rows() == before


def test_the_panel_streams_a_result_in_which_names_stay_text(site):
    before, form = site.rows(), panel(site, site.gm).text
    assert "&lt;i&gt;Lurker" in form
    counts = dict(re.findall(r'name="(count\.[^"]+)" value="(\d+)"', form))
    assert list(counts.values()) == ["1"] * 4
    lines = panel(site, site.gm, form={"party": "osric", **counts, "fights": 30, "seed": 4}).text
    html = json.loads(lines.splitlines()[-1])["html"]
    assert "&lt;i&gt;Lurker" in html
    assert "<i>" not in html + form
    assert "From 30 fights, seed 4." in html
    assert 'name="fights" value="300" data-seed="4"' in html
    assert site.rows() == before


def test_only_the_panels_first_answer_makes_do_with_fewer_fights(site, monkeypatch):
    def watched(fight, *_, enough, **__):
        seen.append([enough(played) for played in (100, 200)])
        return simulate(fight, 1, exact=False)

    seen, form = [], {"party": "osric", "foes": "hound"}
    monkeypatch.setattr(fights, "simulate", watched)
    monkeypatch.setattr(fights, "HURRY_AFTER", 3600)
    panel(site, site.gm, form=form)
    monkeypatch.setattr(fights, "HURRY_AFTER", -1)
    panel(site, site.gm, form=form)
    panel(site, site.gm, form=form | {"fights": 1000})
    site.post(site.gm, "simulate")
    assert seen == [[False, False], [False, True], [False, False], [False, False]]


def test_only_the_gm_may_simulate(site):
    staff = site.join("Sam", "yara")
    sam = site.view(staff)["seat"]["id"]
    assert site.post(site.gm, "moderate", seat=sam, how="staff").status_code == 200
    stranger = site.post(site.host, "campaigns", game="d6").json()["key"]
    form = {"party": "osric", "foes": "hound"}
    replies = [site.post(key, "simulate") for key in (site.ana, staff, site.host, "")]
    for key, seat in ((site.ana, None), (staff, None), (site.ana, site.gm), (stranger, site.gm)):
        replies += [panel(site, key, path, None, seat) for path in ("", "/picked")]
        replies.append(panel(site, key, "", form, seat))
    assert {reply.status_code for reply in replies} == {403}
    assert not any("Lurker" in reply.text for reply in replies)
    assert site.post(stranger, "simulate", foes=["<i>Lurker"]).status_code == 404
    id, cookie = site.cookie(site.ana)
    assert "/fight" not in site.client.get(f"/seat/{id}", headers=cookie).text


@pytest.mark.parametrize(
    ("asked", "status", "words"),
    [
        ({"fights": 100_001}, 400, "1 to 100000"),
        ({"foes": "hound"}, 400, "cannot be read"),
        ({"foes": {"hound": 99}}, 400, "0 to 20"),
        ({"choices": {"party": ["osric"]}}, 400, "as a side"),
        ({"choices": {"aim": None}}, 404, "choose spread or focus"),
        ({"rulings": {"base_hp": []}}, 400, "whole number"),
        ({"scene": "nowhere"}, 404, "no such scene"),
    ],
)
def test_bad_requests_are_refused(site, asked, status, words):
    reply = site.post(site.gm, "simulate", **asked)
    assert reply.status_code == status
    assert words in reply.json()["error"]


def test_leaving_or_beginning_another_run_stops_the_work():
    class Stuck:
        count = 1

        def submit(self, _):
            futures.append(Future())
            return futures[-1]

    async def begun(seat):
        steps, first = simulator.follow(seat, Run(brawl([1], [1]), 5000, 1, False)), len(futures)
        while await anext(steps) == 0 and len(futures) < first + 11:
            pass
        return steps, futures[first:]

    async def play():
        (first, stopped), (other, going) = await begun("gm"), await begun("another table’s")
        second, _ = await begun("gm")
        with pytest.raises(Refusal, match="one at a time"):
            async for _ in first:
                pass
        assert all(future.cancelled() for future in stopped)
        assert not any(future.cancelled() for future in going)
        await second.aclose()
        await other.aclose()

    futures, simulator = [], Simulator(Stuck())
    asyncio.run(play())
    assert len(futures) == 33
    assert all(future.cancelled() for future in futures)


def test_a_gm_tests_a_fight_on_a_phone(group):
    gm = group.try_it("The d6 system", PHONE)
    tap(gm.locator("#now"), "Test this fight")
    found, problem = gm.locator("#fight-found"), gm.locator("#fight-problem")
    gm.get_by_label("Who goes first").select_option("The foes")
    expect(gm.locator("#fight-stated")).to_contain_text("The foes go first.")
    for name in ("Tamsin", "Yara", "Fennel", "Ansel", "Hild", "Osric"):
        tick(gm, name)
    expect(problem).to_contain_text("No one is in the party")
    faults = audit(gm, "picking")
    tick(gm, "Osric")
    tick(gm, "Yara")
    tap(gm, "Gate Hound: more")
    tap(gm, "Play it out")
    expect(found).to_contain_text(re.compile(r"From (1,0|[2-9])00 fights"))
    expect(found).to_contain_text("Gate Hound 2")
    expect(problem).to_be_hidden()
    faults += audit(gm, "the result")

    # So many that no machine could finish before the tap on Cancel.
    gm.get_by_role("button", name="Play more fights").evaluate("more => more.value = 100000")
    with gm.expect_event("requestfailed", lambda request: request.method == "POST"):
        tap(gm, "Play more fights")
        expect(gm.locator("#fight-progress")).to_have_attribute("value", re.compile(r"0\.\d"))
        tap(gm, "Cancel")
    expect(found).to_contain_text(re.compile(r"From (1,0|[2-9])00 fights"))

    tap(gm, "Change the fight")
    for name in ("Gate Hound", "Sergeant Brack"):
        gm.get_by_role("spinbutton", name=name).fill("0")
    gm.keyboard.press("Enter")
    expect(found).to_contain_text("These chances are exact")
    assert not faults, "\n".join(faults)
