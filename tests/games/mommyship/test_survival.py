import pytest

from astragal.games.mommyship.catalog import ARMOR
from astragal.games.mommyship.sheet import Contractor
from tests.games.mommyship.aboard import (
    DAY,
    FAIL,
    HOUR,
    PASS,
    ROLLS,
    WEEK,
    aboard,
    ada,
    conditions,
    crew,
    damage,
    edges,
    effect,
    hindered,
    thing,
    time_left,
    wait,
)
from tests.games.playing import GM


def in_(hazard, *has, damage=1, **sheet):
    table = aboard(ada(*has, **sheet), thing())
    table.act(GM, "start_hazard", hazard=hazard, who=["ada"], damage=damage)
    return table


def end(table, hazard):
    table.act(GM, "end_hazard", hazard=hazard, who=["ada"])


def test_ms_37_ms_r11_toxic_air_hurts_past_armor_and_a_save_halves_it():
    table = in_("toxic_air", wearing="Cybersuit")
    wait(table, 2, "rounds", [FAIL, 7, PASS, 7])
    end(table, "toxic_air")
    wait(table, 1, "hours")
    assert (table["ada"].health, table["ada"].stress) == (15 - 7 - 3, 6)


@pytest.mark.parametrize(
    "sheet", [{"carrying": ["Rebreather"]}, {"wearing": "Hazard Suit"}, {"wearing": "Vaccsuit"}]
)
def test_ms_37_a_rebreather_a_filter_or_a_tank_keeps_it_out(sheet):
    table = in_("toxic_air", **sheet)
    wait(table, 11, "hours")
    assert table["ada"].health == 15


@pytest.mark.parametrize(
    ("suit", "health"), [("Vest", 5), ("Assault Armor", 11), ("Powered Armor", 15)]
)
def test_ms_38_ms_r18_corrosive_air(suit, health):
    table = in_("corrosive_air", damage=5, wearing=suit)
    wait(table, 2, "rounds")
    assert table["ada"].health == health


def test_ms_40_ms_r22_cryosleep_stops_every_timer_and_leaves_a_week_of_sickness():
    immune = crew("bo", abilities=("immune_to_cryosickness",))
    table = aboard(ada(effect("suspicious", until=DAY)), immune)
    table.act(GM, "enter_cryosleep", who=["ada", "bo"])
    wait(table, 2, "years")
    table.act(GM, "wake_from_cryosleep", who=["ada", "bo"])
    assert (time_left(table, "suspicious"), time_left(table, "cryosick")) == (DAY, WEEK)
    assert (edges(table), edges(table, "bo"), table["ada"].stress) == (hindered(), {}, 5)


def test_ms_41_exhaustion_starts_after_12_hours_and_ends_with_8_of_rest():
    table = in_("no_rest", wearing="Vest")
    wait(table, 12, "hours")
    wait(table, 23, "hours", [FAIL, *[PASS] * 22])
    assert (table["ada"].health, table["ada"].stress, edges(table)) == (14, 6, {})
    wait(table, 1, "hours", [PASS])
    table.act(GM, "rest", who=["ada"], hours=5, place="hostile")
    assert edges(table) == hindered()
    table.act(GM, "rest", who=["ada"], hours=8, place="hostile", dice=[PASS])
    assert table["ada"].effects[0].kind == "healed"
    assert edges(table) == {}


def test_ms_42_hunger_hinders_after_a_day_and_kills_in_three_weeks():
    table = in_("no_food")
    wait(table, 23, "hours")
    assert edges(table) == {}
    wait(table, 1, "hours")
    wait(table, 19, "days")
    assert edges(table) == hindered()
    wait(table, 1, "days")
    assert table["ada"].status == "dead"


def test_ms_42_a_meal_ends_starvation():
    table = in_("no_food")
    wait(table, 2, "weeks")
    end(table, "no_food")
    wait(table, 2, "weeks")
    assert (table["ada"].status, table["ada"].effects) == ("present", ())


def test_ms_42_ms_r22_on_scarce_water_exertion_can_make_you_faint():
    table = in_("scarce_water")
    assert edges(table) == hindered()
    table.act("ada", "attack", weapon="Unarmed", target="thing", dice=[PASS, FAIL, 2, 2])
    assert (table.outcome, time_left(table, "unconscious")) == ("stopped", 240)


