import pytest

from astragal.errors import Refusal
from astragal.games.moons.home import Front, Pack, Place, Project, Rite
from astragal.games.moons.sheet import Changed
from tests.games.moons.tables import (
    COSTLY,
    HOME,
    MISS,
    STRONG,
    buttons,
    claim,
    conditions,
    held,
    of_kind,
    pack,
    troubled,
)
from tests.games.playing import GM

BUILD = {"name": "Ring Four", "needs": ["air", "water", "room"], "strained": "water"}
FRONT = Front(id="halcyon", name="Halcyon", marked=3, toward="Eviction")
DUE = Pack(pulse_due=True)


def needs(table):
    return {need.name: need.marked for need in table["territory"].needs}


def test_mo_117_mo_120_building_the_territory():
    table = pack()
    table.act(GM, "build_territory", **BUILD, holders="Halcyon: the air; Clerk", owed="The fire")
    for who in ("ada", "bo", "cy"):
        table.answer(who, f"{who}’s bar")
    home = table["territory"]
    assert (home.name, home.heart, len(home.assets)) == ("Ring Four", 1, 3)
    assert needs(table) == {"Air": 0, "Water": 1, "Room": 0}
    assert [held(table, who, "territory") for who in ("Halcyon", "clerk", "pack")] == [1, 1, 1]
    table.act("territory", "edit", field="notes", value="Kestrel knows")
    assert table.view("bo").records["territory"].notes == "Kestrel knows"


@pytest.mark.parametrize(
    ("inputs", "why"),
    [
        ({"needs": ["air", "water"]}, "at least 3"),
        ({"needs": ["air", "water", "power", "food", "quiet", "room"]}, "three to five"),
        ({"strained": "food"}, "Food is not one of its Needs"),
    ],
)
def test_mo_118_mo_120_it_has_three_to_five_needs_and_one_is_strained(inputs, why):
    with pytest.raises(Refusal, match=why):
        pack().act(GM, "build_territory", **BUILD | inputs)


def test_mo_120_the_world_asks_five_or_six_of_thirteen_questions():
    table = pack()
    topics = list(table.preview(GM, "ask_about_home").inputs[0].options)
    assert len(topics) == 13
    for count in (4, 7):
        with pytest.raises(Refusal, match="pick"):
            table.act(GM, "ask_about_home", topics=topics[:count])
    table.act(GM, "ask_about_home", topics=topics[:6])
    assert table.told("ada").count("?") == 6


@pytest.mark.parametrize(
    ("clock", "said"), [("need:water", "Water runs out"), ("halcyon", "Halcyon moves")]
)
def test_mo_118_mo_r26_a_clock_fires_once_when_it_fills(clock, said):
    table = pack(HOME, FRONT)
    fired = []
    for _ in range(2):
        table.act(GM, "tick_clock", clock=clock, by=2)
        fired.append(said in table.told())
    assert fired == [True, False]
    assert needs(table)["Water"] + table["halcyon"].marked == 7


def test_mo_119_a_fronts_fill_is_public_and_its_meaning_the_worlds():
    table = pack(HOME)
    table.act(GM, "add_front", faction="Halcyon", toward="Eviction")
    (front,) = of_kind(table, Front)
    assert "Eviction" not in repr(table.view("ada"))
    assert (table.view("ada").records[front.id].marked, front.segments) == (0, 4)
    table.edit(front.id, told=True)
    assert table.view("ada").records[front.id].toward == "Eviction"


def test_mo_121_mo_44_favors_and_letdowns():
    table = pack(HOME)
    for it_was in ("favor", "letdown", "letdown"):
        table.act(GM, "judge_the_pack", it_was=it_was, reason="The pumps")
    assert (held(table, "pack", "territory"), held(table, "territory", "pack")) == (1, 2)


@pytest.mark.parametrize(
    ("dice", "said"), [(STRONG, "calm"), ([4, 5], "calm"), (MISS, "already gone wrong")]
)
def test_mo_122_mo_r24_the_pulse_rolls_heart_once_with_no_ride_harm_or_xp(dice, said):
    table = pack(HOME, DUE, harm=3)
    table.act("ada", "take_the_pulse", dice=dice)
    assert (table.waiting_for, table["ada"].xp, said in table.told()) == ([], 0, True)
    with pytest.raises(Refusal, match="as a session opens"):
        table.act("bo", "take_the_pulse")


def test_mo_r24_on_a_costly_pulse_the_world_ticks_a_need_or_a_front():
    table = pack(HOME, DUE, FRONT)
    table.act("ada", "take_the_pulse", dice=COSTLY)
    assert set(table.options(GM)) == {"need:air", "need:water", "halcyon"}
    table.answer(GM, "need:air")
    assert needs(table)["Air"] == 1


def test_mo_44_mo_r24_mo_09_the_territory_and_the_pack_lean_on_the_pulse():
    table = pack(
        HOME, DUE, claim("territory", "pack"), claim("pack", "territory"), claim("cy", "bo")
    )
    table.act("bo", "take_the_pulse", dice=[4, 5])
    table.answer(GM, "hinder:territory-pack")
    assert table.waiting_for == ["bo"]
    table.answer("bo", "help:pack-territory")
    assert (table.outcome, held(table, "pack", "territory")) == ("strong_hit", 0)


