from fractions import Fraction

import pytest

from astragal.errors import NotAllowed, Refusal
from astragal.games.below.items import Descriptors
from astragal.games.below.sheet import Printed
from astragal.table import Act
from tests.games.below.carriage import (
    DAY,
    ada,
    bo,
    buttons,
    conditions,
    edge,
    fight,
    ghoul,
    person,
    seated,
    shot,
    wait,
)
from tests.games.playing import GM, outcomes

BRUTAL = (Descriptors(id="ferocity", name="Brutal, Wild"),)
CLIMB = {"skill": "Athletics"}


def climber(tier=2, *others, **sheet):
    """Ada's Earth is 5, so her target at Difficulty 5 is 10."""
    return seated(ada(skills={"Athletics": tier}, **{"soak": 3} | sheet), *others)


@pytest.mark.parametrize(
    ("sheet", "difficulty", "dice", "outcome"),
    [
        ({}, 5, [4, 6], "success"),
        ({}, 5, [5, 6], "failure"),
        ({"soak": 1, "potence": 0}, 0, [1, 1], "critical_success"),
        ({"soak": 1, "potence": 0}, 0, [1, 2], "failure"),
        ({"soak": 7, "potence": 3}, 10, [10, 9], "success"),
        ({"soak": 7, "potence": 3}, 10, [10, 10], "catastrophe"),
    ],
)
def test_be_01_be_02_be_17_at_or_under_the_whole_element(sheet, difficulty, dice, outcome):
    table = climber(**sheet)
    table.act("ada", "check", difficulty=difficulty, dice=dice, **CLIMB)
    assert table.outcome == outcome


@pytest.mark.parametrize(
    ("advantages", "disadvantages", "dice", "outcome"),
    [
        (3, 0, [9, 4, 6], "success"),
        (2, 1, [9, 4, 6], "success"),
        (2, 2, [4, 6], "success"),
        (1, 2, [9, 4, 6], "failure"),
        (1, 0, [1, 10, 1], "critical_success"),
        (0, 1, [10, 1, 10], "catastrophe"),
    ],
)
def test_be_03_be_04_only_the_sign_of_the_sources_counts(advantages, disadvantages, dice, outcome):
    table = climber()
    sources = {"advantages": advantages, "disadvantages": disadvantages}
    table.act("ada", "check", dice=dice, **CLIMB, **sources)
    assert table.outcome == outcome


@pytest.mark.parametrize(("boons", "expected"), [((), "Disadvantage"), (("ambidextrous",), "")])
def test_be_05_the_off_hand(boons, expected):
    table = climber(2, bo(), abilities=boons)
    assert edge(table, situation=["off_hand"], **CLIMB) == expected
    assert edge(table, "attack", **shot(situation=["off_hand"])) == expected


@pytest.mark.parametrize("skill", ["untrained", "Lore"])
def test_be_06_be_08_without_a_skill_no_element_counts(skill):
    table = climber(descriptors=BRUTAL)
    preview = table.preview("ada", "check", skill=skill, descriptor="ferocity:Brutal")
    assert preview.summary == "5 or under"


@pytest.mark.parametrize(("answer", "outcome"), [("allow", "success"), ("refuse", "failure")])
def test_be_08_another_element_takes_a_descriptor_and_the_gm(answer, outcome):
    table = climber(ferocity=6, descriptors=BRUTAL)
    with pytest.raises(Refusal, match="no descriptor"):
        table.act("ada", "check", descriptor="presence:Magnetic", **CLIMB)
    table.act("ada", "check", descriptor="ferocity:Brutal", **CLIMB)
    table.answer(GM, answer, dice=[6, 7])
    assert table.outcome == outcome


@pytest.mark.parametrize(
    ("tier", "dice", "outcome"),
    [
        (1, [1, 5, 6], "failure"),
        (3, [1, 2, 10], "success"),
        (4, [1, 2, 10], "critical_success"),
        (4, [10, 10, 10], "catastrophe"),
        (5, [10, 10, 10, 1, 1, 10], "failure"),
        (5, [10, 10, 10, 6, 6, 6], "catastrophe"),
    ],
)
def test_be_07_be_r3_training(tier, dice, outcome):
    table = climber(tier)
    table.act("ada", "check", dice=dice, **CLIMB)
    assert table.outcome == outcome


def test_be_04_be_r3_training_is_one_source_and_can_start_at_expert():
    table = climber(3)
    assert (edge(table, **CLIMB), edge(table, disadvantages=1, **CLIMB)) == ("Advantage", "")
    table.edit("rulings", advantage_from=4)
    assert edge(table, **CLIMB) == ""


def test_be_r1_a_table_can_make_targets_under_2_hopeless():
    table = climber()
    assert table.odds("ada", "check", skill="untrained", difficulty=1).least == Fraction(1, 100)
    table.edit("rulings", two_always_wins=False)
    assert table.odds("ada", "check", skill="untrained", difficulty=1).least == 0
    assert table.odds("ada", "check", skill="untrained", difficulty=2).least == Fraction(1, 100)