@pytest.mark.parametrize("rescued", [False, True])
def test_ms_43_no_oxygen_is_15_seconds_and_then_1d5_minutes(rescued):
    table = in_("no_oxygen")
    wait(table, 1, "rounds")
    assert "unconscious" not in conditions(table["ada"])
    wait(table, 12, "rounds", [4])
    assert (table["ada"].status, time_left(table, "suffocating")) == ("present", 5)
    if rescued:
        end(table, "no_oxygen")
        assert table["ada"].effects == ()
    wait(table, 1, "rounds")
    assert table["ada"].status == ("present" if rescued else "dead")


@pytest.mark.parametrize(("has", "hours"), [((), 12), (("short_of_breath",), 6)])
def test_ms_43_ms_r9_ms_r18_a_tank_lasts_its_hours(has, hours):
    table = in_("no_oxygen", *has, wearing="Vaccsuit")
    assert time_left(table, "suit_air") == hours * HOUR
    wait(table, hours, "hours")
    assert time_left(table, "choking") == 15


def test_ms_r9_a_rib_broken_in_vacuum_halves_the_air_that_is_left():
    table = in_("no_oxygen", wearing="Vaccsuit")
    wait(table, 4, "hours")
    table.act(GM, "deal_wounds", who=["ada"], column="gunshot", dice=[3])
    assert time_left(table, "suit_air") == 4 * HOUR


def test_ms_28_ms_43_ms_r18_a_broken_vaccsuit_decompresses():
    table = in_("no_oxygen", wearing="Vaccsuit")
    for _ in range(3):
        assert "choking" not in conditions(table["ada"])
        damage(table, 3)
    assert time_left(table, "choking") == 15


def test_ms_28_broken_powered_armor_lends_no_strength():
    suit = ARMOR["Powered Armor"].having(worn=True)
    table = aboard(crew("ada", armor=(suit,)), crew("bo", armor=(suit.having(ap=0),)))
    whole, broken = (table.preview(who, "check", stat="strength").dice for who in ("ada", "bo"))
    assert ("[+]" in whole, "[+]" in broken) == (True, False)


def test_ms_44_each_day_takes_1_for_each_breather_and_2_more_for_exertion():
    table = aboard(ada(), crew("bo"), crew("cy"), crew("mech", abilities=("machine",)), thing())
    table.act(GM, "enter_cryosleep", who=["cy"])
    table.act(GM, "cut_life_support", capacity=6, others=1, dice=[5])
    table.act("ada", "attack", weapon="Unarmed", target="thing", dice=[PASS])
    wait(table, 1, "days")
    assert table["life-support"].supply == 30 - 3 - 2
    wait(table, 1, "days")
    assert table["life-support"].supply == 25 - 3


def test_ms_45_ms_43_ms_r11_the_air_thins_then_calls_for_saves_then_runs_out():
    table = aboard(ada(), crew("bo"))
    table.act(GM, "cut_life_support", capacity=7, dice=[1])
    wait(table, 1, "days")
    assert edges(table) == {}
    wait(table, 1, "days")
    assert (table["life-support"].supply, edges(table)) == (3, hindered())
    wait(table, 1, "days", [PASS, PASS, PASS, FAIL])
    assert ["under_the_cup" in conditions(table[who]) for who in ("ada", "bo")] == [False, True]
    wait(table, 1, "days", [PASS, PASS])
    assert time_left(table, "choking") == 15
    table.act(GM, "restore_life_support")
    assert table["ada"].effects == ()


def test_ms_45_putting_someone_in_cryosleep_leaves_more_air():
    table = aboard(ada(), crew("bo"))
    table.act(GM, "cut_life_support", capacity=3, dice=[1])
    assert edges(table) == hindered()
    table.act(GM, "enter_cryosleep", who=["bo"])
    assert edges(table) == {}


@pytest.mark.parametrize(
    ("level", "sheet", "left"), [(1, {}, 35), (2, {}, 32), (2, {"wearing": "Hazard Suit"}, 35)]
)
def test_ms_46_acute_radiation_saps_everything_each_round(level, sheet, left):
    table = in_(f"radiation_{level}", **sheet)
    wait(table, 3, "rounds")
    assert {getattr(table["ada"], stat) for stat in ROLLS} == {left}


def test_ms_46_a_lethal_dose_kills_even_after_you_leave():
    table = in_("radiation_3")
    wait(table, 5, "rounds", [PASS, FAIL, 4])
    end(table, "radiation")
    wait(table, 47, "hours")
    assert table["ada"].status == "present"
    wait(table, 1, "hours")
    assert table["ada"].status == "dead"


