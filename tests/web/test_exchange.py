"""Importing, exporting and printing from the page."""

import json
import re

import pytest

from tests.exchange.evenings import exported
from tests.web.browsing import LAPTOP, tap
from tests.web.test_http import Site

AS_A_FILE = {"Accept": "application/json"}


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path / "table.sqlite", "w5")
    site.ana, site.hosts = site.join("Ana", "mara"), {"Cookie": f"astragal_host={site.host}"}
    yield site
    site.table.database.close()


def test_only_the_host_exports_or_imports_a_whole_campaign(site):
    gm, cookie = site.cookie(site.gm)
    link = f"/export/{site.view(site.gm)['seat']['campaign']}"
    both = {"Cookie": f"{cookie['Cookie']}; {site.hosts['Cookie']}"}
    assert link in site.client.get(f"/seat/{gm}/exchange", headers=both).text
    assert link not in site.client.get(f"/seat/{gm}/exchange", headers=cookie).text
    assert site.client.get(link, headers=cookie).status_code == 403
    saved = site.client.get(link, headers=site.hosts)
    assert re.match(
        r'attachment; filename="the-spillway-[-\d]+\.json"', saved.headers["content-disposition"]
    )

    before = site.rows()
    assert site.client.post("/import", content=saved.content, headers=cookie).status_code == 403
    cut = site.client.post("/import", content=saved.content[:-9], headers=site.hosts | AS_A_FILE)
    assert "stops short" in cut.json()["error"]
    assert site.rows() == before
    done = site.client.post("/import", content=saved.content, headers=site.hosts | AS_A_FILE)
    assert "The Spillway (copy) is here" in done.json()["html"]


def test_a_character_is_previewed_and_then_imported_once(site):
    ana, cookie = site.cookie(site.ana)
    data = site.client.get(f"/seat/{ana}/export?character=mara", headers=cookie).json()
    data["character"]["name"] = "<i>Mara</i>"

    def send(content, **query):
        to = f"/seat/{ana}/import-character"
        return site.client.post(
            to, params=query, content=content, headers=cookie | AS_A_FILE
        ).json()

    before = site.rows()
    preview = send(json.dumps(data))["html"]
    assert "&lt;i&gt;Mara" in preview
    assert "the start page" in send(exported("w5"))["error"]
    assert "keep to 2 MB" in send(" " * 2_000_001)["error"]
    assert site.rows() == before
    key = re.search(r'name="confirm" value="(.*?)"', preview)[1]
    assert send(json.dumps(data), confirm=key) == send(json.dumps(data), confirm=key)
    assert len(site.view(site.ana)["seat"]["characters"]) == 2


def test_a_seat_prints_and_exports_only_its_own(site):
    ana, cookie = site.cookie(site.ana)
    for page in ("print", "export"):
        found = [
            site.client.get(f"/seat/{ana}/{page}?character={who}", headers=cookie).status_code
            for who in ("mara", "dez", "thug")
        ]
        assert found == [200, 404, 404]
        assert site.client.get(f"/seat/{ana}/{page}?character=mara").status_code == 403


def test_the_gm_prints_a_sheet_without_what_is_secret_from_its_player(tmp_path):
    site = Site(tmp_path / "table.sqlite", "below")
    for field, value in (("corruption", "1"), ("signs", "Cold hands")):
        edit = {"field": field, "value": value}
        assert site.post(site.gm, "act", action="edit", actor="jun", inputs=edit).is_success
    gm, cookie = site.cookie(site.gm)
    assert "Cold hands" in site.client.get(f"/seat/{gm}?actor=jun&cards=1", headers=cookie).text
    printed = site.client.get(f"/seat/{gm}/print?character=jun", headers=cookie).text
    assert "Jun Calloway" in printed
    assert "Cold hands" not in printed
    site.table.database.close()


def test_the_longest_sheets_are_imported_and_print_on_one_page(group):
    page = group.device(LAPTOP)
    for game in ("w5", "below"):
        page.goto(group.host_link)
        file = {"name": "saved.json", "mimeType": "application/json", "buffer": exported(game)}
        page.get_by_label("Import a campaign").set_input_files(file)
        tap(page.locator("[data-answer]"), "Continue")
        page.wait_for_url("**/seat/*")
        page.goto(
            f"{page.url}/print?character={json.loads(exported(game))['seats'][1]['characters'][0]}"
        )
        for paper in ("A4", "Letter"):
            assert re.findall(rb"/Count (\d+)", page.pdf(format=paper)) == [b"1"]
