import pytest

from astragal.errors import Refusal
from astragal.games.moons.items import Protection
from astragal.games.moons.sheet import Changed
from tests.games.moons.tables import (
    COSTLY,
    MISS,
    STRONG,
    calls,
    conditions,
    dice_for,
    held,
    implant,
    pack,
    roll,
    spend_nothing,
)
from tests.games.playing import GM

EVERY = {"spares", "no_killing", "stays", "unseen", "memory", "cyberware", "no_crossing", "moon"}


def red(*protections, records=(), **sheet):
    """A protection that spares someone spares Bo."""
    chosen = tuple(Protection(id=key, name=key, about="bo") for key in protections)
    return pack(*records, red=True, tide=5, protections=chosen, **sheet)


def test_mo_52_calling_the_red_needs_three_tide():
    with pytest.raises(Refusal, match="Tide is 2; calling the Red needs 3"):
        pack(tide=2).act("ada", "call_the_red")


def test_mo_52_mo_53_called_it_has_three_protections_and_the_tide_is_frozen():
    table = pack(tide=3, moon="luna")
    table.act("ada", "call_the_red")
    assert set(table.options("ada")) == EVERY
    with pytest.raises(Refusal, match="pick 3"):
        table.answer("ada", ["spares", "stays"])
    for answer in (["spares", "stays", "moon"], "bo", "Deck Nine"):
        table.answer("ada", answer)
    assert [each.name for each in table["ada"].protections] == [
        "It does not touch Bo",
        "It does not leave Deck Nine",
        "It stops for growing things",
    ]
    table.act(GM, "raise_tide", who="ada")
    table.act("ada", "sway", dice=MISS)
    assert (table["ada"].tide, table.waiting_for) == (3, [])


def test_mo_22_mo_53_mo_r28_riding_into_it_is_forced_and_comes_after_the_moves_choices():
    table = pack(tide=4)
    table.act("ada", "hunt", dice=[1, 3])
    table.answer("ada", "reroll_1", dice=[5])
    assert not table["ada"].red
    table.answer("ada", "late")
    assert (table["ada"].red, table.question("ada").high) == (True, 2)


def test_mo_52_mo_r18_a_cost_in_tide_cannot_be_picked_in_the_red():
    table = red(abilities=("permafrost",))
    table.act("ada", "permafrost", dice=COSTLY)
    assert set(table.options("ada")) == {"harm", "nearby"}


def test_mo_53_protections_bind_what_the_red_does():
    table = red("spares", "no_killing", "no_crossing", records=[Changed(id="cy", harm=2)])
    for move, inputs in (("draw_blood", {"who": "bo"}), ("unleash", {"against": "bo"})):
        with pytest.raises(Refusal, match="does not touch Bo"):
            table.act("ada", move, **inputs)
    with pytest.raises(Refusal, match="does not cross"):
        table.act("ada", "cross_over")
    with pytest.raises(Refusal, match="company"):
        table.act("bo", "cross_over", company=["ada"])
    table.act("ada", "draw_blood", who="cy", amount=4)
    assert table["cy"].harm == 3


def test_mo_53_mo_83_a_red_that_does_not_kill_counts_the_harm_that_another_holds_off():
    table = red("no_killing", records=[Changed(id="cy", moon="callisto", red=True, banked=2)])
    table.act("ada", "draw_blood", who="cy", amount=4)
    assert table["cy"].banked == 3


def test_mo_54_the_world_directs_it_once_an_episode():
    table = red()
    table.act(GM, "direct_the_red", who="ada", wants="the clerk")
    assert "Direct Ada’s Red" not in calls(table)
    with pytest.raises(Refusal):
        table.act(GM, "direct_the_red", who="ada", wants="the door")
    table.edit("ada", red=False)
    table.act("ada", "call_the_red")
    assert "Direct Ada’s Red" in calls(table)


def test_mo_55_it_outlasts_the_session_and_a_missed_call():
    table = red()
    roll(table, "bo", "call_back", MISS, who="ada")
    table.act(GM, "end_session")
    assert table["ada"].red


def test_mo_21_no_one_in_the_red_takes_the_flank():
    with pytest.raises(Refusal, match="ada"):
        red().act("bo", "call_back", dice=[6, 6], who="ada", flank="ada")


def test_mo_25_call_back_rolls_sly_with_one_for_the_leash():
    table = red(records=[Changed(id="bo", sly=1)])
    assert dice_for(table, "call_back", "bo", leash=True, advantage=True) == "2d6 + 3"


