from fractions import Fraction

import pytest

from astragal.errors import Refusal
from astragal.games.mommyship.catalog import WEAPONS
from tests.games.mommyship.aboard import (
    CRITICAL_PASS,
    FAIL,
    PASS,
    aboard,
    ada,
    conditions,
    crew,
    thing,
    time_left,
)
from tests.games.playing import GM

REVOLVER = (WEAPONS["Revolver"],)


def fight(*records, dice=(), **inputs):
    table = aboard(*records)
    table.act(GM, "start_fight", who=[record.id for record in records], dice=dice, **inputs)
    return table


def attack(table, dice, who="ada", target="thing", **inputs):
    weapon = table[who].weapons[0].name if table[who].weapons else "Unarmed"
    return table.act(who, "attack", weapon=weapon, target=target, dice=dice, **inputs)


def test_ms_20_ms_r12_damage_waits_for_the_rounds_end_and_lands_though_its_maker_falls():
    frail = thing(health=5, maximum_wounds=1, weapons=REVOLVER)
    table = fight(ada(weapon="Revolver"), frail)
    attack(table, [PASS])
    attack(table, [PASS], "thing", "ada")
    assert (table["thing"].health, table["ada"].health) == (5, 15)
    table.act(GM, "end_round", dice=[2, 4])
    assert (table["thing"].status, table["ada"].health, table["clock"].now) == ("dead", 8, 10)


def test_ms_20_ms_r11_bleeding_starts_the_round_after_its_wound():
    table = fight(ada(health=4), thing(weapons=REVOLVER))
    attack(table, [PASS], "thing", "ada")
    table.act(GM, "end_round", dice=[1, 6])
    assert table["ada"].health == 15
    table.act(GM, "end_round")
    assert table["ada"].health == 12


def test_ms_20_a_table_can_commit_on_screen_before_anyone_rolls():
    table = aboard(ada(), crew("bo"), thing(), commit_on_screen=True)
    table.act(GM, "start_fight", who=["ada", "bo", "thing"])
    table.act("ada", "commit", plan="Punch it")
    with pytest.raises(Refusal, match="Everyone commits first"):
        attack(table, [PASS])
    table.act("bo", "commit", plan="Run")
    attack(table, [PASS])
    assert table.outcome == "success"


def test_ms_21_surprise_costs_those_who_fail_the_first_round():
    table = fight(ada(), crew("bo"), thing(), surprise=True, dice=[FAIL, PASS])
    attack(table, [FAIL], "bo")
    with pytest.raises(Refusal, match="too shocked"):
        attack(table, [FAIL])
    table.act(GM, "end_round")
    attack(table, [FAIL])
    assert table["ada"].stress == 7


def test_ms_22_speed_checks_set_a_strict_order_in_which_damage_lands_at_once():
    table = fight(ada(), crew("bo"), thing(), strict=True, dice=[FAIL, PASS])
    assert [turn.id for turn in table["round-scene"].order] == ["bo", "thing", "ada"]
    attack(table, [PASS], "bo")
    assert table["thing"].health == 197
    table.act(GM, "roll_turn_order", dice=[PASS, FAIL])
    assert [turn.id for turn in table["round-scene"].order] == ["ada", "thing", "bo"]


def test_ms_23_a_round_holds_a_move_and_one_thing_more():
    table = fight(ada(weapon="Revolver"), crew("bo"), thing())
    table.act("ada", "move", band="adjacent", of=["thing"])
    attack(table, [FAIL])
    table.act("bo", "move", band="adjacent", of=["thing"])
    table.act("bo", "move", band="close", of=["thing"])
    for who in ("ada", "bo"):
        with pytest.raises(Refusal, match="has acted this round"):
            attack(table, [FAIL], who)


def test_ms_23_ms_25_a_run_takes_the_round_and_extreme_range_takes_two():
    table = fight(ada(weapon="Revolver"), thing())
    table.act(GM, "set_range", who="thing", band="extreme", of=["ada"])
    with pytest.raises(Refusal, match="run to Long Range first"):
        table.act("ada", "move", band="close", of=["thing"])
    table.act("ada", "move", band="long", of=["thing"])
    table.act(GM, "end_round")
    with pytest.raises(Refusal, match="at Long Range, and the Revolver reaches Close"):
        attack(table, [FAIL])
    table.act("ada", "move", band="close", of=["thing"])
    with pytest.raises(Refusal, match="has acted"):
        attack(table, [FAIL])


