"""Taking half, automatic wins, teamwork, costs, calls, extended tests and feats of strength."""

import pytest

from astragal.errors import Refusal
from astragal.games.w5.forms import FORMS
from astragal.games.w5.items import Specialty
from astragal.games.w5.strength import LIFT_TABLE
from tests.games.playing import GM, outcomes
from tests.games.w5.pack import (
    BRAWL,
    ada,
    calls,
    defaults,
    garou,
    hits,
    npc,
    offered,
    roll,
    size,
    table_of,
    willpower,
)


@pytest.mark.parametrize(("difficulty", "outcome"), [(2, "win"), (3, "failure")])
def test_w5_10_half_of_five_dice_is_two_successes_with_no_rage_dice(difficulty, outcome):
    table = table_of(ada(brawl=3, rage=5))
    roll(table, [], how="half", difficulty=difficulty)
    table.answer(GM, "allow")
    assert (table.waiting_for, table.outcome) == ([], outcome)


def test_w5_10_the_storyteller_can_have_it_rolled_or_stop_being_asked():
    table = table_of()
    roll(table, [], how="half", difficulty=2)
    table.answer(GM, "roll", dice=[7, 7, 1, 1])
    assert table.outcome == "brutal_failure"
    table.edit("rulings", half_at_will=True)
    roll(table, [], how="half", difficulty=2)
    assert table.outcome == "win"


def test_w5_10_w5_r19_an_npc_takes_half_or_rolls_with_no_rage_dice_and_no_reroll():
    table = table_of(ada(), npc(social=5, subterfuge=8))
    table.act("thug", "npc_test", pool="social", difficulty=3)
    assert table.outcome == "failure"
    table.act("thug", "npc_test", pool="subterfuge", difficulty=4)
    assert table.outcome == "win"
    table.act("thug", "npc_test", pool="social", difficulty=1, roll=True, dice=[6, 1, 1, 1, 1])
    assert (table.waiting_for, table.outcome) == ([], "win")
    table.edit("rulings", npcs_take_half=False)
    table.act("thug", "npc_test", pool="mental", dice=hits(0, 4))
    assert table.outcome == "total_failure"


def test_w5_11_an_automatic_win_needs_twice_the_difficulty_and_the_storytellers_word():
    table = table_of()
    with pytest.raises(Refusal, match="needs 6 dice, and this pool has 4"):
        roll(table, [], how="win", difficulty=3)
    roll(table, [], how="win", difficulty=2)
    table.answer(GM, "allow")
    assert table.outcome == "win"
    roll(table, [], how="win", difficulty=2)
    table.answer(GM, "roll", dice=hits(1, 4))
    table.answer("ada")
    assert table.outcome == "failure"


def test_w5_12_each_helper_with_a_dot_in_the_skill_adds_a_die():
    table = table_of(ada(brawl=3), garou("bo", brawl=1), garou("cy", brawl=0))
    assert size(table, "strength", "brawl", helpers=["bo", "cy"]) == 6
    assert size(table, "strength", "stamina", helpers=["bo", "cy"]) == 6


def test_w5_12_w5_r2_the_largest_pool_rolls_with_its_own_rage_and_willpower():
    table = table_of(ada(rage=5), garou("bo", brawl=4, rage=1))
    roll(table, [1, 1, 1, 1, 7, 7, 1], helpers=["bo"])
    table.answer("bo", [1], dice=[8])
    assert (table.outcome, willpower(table), willpower(table, "bo")) == ("win", (0, 0), (1, 0))


@pytest.mark.parametrize(("answer", "told"), [("accept", "Win at a cost"), (None, "rather fail")])
def test_w5_13_a_failure_with_a_success_can_be_won_at_a_cost(answer, told):
    table = table_of()
    roll(table, hits(1, 4))
    defaults(table)
    assert "Ada: win at a cost" in calls(table)
    table.act(GM, "win_at_a_cost", who="ada", cost="You drop the keys")
    assert table.question("ada").detail == "You drop the keys"
    table.answer("ada", answer)
    assert told in table.told() and "Ada: win at a cost" not in calls(table)


@pytest.mark.parametrize("dice", [hits(0, 4), hits(3, 4), [7, 7, 1, 1]])
def test_w5_13_w5_r1_there_is_no_such_offer_after_a_total_or_brutal_failure_or_a_win(dice):
    table = table_of()
    for faces in (hits(1, 4), dice):
        roll(table, faces)
        defaults(table)
    with pytest.raises(Refusal):
        table.act(GM, "win_at_a_cost", who="ada")


def test_w5_08_the_storyteller_can_grant_a_critical_that_fell_short():
    table = table_of()
    roll(table, [10, 10, 4, 4], difficulty=6)
    defaults(table)
    assert "Ada: grant the critical" in calls(table)
    table.act(GM, "win_at_a_cost", who="ada")
    assert table.waiting_for == [] and "wins after all" in table.told()


def test_w5_04_a_call_goes_to_each_player_who_can_claim_a_specialty():
    table = table_of(ada(specialties=(Specialty(name="bars", skill="brawl"),)), garou("bo"))
    table.act(GM, "call_for_test", who=["ada", "bo"], told=5, **BRAWL)
    assert offered(table, "bo") == ["roll", "half"]
    table.answer("bo", "roll", dice=hits(4, 4))
    table.answer("ada", "specialty", dice=hits(5, 5))
    defaults(table)
    told = table.told("ada")
    assert "Win Ada: Against Difficulty 5" in told and "Failure Bo: Against Difficulty 5" in told


