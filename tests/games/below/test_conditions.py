"""Conditions, hazards and what Potence does."""

import pytest

from astragal.errors import Refusal
from astragal.games.below.items import Gift
from astragal.games.below.things import Thing
from tests.games.below.carriage import (
    HIT,
    ada,
    afflict,
    bo,
    buttons,
    conditions,
    duel,
    edge,
    effect,
    fight,
    ghoul,
    lose,
    next_round,
    person,
    rest,
    seated,
    shoot,
    shot,
    wait,
)
from tests.games.playing import GM

DIS = "Disadvantage"


def edges(table):
    """On a Physical roll, a Social one, and one that is neither."""
    return [edge(table, skill=skill) for skill in ("Athletics", "Charm", "Lore")]


def test_be_66_flustered():
    table = seated(ada("flustered"), bo())
    assert edges(table) == ["", DIS, ""]
    assert edge(table, skill="Lore", situation=["composure"]) == DIS
    assert edge(table, "social_attack", skill="Ridicule", target="bo") == DIS
    for dice, left in (([4, 4], ["flustered"]), ([3, 4], [])):
        table.act("ada", "compose", dice=dice)
        assert conditions(table["ada"]) == left


@pytest.mark.parametrize(("condition", "sense"), [("blinded", "sight"), ("deafened", "hearing")])
def test_be_72_a_lost_sense(condition, sense):
    gifts = (Gift(name="Spike", dice=1, ki=0, needs=sense),)
    table = seated(ada(gifts=gifts, tokens=1), bo(gifts=gifts))
    afflict(table, condition)
    assert (edges(table), edge(table, skill="Lore", situation=[sense])) == ([""] * 3, DIS)
    assert edge(table, "attack", **shot()) == DIS * (sense == "sight")
    assert "Kotodama" in buttons(table)
    for who, target in (("ada", "bo"), ("bo", "ada")):
        with pytest.raises(Refusal, match=f"works by {sense}"):
            table.act(who, "gift_attack", gift="Spike", target=target, element="air")
    table.act(GM, "end_condition", condition=condition, who=["ada"])
    assert conditions(table["ada"]) == []


def test_be_72_heightened_senses():
    table = seated(ada(abilities=("heightened_senses",)))
    afflict(table, "blinded")
    assert conditions(table["ada"]) == []


def test_be_74_prone():
    table = fight(seated(ada(), bo()), ada="fast", bo="fast")
    afflict(table, "prone")
    assert not {"Gun", "Social attack", "Move"} & {*buttons(table)}
    assert edge(table, "attack", "bo", **shot("ada", meters=10)) == "Advantage"
    table.act("ada", "stand_up")
    assert conditions(table["ada"]) == [] and table["round-scene"].turn_of(table["ada"]).done


def test_be_75_frightened_is_of_its_source_and_ends_with_the_scene():
    table = seated(ada(), bo(), ghoul())
    afflict(table, "frightened", source="bo")
    assert (edge(table, "attack", **shot()), edge(table, "attack", **shot("ghoul"))) == (DIS, "")
    assert (edges(table), edge(table, skill="Lore", situation=["fear"])) == ([""] * 3, DIS)
    assert "Not towards" in table.preview("ada", "move").summary
    table.act(GM, "end_scene")
    assert conditions(table["ada"]) == []


def test_be_15_be_66_be_75_a_scene_outlasts_an_hour_but_not_a_day():
    table = seated(ada(spends=2), bo())
    for condition in ("flustered", "frightened", "grabbed"):
        afflict(table, condition, source="bo")
    wait(table, 1, "hours")
    assert (len(conditions(table["ada"])), table["ada"].spends) == (3, 2)
    wait(table, 1, "days")
    assert (conditions(table["ada"]), table["ada"].spends) == ([], 0)


def test_be_75_the_end_of_a_scene_does_not_name_a_hidden_foe():
    table = seated(ada(), ghoul(hidden=True, effects=(effect("frightened", ends="Scene"),)))
    table.act(GM, "end_scene")
    assert "Ghoul" not in table.told("ada")


def test_be_76_venom_is_rolled_daily_at_water_plus_8_and_never_at_disadvantage():
    table = seated(ada("blinded", sanity=0, tokens=1, ki=5), bo(skills={"Medicine": 2}))
    afflict(table, "envenomed", number=3)
    assert not [label for label in buttons(table) if "Envenomed" in label]
    wait(table, 23, "hours")
    wait(table, 1, "hours", dice=[6, 7])
    wait(table, 1, "days", dice=[6, 6])
    table.act("bo", "treat_venom", who="ada", dice=[4, 5])
    wait(table, 1, "days", dice=[10, 6, 6])
    assert "envenomed" in conditions(table["ada"])
    wait(table, 1, "days", dice=[6, 6])
    assert "envenomed" not in conditions(table["ada"])


