from fractions import Fraction

import pytest

from astragal.errors import Refusal
from tests.games.playing import GM, outcomes
from tests.games.w5.pack import (
    HIT,
    MISS,
    ada,
    conflict,
    defaults,
    garou,
    health,
    hits,
    npc,
    roll,
    size,
    state,
    strike,
    table_of,
    willpower,
)


def test_w5_44_rage_starts_by_the_situation_and_stays_within_5():
    table = table_of()
    assert table["ada"].rage == 2
    table.act(GM, "start_session", who=["ada"], rage="3")
    assert table["ada"].rage == 3
    with pytest.raises(Refusal, match="0 to 5"):
        table.edit("ada", rage=6)


def test_w5_48_w5_52_the_nights_first_howl_gives_1_even_to_a_lost_wolf():
    table = table_of(ada(rage=0))
    table.act("ada", "howl")
    with pytest.raises(Refusal, match="has howled tonight"):
        table.act("ada", "howl")
    table.act(GM, "night", resting=[])
    table.act("ada", "howl")
    assert table["ada"].rage == 2


def test_w5_48_the_night_passes_for_someone_who_is_away():
    table = table_of(ada(), garou("bo"))
    table.act("ada", "howl")
    table.edit("ada", status="away")
    table.act(GM, "night", resting=[])
    table.edit("ada", status="present")
    table.act("ada", "howl")
    assert table["ada"].rage == 4


def test_w5_49_provocation_gives_1_a_turn():
    table = conflict(ada(), npc())
    for _ in range(2):
        table.act(GM, "give_rage", who=["ada"])
    assert table["ada"].rage == 3
    table.act(GM, "next_turn")
    table.act(GM, "give_rage", who=["ada"])
    assert table["ada"].rage == 4
    with pytest.raises(Refusal, match="gives 1 or 2 Rage"):
        table.act(GM, "give_rage", who=["ada"], source="worked_up", points=3)


@pytest.mark.parametrize(("answer", "rage"), [("two", 4), ("provoked", 3), (None, 2)])
def test_w5_49_a_player_can_ask_for_rage(answer, rage):
    table = table_of()
    table.act("ada", "ask_for_rage", reason="They shot the dog")
    table.answer(GM, answer)
    assert table["ada"].rage == rage


def test_w5_50_w5_36_w5_r5_each_point_past_5_marks_willpower_unhalved():
    table = table_of(ada(rage=4, willpower_superficial=2))
    table.act(GM, "give_rage", who=["ada"], source="mystical", points=4)
    assert (table["ada"].rage, willpower(table)) == (5, (3, 1))


@pytest.mark.parametrize(("source", "rage"), [("provoked", 0), ("worked_up", 0), ("mystical", 1)])
def test_w5_52_only_mystical_means_stand_in_for_the_moon(source, rage):
    table = table_of(ada(rage=0))
    table.act(GM, "give_rage", who=["ada"], source=source)
    assert table["ada"].rage == rage


def test_w5_49_w5_52_w5_r9_a_gift_that_takes_the_last_rage_takes_the_form():
    table = table_of(ada(form="hispo", natural_form="lupus"))
    table.act(GM, "give_rage", who=["ada"], source="mystical", points=-3)
    assert state(table) == ("lupus", 0)
    with pytest.raises(Refusal, match="needs Rage"):
        table.act("ada", "shift", form="glabro")
    table.act("ada", "shift", form="homid")
    assert state(table) == ("homid", 0)


@pytest.mark.parametrize(
    ("form", "rage", "dice", "after"),
    [
        ("lupus", 2, [], ("lupus", 2)),
        ("glabro", 2, [6], ("glabro", 2)),
        ("hispo", 2, [5], ("hispo", 1)),
        ("glabro", 1, [5], ("homid", 0)),
        ("crinos", 3, [1, 2], ("crinos", 1)),
        ("crinos", 2, [10, 5], ("crinos", 1)),
        ("crinos", 1, [5, 5], ("homid", 0)),
    ],
)
def test_w5_16_w5_51_w5_55_w5_57_a_failed_check_costs_rage_and_the_last_stops_the_shift(
    form, rage, dice, after
):
    table = table_of(ada(rage=rage))
    table.act("ada", "shift", form=form, dice=dice)
    assert (table.waiting_for, state(table)) == ([], after)


