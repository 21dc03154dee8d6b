import pytest

from astragal.errors import Refusal
from astragal.games.below.sheet import Printed
from astragal.games.below.turns import Place
from astragal.table.requests import Rewind
from tests.games.below.carriage import (
    CATASTROPHE,
    HIT,
    MISS,
    ada,
    afflict,
    bo,
    buttons,
    conditions,
    declare,
    edge,
    fight,
    ghoul,
    lose,
    next_round,
    order,
    person,
    seated,
    shoot,
    shot,
)
from tests.games.playing import GM


def trio(**sheet):
    return seated(ada(**sheet), bo(), person("cy"))


def initiative(table):
    return [id for id, _ in order(table)]


def test_be_57_be_58_brackets_go_in_turn_and_initiative_holds_within_them():
    table = fight(trio(), ada="slow", bo="normal", cy="normal")
    assert order(table) == [("bo", "Normal"), ("cy", "Normal"), ("ada", "Slow")]
    next_round(table, ada="normal", bo="normal", cy="fast")
    assert order(table) == [("cy", "Fast"), ("ada", "Normal"), ("bo", "Normal")]
    assert table["clock"].now == 6


def test_be_57_be_r15_be_24_ties_go_to_the_sub_stat_then_players_then_a_roll_off():
    table = seated(ada(), bo(), person("cy", initiative=3, klotho=4), ghoul(initiative=2))
    faces = [5, 5, 4, 5, 3, 3, 2, 8]
    table.act(GM, "start_fight", who=["ada", "bo", "cy", "ghoul"], dice=faces)
    assert (initiative(table), table["cy"].tokens) == (["cy", "bo", "ada", "ghoul"], 0)


def test_be_58_be_r15_no_one_acts_or_sees_a_bracket_until_all_have_declared():
    table = trio()
    table.act(GM, "start_fight", who=["ada", "bo"], dice=[9, 6])
    table.answer("bo", "fast")
    assert order(table) == [("ada", ""), ("bo", "")] and "Fast" not in table.told()
    with pytest.raises(Refusal, match="declares a bracket first"):
        shoot(table, MISS)
    table.answer("ada", "slow")
    assert "Ada Slow, Bo Fast" in table.told("cy")


def declaring():
    table = trio()
    table.act(GM, "start_fight", who=["ada", "bo"], dice=[9, 6])
    table.answer("ada", "slow")
    return table


def test_be_58_be_r15_no_one_is_left_to_declare_for_a_round_that_has_gone():
    table = declaring()
    table.act(GM, "end_round")
    assert table.waiting_for == ["ada", "bo"]
    assert table.question("bo").prompt == "Bo’s bracket for round 2?"


@pytest.mark.parametrize("ending", ["end_fight", "remove"])
def test_be_r15_no_one_is_left_to_declare_once_the_fight_is_over(ending):
    table = declaring()
    table.act("cy", "join_fight", dice=[7])
    assert table.waiting_for == ["bo", "cy"]
    table.act(GM if ending == "end_fight" else "round-scene", ending)
    assert table.waiting_for == [] and not table.view("bo").questions


def places(table):
    return sorted(id for id, record in table.records.items() if isinstance(record, Place))


def test_be_r12_a_fighter_who_is_removed_lets_go_and_leaves_the_board():
    table = fight(seated(ada(), ghoul()), ada="normal", ghoul="normal")
    afflict(table, "grabbed", source="ghoul")
    removal = table.act("ghoul", "remove")
    assert (conditions(table["ada"]), initiative(table)) == ([], ["ada"])
    assert places(table) == ["place-scene-ada"]
    table.undo(removal)
    assert (conditions(table["ada"]), initiative(table)) == (["grabbed"], ["ada", "ghoul"])


def test_removing_a_fighter_cannot_cancel_everyones_declaring():
    table = seated(ada(), ghoul())
    table.act(GM, "start_fight", who=["ada", "ghoul"], dice=[9, 1])
    with pytest.raises(Refusal, match="remove Ghoul once they are in"):
        table.act("ghoul", "remove")
    declare(table, ada="fast", ghoul="slow")
    assert order(table) == [("ada", "Fast"), ("ghoul", "Slow")]