def test_be_r2_the_usual_difficulty_is_the_tables():
    table = climber()
    assert table.preview("ada", "check", **CLIMB).summary == "10 or under"
    table.edit("rulings", difficulty=7)
    assert table.preview("ada", "check", **CLIMB).summary == "12 or under"


def test_be_14_be_15_taking_your_time_is_advantage_but_not_in_a_fight():
    table = climber()
    table.act("ada", "check", unhurried="minute", dice=[9, 4, 6], **CLIMB)
    assert table.outcome == "success"
    assert table.card().modifiers[-1].source == "Unhurried: Hour, not Minute"
    with pytest.raises(Refusal, match="in a fight"):
        fight(table, ada="normal").act("ada", "check", unhurried="round", **CLIMB)


@pytest.mark.parametrize(
    ("count", "unit", "seconds"),
    [(10, "rounds", 60), (2, "hours", 7200), (1, "centuries", 36_500 * DAY)],
)
def test_be_15_time_bands(count, unit, seconds):
    table = climber()
    wait(table, count, unit)
    assert table["clock"].now == seconds


# Help


def helpers(*ids, tier=2):
    table = climber(2, *(person(id, skills={"Athletics": tier}) for id in ids))
    for id in ids:
        table.act(id, "help", who="ada", **CLIMB)
    return table


def test_be_11_help_needs_training_and_serves_one_roll_of_that_skill():
    with pytest.raises(Refusal, match="no skill"):
        helpers("bo", tier=1)
    table = helpers("bo")
    assert (edge(table, **CLIMB), edge(table, skill="Perception")) == ("Advantage", "")
    table.act("ada", "check", dice=[9, 4, 6], **CLIMB)
    assert (table.outcome, edge(table, **CLIMB)) == ("success", "")


def test_be_11_be_04_a_second_helper_only_cancels_a_disadvantage():
    table = helpers("bo", "cy")
    edges = [edge(table, disadvantages=count, **CLIMB) for count in range(4)]
    assert edges == ["Advantage", "Advantage", "", "Disadvantage"]


def test_be_11_be_61_a_helper_shares_the_catastrophe():
    table = fight(helpers("bo"), ada="normal", bo="normal")
    table.act("ada", "check", dice=[10, 10, 10], **CLIMB)
    assert conditions(table["ada"]) == conditions(table["bo"]) == ["off_balance"]


# Opposed and group rolls


def sneak(table, resister="bo", challenger="ada", **edges):
    inputs = {"challenger": challenger, "skill": "Stealth", "resister": resister} | edges
    table.act(GM, "opposed_roll", resists_with="Perception", **inputs)


@pytest.mark.parametrize(
    ("dice", "winner"),
    [
        ([6, 6, 5, 5], "challenger"),
        ([7, 6, 4, 5], "resister"),
        ([4, 4, 3, 3], "challenger"),
        ([4, 4, 2, 3], "resister"),
        ([9, 9, 9, 9], "resister"),
        ([2, 2, 1, 1], "challenger"),
    ],
    ids=["alone", "fails", "margin", "tie", "both fail", "over a critical"],
)
def test_be_09_be_r4_opposed_rolls(dice, winner):
    """Ada's target is 12 and Bo's 9."""
    table = seated(ada(initiative=5, skills={"Stealth": 2}), bo())
    sneak(table)
    table.answer("ada")
    table.answer("bo", dice=dice)
    assert table.outcome == winner


@pytest.mark.parametrize(("dice", "winner"), [([5, 5], "resister"), ([5, 6], "challenger")])
def test_be_10_a_creatures_stealth_6_is_perception_at_difficulty_6(dice, winner):
    table = seated(ada(), ghoul(printed=(Printed(name="Stealth", number=6),)))
    sneak(table, "ada", "ghoul")
    table.answer("ada", dice=dice)
    assert table.outcome == winner