def test_w5_16_w5_51_the_odds_of_two_checks_at_rage_2():
    quarter = Fraction(1, 4)
    assert outcomes(table_of().odds("ada", "shift", form="crinos")) == {
        "loses_the_wolf": quarter,
        "rage_drops": 2 * quarter,
        "rage_holds": quarter,
    }


def test_w5_55_w5_r7_w5_r2_a_shift_is_once_a_turn_and_costs_the_action_2_dice():
    table = conflict(ada(rage=3), npc())
    table.act("ada", "shift", form="glabro", dice=[MISS])
    with pytest.raises(Refusal, match="has shifted this turn"):
        table.act("ada", "shift", form="homid")
    assert (
        table.preview("ada", "attack", weapon="unarmed", target="thug").summary == "4 dice, 2 Rage"
    )
    table.act("thug", "attack", weapon="unarmed", target="ada")
    table.answer("ada", "defend", dice=hits(3, 6))
    defaults(table)
    table.edit("rulings", minor_action=1)
    assert size(table, "strength", "brawl") == 5
    table.act(GM, "next_turn")
    assert size(table, "strength", "brawl") == 6


@pytest.mark.parametrize(
    ("answer", "dice", "after"),
    [
        ("keep", [HIT, MISS], ("crinos", 1)),
        ("keep", [MISS, MISS], ("homid", 0)),
        (None, [], ("homid", 1)),
    ],
)
def test_w5_55_w5_62_w5_01_a_form_is_paid_for_again_in_each_scene(answer, dice, after):
    table = conflict(ada(form="crinos"), garou("bo", form="lupus"))
    table.act(GM, "end_scene", who=["ada", "bo"])
    assert table.waiting_for == ["ada"] and "round-scene" not in table
    table.answer("ada", answer, dice=dice)
    assert state(table) == after


def test_w5_r10_the_unconscious_keep_their_form_while_they_can_pay():
    table = table_of(ada(form="glabro", health_aggravated=5))
    table.act(GM, "end_scene", who=["ada"], dice=[MISS])
    assert (table.waiting_for, state(table)) == ([], ("glabro", 1))


POOLS = [
    ("strength", "brawl"),
    ("composure", "firearms"),
    ("dexterity", "stealth"),
    ("charisma", "persuasion"),
    ("charisma", "intimidation"),
    ("wits", "occult"),
    ("composure", "resolve"),
]
SKILLED = dict.fromkeys(("firearms", "stealth", "persuasion", "intimidation", "occult"), 2)


@pytest.mark.parametrize(
    ("form", "sizes"),
    [
        ("homid", [4, 4, 4, 4, 4, 4, 4]),
        ("glabro", [6, 6, 6, 2, 4, 4, 4]),
        ("crinos", [8, 8, 0, 0, 4, 4, 4]),
        ("hispo", [6, 6, 2, 4, 4, 4, 4]),
        ("lupus", [4, 4, 4, 4, 4, 4, 4]),
    ],
)
def test_w5_57_w5_58_w5_59_w5_63_w5_64_w5_r6_pools_of_four_in_each_form(form, sizes):
    table = table_of(ada(form=form, **SKILLED))
    assert [size(table, *pool) for pool in POOLS] == sizes


@pytest.mark.parametrize(
    ("form", "pool", "circumstance", "dice"),
    [
        ("glabro", ("charisma", "persuasion"), "not_humans", 4),
        ("hispo", ("wits", "occult"), "unnoticed", 2),
        ("hispo", ("dexterity", "stealth"), "unnoticed", 2),
        ("lupus", ("dexterity", "stealth"), "wolf", 6),
    ],
)
def test_w5_58_w5_63_w5_64_what_depends_on_the_situation(form, pool, circumstance, dice):
    assert size(table_of(ada(form=form, **SKILLED)), *pool, also=[circumstance]) == dice