def test_removing_the_fight_ends_what_lasts_for_it():
    table = fight(seated(ada(), ghoul()), ada="normal", ghoul="normal")
    afflict(table, "grabbed", source="ghoul")
    table.act("round-scene", "remove")
    assert (conditions(table["ada"]), places(table)) == ([], [])


@pytest.mark.parametrize("ending", ["end_round", "end_fight"])
def test_undoing_the_end_asks_again_and_keeps_what_was_declared(ending):
    table = declaring()
    ended = table.act(GM, ending)
    undone = table.undo(ended)
    assert table.waiting_for == ["bo"]
    table.undo(undone)
    assert table.waiting_for == (["ada", "bo"] if ending == "end_round" else [])
    table.undo(ended)
    table.answer("bo", "fast")
    assert (order(table), table.waiting_for) == ([("bo", "Fast"), ("ada", "Slow")], [])


def test_be_77_be_r15_no_one_bleeds_for_a_round_that_never_began():
    table = fight(seated(ada("bleeding"), bo()), ada="normal", bo="normal")
    table.act(GM, "end_round", dice=[9])
    table.act(GM, "end_fight")
    assert (table["ada"].health_levels, table["clock"].now, table.waiting_for) == (6, 6, [])


@pytest.mark.parametrize("again", ["end_round", "end_fight"])
def test_be_77_a_round_takes_one_toll_though_it_is_ended_twice(again):
    table = fight(seated(ada("bleeding", ki=1), bo()), bo="normal")
    table.act(GM, "end_round", dice=[9])
    table.act(GM, again)
    table.answer("ada", 0)
    assert (table["ada"].health_levels, table["clock"].now) == (6, 6)
    assert table.waiting_for == ["bo"] * (again == "end_round")


def test_brackets_lapse_and_come_back_when_the_end_of_the_fight_has_waited_on_a_question():
    table = fight(seated(ada("bleeding", ki=1), bo()), ada="normal")
    table.act("bo", "join_fight", dice=[9])
    ended = table.act(GM, "end_fight", dice=[9])
    assert table.waiting_for == ["ada"]
    table.answer("ada", 1)
    assert table.waiting_for == []
    table.undo(ended)
    assert table.waiting_for == ["bo"]


def test_rewinding_past_the_end_of_a_fight_asks_again():
    table = trio()
    started = table.act(GM, "start_fight", who=["ada", "bo"], dice=[9, 6])
    table.act(GM, "end_round")
    table.act(GM, "end_fight")
    table.table.act(table.seat(GM), Rewind(started))
    assert table.waiting_for == ["ada", "bo"]
    assert table.question("bo").prompt == "Bo’s bracket for round 1?"


def test_be_57_a_latecomer_rolls_and_declares():
    table = fight(trio(), ada="normal", bo="normal")
    table.act("cy", "join_fight", dice=[7])
    table.answer("cy", "normal")
    assert initiative(table) == ["ada", "cy", "bo"]


@pytest.mark.parametrize(("bracket", "actions"), [("fast", 1), ("normal", 2), ("slow", 1)])
def test_be_59_actions_in_each_bracket(bracket, actions):
    table = fight(trio(), ada=bracket)
    for _ in range(actions):
        shoot(table, MISS)
    with pytest.raises(Refusal, match="turn is over"):
        shoot(table, MISS)
    table.act("ada", "check", skill="Perception", dice=MISS)


def test_be_59_be_r16_slow_empowers_aim_or_careful_work():
    table = fight(trio(), ada="slow", bo="normal")
    assert edge(table, "attack", **shot(aim="aim")) == "Advantage"
    assert edge(table, skill="Lore", situation=["careful"]) == "Advantage"
    with pytest.raises(Refusal, match="Slow bracket"):
        shoot(table, MISS, "bo", target="ada", aim="aim")