@pytest.mark.parametrize(("cost", "harm", "tide"), [("harm", 1, 0), ("tide", 0, 1)])
def test_mo_r15_a_costly_call_ends_it_at_the_callers_expense(cost, harm, tide):
    table = red()
    roll(table, "bo", "call_back", COSTLY, who="ada")
    table.answer("bo", cost)
    assert (table["bo"].harm, table["bo"].tide, table.waiting_for) == (harm, tide, ["ada"])


def test_mo_r15_mo_53_one_whom_it_does_not_touch_pays_in_tide():
    table = red("spares")
    table.act("bo", "call_back", who="ada", dice=COSTLY)
    spend_nothing(table)
    assert (table["bo"].harm, table["bo"].tide) == (0, 1)


@pytest.mark.parametrize(
    ("protection", "caller", "wolf", "harm"),
    [("spares", "cy", "bo", 0), ("no_killing", "bo", "cy", 3)],
)
def test_mo_53_mo_86_protections_cover_the_wolf_who_takes_a_calls_cost(
    protection, caller, wolf, harm
):
    table = red(protection, records=[Changed(id=wolf, abilities=("wolf",), harm=harm)])
    roll(table, caller, "call_back", COSTLY, who="ada", flank=wolf)
    assert (table[wolf].harm, table[wolf].tide, table.waiting_for) == (harm, 1, ["ada"])


def test_mo_56_mo_57_mo_r28_the_aftermath_in_order():
    table = red(moon="io", implants=(implant("weave"), implant("voice_box")), lost_forms=("beast",))
    table.act("bo", "call_back", who="ada", dice=STRONG)
    assert (table.waiting_for, set(table.options("ada"))) == (["ada"], {"skin", "fur"})
    table.answer("ada", "skin")
    assert (table["ada"].red, table["ada"].tide, table["ada"].form) == (False, 0, "skin")
    table.answer("ada", "ashamed")
    table.answer(GM, ["bo", "clerk"])
    with pytest.raises(Refusal, match="pick from 1"):
        table.answer(GM, [])
    table.answer(GM, ["destroyed:voice_box"])
    assert conditions(table["ada"]) == ["ashamed"]
    assert [held(table, who, "ada") for who in ("bo", "cy", "clerk")] == [1, 0, 1]
    assert [each.state for each in table["ada"].implants] == ["working", "destroyed"]
    assert "remember none" in table.told()
    table.act(GM, "watch_recording", viewer="cy", who="ada")
    assert held(table, "cy", "ada") == 1


@pytest.mark.parametrize("others", [(), (implant("voice_box"),)])
def test_mo_57_a_damaged_implant_is_destroyed_only_if_the_world_chooses(others):
    table = red(implants=(implant("weave", state="damaged"), *others))
    table.act("ada", "sate_the_red")
    for who, answer in (("ada", "fur"), ("ada", "alone"), (GM, None)):
        table.answer(who, answer)
    assert "destroyed:weave" in table.options(GM)
    table.answer(GM)
    assert {each.state for each in table["ada"].implants} == {"damaged"}


def test_mo_25_mo_53_mo_57_in_safety_there_is_no_roll_and_protections_hold():
    table = red("memory", "cyberware", "unseen", implants=(implant("weave"),))
    table.act("bo", "sit_with", who="ada")
    table.answer("ada", "fur")
    assert set(table.options(GM)) == {"bo", "cy"}
    table.answer(GM)
    table.answer("ada", "feral")
    assert (table.waiting_for, table["ada"].implants[0].state) == ([], "working")
    assert ("remember all" in table.told(), held(table, "cy", "ada")) == (True, 1)


@pytest.mark.parametrize(
    "cause", [{"stuck_by": "A collar"}, {"implants": (implant("inhibitor", rating="skin"),)}]
)
def test_mo_51_mo_55_sated_it_ends_in_the_stuck_form(cause):
    table = red(form="skin", **cause)
    table.act("ada", "sate_the_red")
    assert list(table.options("ada")) == ["skin"]


def test_mo_56_two_who_call_at_once_make_one_aftermath():
    table = red()
    for who in ("bo", "cy"):
        table.act(who, "sit_with", who="ada")
    table.answer("ada", "fur")
    table.answer("ada", "fur")
    table.answer("ada", "alone")
    table.answer(GM)
    assert (table.waiting_for, held(table, "bo", "ada")) == ([], 1)
