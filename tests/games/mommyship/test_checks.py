from fractions import Fraction

import pytest

from astragal.errors import Refusal
from astragal.games.mommyship.items import Gear
from astragal.rules.secrets import Hidden
from tests.games.mommyship.aboard import (
    FAIL,
    PASS,
    aboard,
    ada,
    conditions,
    crew,
    damage,
    edges,
    helped,
    thing,
    wait,
)
from tests.games.playing import GM, consequences

SKILLS = ("Art", "Hacking", "Surgery")


@pytest.mark.parametrize(
    ("strength", "dice", "outcome", "stress"),
    [
        (35, [34], "success", 5),
        (35, [35], "failure", 6),
        (120, [89], "success", 5),
        (120, [90], "failure", 6),
        (0, [0], "critical_success", 5),
        (120, [99, 20], "critical_failure", 6),
        (67, [66], "critical_success", 5),
        (66, [66, 20], "critical_failure", 6),
    ],
)
def test_ms_02_ms_03_ms_04_ms_05_reading_the_d100(strength, dice, outcome, stress):
    table = aboard(ada(strength=strength))
    table.act("ada", "check", stat="strength", dice=dice)
    assert (table.outcome, table["ada"].stress) == (outcome, stress)


@pytest.mark.parametrize(
    ("written", "dice", "rounds_up", "total"),
    [
        ("2d10", [10, 3], False, 13),
        ("1d5", [1], False, 1),
        ("1d5", [7], False, 3),
        ("2d5", [3, 3], False, 3),
        ("2d5", [3, 3], True, 4),
        ("1d5", [7], True, 4),
        ("1d10+3", [4], False, 7),
        ("1d10−3", [2], False, 0),
        ("1d100", [0], False, 0),
    ],
)
def test_ms_02_ms_r1_sums_and_d5s(written, dice, rounds_up, total):
    table = aboard(d5_rounds_up=rounds_up)
    damage(table, written, dice)
    assert table["ada"].health == 15 - total


@pytest.mark.parametrize("written", ["2d6", "0d10", "d", "1d10 3 x", "1d103", "-4"])
def test_dice_that_the_game_lacks_are_refused(written):
    with pytest.raises(Refusal, match="cannot be rolled"):
        damage(aboard(), written)


@pytest.mark.parametrize(
    ("edge", "dice", "outcome"),
    [
        ("advantage", [80, 30], "success"),
        ("advantage", [5, 33], "critical_success"),
        ("advantage", [44, 98], "failure"),
        ("disadvantage", [5, 33], "success"),
        ("disadvantage", [44, 98, 20], "critical_failure"),
    ],
)
def test_ms_06_ms_r2_edges_rank_results_and_not_numbers(edge, dice, outcome):
    table = aboard()
    table.act("ada", "check", stat="strength", edge=edge, dice=dice)
    assert table.outcome == outcome


def test_ms_06_ms_r2_one_plus_cancels_any_number_of_minuses():
    table = aboard(ada("cryosick", "exhausted"))
    assert table.odds("ada", "check", stat="fear").least == Fraction(35, 100) ** 2
    assert table.odds("ada", "check", stat="fear", edge="advantage").least == Fraction(35, 100)


def test_ms_06_the_warden_gives_an_edge_for_a_while():
    table = aboard()
    table.act(GM, "grant_edge", who=["ada"], edge="advantage", on="save", count=2)
    wait(table, 1, "minutes")
    assert edges(table) == helped("sanity", "fear", "body")
    wait(table, 1, "minutes")
    assert edges(table) == {}


def test_ms_07_ms_r3_one_skill_raises_the_target():
    table = aboard(ada(skills=SKILLS))
    chances = [table.odds("ada", "check", stat="fear", skill=name).least for name in SKILLS]
    assert chances == [Fraction(n, 100) for n in (45, 50, 55)]
    with pytest.raises(Refusal):
        table.act("ada", "check", stat="fear", skill="Botany", dice=[PASS])


def test_ms_r1_skills_can_be_barred_from_saves():
    table = aboard(ada(skills=SKILLS), skills_help_saves=False)
    assert table.odds("ada", "check", stat="fear", skill="Art").least == Fraction(35, 100)
    assert table.odds("ada", "check", stat="strength", skill="Art").least == Fraction(45, 100)


