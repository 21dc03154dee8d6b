"""What a table writes for itself. Players act as the pack's sheet."""

import pytest

from astragal.errors import Refusal
from astragal.games.moons import GAME
from astragal.games.moons.boxes import BOXES
from astragal.games.moons.creation import CREATION
from astragal.table import Act
from tests.games.moons.tables import COSTLY, STRONG, buttons, dice_for, pack, roll

LENS = {
    "name": "Heat lens",
    "purpose": "Eyes. See warmth.",
    "rating": "fur",
    "strengths": ["discreet"],
    "flaws": ["itches", "loud"],
    "tells": "Red pupils",
    "question": "Who ground it?",
}
MOLE = {"animal": "Mole", "move": "Dig", "text": "Go under", "tells": "Squints", "question": "Why?"}


def write(table, action, actor="pack", **inputs):
    table.table.act(table.seat("ada"), Act(action, actor, inputs))


def test_every_box_is_shown_as_a_ruling_of_its_own():
    rules = [box.rule for box in BOXES.values()]
    assert len(set(rules)) == len(rules) == 22
    assert all(GAME.reference[rule].ruling for rule in rules)


def test_mo_r9_a_player_rewrites_a_moves_text_stat_and_options_and_can_restore_them():
    table = pack(true=1)
    write(table, "rewrite_move", move="hunt")
    for field, value in {"costly_hit": "Found, <b>barely</b>.", "stat": "true"}.items():
        write(table, "edit", "box-hunt", field=field, value=value)
    write(table, "remove_item", "box-hunt", field="options", item="late")
    write(table, "add_item", "box-hunt", field="options", name="Your blood is up")
    write(
        table,
        "edit",
        "box-hunt",
        field="options",
        item="Your blood is up",
        its="effect",
        value="tide",
    )
    roll(table, "ada", "hunt", [3, 3])
    assert set(table.options("ada")) == {"noticed", "placed", "Your blood is up"}
    table.answer("ada", "Your blood is up")
    assert ("Found, <b>barely</b>." in table.told(), table["ada"].tide) == (True, 1)

    write(table, "restore_move", move="hunt")
    roll(table, "ada", "hunt", COSTLY)
    assert set(table.options("ada")) == {"late", "noticed", "placed"}


def test_mo_r1_a_move_can_be_given_options_for_the_world_or_lose_them_all():
    table = pack()
    for move in ("act_under_pressure", "unleash"):
        write(table, "rewrite_move", move=move)
    for name in ("Slow", "Loud"):
        write(table, "add_item", "box-act_under_pressure", field="options", name=name)
    table.edit("box-act_under_pressure", costly_hit_picks=1, world_picks="costly_hit")
    for option in BOXES["unleash"].options:
        write(table, "remove_item", "box-unleash", field="options", item=option.key)
    table.act("ada", "unleash", dice=STRONG)
    assert table.waiting_for == []
    roll(table, "ada", "act_under_pressure", COSTLY, stat="sly")
    assert set(table.options("gm")) == {"Slow", "Loud"}


def test_mo_85_a_written_anima_can_be_picked_and_changes_no_stat():
    table = pack(CREATION.draft("new"))
    write(table, "write_anima", **MOLE, helps="hunt")
    table.act("new", "pick_anima", anima="Mole")
    table.act("new", "allow")
    new = table["new"]
    assert (new.anima, new.tells, new.keen) == ("Mole", "Squints", 0)
    assert dice_for(table, "hunt", "new", using=["own:Dig"]) == "2d6 + 1"


def test_mo_101_mo_102_a_written_implant_works_through_its_adjustment():
    table = pack()
    write(table, "write_implant", **LENS, adjustment="one_more", helps="read_the_room")
    table.act("ada", "get_implant", model="Heat lens", deal="owned")
    roll(table, "ada", "read_the_room", COSTLY)
    assert (table.question("ada").high, table["ada"].implants[0].flaws) == (2, "Loud, Itches")


def test_mo_101_an_implants_strengths_and_flaws_can_be_written_too():
    table = pack()
    own = {"strengths": [], "own_strength": "Warm", "flaws": ["loud"], "own_flaw": "Fogs up"}
    write(table, "write_implant", **LENS | own)
    (design,) = table["pack"].designs
    assert (design.strengths, design.flaws) == ("Warm", "Loud, Fogs up")


@pytest.mark.parametrize(
    ("action", "inputs", "why"),
    [
        ("write_anima", MOLE | {"tells": "a; b; c"}, "3 tells"),
        ("write_implant", LENS | {"flaws": ["itches", "loud", "recall"]}, "3 flaws"),
        ("write_implant", LENS | {"strengths": []}, "0 strengths"),
        ("write_implant", LENS | {"adjustment": "armor", "helps": "unleash"}, "go together"),
        ("write_implant", LENS | {"adjustment": "new_question"}, "write it"),
        ("write_rite", {"name": "the homecoming"}, "already has"),
        ("restore_move", {"move": "hunt"}, "not been rewritten"),
    ],
)
def test_mo_85_mo_101_mo_102_what_breaks_the_shape_is_refused(action, inputs, why):
    with pytest.raises(Refusal, match=why):
        write(pack(), action, **inputs)


def test_mo_109_a_written_rite_does_nothing_until_it_is_performed():
    table = pack(tide=2)
    write(table, "write_rite", name="Second breakfast", kind="homecoming")
    assert (len(table["pack"].rites), table["ada"].tide) == (3, 2)
    table.act("ada", "perform_rite", rite="Second breakfast", company=[])
    assert (table["ada"].tide, "Second breakfast" in buttons(table, "bo")) == (1, True)