def test_undoing_an_attack_of_an_earlier_round_leaves_this_turn_alone():
    table = fight(trio(), ada="normal")
    attack = shoot(table, [*HIT, 9, 9, 9])
    next_round(table, ada="normal")
    shoot(table, MISS)
    table.undo(attack)
    assert (table["bo"].health_levels, table["place-scene-ada"].used) == (7, 1)


@pytest.mark.parametrize(
    ("declared", "to", "ki", "actions"),
    [("slow", "normal", 1, 1), ("slow", "fast", 0, 1), ("normal", "fast", 1, 2)],
)
def test_be_60_be_r15_be_36_a_bump_changes_only_the_timing(declared, to, ki, actions):
    table = fight(trio(ki=2), ada=declared, bo="normal")
    table.act("ada", "bump", to=to)
    assert (order(table)[0], table["ada"].ki, table["ada"].spends) == (("ada", to.title()), ki, 0)
    for _ in range(actions):
        assert not table["round-scene"].turn_of(table["ada"]).done
        shoot(table, MISS)
    assert table["round-scene"].turn_of(table["ada"]).done


def test_be_60_one_ki_buys_one_step():
    table = fight(trio(ki=1), ada="slow")
    assert [label for label in buttons(table) if "Bump" in label] == ["Bump to Normal"]


def test_be_61_be_r15_off_balance_lasts_to_the_end_of_the_next_turn_to_begin():
    table = fight(trio(), ada="normal")
    shoot(table, CATASTROPHE)
    shoot(table, [10, 10, 1])
    assert conditions(table["ada"]) == ["off_balance"]
    next_round(table, ada="normal")
    for _ in range(2):
        assert edge(table, skill="Lore") == "Disadvantage"
        shoot(table, [9, 9, 9])
    assert conditions(table["ada"]) == []


def test_be_61_only_in_a_fight_and_a_token_shrugs_it_off():
    table = trio(tokens=1)
    shoot(table, CATASTROPHE)
    assert conditions(table["ada"]) == []
    fight(table, ada="normal").act("ada", "check", skill="Lore", dice=CATASTROPHE)
    table.act("ada", "shrug_off", condition="off_balance")
    assert (conditions(table["ada"]), table["ada"].tokens) == ([], 0)


@pytest.mark.parametrize("tier", [1, 2, 3])
def test_be_62_each_tier_rerolls_more(tier):
    table = trio(abilities=(f"never_off_balance_{tier}",))
    asked = []
    for action, inputs in (
        ("check", {"skill": "Lore"}),
        ("check", {"skill": "Lore"}),
        ("attack", shot()),
    ):
        if len(asked) == 1:
            fight(table, ada="normal")
        table.act("ada", action, dice=[10] * (2 + bool(conditions(table["ada"]))), **inputs)
        asked.append(bool(table.waiting_for))
        if table.waiting_for:
            table.answer("ada", "reroll", dice=[9] * (2 + bool(conditions(table["ada"]))))
    assert asked == [tier >= 3, tier >= 2, True]
    assert conditions(table["ada"]) == ["off_balance"] * (tier == 1)


@pytest.mark.parametrize(("dice", "bracket"), [([4, 5], "Slow"), ([5, 5], "Normal")])
def test_be_63_losing_health_during_a_slow_action(dice, bracket):
    """Atropos 4 and Difficulty 5."""
    table = fight(trio(), ada="slow", bo="fast")
    shoot(table, [*HIT, 9, 1, 1, *dice], "bo", target="ada")
    assert order(table)[1] == ("ada", bracket)
    assert ("Study" in buttons(table)) == (bracket == "Slow")
    shoot(table, MISS)
    assert table["round-scene"].turn_of(table["ada"]).done


def test_be_63_be_r10_be_64_what_does_not_distract():
    table = fight(seated(ada(ki=1), bo(abilities=("concentration",))), ada="slow", bo="slow")
    table.act(GM, "take_levels", who=["ada", "bo"])
    table.answer("ada", 1)
    lose(table, 1, "social")
    table.act(GM, "distract", who=["bo"])
    assert order(table) == [("ada", "Slow"), ("bo", "Slow")]