def test_be_76_rest_does_not_end_it_and_antitoxin_does():
    table = seated(ada())
    afflict(table, "envenomed", number=3)
    rest(table, "night")
    assert edges(table) == [DIS, "", ""]
    table.act("ada", "treat_venom", who="ada", antitoxin=True)
    assert conditions(table["ada"]) == []


@pytest.mark.parametrize(("condition", "dice"), [("bleeding", [3]), ("on_fire", [2, 3])])
def test_be_77_dice_at_each_rounds_end_until_a_normal_action_stops_it(condition, dice):
    table = fight(seated(ada(), bo()), bo="fast")
    afflict(table, condition)
    with pytest.raises(Refusal, match="Normal action"):
        table.act("bo", "stanch", who="ada")
    next_round(table, dice, bo="normal")
    assert table["ada"].health_levels == 6
    table.act("bo", "stanch", who="ada")
    assert table["place-scene-bo"].used == 1
    table.act(GM, "end_round")
    assert table["ada"].health_levels == 6


def test_be_77_a_gift_closes_wounds():
    table = seated(ada("bleeding", gifts=(Gift(name="Knit", does=("closes",), heals=9),), ki=1))
    table.edit("ada", health_levels=2)
    table.act("ada", "use_gift", gift="Knit")
    assert (conditions(table["ada"]), table["ada"].health_levels, table["ada"].ki) == ([], 7, 0)


def test_be_r18_be_r10_bleeding_can_kill_the_dying_unless_they_preserve():
    table = seated(ada(health_levels=-6, ki=1))
    afflict(table, "bleeding")
    wait(table, 2, "rounds", dice=[9])
    table.answer("ada", 1, dice=[9])
    assert (table["ada"].ki, table["ada"].status) == (0, "dead")


@pytest.mark.parametrize(
    ("inputs", "dice"),
    [
        ({"meters": 3}, 0),
        ({"meters": 11}, 2),
        ({"meters": 90}, 5),
        ({"what": "soft_fall", "meters": 90}, 2),
        ({"what": "vehicle"}, 3),
        ({"what": "speeding"}, 5),
        ({"what": "other", "pool": 4}, 4),
    ],
)
def test_be_78_be_r18_be_r6_hazards_roll_against_soak(inputs, dice):
    table = seated(ada())
    table.act(GM, "hazard", who=["ada"], dice=[2, 3, 3, 3, 3][:dice], **inputs)
    assert table["ada"].health_levels == 7 - max(0, dice - 1)


def test_be_79_no_air_is_free_for_stamina_rounds():
    table = seated(ada(stamina=3, soak=8))
    table.act(GM, "surroundings", who=["ada"], what="no_air")
    wait(table, 3, "rounds")
    assert table["ada"].health_levels == 7
    wait(table, 2, "rounds")
    assert table["ada"].health_levels == 5


@pytest.mark.parametrize(
    ("what", "minutes"),
    [("cold", 60), ("bitter_cold", 30), ("cold_water", 1), ("airless_heat", 30)],
)
def test_be_80_be_r18_weather_exhausts_and_gear_cancels_only_cold(what, minutes):
    table = seated(ada(), bo())
    table.act(GM, "surroundings", who=["ada", "bo"], what=what, geared=["bo"])
    wait(table, 2 * minutes, "minutes")
    assert (table["ada"].exhausted, table["bo"].exhausted) == (2, 2 * ("heat" in what))
    wait(table, 1, "days")
    assert (table["ada"].exhausted, table["ada"].health_levels) == (5, 7)
    assert "unconscious" in conditions(table["ada"])


def test_be_70_rest_clears_exhaustion_but_not_the_colds_while_in_it():
    table = seated(ada(exhausted=2))
    table.act(GM, "surroundings", who=["ada"], what="cold")
    rest(table, "short")
    assert table["ada"].exhausted == 2
    rest(table, "night")
    assert table["ada"].exhausted == 4
    table.act(GM, "end_condition", condition="cold", who=["ada"])
    rest(table, "short")
    assert table["ada"].exhausted == 3
    rest(table, "night")
    assert table["ada"].exhausted == 0


def test_be_r17_each_level_of_exhausted_adds_a_penalty():
    table = duel(exhausted=1)
    assert edges(table) == [DIS, "", ""]
    table.edit("ada", exhausted=2)
    assert (edges(table), edge(table, skill="Athletics", advantages=1)) == ([DIS] * 3, "")
    table.edit("ada", exhausted=3)
    assert table["ada"].movement == 4
    table.edit("ada", exhausted=4)
    shoot(table, [5, 5, 5, 5, 5, 5])
    assert table.question("ada").high == 2
    table.answer("ada", [1, 2])
    assert table["ada"].ki == 1
    table.act(GM, "start_fight", who=["ada"], dice=[5])
    assert list(table.options("ada")) == ["normal", "slow"]


