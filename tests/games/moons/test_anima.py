import pytest

from astragal.errors import Refusal
from astragal.games.moons.sheet import Changed, Npc
from tests.games.moons.tables import (
    COSTLY,
    MISS,
    STRONG,
    claim,
    conditions,
    dice_for,
    held,
    implant,
    owed,
    pack,
    roll,
)
from tests.games.playing import GM

WOLF = Changed(id="bo", abilities=("wolf",))


def being(anima, *records, **sheet):
    return pack(*records, abilities=(anima,), **sheet)


def test_mo_86_mo_21_mo_112_a_wolf_on_the_flank_takes_the_worlds_move_but_not_the_xp():
    table = pack(WOLF)
    roll(table, "ada", "sway", MISS, flank="bo")
    assert (owed(table), table["ada"].xp, table["bo"].xp) == (["Hard move: Bo"], 1, 0)


def test_mo_86_mo_r3_a_wolf_takes_the_moves_own_cost_and_nothing_on_top():
    table = pack(WOLF)
    roll(table, "ada", "stand_between", COSTLY, flank="bo")
    table.answer("ada", "harm")
    assert (table["ada"].harm, table["bo"].harm, owed(table)) == (0, 1, [])


def test_mo_86_mo_22_mo_r18_the_ride_is_the_rollers_and_the_gifts_tide_the_wolfs():
    table = pack(WOLF, abilities=("permafrost",))
    table.act("ada", "permafrost", flank="bo", dice=[1, 3])
    table.answer("ada", "reroll_1", dice=[4])
    table.answer("ada", "tide")
    assert (table["ada"].tide, table["bo"].tide) == (1, 1)


@pytest.mark.parametrize(("dice", "move"), [(COSTLY, "Soft move: Bo"), (MISS, "Hard move: Bo")])
def test_mo_86_mo_106_a_cost_that_only_the_roller_could_bear_is_a_move_on_the_wolf(dice, move):
    table = pack(WOLF, implants=(implant("weave"),))
    roll(table, "ada", "shift_under_pressure", dice, form="beast", flank="bo", hurt=1)
    assert (table["ada"].harm, table["ada"].implants[0].state) == (0, "working")
    assert owed(table) == [move]


def test_mo_87_a_fox_spends_a_claim_to_pass_the_blame():
    table = being("fox", claim("ada", "clerk"))
    table.act("ada", "pin_it_on_them", claim="ada-clerk")
    assert ("it was Clerk" in table.told(), held(table, "ada", "clerk")) == (True, 0)


def test_mo_88_mo_114_a_bear_has_six_boxes_and_can_earn_a_seventh():
    table = being("bear", tide=4, advances=1)
    table.act(GM, "raise_tide", who="ada")
    assert (table["ada"].tide_boxes, table["ada"].red) == (6, False)
    table.act("ada", "another_tide_box")
    assert table["ada"].tide_boxes == 7


def test_mo_89_a_cat_swaps_harm_for_the_worlds_condition_once_a_session():
    table = being("cat")
    table.act(GM, "deal_harm", who="ada", amount=1)
    assert table.waiting_for == []
    table.act(GM, "deal_harm", who="ada", amount=4)
    table.answer("ada", "swap")
    table.answer(GM, "ashamed")
    assert (table["ada"].harm, conditions(table["ada"])) == (0, ["ashamed"])
    table.act(GM, "deal_harm", who="ada", amount=2)
    assert (table.waiting_for, table["ada"].harm) == ([], 1)


def test_mo_89_mo_106_nine_lives_meets_harm_that_armor_cannot():
    table = being("cat", implants=(implant("weave"),))
    roll(table, "ada", "shift_under_pressure", MISS, form="beast", hurt=2)
    table.answer("ada", "swap")
    table.answer(GM, "ashamed")
    assert (table["ada"].harm, conditions(table["ada"])) == (0, ["ashamed"])


def test_mo_90_a_rat_finds_ways_in_only_in_beast():
    table = being("rat", form="beast")
    assert [dice_for(table, "hunt", using=using) for using in ([], ["rat"])] == [
        "2d6 + 1",
        "2d6 + 2",
    ]
    with pytest.raises(Refusal, match="rat"):
        being("rat").act("ada", "hunt", using=["rat"])


def test_mo_91_a_hyena_trades_a_protection_for_claims_over_two_outsiders():
    table = being("hyena", Npc(id="guard"), Npc(id="suit"))
    roll(table, "ada", "unleash", COSTLY)
    table.answer("ada", "menace")
    assert (set(table.options("ada")), table.question("ada").high) == (
        {"clerk", "guard", "suit"},
        2,
    )
    table.answer("ada", ["clerk", "suit"])
    assert [held(table, "ada", who) for who in ("clerk", "guard", "suit")] == [1, 0, 1]
    assert "Not protected: “No harm to you”" in table.told()


