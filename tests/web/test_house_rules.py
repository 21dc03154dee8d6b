"""House rules on the page."""

import re

import pytest
from playwright.sync_api import expect

from astragal.rules.fields import item_kinds
from astragal.rules.game import installed_games
from tests.web.browsing import PHONE, last_card, tap
from tests.web.test_http import Site

HOSTILE = "<b>{{7*7}} {0.real} %s"


def test_a_gm_changes_a_table_saves_it_and_loads_it_elsewhere(group, tmp_path):
    gm = group.try_it("Mommyship")
    dialog = gm.locator("#dialog")
    tap(gm, "House rules")
    group.look(gm, "house-rulings")
    tap(dialog, "Tables")
    group.look(gm, "house-tables")
    tap(dialog, "Death Save")
    gm.get_by_label("Comatose: d10").fill("3-7")
    tap(dialog, "Save the numbers")
    expect(gm.locator("#toast")).to_contain_text("“Comatose” and “Dead” are both on 5")
    gm.get_by_label("Dead: d10").fill("8-9")
    tap(dialog, "Save the numbers")
    expect(last_card(gm)).to_contain_text("Comatose: Faces 3-4 → 3-7")
    group.look(gm, "house-table")
    tap(dialog, "Comatose")
    expect(dialog.get_by_role("heading")).to_be_focused()
    gm.get_by_label("Name", exact=True).fill(HOSTILE)
    gm.get_by_label("Maximum Health lost").fill("1d5")
    group.look(gm, "house-row")
    tap(dialog, "Save")
    expect(dialog.get_by_role("button", name=HOSTILE)).to_contain_text("Health lost: 1d5")
    tap(dialog, "Tables")
    tap(dialog, "Rulings")
    gm.get_by_role("link", name="Save or load").click()
    with gm.expect_download() as saved:
        gm.get_by_role("link", name="Save house rules").click()
    saved.value.save_as(file := tmp_path / "ours.toml")

    other = group.try_it("Mommyship", PHONE)
    table = other.url.partition("?")[0]
    other.goto(f"{table}/exchange")
    other.get_by_label("Load house rules").set_input_files(file)
    expect(other.locator("#house-rules")).to_contain_text("Dead: Faces 5-9 → 8-9")
    group.look(other, "house-loading")
    why = f"fetch('{table}/why?rule=MS-36').then((reply) => reply.text())"
    assert "3-7" not in other.evaluate(why)
    tap(other, "Load these house rules")
    expect(other.locator("#house-rules")).to_contain_text("Loaded.")
    assert "<td>3-7</td><td>&lt;b&gt;{{7*7}} {0.real} %s</td>" in other.evaluate(why)


@pytest.mark.parametrize("game", installed_games(), ids=lambda game: game.id)
def test_every_table_and_kind_of_row_has_its_form(game, tmp_path):
    site = Site(tmp_path / "table.sqlite", game.id)
    id, cookie = site.cookie(site.gm)
    for table in game.tables:
        for field in item_kinds(type(table.usual)):
            for row in getattr(table.usual, field)[:1] if field not in table.fixed else ():
                query = {"table": table.id, "list": field, "row": row.key}
                page = site.client.get(f"/seat/{id}/house", params=query, headers=cookie)
                named = {*re.findall(r'name="(?:in|many)\.(\w+)"', page.text)}
                assert named == table.fields(row).keys() - {"faces"}
        page = site.client.get(f"/seat/{id}/house?table={table.id}", headers=cookie)
        assert page.status_code == 200


def test_a_failed_load_changes_nothing_and_players_cannot_load(tmp_path):
    site = Site(tmp_path / "table.sqlite", "mommyship")
    player = site.join("Ana", "")
    before = site.rows()

    def load(key, text):
        id, cookie = site.cookie(key)
        headers = cookie | {"Accept": "application/json"}
        return site.client.post(f"/seat/{id}/house/load?confirmed=1", content=text, headers=headers)

    good = 'game = "mommyship"\nrulings.pamphlets = 5\n'
    assert "did you mean Vest" in load(site.gm, good + "tables.armor.Vets.ap = 1").json()["error"]
    assert load(site.gm, good + "#" * 1_000_000).status_code == 400
    assert load(player, good).status_code == 403
    assert site.rows() == before
    assert load(site.gm, good).status_code == 200 and site.rows() != before