def test_be_r17_be_r16_effort_past_stamina_gets_harder_each_time():
    """Water 4 and Difficulty 5: targets of 9, 8 and, once Exhausted, 7 at Disadvantage."""
    table = seated(ada())
    table.act(GM, "long_effort", who=["ada"], units=9, travel=True, dice=[4, 5, 4, 5, 1, 3, 4])
    assert table["ada"].exhausted == 1 and "At 3.8 km/h they cover 34.2 km" in table.told()


# Potence


def door(**sheet):
    return seated(ada(**sheet), Thing(id="door", hardness=4, levels=3))


def test_be_41_potence_at_least_hardness_needs_no_roll():
    table = door(potence=4)
    table.act("ada", "force", thing="door")
    assert table["door"].levels == 0


@pytest.mark.parametrize(("potence", "resisted"), [(3, False), (4, True)])
def test_be_42_be_r6_otherwise_each_die_over_is_a_step_and_none_is_infused(potence, resisted):
    table = door(potence=potence, ki=5)
    table.act("ada", "force", thing="door", resisted=resisted, dice=[5, 9, 4, 4][:potence])
    assert (table.outcome, table["door"].levels, table.waiting_for) == (2, 1, [])


def test_be_43_be_r12_a_thing_loses_a_level_for_every_die():
    table = seated(ada(dice=4, ki=1))
    table.act(GM, "add_thing", material="Brick", name="Wall")
    table.act("ada", "attack_thing", thing="Wall", weapon="Gun", dice=[7, 8, 9, 6])
    table.answer("ada", [4])
    assert (table.outcome, "Wall breaks" in table.told()) == (4, True)


def test_be_43_a_creature_or_a_physical_gift_can_break_cover_too():
    gifts = Gift(name="Bolt", dice=2, kind="physical"), Gift(name="Spike", dice=2)
    table = seated(ada(gifts=gifts, ki=1), ghoul(), Thing(id="door", hardness=4, levels=3))
    table.act("ghoul", "attack_thing", thing="door", weapon="Attack", dice=[4, 5, 9])
    assert table["door"].levels == 1
    with pytest.raises(Refusal, match="no weapon"):
        table.act("ada", "attack_thing", thing="door", weapon="Spike")
    table.act("ada", "attack_thing", thing="door", weapon="Bolt", dice=[4, 5])
    assert (table["door"].levels, table["ada"].ki) == (0, 0)


def test_be_73_be_r12_be_r16_grabbing_and_escaping():
    table = seated(ada(potence=3), bo(potence=1), person("cy"))
    table.act("ada", "grab", target="bo", dice=[5, 6, 1, 2, 2])
    assert table.outcome == "resisted"
    table.act("ada", "grab", target="bo", dice=[5, 6, 1, 2, 3])
    assert (table["bo"].movement, table["bo"].health_levels) == (0, 7)
    assert [edge(table, "attack", "bo", **shot(id)) for id in ("ada", "cy")] == ["", DIS]
    assert edge(table, who="bo", skill="Lore") == DIS
    for face, left in ((3, ["grabbed"]), (4, [])):
        table.act("bo", "escape", dice=[face])
        assert conditions(table["bo"]) == left


def test_be_73_be_r12_a_thing_holds_by_hardness_and_a_fallen_holder_lets_go():
    table = seated(ada(), ghoul())
    afflict(table, "grabbed", number=7)
    afflict(table, "grabbed", source="ghoul")
    lose(table, 9, who="ghoul")
    for dice, left in (([7, 7], ["grabbed"]), ([1, 8], [])):
        table.act("ada", "escape", dice=dice)
        assert conditions(table["ada"]) == left


def test_be_80_be_r12_a_holder_who_collapses_lets_go():
    table = seated(ada(), bo(exhausted=4))
    afflict(table, "grabbed", source="bo")
    table.act(GM, "surroundings", who=["bo"], what="cold_water")
    wait(table, 1, "minutes")
    assert conditions(table["ada"]) == []


def test_be_r16_be_42_disarm_bulldoze_and_brace():
    table = fight(seated(ada(), bo(potence=5)), ada="slow", bo="slow")
    table.act("ada", "disarm", target="bo", dice=[*HIT, 5, 6])
    assert table.outcome == "done"
    table.act("bo", "overpower", target="ada", way="bulldoze", dice=[1, 2, 3, 4, 5])
    assert "Ada is shoved 3 m" in table.told()
    next_round(table, ada="slow", bo="slow")
    table.act("ada", "take_stance", stance="braced")
    afflict(table, "prone")
    assert conditions(table["ada"]) == ["braced"]
    with pytest.raises(Refusal, match="Braced"):
        table.act("bo", "overpower", target="ada", way="bulldoze")
