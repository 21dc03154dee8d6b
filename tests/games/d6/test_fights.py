from fractions import Fraction

import pytest

from astragal.errors import NotAllowed, Refusal
from astragal.table import Act
from tests.games.d6.community import fight, here, member, misses, open_scene, table_of
from tests.games.playing import GM, consequences

ADA, BO, CY = member("ada", strength=2), member("bo", strength=2), member("cy")


def board(table):
    now = table["round-scene"]
    return now.number, now.phase


def test_d6_05_d6_r14_a_whole_side_goes_and_then_the_other():
    table = fight([ADA, CY], [BO])
    table.act("cy", "end_turn")
    with pytest.raises(Refusal, match="other side’s turn"):
        table.act("bo", "move")
    with pytest.raises(Refusal, match="turn is over"):
        table.act("cy", "move")
    table.act("ada", "end_turn")
    assert board(table) == (1, "Second side")
    assert [item.what for item in table.table.waiting(table.seat("bo"))] == ["Bo’s turn"]
    table.act("bo", "end_turn")
    assert board(table) == (2, "First side")


def test_d6_05_the_gm_starts_a_fight_and_the_party_goes_first():
    table = table_of(ADA, BO, member("rat", foe=True))
    with pytest.raises(Refusal, match="narrator starts"):
        table.act("rat", "start_fight", against=["ada"])
    with pytest.raises(Refusal, match="Bo cannot be on both sides"):
        table.act(GM, "call_fight", party=["ada", "bo"], opponents=["bo"])
    (button,) = [each for each in table.view(GM).calls if each.action == "call_fight"]
    assert (button.label, button.actor) == ("Call a fight", None)
    table.act(GM, "call_fight", **button.start)
    with pytest.raises(Refusal, match="other side’s turn"):
        table.act("rat", "move")
    for who in ("ada", "bo", "rat"):
        table.act(who, "end_turn")
    assert board(table) == (2, "First side")


def test_a_narrating_player_can_tell_their_own_fight_from_one_that_they_call():
    table = table_of(ADA, BO)
    open_scene(table, "ada", "bo")
    view = table.view("ada")
    fights = {b.action: b.label for b in (*view.buttons, *view.calls) if "_fight" in b.action}
    assert fights == {"start_fight": "Start a fight", "call_fight": "Call a fight"}


def test_d6_06_a_turn_holds_one_main_action_one_movement_and_any_talk():
    table = fight([ADA], [BO])
    table.act("ada", "check", stat="strength", dice=misses(2))
    assert table["round-scene"].turns[0].note == "Movement left"
    with pytest.raises(Refusal, match="used this turn’s main action"):
        table.act("ada", "attack", target="bo", dice=misses(2))
    table.act("ada", "check", stat="constitution", dice=[1])
    table.act("ada", "post", text="Stand back!")
    table.act("ada", "move")
    assert board(table) == (1, "Second side")


def test_d6_12_a_second_movement_takes_the_main_action():
    table = fight([ADA, CY], [BO])
    table.act("ada", "move")
    table.act("ada", "move")
    with pytest.raises(Refusal, match="turn is over"):
        table.act("ada", "attack", target="bo", dice=misses(2))


def test_d6_05_the_other_side_waits_until_an_attack_is_settled():
    table = fight([ADA], [BO])
    table.act("ada", "attack", target="bo", dice=[6, 6])
    table.act("ada", "end_turn")
    assert board(table) == (1, "First side")
    table.answer("bo", "allow")
    assert board(table) == (1, "Second side")


def test_d6_05_someone_new_joins_a_side():
    table = fight([ADA], [BO], CY)
    with pytest.raises(Refusal, match="Join the fight first"):
        table.act("cy", "attack", target="bo", dice=[1])
    table.act("cy", "join_fight", side="Second side")
    table.act("ada", "end_turn")
    table.act("bo", "end_turn")
    assert board(table) == (1, "Second side")


def test_d6_05_an_onlooker_cannot_act_on_a_fight_without_taking_turns():
    table = fight([ADA], [BO], member("cy", "Rope"))
    table.act(GM, "deal_damage", who=["bo"], damage=6)
    for action, inputs in {
        "hold": {"trigger": "she moves"},
        "help": {"who": "ada"},
        "stabilize": {"who": "bo"},
        "finish_off": {"who": "bo"},
        "contest": {"kind": "manipulate", "defender": "ada"},
        "give": {"item": "Rope", "to": "ada"},
    }.items():
        with pytest.raises(Refusal, match=r"[Jj]oin (it|the fight) first"):
            table.act("cy", action, **inputs)
    table.act("cy", "check", stat="charisma", dice=[1])


