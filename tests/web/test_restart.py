"""The real `astragal serve`, killed outright."""

import re
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from astragal.web.sockets import listen
from tests.web.browsing import NAME, Group, last_card, roll, tap


@contextmanager
def served(database, port):
    command = ["serve", "--port", str(port), "--database", str(database), "--no-browser"]
    command += ["--public-url", f"http://{NAME}:{port}"]
    with subprocess.Popen(
        [sys.executable, "-m", "astragal", *command], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            links = (re.search(r"http://\S+/host/\S+", out) for out in process.stdout)
            yield next(filter(None, links))[0]
        finally:
            process.kill()


def test_a_killed_server_asks_the_same_seat_the_same_question(browser, tmp_path):
    database = tmp_path / "table.sqlite"
    with listen("127.0.0.1", 0) as free:
        port = free.getsockname()[1]
    with served(database, port) as link:
        group = Group(browser, link)
        gm = group.try_it("Between Moons")
        ana = group.join("Ana", "Juniper")
        tap(gm, "House rules")
        gm.get_by_role("switch", name="real dice").click()
        expect(last_card(ana)).to_contain_text("Players may roll real dice")
        tap(ana, "Stand Between")
        ana.get_by_text("Use real dice").click()
        ana.get_by_label("The faces").fill("1 4")
        roll(ana)
        question = ana.locator("#ask")
        expect(question).to_contain_text("Ride the Tide?")
        asked = question.locator("form").get_attribute("id")

    expect(ana.locator("#offline")).to_be_visible()
    with served(database, port):
        expect(ana.locator("#offline")).to_be_hidden()
        ana.reload()
        assert question.locator("form").get_attribute("id") == asked
        expect(question).to_contain_text("Stand Between: 6: a miss, so far")
        ana.get_by_text("Use real dice").click()
        ana.get_by_label("The faces").fill("6")
        tap(ana, "Reroll the 1")
        expect(last_card(gm)).to_contain_text("11: a strong hit")
        expect(ana.locator("#top")).to_contain_text("Tide 1")
        assert gm.evaluate("window.neverReloaded")
        group.close()
    assert group.faults == []
