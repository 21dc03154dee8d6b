"""Damage, healing and death."""

from itertools import product

import pytest

from astragal.errors import Refusal
from astragal.games.w5.tracks import Track
from tests.games.playing import GM
from tests.games.w5.pack import (
    HIT,
    MISS,
    ada,
    conditions,
    conflict,
    defaults,
    garou,
    harm,
    health,
    hits,
    npc,
    size,
    state,
    strike,
    table_of,
    willpower,
)

SUPERFICIAL, AGGRAVATED = (2, 0), (0, 3)


@pytest.mark.parametrize(
    ("who", "results"),
    [
        (npc(), [SUPERFICIAL, AGGRAVATED, AGGRAVATED, AGGRAVATED, AGGRAVATED]),
        (
            npc(nature="supernatural"),
            [SUPERFICIAL, SUPERFICIAL, SUPERFICIAL, AGGRAVATED, AGGRAVATED],
        ),
        (npc(nature="werewolf"), [SUPERFICIAL, SUPERFICIAL, AGGRAVATED, AGGRAVATED, AGGRAVATED]),
        *(
            (ada(form=form), [SUPERFICIAL, SUPERFICIAL, AGGRAVATED, AGGRAVATED, AGGRAVATED])
            for form in ("homid", "glabro", "crinos", "hispo", "lupus")
        ),
    ],
)
def test_w5_31_w5_32_w5_33_w5_38_w5_43_w5_r12_three_damage_of_each_kind(who, results):
    table, found = table_of(who), []
    for kind in ("blunt", "lethal", "silver", "fire", "aggravated"):
        blow = harm(table, 3, kind, who.id)
        found.append(health(table, who.id))
        table.undo(blow)
    assert found == results


@pytest.mark.parametrize(
    ("weapon", "marks"), [("unarmed", (1, 0)), ("Club", (0, 3)), ("thrown", (0, 3))]
)
def test_w5_31_w5_r17_nearly_everything_but_a_fist_is_aggravated_to_a_human(weapon, marks):
    table = table_of(ada(weapon="Club", melee=2, athletics=2), npc())
    strike(table, hits(4, 4), weapon, reply=None if weapon == "thrown" else "defend")
    assert health(table, "thug") == marks


def test_w5_43_silver_must_cut_or_pierce():
    with pytest.raises(Refusal, match="cut or pierce"):
        table_of().act("ada", "take_weapon", weapon="Club", silver=True)


def test_w5_36_w5_r5_marking_matches_going_box_by_box():
    for boxes, marks, aggravated, levels, kind in product(
        range(1, 6), range(6), range(6), range(9), "/X"
    ):
        if marks + aggravated <= boxes:
            row = "X" * aggravated + "/" * marks
            for _ in range(levels):
                row = row + kind if len(row) < boxes else row.replace("/", "X", 1)
            track = Track(boxes, marks, aggravated).marked(levels, kind == "X")
            assert track == Track(boxes, row.count("/"), row.count("X"))


def test_w5_33_w5_35_w5_36_a_hit_is_halved_then_fills_the_track_and_turns_marks():
    table = table_of(ada(health_superficial=3))
    harm(table, 7)
    assert health(table) == (3, 2) and "Impaired" in table.told()
    harm(table, 1, "fire")
    assert health(table) == (2, 3)


@pytest.mark.parametrize(("halved", "marks"), [(True, (2, 0)), (False, (3, 0))])
def test_w5_r5_superficial_willpower_damage_is_halved_too(halved, marks):
    table = table_of(halve_willpower=halved)
    harm(table, 3, track="willpower")
    assert willpower(table) == marks


def test_w5_31_silver_and_fire_are_not_for_willpower():
    with pytest.raises(Refusal, match="Superficial or Aggravated"):
        harm(table_of(), 1, "silver", track="willpower")


def test_w5_35_the_storyteller_can_extend_impairment_or_regroup_a_pool():
    table = table_of(ada(health_superficial=5, occult=2))
    assert size(table, "wits", "occult") == 4
    assert size(table, "wits", "occult", also=["impaired"]) == 2
    assert size(table, "wits", "occult", group="physical") == 2


def test_w5_35_w5_r19_an_impaired_foe_loses_two_dice_and_everyone_sees_why():
    table = table_of(ada(), npc(physical=6, health_superficial=4))
    assert repr(table.view("ada").records["thug"].health) == "?"
    harm(table, 1, who="thug")
    assert "Thug is Impaired" in table.told("ada") and table.view("ada").records["thug"].health == 5
    assert table.preview("thug", "npc_test", pool="physical").summary.startswith("Half of 4 dice")


