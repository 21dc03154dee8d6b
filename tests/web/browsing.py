"""A served table, and people at it with real browsers."""

import os
import shutil
import threading
import time
from contextlib import contextmanager
from unittest.mock import patch

from playwright.sync_api import expect

from astragal.table import Database, Lobby, Table
from astragal.table.pacing import Limits
from astragal.web.server import server
from astragal.web.sockets import listen

# A plain-HTTP name is not a secure context, as on a phone. localhost would hide that.
NAME = "table.test"
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
LAPTOP = {"viewport": {"width": 1440, "height": 900}}
FLAGS = [
    f"--host-resolver-rules=MAP {NAME} 127.0.0.1, MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
]

expect.set_options(timeout=15_000)


def chromium():
    # The shell has no windows of its own to draw, so it is much the quickest.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


class LoadedDice:
    def __init__(self):
        self.faces = []

    def load(self, *faces):
        self.faces += faces

    def face(self, low, high):
        assert low <= self.faces[0] <= high
        return self.faces.pop(0)

    def finish(self):
        pass


@contextmanager
def serving(path, port=0):
    """Gives the host's link and the table's dice."""
    table = Table(Database(path), dice=LoadedDice(), limits=Limits())
    called = patch("astragal.web.doors.own_names", lambda: {NAME})
    with called, listen("127.0.0.1", port) as listener:
        port = listener.getsockname()[1]
        running = server(table, listener, [])
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        while thread.is_alive() and not running.started:
            time.sleep(0.01)
        try:
            yield f"http://{NAME}:{port}/host/{Lobby(table).new_host_key()}", table.dice
        finally:
            running.should_exit = True
            thread.join()
            table.database.close()


class Group:
    """Each person has a browser of their own. `faults` gathers their scripts' errors, breaches
    of the content security policy, server faults and requests to any other site."""

    def __init__(self, browser, host_link, dice=None):
        self.browser, self.host_link, self.dice = browser, host_link, dice
        self.pages, self.faults = [], []

    def device(self, kind):
        page = self.browser.new_context(**kind, reduced_motion="reduce").new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda m: "Content Security" in m.text and self.faults.append(m.text))
        page.on("response", lambda r: r.status >= 500 and self.faults.append(r.url))
        page.on("request", lambda r: f"//{NAME}:" in r.url or self.faults.append(r.url))
        self.pages.append(page)
        return page

    def try_it(self, game, device=LAPTOP):
        gm = self.device(device)
        gm.goto(self.host_link)
        gm.get_by_role("article", name=game).get_by_role("button", name="Try it").click()
        return self.seated_as_gm(gm)

    def seated_as_gm(self, gm):
        seated(gm)
        tap(gm, "Invite")
        self.invitation = gm.get_by_label("Invitation link").input_value()
        gm.keyboard.press("Escape")
        return gm

    def join(self, name, character, device=PHONE):
        page = self.device(device)
        page.goto(self.invitation)
        page.get_by_label("Your name").fill(name)
        tap(page, character)
        return seated(page)

    def look(self, page, name):
        """Saves a picture in the folder that ASTRAGAL_PICTURES names, if it is set."""
        if folder := os.environ.get("ASTRAGAL_PICTURES"):
            page.wait_for_timeout(600)
            page.screenshot(path=f"{folder}/{name}.png")

    def close(self):
        for number, page in enumerate(self.pages):
            for tab in page.context.pages:
                self.look(tab, f"last-{number}")
            page.context.close()


def seated(page):
    page.wait_for_selector("body[data-live]")
    page.evaluate("window.neverReloaded = true")
    return page


def tap(place, name):
    place.get_by_role("button", name=name).first.click()


def tick(page, label):
    """A chip or a segment in the open form."""
    page.locator("#panel label", has_text=label).first.click()


def unfold(page, name):
    page.locator("details.fold:not([open]) > summary", has_text=name).first.click()


def choose(page, label, option):
    """In the open form, whether it shows a menu, chips or segments."""
    control = page.locator("#panel").get_by_label(label, exact=True).last
    if control.evaluate("control => control.tagName") == "SELECT":
        control.select_option(label=option)
    else:
        control.locator("label", has_text=option).first.click()


def answer(page, name):
    tap(page.locator("#ask, .call"), name)


def roll(page):
    """The open form's main button, whatever it says."""
    page.locator("#go").click()
    expect(page.locator("#panel")).to_be_empty()


def last_card(page):
    return page.locator("#story article").last