def test_ms_r9_the_paralyzed_cannot_close_in():
    table = fight(ada("paralyzed"), thing())
    with pytest.raises(Refusal, match="cannot walk"):
        attack(table, [PASS])


@pytest.mark.parametrize(
    ("weapon", "under"), [("Crowbar", 21), ("SMG", 32), ("Stun Baton", 43), ("Mind Melter", 54)]
)
def test_ms_24_a_weapons_trait_picks_the_stat(weapon, under):
    table = aboard(ada(weapon=weapon, strength=21, speed=32, smarts=43, savvy=54), thing())
    assert table.odds("ada", "attack", weapon=weapon, target="thing").least == Fraction(under, 100)


def test_ms_24_ms_r17_a_miss_costs_a_shot_and_stress_and_an_empty_gun_must_reload():
    table = aboard(ada(weapons=(REVOLVER[0].having(shots=1, reloads=1),)), thing())
    attack(table, [FAIL])
    assert (table["ada"].stress, table["thing"].health) == (6, 200)
    with pytest.raises(Refusal, match="is empty"):
        attack(table, [PASS])
    table.act("ada", "reload", weapon="Revolver")
    assert (table["ada"].weapons[0].shots, table["ada"].weapons[0].reloads) == (6, 0)


def test_ms_31_cover_stops_shots_but_not_blows_nor_while_you_shoot():
    both = (*REVOLVER, WEAPONS["Large Blade"])
    table = fight(ada(weapon="Revolver", cover=20), thing(weapons=both))
    attack(table, [PASS], "thing", "ada")
    table.act(GM, "end_round", dice=[1])
    assert table["ada"].health == 15
    attack(table, [FAIL])
    attack(table, [PASS], "thing", "ada")
    table.act(GM, "end_round", dice=[1])
    assert table["ada"].health == 11
    attack(table, [PASS], "thing", "ada")
    table.act("thing", "attack", weapon="Large Blade", target="ada", dice=[PASS])
    table.act(GM, "end_round", dice=[1, 2])
    assert (table["ada"].health, table["ada"].cover) == (9, 20)


def test_ms_r8_cover_is_left_behind():
    table = fight(ada(cover=10), crew("bo", cover=10), thing())
    table.act("ada", "move", band="adjacent", of=["thing"])
    assert (table["ada"].cover, table["bo"].cover) == (0, 10)
    table.act(GM, "end_fight")
    assert table["bo"].cover == 0


@pytest.mark.parametrize(
    ("weapon", "band", "dice", "lost"),
    [
        (None, "close", [], 0),
        ("Combat Knife", "close", [8], 4 + 4 - 3),
        ("Nail Gun", "close", [8], 4 + 3 - 1),
        ("Pump Shotgun", "close", [1, 2, 3], 7 - 3),
        ("Pump Shotgun", "long", [9], 10 - 3),
        ("Combat Shotgun", "long", [9], 12 - 3),
        ("Sniper Rifle", "extreme", [1, 1, 1], 3),
    ],
)
def test_ms_53_ms_r17_damage_against_ap_3(weapon, band, dice, lost):
    table = aboard(ada(weapon=weapon, strength=39, speed=49), thing(ap=3))
    table.act(GM, "set_range", who="ada", band=band, of=["thing"])
    attack(table, [PASS, *dice])
    assert (200 - table["thing"].health, table["thing"].ap) == (lost, 2)


def test_ms_r3_ms_r17_only_a_sniper_rifle_gains_from_a_critical():
    table = aboard(ada(weapon="Sniper Rifle"), crew("bo", weapon="SMG"), thing(maximum_wounds=5))
    attack(table, [CRITICAL_PASS])
    attack(table, [CRITICAL_PASS, 1, 2], "bo")
    assert (table["thing"].wounds, table["thing"].health) == (3, 197)