def test_w5_35_w5_r4_mortals_can_drop_when_impaired_and_then_cannot_defend():
    table = table_of(ada(), npc(), npc("ghoul", nature="supernatural"), mortals_drop=True)
    for who in ("thug", "ghoul"):
        harm(table, 10, who=who)
    assert (conditions(table, "thug"), conditions(table, "ghoul")) == (["Down"], [])
    strike(table, hits(2, 4), reply=None)
    assert health(table, "thug") == (4, 1)


@pytest.mark.parametrize(("successes", "dealt"), [(0, 0), (1, 2), (3, 4)])
def test_w5_06_w5_30_w5_r4_a_stationary_target_is_difficulty_1(successes, dealt):
    table = table_of(ada(weapon="Pistol", firearms=2), npc(effects=ada("down").effects))
    strike(table, hits(successes, 4), "Pistol", reply=None)
    assert health(table, "thug") == (0, dealt)


def test_w5_37_willpower_all_aggravated_outside_an_argument_only_impairs():
    table = table_of(ada(occult=3))
    harm(table, 9, "aggravated", track="willpower")
    assert (willpower(table), conditions(table), size(table, "wits", "occult")) == ((0, 4), [], 3)


def test_w5_38_an_inferno_burns_each_turn_until_the_conflict_ends():
    table = conflict(ada(stamina=5), npc())
    harm(table, 3, "fire", lasting=True)
    table.act(GM, "next_turn")
    assert health(table) == (0, 6)
    table.act(GM, "end_conflict")
    assert conditions(table) == []


def test_w5_39_w5_r11_resolve_2_and_composure_4_clear_4_of_5_and_health_clears_whole():
    marks = {"willpower_superficial": 5, "health_superficial": 4, "health_aggravated": 1}
    table = table_of(ada(composure=4, **marks))
    table.act(GM, "start_session", who=["ada"], health=False)
    assert (willpower(table), health(table)) == ((1, 0), (4, 1))
    table.act(GM, "start_session", who=["ada"])
    assert (willpower(table), health(table)) == ((0, 0), (0, 1))


def test_w5_40_w5_01_a_sessions_end_heals_those_true_to_their_renown_and_is_counted():
    table = table_of(ada(willpower_aggravated=2), garou("bo", willpower_aggravated=2))
    table.act(GM, "end_session", who=["ada", "bo"], true=["ada"], story=True)
    assert (willpower(table), willpower(table, "bo")) == ((0, 1), (0, 2))
    assert (table["pack"].session, table["pack"].story) == (2, 2)


@pytest.mark.parametrize(("successes", "morning"), [(3, (2, 1)), (2, (0, 3))])
def test_w5_41_w5_r11_medicine_3_turns_2_aggravated_overnight(successes, morning):
    table = table_of(ada(medicine=3), npc(health_aggravated=3))
    table.act("ada", "treat", patient="thug", dice=hits(successes, 5))
    defaults(table)
    assert health(table, "thug") == (0, 3)
    with pytest.raises(Refusal):
        table.act("ada", "treat", patient="thug", dice=hits(5, 5))
    table.act(GM, "night", resting=[])
    assert health(table, "thug") == morning


def test_w5_41_treating_yourself_is_1_harder_and_a_hospital_takes_a_week_a_level():
    table = table_of(ada(medicine=1, health_aggravated=3))
    assert table.preview("ada", "treat", patient="ada").summary.endswith("Difficulty 4")
    table.act(GM, "hospital", patient="ada")
    assert health(table) == (0, 0) and "3 weeks" in table.told("ada")


def test_w5_42_w5_r10_the_hit_that_fills_the_track_never_kills_and_a_night_wakes_her():
    table = table_of()
    harm(table, 20, "silver")
    with pytest.raises(Refusal, match="unconscious"):
        table.act("ada", "shift", form="crinos")
    harm(table, 20, "aggravated")
    table.act(GM, "night", resting=["ada"])
    assert (table["ada"].status, health(table), table["ada"].unconscious) == (
        "present",
        (0, 4),
        False,
    )


@pytest.mark.parametrize("kind", ["fire", "silver", "silver_touch", "annihilation"])
def test_w5_42_her_banes_kill_her_while_she_is_out_and_the_body_reverts(kind):
    table = table_of(ada("frenzy", form="crinos", natural_form="lupus", health_aggravated=9))
    harm(table, 1, kind)
    assert (table["ada"].status, table["ada"].form, conditions(table)) == ("dead", "lupus", [])


def test_w5_42_w5_53_she_can_regenerate_while_she_is_out():
    table = table_of(ada(form="glabro", health_aggravated=5))
    table.act("ada", "regenerate", kind="aggravated", dice=[HIT, MISS])
    assert (health(table), state(table), table["ada"].unconscious) == ((0, 4), ("glabro", 1), False)