def test_mo_09_mo_121_the_territorys_claim_over_the_pack_can_hinder_a_packmate():
    table = pack(HOME, claim("territory", "pack"), red=True)
    table.act("ada", "sway", dice=[3, 4])
    table.answer(GM, "hinder:territory-pack")
    assert (table.outcome, held(table, "territory", "pack")) == ("miss", 0)


def test_mo_123_each_spends_the_night_on_one_thing_without_waiting_for_the_others():
    table = pack(HOME, FRONT, harm=2)
    table.act(GM, "call_downtime")
    table.answer("ada", "rest")
    assert table["ada"].harm == 1
    table.answer("bo", "restock:water")
    table.answer(GM, "clear")
    table.answer("cy", "lead:halcyon")
    assert (needs(table)["Water"], table.waiting_for) == (2, [])
    assert "one question about Halcyon" in table.told()


def test_mo_123_mo_31_rest_also_clears_a_condition_that_it_would_mend():
    table = pack(HOME, harm=1, effects=troubled("feral", "hunted"))
    table.act(GM, "call_downtime")
    table.answer("ada", "rest")
    table.answer("ada", "feral")
    assert (table["ada"].harm, conditions(table["ada"])) == (0, ["hunted"])


def test_mo_123_a_restock_may_turn_out_to_be_a_job():
    table = pack(HOME)
    table.act(GM, "call_downtime")
    table.answer("bo", "restock:water")
    table.answer(GM, "job")
    assert needs(table)["Water"] == 3


def test_mo_r25_mo_123_the_clinic_gets_its_air_once_all_three_are_in_hand():
    table = pack(HOME)
    table.act("ada", "make_it_last", result="Twelve hours of air for the clinic")
    table.answer(GM, "a scrubber, the duct, a night")
    (project,) = of_kind(table, Project)
    for thing in ("a scrubber", "the duct"):
        table.act("bo", "meet_requirement", which=f"{project.id}:{thing}")
    assert not table[project.id].done
    table.act(GM, "call_downtime")
    table.answer("cy", f"work:{project.id}:a night")
    assert (table[project.id].done, "It is done" in table.told()) == (True, True)


def test_mo_124_mo_r26_a_nomadic_pack_keeps_its_places_and_skips_the_pulse():
    table = pack(HOME, FRONT, Pack(places=(Place(name="A chair"),), in_session=False))
    table.act(GM, "lose_territory")
    for who in ("ada", "bo", "cy"):
        table.answer(who, "The kettle; the key")
    assert (table["pack"].nomadic, len(table["pack"].places), "halcyon" in table) == (
        True,
        1,
        False,
    )
    table.act(GM, "open_session")
    assert "Take the Pulse" not in buttons(table, "ada")
    table.act(GM, "build_territory", **BUILD)
    assert not table["pack"].nomadic


# Rites


@pytest.mark.parametrize(("safe", "tide"), [(True, 1), (False, 2)])
def test_mo_110_mo_39_a_safe_homecoming_eases_those_who_take_part(safe, tide):
    table = pack(Changed(id="bo", tide=2), Changed(id="cy", tide=2), tide=2)
    table.act("ada", "perform_rite", rite="homecoming", company=["bo"], safe=safe)
    assert [table[who].tide for who in ("ada", "bo", "cy")] == [tide, tide, 2]
    assert table.waiting_for == []


def test_mo_110_a_mourning_makes_a_place_and_can_clear_a_condition_instead():
    table = pack(tide=2, effects=troubled("alone"))
    with pytest.raises(Refusal, match="give their name"):
        table.act("ada", "perform_rite", rite="mourning", company=[])
    table.act("ada", "perform_rite", rite="mourning", company=[], mourned="Kestrel")
    table.answer("ada", "A warm cup")
    table.answer("ada", "alone")
    assert (table["ada"].tide, conditions(table["ada"])) == (2, [])
    assert table["pack"].places[0].name == "Kestrel’s place"


@pytest.mark.parametrize(("world", "left", "tide"), [("over", [], 2), ("remains", ["owned"], 1)])
def test_mo_31_mo_110_a_meal_cannot_void_a_lease_unless_the_world_says_so(world, left, tide):
    table = pack(tide=2, effects=troubled("owned"))
    table.act("ada", "perform_rite", rite="homecoming", company=[])
    table.answer("ada", "owned")
    table.answer(GM, world)
    assert (conditions(table["ada"]), table["ada"].tide) == (left, tide)


def test_mo_111_a_naming_ties_the_named_and_the_witness():
    table = pack(Pack(rites=(Rite(name="Naming", kind="naming"),)))
    table.act("ada", "perform_rite", rite="Naming", company=["bo", "cy"])
    for who, answer in (("ada", "bo"), ("bo", "cy"), ("bo", "Bramble")):
        table.answer(who, answer)
    assert (table["bo"].name, held(table, "bo", "cy"), held(table, "cy", "bo")) == ("Bramble", 1, 1)
    assert held(table, "ada", "bo") == 0