@pytest.mark.parametrize(
    ("weapon", "target", "dice", "gained", "seconds"),
    [
        ("Stun Baton", {}, [2, FAIL], "stunned", 10),
        ("Stun Baton", {}, [2, PASS], None, 0),
        ("Tranq Pistol", {}, [2, FAIL, 7], "unconscious", 70),
        ("Tranq Pistol", {"ap": 5}, [2], None, 0),
        ("Tranq Pistol", {"build": "huge"}, [2], None, 0),
        ("Tranq Pistol", {"build": "machine"}, [2], None, 0),
        ("Mind Melter", {"build": "huge"}, [2, FAIL, 3], "inert", 30),
        ("Mind Melter", {"build": "machine"}, [2], None, 0),
        ("Flamethrower", {}, [2, 2, PASS, FAIL], "burning", None),
        ("Flamethrower", {}, [2, 2, PASS, PASS], None, 0),
    ],
)
def test_ms_r17_what_a_weapon_does_beyond_damage(weapon, target, dice, gained, seconds):
    table = aboard(ada(weapon=weapon), thing(**target))
    attack(table, [PASS, *dice])
    assert conditions(table["thing"]) == ([gained] if gained else [])
    assert not seconds or time_left(table, gained, "thing") == seconds


def test_ms_r17_a_grenade_also_hits_those_adjacent_who_fail_a_body_save():
    table = aboard(ada(weapon="Frag Grenade"), crew("slow"), crew("quick"), crew("clear"), thing())
    table.act(GM, "set_range", who="thing", band="adjacent", of=["quick", "slow"])
    first, second = (who.id for who in table.records.values() if who.id in ("slow", "quick"))
    attack(table, [PASS, 1, 2, 3, FAIL, PASS])
    assert sorted([table[first].health, table[second].health]) == [9, 15]
    assert (table["thing"].health, table["clear"].health, table["ada"].weapons) == (194, 15, ())


def test_ms_r17_a_knife_can_be_thrown_but_a_crowbar_cannot():
    arms = (WEAPONS["Combat Knife"], WEAPONS["Crowbar"])
    table = aboard(ada(weapons=arms), thing(cover=5))
    attack(table, [PASS, 2], hurl=True)
    assert table["thing"].health == 200
    with pytest.raises(Refusal, match="not made for throwing"):
        table.act("ada", "attack", weapon="Crowbar", target="thing", hurl=True, dice=[PASS, 2])


def test_ms_r17_ms_33_a_laser_cutter_picks_its_wound_and_skips_a_round():
    table = fight(ada(weapon="Laser Cutter"), crew("bo"))
    attack(table, [PASS], target="bo")
    table.answer("ada", "gore")
    table.act(GM, "end_round", dice=[15, 9, 3])
    assert [injury.name for injury in table["bo"].injuries] == ["Eye lost"]
    with pytest.raises(Refusal, match="a round between shots"):
        attack(table, [FAIL], target="bo")
    table.act(GM, "end_round")
    attack(table, [FAIL], target="bo")
    assert table["ada"].weapons[0].shots == 4


def test_ms_07_ms_21_ms_22_a_skill_helps_against_surprise_and_for_turn_order():
    """43 is under 35 + 10, but not under 35."""
    drilled, named = ada(skills=("Military Training",)), {"skill": "Military Training"}
    table = fight(drilled, crew("bo"), thing(), surprise=True, dice=[43, 43], **named)
    assert [conditions(table[who]) for who in ("ada", "bo")] == [[], ["surprised"]]
    table.act(GM, "roll_turn_order", dice=[43, 43], **named)
    assert [turn.id for turn in table["round-scene"].order] == ["ada", "thing", "bo"]


@pytest.mark.parametrize(("speed", "exposed"), [(PASS, []), (FAIL, ["exposed"])])
def test_ms_31_ms_22_in_strict_order_cover_is_back_at_your_next_turn(speed, exposed):
    table = fight(ada(weapon="Revolver", cover=20), thing(), strict=True, dice=[speed])
    attack(table, [FAIL])
    table.act(GM, "end_round")
    assert conditions(table["ada"]) == exposed
    table.act("ada", "check", stat="smarts", dice=[PASS])
    assert conditions(table["ada"]) == []


def test_ms_31_a_foes_second_action_is_not_its_next_turn():
    table = fight(ada(), thing(weapons=(REVOLVER[0].having(reloads=1),), cover=20))
    attack(table, [FAIL], "thing", "ada")
    table.act("thing", "reload", weapon="Revolver")
    assert conditions(table["thing"]) == ["exposed"]


def test_ms_21_surprise_can_come_in_a_later_round_and_to_only_some():
    table = fight(ada(), crew("bo"), thing())
    table.act(GM, "end_round")
    table.act(GM, "ambush", who=["ada"], dice=[FAIL])
    assert [conditions(table[who]) for who in ("ada", "bo")] == [["surprised"], []]
    table.act(GM, "end_round")
    assert conditions(table["ada"]) == []