@pytest.mark.parametrize(("dice", "may"), [([4, 5], False), ([4, 4], True), (MISS, True)])
def test_mo_92_a_coyotes_story_adds_one_and_may_come_true(dice, may):
    table = being("coyote")
    roll(table, "ada", "sway", dice, using=["coyote"])
    assert ("may come true" in table.told()) == may


@pytest.mark.parametrize(("kinds", "harm"), [(["airless"], 1), ([], 3), (["airless", "price"], 4)])
def test_mo_93_mo_30_an_otters_armor_stacks_against_vacuum(kinds, harm):
    table = being("otter")
    table.act(GM, "deal_harm", who="ada", amount=4, kinds=kinds)
    assert table["ada"].harm == harm


def test_mo_94_a_deer_always_learns_the_predator():
    table = being("deer")
    roll(table, "ada", "read_the_room", MISS)
    table.answer("ada", "way")
    assert "predator" in table.told()


def test_mo_95_a_corvid_gains_two_claims_from_a_death():
    table = being("corvid")
    table.act("ada", "carrion", name="clerk", keepsake="Her last words")
    assert held(table, "ada", "clerk") == 2


def ride(table):
    table.act("ada", "sway", dice=[1, 3])
    table.answer("ada", "reroll_1", dice=[6])
    return table["ada"].tide


def test_mo_96_mo_22_a_dragons_first_ride_each_session_is_free():
    table = being("dragon", tide=3)
    table.act("ada", "name_hoard", thing="A brass key")
    assert [ride(table), ride(table)] == [3, 4]
    table.act(GM, "end_session")
    for who in ("ada", "bo", "cy"):
        table.answer(who)
    assert (ride(table), table["ada"].red) == (4, False)


def test_mo_96_mo_r12_no_free_ride_without_the_hoard_or_in_the_red():
    table = being("dragon")
    assert ride(table) == 1
    table.act("ada", "name_hoard", thing="A brass key")
    assert ride(table) == 2
    table = being("dragon", red=True)
    table.act("ada", "name_hoard", thing="A brass key")
    table.act("ada", "sway", dice=[1, 3])
    assert table.waiting_for == []


def test_mo_97_a_leech_drinks_from_the_willing():
    table = being("leech", harm=2)
    for answer, harms, claims in (("no", (2, 0), 0), ("willing", (1, 1), 1)):
        table.act("ada", "drink", who="bo")
        table.answer("bo", answer)
        assert ((table["ada"].harm, table["bo"].harm), held(table, "ada", "bo")) == (harms, claims)


def test_mo_97_mo_r31_one_who_is_hurt_must_be_tended_for_it():
    table = being("leech", Changed(id="bo", harm=1, tide=1), harm=1)
    table.act("ada", "drink", who="bo")
    assert set(table.options("bo")) == {"unsure", "no"}
    table.answer("bo", "unsure")
    roll(table, "ada", "tend", MISS, who="bo", using=["leech"])
    assert table["ada"].harm == 1
    roll(table, "ada", "tend", COSTLY, who="bo", using=["leech"])
    table.answer("bo", "tide")
    assert (table["ada"].harm, table["bo"].harm) == (0, 2)


def test_mo_98_a_ghost_slips_across_and_rolls_to_return_at_minus_one():
    table = being("ghost")
    assert dice_for(table, "cross_over") == "2d6 + 0"
    table.act("ada", "already_there")
    assert dice_for(table, "cross_over", place="thick") == "2d6 − 2"
    with pytest.raises(Refusal, match="always rolls"):
        table.act("ada", "already_there")


def test_mo_99_mo_106_mo_57_a_constructs_implants_survive_every_shape():
    table = being("construct", form="skin", tide=3, implants=(implant("weave", rating="skin"),))
    roll(table, "ada", "shift_under_pressure", MISS, form="beast")
    assert table["ada"].armor() == 1
    table.edit("ada", red=True)
    table.act("ada", "sate_the_red")
    for who, answer in (("ada", "beast"), ("ada", "alone"), (GM, None)):
        table.answer(who, answer)
    assert (table.waiting_for, table["ada"].implants[0].state) == ([], "working")


def test_mo_100_an_artificial_brain_changes_body_and_no_number():
    table = being("artificial_brain", harm=1, keen=2)
    before = table["ada"]
    table.act("ada", "change_body", body="A cargo walker")
    assert table["ada"] == before.having(fur="A cargo walker")


def test_mo_r2_without_its_anima_a_move_has_no_such_option():
    table = pack()
    table.act("ada", "unleash", dice=STRONG)
    assert "menace" not in table.options("ada")