@pytest.mark.parametrize(
    ("action", "inputs"),
    [("drop", {}), ("stow", {}), ("give", {"to": "bo"}), ("other_action", {"what": "A speech"})],
)
def test_d6_07_handling_an_item_or_making_a_speech_is_the_main_action(action, inputs):
    table = fight([member("ada", "Rope")], [BO])
    table.act("ada", action, **(inputs if "what" in inputs else inputs | {"item": "Rope"}))
    if action == "give":
        table.answer("bo", "accept")
        assert (table["ada"].items, table["bo"].items[0].name) == ((), "Rope")
    turns = table["round-scene"].turns
    assert (turns[0].note, turns[1].spent) == ("Movement left", ())


def test_d6_07_a_stowed_or_dropped_weapon_takes_an_action_to_grab():
    table = fight([member("ada", "Cudgel")], [BO])
    table.act("ada", "drop", item="Cudgel")
    table.act("ada", "end_turn")
    table.act("bo", "grab", item="Cudgel, on the ground")
    with pytest.raises(Refusal, match="used this turn’s main action"):
        table.act("bo", "attack", weapon="Cudgel", target="ada", dice=misses(2))
    table.act(GM, "end_fight")
    table.act("bo", "stow", item="Cudgel")
    with pytest.raises(Refusal, match="Cudgel"):
        table.act("bo", "attack", weapon="Cudgel", target="ada", dice=misses(2))
    table.act("bo", "grab", item="stowed:Cudgel")
    table.act("bo", "attack", weapon="Cudgel", target="ada", dice=misses(2))


def test_d6_r8_going_over_capacity_is_flagged():
    table = table_of(member("ada", "Rope"), member("bo", "Lantern", "Bow", "Picks"))
    table.act("ada", "give", item="Rope", to="bo")
    table.answer("bo", "accept")
    assert "Bo carries 4 items, over a capacity of 3" in table.told("bo")


@pytest.mark.parametrize(("weapon", "hp"), [("unarmed", 5), ("Halberd", 3)])
def test_d6_r2_damage_is_the_margin_and_the_weapons_bonus(weapon, hp):
    table = table_of(member("ada", "Halberd", strength=3), BO)
    table.act("ada", "attack", weapon=weapon, target="bo", dice=[6, 5, 2])
    table.answer("bo", "roll", dice=[5, 1])
    assert here(table, "bo").hp == hp


def test_d6_r2_odds_of_damage():
    """Of 27, three dice score 1, 2, 3 in 12, 6, 1 ways; of 9, two score 0, 1, 2 in 4, 4, 1."""
    table = table_of(member("ada", strength=3), BO)
    table.act(GM, "set_cover", who=["ada", "bo"])
    ways = {1: 12 * 4 + 6 * 4 + 1, 2: 6 * 4 + 4, 3: 4}
    assert consequences(table.odds("ada", "attack", target="bo")) == {
        f"Bo: HP 6 → {6 - margin}": Fraction(n, 243) for margin, n in ways.items()
    }


@pytest.mark.parametrize(("cover", "dice"), [("open", 0), ("light", 1), ("half", 2), ("heavy", 4)])
def test_d6_18_d6_r3_a_shot_is_dexterity_against_cover_and_never_dodged(cover, dice):
    table = table_of(member("ada", "Bow", dexterity=2), member("bo", dexterity=9))
    table.act(GM, "set_cover", who=["bo"], cover=cover)
    table.act("ada", "attack", weapon="Bow", target="bo", dice=[5, 1, *misses(dice)])
    assert (table.waiting_for, here(table, "bo").hp) == ([], 4)
    table.act("ada", "attack", weapon="thrown", target="bo", dice=[1, 1])
    assert table.outcome == "defender"


def test_d6_10_d6_r4_all_out_attack_adds_3_to_every_attack_and_drops_defense_and_cover():
    table = fight([ADA], [member("bo", "Bow")])
    table.act(GM, "set_cover", who=["ada"], cover="heavy")
    table.act("ada", "attack", target="bo", all_out=True, dice=misses(5))
    table.act("ada", "end_turn")
    table.act(GM, "grant_attack", who="ada")
    table.act("ada", "attack", target="bo", dice=misses(5))
    table.act("bo", "attack", weapon="Bow", target="ada", dice=[5])
    table.act(GM, "grant_attack", who="bo")
    table.act("bo", "attack", target="ada", dice=[5])
    assert (table.waiting_for, here(table, "ada").hp) == ([], 3)
    table.act("bo", "end_turn")
    table.act("ada", "attack", target="bo", dice=misses(2))


