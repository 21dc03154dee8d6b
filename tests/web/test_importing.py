"""Importing lists and other programs' characters from the page."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.exchange.listing import workbook
from tests.web.browsing import PHONE, seated, tap
from tests.web.test_http import Site

FOREIGN = Path(__file__).parents[1] / "exchange" / "foreign"


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path / "table.sqlite", "w5")
    site.ana = site.join("Ana", "mara")
    yield site
    site.table.database.close()


def send(site, key, path, content=b"", /, also="", **query):
    id, cookie = site.cookie(key)
    headers = {"Cookie": f"{cookie['Cookie']}; {also}", "Accept": "application/json"}
    to = f"/seat/{id}/{path}"
    return site.client.post(to, params=query, content=content, headers=headers).json()


def field(html, name):
    return re.search(rf'name="{name}" value="(.*?)"', html)[1]


def test_only_what_was_previewed_and_ticked_is_imported_and_only_once(site):
    def read(text, **query):
        return send(site, site.ana, "import-list/read", text, list="gear", **query)

    before = site.rows()
    html = read("Kazoo <b>\nDrum\nGong")["html"]
    assert "Kazoo &lt;b&gt;" in html
    go = {"go": "keep", "pick": [0, 2], "digest": field(html, "digest"), "key": field(html, "key")}
    assert "has changed since" in read("Anvil\nDrum\nGong", **go)["html"]
    assert site.rows() == before
    assert "go" in read("Kazoo <b>\nDrum\nGong", **go)
    after = site.view(site.ana)["story"]
    assert "go" in read("Kazoo <b>\nDrum\nGong", **go)
    assert site.view(site.ana)["story"] == after
    gear = site.view(site.ana)["records"]["mara"]["gear"]
    assert [item["name"] for item in gear[-2:]] == ["Kazoo <b>", "Gong"]


def test_a_campaign_is_copied_only_by_its_gm_or_the_host(site):
    made = site.post(site.host, "campaigns", game="w5", name="The Secret One").json()
    source = site.view(made["key"])["seat"]["campaign"]
    site.post(made["key"], "act", action="make_npc", inputs={"name": "Mole", "hidden": True})
    player = site.post("", "join", code=made["invitation"], name="Gus").json()["key"]
    gm, cookie = site.cookie(site.gm)
    for also, may in (
        ("", False),
        (site.cookie(player)[1]["Cookie"], False),
        (site.cookie(made["key"])[1]["Cookie"], True),
        (f"astragal_host={site.host}", True),
    ):
        headers = {"Cookie": f"{cookie['Cookie']}; {also}"}
        page = site.client.get(f"/seat/{gm}/import-list?list=foes", headers=headers).text
        answer = send(site, site.gm, "import-list/read", also=also, list="foes", source=source)
        assert (source in page, "Mole" in str(answer)) == (may, may)


def test_a_foreign_character_is_one_action_for_whoever_may_bring_one(site):
    data, before = (FOREIGN / "garou.json").read_bytes(), site.rows()
    html = send(site, site.ana, "import-character", data)["html"]
    assert "skills.sailing: 2" in html
    assert site.rows() == before
    records = site.view(site.gm)["records"]
    go = {name: field(html, name) for name in ("confirm", "digest")}
    assert "go" in send(site, site.ana, "import-character", data, **go)
    view = site.view(site.ana)
    assert view["records"][view["seat"]["characters"][1]]["name"] == "Maeve Ashdown"
    assert "harbour master" not in str(site.view(site.join("Ben", "dez")))
    site.post(site.gm, "undo", action=view["story"][-1]["id"])
    assert site.view(site.gm)["records"].keys() == records.keys()

    review = {"field": "review", "value": "true"}
    site.post(site.gm, "act", action="edit", actor="settings", inputs=review)
    assert "need approval" in send(site, site.ana, "import-character", data, **go)["error"]


def test_on_a_phone(group):
    gm = group.device(PHONE)
    gm.goto(group.host_link)
    gm.get_by_role("article", name="Mommyship").get_by_role("button", name="Try it").click()
    exchange = seated(gm).url.partition("?")[0] + "/exchange"
    gm.goto(exchange)
    group.look(gm, "exchange")
    gm.get_by_role("link", name="Foes").click()
    group.look(gm, "list")
    rows = [["Name", "Combat", "Health", "Attack", "Damage", "Page"]]
    rows += [["Vent Thing", 55, 30, "Barbed tail", "2d10", 4], ["Hull Leech", 20, 8]]
    file = {"name": "foes.xlsx", "mimeType": "application/zip", "buffer": workbook(S=rows)}
    gm.locator("[type=file]").set_input_files(file)
    gm.get_by_role("checkbox", name="Hull Leech").uncheck()
    group.look(gm, "list-preview")
    tap(gm, "Import")
    expect(gm.locator("#story")).to_contain_text("Your library of foes: 1 added.")

    gm.goto(exchange)
    gm.get_by_role("link", name="Type in").click()
    gm.get_by_label("Name", exact=True).fill("Zix")
    gm.get_by_label("Savvy").fill("48")
    group.look(gm, "typing")
    tap(gm, "Preview")
    expect(gm.locator("dl")).to_contain_text("Savvy48")
    group.look(gm, "typed")
    tap(gm, "Bring to the table")
    expect(gm.locator("#story")).to_contain_text("Zix")