@pytest.mark.parametrize(
    ("dice", "verdict"),
    [
        ([3, 3, 9, 9], "succeeds"),
        ([3, 3, 9, 9, 9, 9], "fails"),
        ([3, 3, 3, 3, 9, 9], "succeeds"),
        ([3, 3, 1, 1, 10, 10], "fails"),
    ],
)
def test_be_13_be_r4_group_rolls(dice, verdict):
    ids = ["ada", "bo", "cy"][: len(dice) // 2]
    table = seated(*map(person, ids))
    table.act(GM, "call_for_roll", who=ids, skill="Perception", group=True)
    for id in ids:
        table.answer(id, dice=dice if id == ids[-1] else ())
    assert f"The group {verdict}" in table.told()


@pytest.mark.parametrize(("answer", "target"), [("allow", 13), ("refuse", 10)])
@pytest.mark.parametrize("call", ["each", "group", "opposed"])
def test_be_08_another_element_takes_the_gms_consent_in_a_called_roll_too(call, answer, target):
    table = climber(2, ghoul(), ferocity=6, descriptors=BRUTAL)
    if call == "opposed":
        sides = {"challenger": "ada", "resister": "ghoul", "resists_with": "Athletics"}
        table.act(GM, "opposed_roll", **sides, **CLIMB)
    else:
        table.act(GM, "call_for_roll", who=["ada"], group=call == "group", **CLIMB)
    table.answer("ada", "fire")
    assert table.question(GM).prompt == "Can Ada be Brutal or Wild about Athletics?"
    table.answer(GM, answer, dice=[6, 7])
    assert f"Rolled 13, target {target}." in table.told()


@pytest.mark.parametrize("group", [False, True])
def test_be_72_a_called_roll_that_needs_sight_hinders_only_the_blinded(group):
    table = seated(ada("blinded"), bo())
    call = {"skill": "Perception", "needs": ["sight"], "group": group}
    table.act(GM, "call_for_roll", who=["ada", "bo"], **call)
    table.answer("ada", dice=() if group else [1, 5, 6])
    table.answer("bo", dice=[1, 5, 6, 1, 5] if group else [1, 5])
    assert "Rolled 11" in table.told() and "Rolled 6" in table.told()


def test_be_04_be_09_each_side_of_a_contest_has_its_own_edge():
    table = seated(ada(), bo())
    faces = [1, 2, 9, 1, 5, 9]
    sneak(table, challengers_edge="advantage", resisters_edge="disadvantage")
    table.answer("ada")
    table.answer("bo", dice=faces)
    assert "Rolled 3" in table.told() and "Rolled 14" in table.told()
    edges = {"runners_edge": "advantage", "chasers_edge": "disadvantage"}
    table.act(GM, "chase", runner="ada", chaser="bo", dice=faces, **edges)
    assert "Bo moves half" in table.told()


@pytest.mark.parametrize("action", ["stabilize", "treat_venom"])
def test_be_04_be_08_tending_someone_is_a_skill_roll_like_any_other(action):
    medic = ada("flustered", skills={"First Aid": 2, "Medicine": 2}, ferocity=6, descriptors=BRUTAL)
    table = seated(medic, bo("envenomed", health_levels=-1))
    assert edge(table, "compose", disadvantages=1) == "Disadvantage"
    table.act("ada", action, who="bo", descriptor="ferocity:Brutal", advantages=1)
    table.answer(GM, "allow", dice=[6, 7, 10])
    assert "Rolled 13, target 13." in table.told()


@pytest.mark.parametrize("out", [{"health_levels": 0}, {"sanity": -1}])
def test_be_45_be_69_be_r4_those_who_cannot_act_do_not_roll_their_side(out):
    table = seated(ada(), bo(**out), ghoul())
    sneak(table)
    table.answer("ada", dice=[2, 3])
    assert table.outcome == "challenger"
    sneak(table, "bo", "ghoul")
    assert table.outcome == "challenger"
    table.act(GM, "start_fight", who=["bo"], lurker="ghoul", dice=[5])
    assert "surprised" in conditions(table["bo"])


def test_be_r7_a_called_roll_waits_for_each_and_a_token_can_buy_it():
    table = seated(ada(tokens=1), bo())
    table.act(GM, "call_for_roll", who=["ada", "bo"], skill="Lore", edge="advantage")
    assert list(table.options("bo")) == ["roll"]
    assert outcomes(table.options("ada")["token"]) == {"success": 1}
    table.answer("ada", "token")
    table.answer("bo", dice=[2, 3, 9])
    assert (table["ada"].tokens, table.told().count("Success")) == (0, 2)


@pytest.mark.parametrize(
    ("dice", "told"), [([3, 3, 3, 4], "Bo moves half"), ([9, 9, 9, 9], "Both keep their pace")]
)
def test_be_r16_a_chase_is_at_difficulty_6(dice, told):
    table = seated(ada(), bo())
    table.act(GM, "chase", runner="ada", chaser="bo", dice=dice)
    assert told in table.told()


# The Skill list


def test_be_r5_a_player_edits_the_skill_list_and_sheets_follow():
    table = climber(ferocity=6)
    entry = {"field": "entries", "item": "Athletics"}
    for its, value in (("name", "Parkour"), ("element", "fire")):
        table.table.act(
            table.seat("ada"), Act("edit", "skills", entry | {"its": its, "value": value})
        )
    preview = table.preview("ada", "check", skill="Parkour")
    assert (preview.title, preview.summary) == ("Parkour", "13 or under")

    table.act("skills", "add_item", field="entries", name="Sailing")
    table.act("ada", "add_item", field="skills", name="sailing")
    assert table.preview("ada", "check", skill="Sailing").summary == "9 or under, with Disadvantage"

    table.act("skills", "remove_item", **entry)
    assert "Parkour" not in buttons(table)
    with pytest.raises(NotAllowed):
        table.table.act(table.seat("ada"), Act("edit", "rulings", {"field": "tiers", "value": 1}))


def test_be_r5_be_46_a_rule_still_works_when_its_skill_is_struck_off():
    table = seated(ada(stamina=4, skills={"First Aid": 2}), bo(health_levels=-1))
    table.act("skills", "remove_item", field="entries", item="First Aid")
    assert table.preview("ada", "stabilize", who="bo").summary == "11 or under"


def test_be_08_firearms_defaults_to_air():
    table = seated(ada(skills={"Firearms": 2}, initiative=5))
    assert table.preview("ada", "check", skill="Firearms").summary == "12 or under"