def test_d6_11_d6_18_all_out_defense_adds_3_against_melee_and_2_to_cover():
    table = fight([ADA], [BO, member("cy", "Bow")])
    table.act(GM, "set_cover", who=["ada"], cover="light")
    table.act("ada", "all_out_defense")
    table.act("ada", "end_turn")
    table.act("bo", "attack", target="ada", dice=[6, 1])
    table.answer("ada", "roll", dice=[1, 1, 1, 1, 5])
    table.act("cy", "attack", weapon="Bow", target="ada", dice=[6, 1, 1, 5])
    assert here(table, "ada").hp == 6


def test_d6_11_all_out_defense_and_opportunity_attacks_exclude_each_other():
    table = fight([ADA, CY], [BO])
    for who in ("ada", "cy"):
        table.act(GM, "grant_attack", who=who)
    table.act("ada", "all_out_defense")
    with pytest.raises(Refusal, match="makes no attacks"):
        table.act("ada", "attack", target="bo", dice=misses(2))
    with pytest.raises(Refusal, match="makes no attacks"):
        table.act(GM, "grant_attack", who="ada")
    table.act("cy", "attack", target="bo", dice=[1])
    with pytest.raises(Refusal, match="has attacked this turn"):
        table.act("cy", "all_out_defense")


def test_d6_11_d6_13_holding_all_out_defense_excludes_opportunity_attacks_too():
    table = fight([ADA, CY], [BO])
    for who in ("ada", "cy"):
        table.act(GM, "grant_attack", who=who)
    table.act("ada", "hold", trigger="he swings", main="all_out_defense")
    with pytest.raises(Refusal, match="makes no attacks"):
        table.act("ada", "attack", target="bo", dice=misses(2))
    with pytest.raises(Refusal, match="makes no attacks"):
        table.act(GM, "grant_attack", who="ada")
    table.act("cy", "attack", target="bo")
    table.answer("ada", "wait", dice=[1])
    with pytest.raises(Refusal, match="has attacked this turn"):
        table.act("cy", "hold", trigger="he swings", main="all_out_defense")


def test_d6_11_an_attack_held_from_an_earlier_turn_cannot_be_made_in_all_out_defense():
    table = holding(ADA)
    table.edit("rulings", holds_lapse=False)
    table.act("bo", "end_turn")
    table.act("ada", "all_out_defense")
    table.act("ada", "release_hold", held="hold-1")
    assert "makes no attacks" in table.told()


def test_d6_r4_outside_a_fight_holding_all_out_defense_ends_an_all_out_attack():
    table = table_of(ADA, BO)
    table.act("ada", "attack", target="bo", all_out=True, dice=misses(5))
    table.act("ada", "hold", trigger="he swings", main="all_out_defense")
    assert here(table, "ada").stance == ""


def test_d6_r4_a_house_rule_ends_a_stance_with_the_turn():
    table = fight([ADA], [BO])
    table.edit("rulings", stances_last=False)
    table.act("ada", "all_out_defense")
    table.act("ada", "end_turn")
    assert here(table, "ada").stance == ""


def holding(*holders, main="attack", target=BO):
    table = fight(list(holders), [target])
    for who in holders:
        weapon = who.items[0].name if who.items else "unarmed"
        table.act(who.id, "hold", trigger="he moves", main=main, weapon=weapon)
        table.act(who.id, "end_turn")
    return table


def test_d6_08_a_held_attack_goes_first_and_can_stop_the_action():
    table = holding(member("ada", "Halberd", strength=4))
    table.act("bo", "attack", target="ada")
    assert "hold" in table.question("ada").prompt
    table.answer("ada", "fire", dice=[6, 6, 6, 6])
    table.answer("bo", "allow")
    assert (table.outcome, here(table, "bo").hp, here(table, "ada").holds) == ("stopped", 0, ())
    assert board(table) == (2, "First side")


def test_d6_08_d6_r5_a_hold_that_is_kept_lapses_at_the_holders_next_turn():
    table = holding(ADA)
    table.act("bo", "move")
    table.answer("ada")
    assert len(here(table, "ada").holds) == 1
    table.act("bo", "end_turn")
    assert here(table, "ada").holds == ()


@pytest.mark.parametrize(("dexterity", "order"), [(3, "Cy Ada"), (2, "Ada Cy"), (1, "Ada Cy")])
def test_d6_09_d6_r5_higher_dexterity_goes_first_and_then_whoever_declared_first(dexterity, order):
    table = holding(member("ada", dexterity=2), member("cy", dexterity=dexterity), main="other")
    table.act("bo", "move")
    table.answer("cy", "fire")
    table.answer("ada", "fire")
    for who in order.lower().split():
        assert table.waiting_for == [who]
        table.answer(who, "none")
    assert table.told().index("acts first") < table.told().index("Bo moves")