def test_be_63_a_kotodama_distracts_its_target():
    table = fight(trio(tokens=2), ada="fast", bo="slow")
    table.act("ada", "kotodama", fact="His laces are tied together.", target="bo")
    table.answer(GM, 2)
    table.answer("ada", 2, dice=MISS)
    assert order(table)[1] == ("bo", "Normal")


def test_be_64_outside_a_slow_action_it_is_disadvantage_on_one_roll():
    table = trio()
    table.act(GM, "distract", who=["ada"], difficulty=3, dice=[4, 4])
    table.act("ada", "check", skill="Lore", dice=[9, 9, 9])
    assert edge(table, skill="Lore") == ""


def test_be_65_be_10_surprise_lasts_the_round_and_alertness_prevents_it():
    lurker = ghoul(printed=(Printed(name="Stealth", number=6),))
    table = seated(ada(), bo(), person("cy", abilities=("alertness",)), lurker)
    faces = [5, 6, 5, 5, 9, 9, 9, 6, 3]
    table.act(GM, "start_fight", who=["ada", "bo", "cy"], lurker="ghoul", dice=faces)
    declare(table, ada="fast", bo="fast", cy="fast")
    assert [conditions(table[id]) for id in ("ada", "bo", "cy")] == [["surprised"], [], []]
    assert edge(table, "attack", **shot()) == "Disadvantage"
    table.act(GM, "end_round")
    assert conditions(table["ada"]) == []


def test_be_65_alertness_is_no_help_to_the_unconscious():
    table = trio(abilities=("alertness",), health_levels=0)
    table.act(GM, "start_fight", who=["ada"], surprised=["ada"], dice=[5])
    assert "surprised" in conditions(table["ada"])


@pytest.mark.parametrize(
    ("declared", "bracket"), [("fast", "Normal"), ("normal", "Slow"), ("slow", "Slow")]
)
def test_be_71_be_r15_staggered_is_a_step_later_with_one_plain_action(declared, bracket):
    table = fight(trio(), ada=declared)
    for _ in range(2):
        afflict(table, "staggered")
    assert order(table) == [("ada", bracket)] and "Study" not in buttons(table)
    shoot(table, MISS)
    assert table["round-scene"].turns[0].done and conditions(table["ada"]) == []


def test_be_71_after_a_turn_it_tells_on_the_next_and_ki_buys_it_back():
    table = fight(trio(ki=1), ada="fast")
    table.act("ada", "pass_turn")
    afflict(table, "staggered")
    next_round(table, ada="fast")
    assert order(table) == [("ada", "Normal")]
    table.act("ada", "recover", condition="staggered")
    assert (order(table), table["ada"].ki) == ([("ada", "Fast")], 0)


@pytest.mark.parametrize(
    ("bracket", "inputs", "meters"),
    [
        ("fast", {}, "9 m: as far as Close"),
        ("normal", {"pace": "dash"}, "18 m: as far as Near"),
        ("slow", {"pace": "sprint"}, "45 m"),
        ("fast", {"ground": "rough"}, "4 m"),
        ("fast", {"ground": "wild"}, "3 m"),
        ("fast", {"pace": "jump"}, "4 m"),
    ],
)
def test_be_21_be_r16_moving(bracket, inputs, meters):
    table = fight(trio(), ada=bracket)
    table.act("ada", "move", **inputs)
    assert meters in table.card().summary and table["round-scene"].turns[0].done


@pytest.mark.parametrize(
    ("meters", "band"), [(1, "Melee"), (10, "Close"), (50, "Near"), (51, "Far")]
)
def test_be_21_range_bands(meters, band):
    assert band in seated(ghoul(speed=meters)).preview("ghoul", "move").summary