def test_ms_46_ms_r19_antirad_lowers_the_level_for_a_while():
    table = in_("radiation_2", carrying=["Antirad"])
    table.act("ada", "use_chem", chem="Antirad", dice=[6, 1, 1])
    wait(table, 14, "rounds")
    assert (table["ada"].health, table["ada"].body) == (12, 33)


@pytest.mark.parametrize("hazard", ["cold", "heat"])
def test_ms_48_ms_r22_cold_and_heat_take_an_hourly_save_until_you_succumb(hazard):
    table = in_(hazard)
    wait(table, 5, "hours", [PASS, FAIL])
    assert conditions(table["ada"]) == [hazard, "unconscious"]
    end(table, hazard)
    assert table["ada"].effects == ()


def test_the_clock_stops_after_60_ticks_and_says_what_is_left():
    table = in_("cold")
    wait(table, 3, "days", [PASS] * 60)
    assert table["clock"].now == 60 * HOUR
    assert "12 hours still to go" in table.told()


@pytest.mark.parametrize(
    ("hazard", "count", "unit", "dice"),
    [
        ("cold", 1, "hours", [43]),
        ("no_rest", 13, "hours", [43]),
        ("radiation_3", 1, "rounds", [43]),
        ("toxic_air", 1, "rounds", [43, 1]),
    ],
)
def test_ms_07_a_skill_helps_against_a_hazard_that_is_under_way(hazard, count, unit, dice):
    table = in_(hazard, skills=("Athletics",))
    table.act(GM, "start_hazard", hazard=hazard, who=["ada"], skill="Athletics")
    wait(table, count, unit, dice)
    assert (table["ada"].stress, table["ada"].health, len(table["ada"].effects)) == (5, 15, 1)


@pytest.mark.parametrize(
    ("hazard", "count", "unit", "dice", "changed"),
    [
        ("radiation_2", 3, "rounds", [], {"body": 32}),
        ("cold", 1, "hours", [FAIL], {"stress": 6}),
        ("toxic_air", 721, "rounds", [FAIL, 7], {"health": 8}),
    ],
)
def test_ms_28_a_broken_hazard_suit_keeps_nothing_out(hazard, count, unit, dice, changed):
    """Its tank still gives 2 hours, which is 720 rounds."""
    table = in_(hazard, wearing="Hazard Suit")
    damage(table, 2)
    damage(table, 1)
    wait(table, count, unit, dice)
    assert {name: getattr(table["ada"], name) for name in changed} == changed


def test_ms_45_the_air_is_thin_only_while_there_are_too_many_to_breathe_it():
    table = aboard(ada(), crew("bo"))
    table.act(GM, "cut_life_support", capacity=3, dice=[1])
    table.act(GM, "deal_wounds", who=["bo"], column="gore", dice=[9])
    assert edges(table) == {}
    table.act(GM, "hire", name="Pim", dice=[6])
    assert edges(table) == hindered()


@pytest.mark.parametrize(("restored", "status"), [(False, "dead"), (True, "present")])
def test_ms_43_ms_44_a_contractor_suffocates_when_the_ship_runs_out(restored, status):
    table = aboard(Contractor(id="pim"))
    table.act(GM, "cut_life_support", capacity=1, dice=[1])
    wait(table, 1, "days", [1, 1])
    wait(table, 2, "rounds", [4])
    if restored:
        table.act(GM, "restore_life_support")
    wait(table, 2, "minutes")
    assert table["pim"].status == status


def test_ms_r18_a_tank_refills_only_in_good_air():
    table = in_("no_oxygen", wearing="Vaccsuit")
    wait(table, 11, "hours")
    for _ in range(2):
        table.act("ada", "wear", armor="Vaccsuit")
    assert time_left(table, "suit_air") == HOUR
    table.act("ada", "wear", armor="Vaccsuit")
    end(table, "no_oxygen")
    table.act("ada", "wear", armor="Vaccsuit")
    table.act(GM, "start_hazard", hazard="no_oxygen", who=["ada"])
    assert time_left(table, "suit_air") == 12 * HOUR


def test_ms_45_the_ships_thin_air_does_not_hinder_someone_on_a_tank():
    table = aboard(ada(wearing="Vaccsuit"))
    table.act(GM, "cut_life_support", capacity=1, dice=[1])
    assert edges(table) == hindered()
    wait(table, 1, "days", [PASS])
    assert (time_left(table, "suit_air"), edges(table)) == (12 * HOUR, {})