def test_ms_r14_a_patch_adds_to_its_stat_or_to_its_skill_when_used():
    patches = (Gear(name="One", helps="Fear", bonus=3), Gear(name="Two", helps="Art", bonus=2))
    table = aboard(ada(skills=SKILLS, gear=patches))
    assert table.odds("ada", "check", stat="fear").least == Fraction(38, 100)
    assert table.odds("ada", "check", stat="fear", skill="Art").least == Fraction(50, 100)
    assert table.odds("ada", "check", stat="body").least == Fraction(35, 100)


def test_ms_r4_a_called_save_waits_for_each_player_and_costs_the_stress_named():
    table = aboard(ada(skills=SKILLS), crew("bo"))
    table.act(GM, "call_for_roll", who=["ada", "bo"], stat="sanity", stress="1d5")
    assert table.waiting_for == ["ada", "bo"]
    table.answer("bo", dice=[FAIL, 8])
    table.answer("ada", "Hacking", dice=[49])
    assert (table["ada"].stress, table["bo"].stress) == (5, 9)


def test_ms_10_stress_past_20_wears_down_what_was_rolled():
    table = aboard(ada(stress=20))
    table.act("ada", "check", stat="fear", dice=[FAIL])
    assert (table["ada"].stress, table["ada"].fear) == (20, 34)


@pytest.mark.parametrize(("strength", "left"), [(35, 32), (2, 0)])
def test_ms_09_ms_10_ms_r4_the_warden_places_overflow_that_had_no_roll(strength, left):
    table = aboard(ada(stress=19, strength=strength))
    table.act(GM, "give_stress", who=["ada"], amount="4")
    table.answer(GM, "strength")
    assert (table["ada"].stress, table["ada"].strength) == (20, left)


@pytest.mark.parametrize(("die", "gained"), [(6, ["frightened"]), (7, [])])
def test_ms_05_ms_r3_a_critical_failure_tests_panic_against_the_new_stress(die, gained):
    table = aboard()
    table.act("ada", "check", stat="fear", dice=[55, die])
    assert conditions(table["ada"]) == gained


@pytest.mark.parametrize(
    ("has", "edge", "critical_failure"),
    [
        ((), "none", Fraction(6, 100)),
        ((), "advantage", Fraction(6, 100) ** 2),
        ((), "disadvantage", 1 - Fraction(94, 100) ** 2),
        (("doomed",), "none", Fraction(10, 100)),
    ],
)
def test_ms_05_ms_13_odds_that_a_save_ends_in_panic(has, edge, critical_failure):
    """The doubles from 44 up fail, and then the d20 must beat Stress 6."""
    forecast = aboard(ada(*has)).odds("ada", "check", stat="fear", edge=edge)
    assert consequences(forecast)["Panic"] == critical_failure * Fraction(6, 20)


def test_ms_r22_the_unconscious_make_saves_but_no_checks():
    table = aboard(ada("unconscious"))
    with pytest.raises(Refusal, match="Ada is unconscious"):
        table.act("ada", "check", stat="speed", dice=[PASS])
    table.act("ada", "check", stat="body", dice=[PASS])
    assert table.outcome == "success"


def test_ms_r21_a_foes_roll_costs_nothing_and_shows_its_number():
    table = aboard(ada(), thing(combat=60, abilities=("reliable",)))
    assert isinstance(table.view("ada").records["thing"].combat, Hidden)
    table.act("thing", "npc_check", stat="combat", dice=[66])
    assert (table.waiting_for, table.outcome) == ([], "critical_failure")
    assert table.view("ada").records["thing"].combat == 60


def test_ms_26_the_spread_of_damage_to_a_foe_whose_health_is_secret():
    """35 in 100 hit, for 3d10 + 3."""
    table = aboard(ada(weapon="Combat Shotgun"), thing())
    dealt = table.odds("ada", "attack", weapon="Combat Shotgun", target="thing").spreads[0]
    assert (dealt.label, dealt.mean) == ("Damage to Thing", Fraction(35, 100) * Fraction(39, 2))
    assert (dealt.after[-1].value, dealt.after[-1].chance) == (33, Fraction(35, 100_000))


def test_ms_r14_a_patch_helps_with_a_skill_that_you_lack():
    table = aboard(ada(gear=(Gear(name="Medic", helps="Field Medicine", bonus=2),)))
    odds = table.odds("ada", "check", stat="smarts", skill="Field Medicine")
    assert odds.least == Fraction(37, 100)