def test_be_r16_only_the_fast_attack_on_the_move():
    table = fight(trio(), ada="fast", bo="normal")
    assert edge(table, "attack", **shot(situation=["moving"])) == "Disadvantage"
    with pytest.raises(Refusal):
        shoot(table, MISS, "bo", target="ada", situation=["moving"])


@pytest.mark.parametrize(("atropos", "target"), [(4, 6), (8, 4)])
def test_be_r16_full_defense(atropos, target):
    table = fight(trio(atropos=atropos), ada="normal", bo="slow")
    table.act("ada", "take_stance", stance="full_defense")
    summary = table.preview("bo", "attack", **shot("ada")).summary
    assert summary.startswith(f"{target} or under, with Disadvantage")
    next_round(table, ada="fast", bo="fast")
    assert conditions(table["ada"]) == []


def test_be_r16_reckless_and_belly_down_are_free():
    table = fight(trio(), ada="fast", bo="fast", cy="fast")
    table.act("ada", "take_stance", stance="reckless")
    table.act("bo", "take_stance", stance="belly_down")
    assert edge(table, "attack", **shot("cy")) == edge(table, "attack", "cy", **shot("ada"))
    assert edge(table, "attack", **shot("cy")) == "Advantage"
    for meters, theirs, own in ((1, "Advantage", "Disadvantage"), (5, "Disadvantage", "")):
        assert edge(table, "attack", "cy", **shot(meters=meters)) == theirs
        assert edge(table, "attack", "bo", **shot("cy", meters=meters)) == own


def test_be_r16_study_serves_one_attack_on_them_next_round():
    table = fight(trio(), ada="slow")
    table.act("ada", "study", target="bo")
    next_round(table, ada="normal")
    assert edge(table, "attack", **shot("cy")) == ""
    shoot(table, [9, 9, 9])
    assert edge(table, "attack", **shot()) == ""


def test_be_r16_a_small_action_takes_one():
    table = fight(trio(), ada="fast")
    table.act("ada", "small_action", what="reload")
    assert table["round-scene"].turns[0].done


def test_be_61_be_58_the_end_of_a_fight_clears_its_board_and_what_turns_would_have():
    table = fight(trio(), ada="fast")
    shoot(table, CATASTROPHE)
    table.act(GM, "end_fight")
    assert conditions(table["ada"]) == []
    assert "round-scene" not in table and "place-scene-ada" not in table


@pytest.mark.parametrize("ending", ["end_fight", "end_scene"])
def test_be_73_be_r12_a_hold_ends_with_the_fight_or_the_scene_but_a_things_grip_lasts(ending):
    table = fight(trio(), ada="normal") if ending == "end_fight" else trio()
    table.act("ada", "grab", target="bo", dice=[*HIT, 9, 9])
    afflict(table, "prone", "bo")
    afflict(table, "grabbed", "cy", number=7)
    assert conditions(table["bo"]) == ["grabbed", "prone"]
    table.act(GM, ending)
    assert [conditions(table[id]) for id in ("bo", "cy")] == [[], ["grabbed"]]


def test_be_r12_a_hold_and_lying_flat_outlast_a_round_but_not_the_fight():
    table = fight(trio(), ada="normal")
    table.act("ada", "take_stance", stance="belly_down")
    afflict(table, "grabbed", source="bo")
    next_round(table, ada="normal")
    assert conditions(table["ada"]) == ["belly_down", "grabbed"]
    table.act(GM, "end_fight")
    assert conditions(table["ada"]) == []


def test_be_r16_brace_and_study_end_with_the_fight():
    table = fight(trio(), ada="slow", bo="slow")
    table.act("ada", "take_stance", stance="braced")
    table.act("bo", "study", target="ada")
    table.act(GM, "end_fight")
    assert conditions(table["ada"]) == conditions(table["bo"]) == []


def test_be_61_be_r15_a_bystander_is_off_balance_through_the_next_round():
    table = fight(trio(), bo="normal")
    table.act("ada", "check", skill="Lore", dice=CATASTROPHE)
    for left in (["off_balance"], []):
        next_round(table, bo="normal")
        assert conditions(table["ada"]) == left