def test_w5_58_glabro_does_not_unsettle_another_garou():
    table = table_of(ada(form="glabro", **SKILLED), garou("bo"), npc())
    dice = [
        table.preview("ada", "social_attack", target=t, skill="persuasion").dice
        for t in ("bo", "thug")
    ]
    assert dice == ["4 dice", "2 dice"]


def test_w5_59_w5_18_stealth_in_crinos_fails_with_no_roll_and_no_secret_to_ask_for():
    table = table_of(ada(form="crinos", stealth=5), npc(mental=1))
    roll(table, [], skill="stealth", difficulty="secret")
    assert (table.waiting_for, table.outcome) == ([], "failure")
    table.act("ada", "contest", against="thug", skill="stealth")
    assert table.outcome == "total_failure"


@pytest.mark.parametrize(
    ("form", "weapon", "nature", "marks"),
    [
        ("crinos", "claws", "human", (0, 5)),
        ("crinos", "claws", "supernatural", (3, 0)),
        ("crinos", "bite", "supernatural", (0, 3)),
        ("hispo", "bite", "werewolf", (0, 3)),
    ],
)
def test_w5_59_w5_63_w5_32_claws_and_bite_at_margin_2(form, weapon, nature, marks):
    table = table_of(ada(form=form), npc(nature=nature, health=9))
    strike(table, hits(4, 8 if form == "crinos" else 6), weapon)
    assert health(table, "thug") == marks


def test_w5_63_paws_hold_no_weapons_and_hispo_has_no_claws():
    table = table_of(ada(form="hispo", weapon="Pistol"), npc())
    for weapon in ("Pistol", "claws"):
        with pytest.raises(Refusal, match="bite"):
            strike(table, [], weapon)


@pytest.mark.parametrize(
    ("before", "after"), [((4, 1), (4, 1)), ((7, 0), (3, 2)), ((4, 3), (0, 5)), ((1, 7), (0, 5))]
)
def test_w5_60_w5_r8_what_is_left_in_the_four_extra_boxes_lands_on_five(before, after):
    table = table_of(ada(form="crinos", health_superficial=before[0], health_aggravated=before[1]))
    assert table["ada"].health == 9
    table.act("ada", "shift", form="homid")
    assert (health(table), table["ada"].status) == (after, "present")


@pytest.mark.parametrize(
    ("rage", "form", "dice", "after"),
    [
        (5, "homid", [], ("homid", 1)),
        (2, "glabro", [MISS], ("glabro", 1)),
        (1, "hispo", [MISS], ("homid", 0)),
    ],
)
def test_w5_62_w5_r9_leaving_crinos_pays_the_new_form_and_then_drops_to_1(rage, form, dice, after):
    table = table_of(ada(form="crinos", rage=rage))
    table.act("ada", "shift", form=form, dice=dice)
    assert state(table) == after


@pytest.mark.parametrize(
    ("sheet", "reaction"),
    [
        ({"willpower": 5}, "fear, forgets"),
        ({"willpower": 6}, "controlled fear, usually forgets"),
        ({"willpower": 9}, "controlled fear, usually forgets"),
        ({"willpower": 10}, "resignation, remembers"),
        ({"nature": "animal"}, "flees by instinct"),
        ({"nature": "supernatural"}, "immune"),
        ({"unshaken": True}, "immune"),
    ],
)
def test_w5_78_w5_79_the_delirium_goes_by_composure_and_resolve(sheet, reaction):
    table = table_of(ada(), npc(**sheet))
    table.act(GM, "delirium", who=["thug"])
    assert table.told().strip() == f"The Delirium. Thug: {reaction}."


def test_w5_78_a_shift_in_a_conflict_reminds_only_the_storyteller_once_a_scene():
    table = conflict(ada(), npc())
    table.act("ada", "shift", form="lupus")
    assert "Thug: fear" in table.told(GM) and "Delirium" not in table.told("ada")
    table.act(GM, "next_turn")
    table.act("ada", "shift", form="homid")
    assert "Delirium" not in table.told(GM)
