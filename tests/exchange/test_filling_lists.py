"""An import is one action, by someone who could have typed it, and a failed one changes nothing."""

import pytest

from astragal import Refusal
from astragal.errors import NotAllowed
from astragal.exchange.campaigns import import_campaign
from astragal.exchange.exports import campaign_file
from astragal.exchange.list_imports import find_list, lists_for, preview_copy
from astragal.exchange.opening import open_export
from astragal.rules import Character
from astragal.table import Act, Moderate, Undo, to_json
from astragal.table.shelves import shelves
from tests.exchange.listing import Importing
from tests.toy_game import GAME as TOY

FOES = b"Name,Strength,Perks,Items\nCave Troll,6,thick hide,Club\nBat,1,,"


@pytest.fixture
def d6():
    return Importing("d6")


def test_foes_go_to_the_library_unseen_and_can_be_played(d6):
    ana = d6.join("Ana", "osric")
    seen = to_json(d6.table.view(ana))
    d6.fill("foes", FOES)
    assert to_json(d6.table.view(ana)) == seen
    d6.table.act(d6.gm, Act("add_character", inputs={"character": "Cave Troll, from your library"}))
    [troll] = [
        r for r in d6.records.values() if isinstance(r, Character) and r.name == "Cave Troll"
    ]
    # 4, twice its Constitution of 1, and the shop's Thick Hide.
    assert (troll.foe, troll.build(d6.records["catalog"]).full_hp(d6.records["rulings"])) == (
        True,
        9,
    )


@pytest.mark.parametrize(
    ("name", "into"), [("foes", None), ("perks", None), ("own-items", "osric")]
)
def test_one_undo_takes_it_all_back(d6, name, into):
    d6.fill(name, "First", into)
    before = d6.records
    action = d6.fill(
        name, b"Name,Price,Strength\nFirst,2,2\nSecond,3,3\nThird,4,4", into, replace=True
    )
    assert d6.records != before
    assert d6.table.card(d6.gm, action).lines[0].text.endswith("2 added and 1 replaced.")
    d6.table.act(d6.gm, Undo(action))
    assert d6.records == before


def test_a_name_that_is_there_is_kept_unless_replaced(d6):
    rename = {"field": "perks", "item": "Bully", "its": "name", "value": "Brute"}
    d6.table.act(d6.gm, Act("edit", "catalog", rename))
    data = b"Name,Price\nBRUTE,7\nBully,1"
    assert [row.fate for row in d6.preview("perks", data).rows] == ["differs", "new"]

    def prices():
        return {p.key: (p.name, p.price) for p in d6.records["catalog"].perks if p.name[0] == "B"}

    d6.fill("perks", data)
    assert prices() == {"Bully": ("Brute", 2), "Bully-2": ("Bully", 1)}
    d6.fill("perks", data, replace=True)
    assert prices() == {"Bully": ("Brute", 7), "Bully-2": ("Bully", 1)}
    assert [row.fate for row in d6.preview("perks", data).rows] == ["same", "same"]


def test_a_preview_or_a_failed_import_changes_nothing(d6):
    before = d6.stored()
    d6.preview("foes", FOES)
    for name, data, message in (
        ("foes", FOES + b"\nDragon,99,,", "Row 4: Strength"),
        ("perks", "\n".join(f"Perk {n}" for n in range(200)), "There is room for 19. more"),
        ("perks", "Bully", "nothing to import"),
        ("perkz", "Quick", "did you mean perks"),
        ("own-items", "Rope", "name .*Osric"),
    ):
        with pytest.raises(Refusal, match=message):
            d6.fill(name, data)
    assert d6.stored() == before


def test_a_player_fills_only_what_they_could_correct(d6):
    ana = d6.join("Ana", "osric")
    offered = {shelf.key: list(titles) for shelf, titles in lists_for(d6.table, ana)}
    assert offered == {key: ["osric"] for key in ("other-stats", "own-perks", "own-items")}
    for name, into in (("foes", None), ("perks", None), ("own-items", "yara")):
        request = d6.preview(name, "Rope", into).request(False)
        with pytest.raises(NotAllowed):
            d6.table.act(ana, request)
    before = d6.records
    d6.table.act(ana, Undo(d6.fill("own-items", "Kazoo", seat=ana)))
    assert d6.records == before

    d6.table.act(d6.gm, Act("edit", "settings", {"field": "review", "value": "true"}))
    with pytest.raises(NotAllowed, match="staff approve"):
        d6.fill("own-items", "Kazoo", seat=ana)
    d6.table.act(d6.gm, Moderate(ana.id, "mute"))
    with pytest.raises(NotAllowed, match="muted"):
        d6.fill("own-items", "Kazoo", seat=ana)


def test_copying_takes_the_library_and_the_foes_on_the_table(d6):
    other = Importing("d6", d6.table)
    other.fill("foes", FOES)
    place = find_list(d6.table, d6.gm, "foes")
    d6.table.act(d6.gm, preview_copy(d6.table, place, other.gm).request(False))
    assert d6.library["Cave Troll"] == other.library["Cave Troll"]
    assert (len(d6.library), d6.library["Sergeant Brack"].strength) == (5, 4)

    with pytest.raises(NotAllowed, match="Only its GM"):
        preview_copy(d6.table, place, other.join("Ana", "osric"))
    with pytest.raises(Refusal, match="plays Werewolf 5e"):
        preview_copy(d6.table, place, Importing("w5", d6.table).gm)


def test_a_campaign_with_imports_can_be_exported_and_imported(d6):
    d6.fill("foes", FOES)
    d6.fill("perks", "Quick: first, always")
    again = import_campaign(d6.table, open_export(campaign_file(d6.table, d6.gm.campaign).data))
    with d6.table.reading(again.id) as campaign:
        records = campaign.records
    assert records == d6.records


def test_a_game_that_declares_nothing_has_lists_too():
    assert "foes" in shelves(TOY)