@pytest.mark.parametrize(("tell", "known"), [("result", False), ("difficulty", True)])
def test_w5_06_a_secret_difficulty_is_the_storytellers_to_tell(tell, known):
    table = table_of()
    roll(table, [], difficulty="secret")
    table.answer(GM, 2, dice=[7, 3, 8, 4])
    table.answer("ada")
    assert table.card("ada").outcome is None
    assert "Win" not in table.told("ada") and "Win" in table.told(GM)
    table.answer(GM, tell)
    assert table.card("ada").outcome == "win"
    assert ("Difficulty 2" in table.told("ada")) == known


def test_w5_06_a_player_gets_odds_for_each_difficulty_that_it_could_be():
    table = table_of()
    table.act(GM, "call_for_test", who="ada", difficulty=9, **BRAWL)
    table.answer("ada", "roll", dice=[7, 3, 8, 4])
    assert [case.success for case in table.options("ada")[()].cases] == [1, 1] + [0] * 8


def test_w5_45_a_secret_test_uses_the_rage_held_when_it_is_rolled():
    table = table_of(ada(rage=0))
    roll(table, [], difficulty="secret")
    table.edit("ada", rage=2)
    table.answer(GM, 1, dice=[7, 7, 1, 1])
    table.answer(GM)
    assert table.outcome == "brutal_failure"
    assert "4 dice, 2 Rage" in table.told("ada")


def work(table, dice, who="ada"):
    (task,) = (id for id in table.records if id.startswith("task"))
    table.act(who, "work_at", task=task, dice=dice, **BRAWL)
    defaults(table)
    return table.outcome, table[task].successes if task in table else None


def test_w5_r20_successes_add_up_across_rolls_and_people():
    table = table_of(ada(), garou("bo"))
    table.act(GM, "set_task", name="Dig", goal=7)
    assert work(table, hits(3, 4)) == ("progress", 3)
    assert work(table, [7, 7, 1, 1]) == ("brutal_failure", 3)
    assert work(table, [10, 10, 4, 4], "bo") == ("win", None)


def test_w5_r20_the_rolls_can_run_out():
    table = table_of()
    table.act(GM, "set_task", name="Dig", goal=5, limit=2)
    assert work(table, hits(2, 4)) == ("progress", 2)
    assert work(table, hits(2, 4)) == ("failure", None)


KILOGRAMS = (20, 45, 115, 180, 250, 360, 410, 455, 545)


@pytest.mark.parametrize(("strength", "most"), list(enumerate(KILOGRAMS, 1)))
def test_w5_28_w5_r6_strength_lifts_so_much_unrolled_and_crinos_adds_4(strength, most):
    sheet = (
        {"strength": strength} if strength <= 5 else {"strength": strength - 4, "form": "crinos"}
    )
    table = table_of(ada(**sheet))
    assert outcomes(table.odds("ada", "feat_of_strength", feat="lift", weight=most)) == {"win": 1}
    assert table.preview("ada", "feat_of_strength", feat="lift", weight=most + 1).dice


def test_w5_28_dragging_is_one_strength_easier_and_more_is_a_test():
    table = table_of(ada(strength=5, form="crinos", athletics=1))
    table.act("ada", "feat_of_strength", feat="drag", weight=680)
    assert table.outcome == "win"
    table.act("ada", "feat_of_strength", feat="lift", weight=680, dice=hits(2, 10))
    defaults(table)
    assert table.outcome == "failure"


@pytest.mark.parametrize(
    ("form", "feat", "thing", "needs"),
    [
        ("homid", "smash", "fire door", 5),
        ("glabro", "smash", "padlock", 7),
        ("crinos", "smash", "concrete", 9),
        ("hispo", "hurl", "motorcycle", 6),
    ],
)
def test_w5_28_a_feat_on_the_chart_needs_no_roll_at_its_strength(form, feat, thing, needs):
    (row,) = (row for row in LIFT_TABLE.usual.rows if thing in row.feats)
    assert row.key == str(needs)
    table = table_of(ada(strength=needs - FORMS[form].physical, form=form))
    assert table.preview("ada", "feat_of_strength", feat=feat, like=str(needs + 1)).dice
    table.act("ada", "feat_of_strength", feat=feat, like=row.key)
    assert table.outcome == "win"


def test_w5_27_smashing_hurling_and_throwing_have_their_own_pools():
    table = table_of(ada(strength=4, dexterity=2, athletics=1), npc())
    titles = [table.preview("ada", "feat_of_strength", feat=f).title for f in ("smash", "hurl")]
    assert titles == ["Strength + Athletics", "Dexterity + Athletics"]
    assert table.preview("ada", "attack", weapon="thrown", target="thug").dice == "3 dice"


def test_w5_46_w5_64_a_call_can_make_harm_the_aim_and_give_a_wolf_its_edge():
    table = table_of(ada(form="lupus"))
    assert {"harmful", "also"} <= {
        blank.name for blank in table.preview(GM, "call_for_test").inputs
    }
    table.act(GM, "call_for_test", who=["ada"], told=4, harmful=True, also=["wolf"], **BRAWL)
    table.answer("ada", "roll", dice=[4, 4, 4, 4, 1, 2])
    defaults(table)
    assert "Win Ada" in table.told("ada")