@pytest.mark.parametrize(
    ("form", "marks", "rage"),
    [("homid", (0, 0), 2), ("lupus", (0, 0), 2), ("glabro", (0, 1), 3), ("hispo", (0, 1), 3)],
)
def test_w5_43_w5_57_w5_64_silvers_touch_burns_only_the_supernatural_forms(form, marks, rage):
    table = table_of(ada(form=form))
    harm(table, 1, "silver_touch")
    assert (health(table), table["ada"].rage) == (marks, rage)


def test_w5_43_w5_50_w5_r12_silver_wounds_give_rage_past_the_turns_limit_and_past_5():
    table = conflict(ada(form="crinos", rage=3), npc())
    table.act(GM, "give_rage", who=["ada"])
    harm(table, 3, "silver")
    assert (health(table), table["ada"].rage, willpower(table)) == ((0, 3), 5, (2, 0))


def test_w5_43_w5_r5_silver_gives_rage_only_for_the_levels_sustained():
    table = table_of(ada(form="glabro", health_aggravated=4, rage=4))
    harm(table, 6, "silver")
    assert (health(table), table["ada"].rage, willpower(table)) == ((0, 5), 5, (0, 0))


@pytest.mark.parametrize(("nature", "marks"), [("werewolf", (0, 1)), ("supernatural", (0, 0))])
def test_w5_43_silvers_touch_burns_a_werewolf_npc_and_players_are_not_told_which(nature, marks):
    table = table_of(ada(), npc(nature=nature))
    harm(table, 1, "silver_touch", "thug")
    assert (health(table, "thug"), table.told("ada").strip()) == (marks, "Thug is hit for 1.")


def test_w5_42_w5_r12_silver_that_is_only_superficial_does_not_kill():
    table = table_of(ada(form="lupus", health_aggravated=5), silver_spares_lupus=True)
    harm(table, 1, "silver")
    assert table["ada"].status == "present"


def test_w5_r12_a_table_can_read_silver_the_other_way():
    cast = ada(form="lupus"), garou("bo", form="hispo")
    table = table_of(*cast, silver_spares_lupus=True, silver_wounds_enrage=False)
    table.act(GM, "deal_damage", who=["ada", "bo"], amount=3, harm="silver")
    assert (health(table), health(table, "bo"), table["bo"].rage) == ((2, 0), (0, 3), 2)


@pytest.mark.parametrize(("form", "left"), [("glabro", 2), ("hispo", 2), ("crinos", 1)])
def test_w5_53_one_check_heals_a_superficial_level_or_two_in_crinos(form, left):
    table = table_of(ada(form=form, health_superficial=3))
    table.act("ada", "regenerate", dice=[HIT])
    assert (health(table), table["ada"].rage) == ((left, 0), 2)


@pytest.mark.parametrize("form", ["homid", "lupus"])
def test_w5_53_w5_57_w5_64_the_natural_forms_do_not_regenerate(form):
    with pytest.raises(Refusal, match="cannot regenerate"):
        table_of(ada(form=form, health_superficial=1)).act("ada", "regenerate", dice=[HIT])


def test_w5_53_w5_r10_regenerating_is_once_a_turn_at_its_start_and_costs_no_action():
    table = conflict(ada(form="glabro", health_superficial=3), npc())
    table.act("ada", "regenerate", dice=[HIT])
    with pytest.raises(Refusal, match="has regenerated this turn"):
        table.act("ada", "regenerate", dice=[HIT])
    strike(table, hits(1, 6))
    table.act(GM, "next_turn")
    strike(table, hits(1, 6))
    with pytest.raises(Refusal, match="has acted"):
        table.act("ada", "regenerate", dice=[HIT])


def test_w5_52_w5_53_w5_60_w5_r10_the_last_rage_still_heals_before_crinos_goes():
    """Eight marks less two healed are six, for five boxes."""
    table = table_of(ada(form="crinos", rage=1, health_superficial=8))
    table.act("ada", "regenerate", dice=[MISS])
    assert (table.outcome, state(table), health(table)) == ("loses_the_wolf", ("homid", 0), (4, 1))


def test_w5_41_w5_12_the_best_medic_of_a_team_sets_how_much_is_turned():
    table = table_of(ada(medicine=1), garou("bo", medicine=5), npc(health_aggravated=4))
    table.act("ada", "treat", patient="thug", helpers=["bo"], dice=hits(4, 8))
    defaults(table)
    table.act(GM, "night", resting=[])
    assert health(table, "thug") == (3, 1)