def test_d6_13_d6_11_all_out_defense_can_be_held_until_the_blow_comes():
    table = holding(ADA, main="all_out_defense")
    table.act("bo", "attack", target="ada")
    table.answer("ada", "fire", dice=[6, 1])
    table.answer("ada", "roll", dice=[1, 1, 1, 1, 5])
    assert table.outcome == "defender"


def test_d6_13_d6_10_all_out_attack_can_be_held_and_then_leaves_you_open():
    table = holding(ADA, main="all_out_attack")
    table.act("bo", "attack", target="ada")
    table.answer("ada", "fire", dice=[*misses(5), 6, 6])
    assert (table.waiting_for, here(table, "ada").hp) == ([], 4)


def test_d6_10_an_all_out_attacker_has_no_defense_against_the_hold_that_they_set_off():
    table = holding(ADA)
    table.act("bo", "attack", target="ada", all_out=True)
    table.answer("ada", "fire", dice=[6, 6, *misses(5)])
    assert (table.waiting_for, here(table, "bo").hp) == ([], 4)


def test_d6_13_d6_04_held_help_joins_the_roll_that_sets_it_off():
    table = fight([ADA, CY], [BO])
    table.act("cy", "hold", trigger="Ada lifts", main="help")
    table.act("ada", "check", stat="strength")
    table.answer("cy", "fire")
    table.answer("cy", "ada", dice=[1, 1, 6])
    assert table.outcome == "success"


def test_d6_13_d6_04_held_help_joins_a_parry():
    table = fight([CY, ADA], [BO])
    table.act("cy", "hold", trigger="he swings at Ada", main="help", move=True)
    table.act("ada", "end_turn")
    table.act("bo", "attack", target="ada")
    table.answer("cy", "fire")
    table.answer("cy", "ada", dice=[6, 6])
    table.answer("ada", "roll", dice=[5, 1, 5])
    assert table.outcome == "defender"


def test_d6_08_d6_r7_a_held_check_gets_its_perk():
    table = holding(member("ada", "Light Fingers"), main="other")
    table.act("ada", "release_hold", held="hold-1")
    table.answer("ada", "dexterity:locks", dice=[5, 5, 5])
    assert "Ada: 3 successes" in table.told()


def test_d6_08_d6_13_the_story_can_set_off_a_hold_of_both_actions():
    table = fight([ADA], [BO])
    table.act("ada", "hold", trigger="the bell rings", main="all_out_movement", move=True)
    assert board(table) == (1, "Second side")
    table.act("ada", "release_hold", held="hold-1")
    assert "Ada moves twice" in table.told()


def test_d6_r1_d6_21_the_down_cannot_act_until_stabilized():
    table = fight([ADA, CY], [BO])
    table.act(GM, "deal_damage", who=["ada"], damage=9)
    with pytest.raises(Refusal, match="Ada is down"):
        table.act("ada", "move")
    table.act("cy", "stabilize", who="ada", dice=[5])
    assert here(table, "ada").hp == 1


@pytest.mark.parametrize(("answer", "status"), [(None, "present"), ("yes", "dead")])
def test_d6_r13_someone_dies_only_if_their_player_agrees(answer, status):
    table = table_of(ADA, BO)
    table.act(GM, "deal_damage", who=["bo"], damage=6)
    table.act("ada", "finish_off", who="bo")
    table.answer("bo", answer)
    assert table["bo"].status == status


def test_d6_20_in_a_fight_breath_runs_down_as_each_turn_starts():
    table = fight([ADA], [BO])
    table.act("ada", "hold_breath")
    table.act("ada", "end_turn")
    table.act("bo", "end_turn", dice=[1])
    assert here(table, "ada").hp == 5


def test_d6_r12_whoever_opened_the_scene_runs_it_and_its_npcs():
    table = table_of(ADA, BO)
    scene = open_scene(table, "ada", "bo")

    def narrate(who, action, actor=None, dice=(), /, **inputs):
        table.table.act(table.seat(who), Act(action, actor, inputs, scene, list(dice)))
        table.go_to(scene)

    with pytest.raises(NotAllowed, match="narrator"):
        narrate("bo", "set_cover", who=["bo"])
    narrate("ada", "add_npc", name="Rat", strength=1)
    narrate("ada", "call_fight", party=["bo"], opponents=["Rat"], ambush=True)
    narrate("ada", "attack", "Rat", [6], target="bo")
    table.answer("bo", "allow")
    narrate("ada", "end_turn", "Rat")
    table.act("bo", "attack", target="Rat", dice=[6, 1])
    assert [q.mine for q in (*table.view("ada").questions, *table.view(GM).questions)] == [
        True,
        False,
    ]
    narrate("ada", "skip_turn", who="bo")
    assert table[f"round-{scene}"].number == 2
    table.go_to(None)
    assert "Rat" not in [record.title for record in table.view("bo").records.values()]
