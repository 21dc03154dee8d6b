from fractions import Fraction
from itertools import product

import pytest

from astragal.errors import Refusal
from astragal.games.w5.items import Gift, Specialty
from astragal.rules import Effect
from tests.games.playing import GM, outcomes
from tests.games.w5.pack import (
    ada,
    conditions,
    conflict,
    defaults,
    garou,
    harm,
    health,
    hits,
    npc,
    offered,
    strike,
    table_of,
    willpower,
)

SNEAK = {"attribute": "dexterity", "skill": "stealth", "their_skill": "awareness"}


def order(table):
    return [turn.id for turn in table["round-scene"].order]


@pytest.mark.parametrize(("successes", "outcome"), [(3, "win"), (2, "win"), (1, "failure")])
def test_w5_18_w5_10_stealth_against_a_pool_of_4_that_takes_half(successes, outcome):
    table = table_of(ada(stealth=2), npc(mental=9, awareness=4))
    table.act("ada", "contest", against="thug", dice=hits(successes, 4), **SNEAK)
    defaults(table)
    assert table.outcome == outcome


def test_w5_18_w5_r3_both_throws_show_before_the_actor_and_then_the_opponent_reroll():
    table = table_of(ada(stealth=2), garou("bo", awareness=1))
    table.act("ada", "contest", against="bo", dice=hits(2, 3) + hits(1, 4), **SNEAK)
    assert table.waiting_for == ["ada"] and "Bo rolls" in table.told("ada")
    table.answer("ada", [2], dice=[7])
    assert table.question("bo").best == (3,)
    table.answer("bo", [3], dice=[7])
    assert (table.outcome, willpower(table), willpower(table, "bo")) == ("failure", (1, 0), (1, 0))


def test_w5_18_w5_46_w5_r4_a_contests_odds_match_counting_every_face():
    def successes(faces, rage):
        if sum(face <= 2 for face in faces[:rage]) >= 2:
            return 0
        return sum(face >= 6 for face in faces) + faces.count(10) // 2 * 2

    pairs = list(product(range(1, 11), repeat=2))
    wins = sum(0 < successes(a, 2) >= successes(b, 1) for a in pairs for b in pairs)
    forecast = table_of(ada(), garou("bo", rage=1)).odds("ada", "contest", against="bo", **SNEAK)
    assert forecast.least == Fraction(wins, 10_000)


def test_w5_r1_a_brutal_failure_never_wins_a_contest():
    table = table_of(ada(stealth=2), npc(mental=1))
    table.act("ada", "contest", against="thug", dice=[7, 7, 1, 1], **SNEAK)
    assert table.outcome == "brutal_failure"


def test_w5_04_a_defender_can_claim_a_specialty():
    scent = (Specialty(name="scent", skill="awareness"),)
    table = table_of(ada(awareness=1, specialties=scent), npc())
    table.act("thug", "contest", against="ada", **SNEAK)
    table.answer("ada", "yes", dice=hits(3, 4))
    defaults(table)
    assert table.outcome == "failure"


@pytest.mark.parametrize(
    ("action", "inputs", "reply"),
    [
        ("contest", {"against": "ada", "their_skill": "brawl"}, None),
        ("social_attack", {"target": "ada", "their_skill": "resolve"}, None),
        ("attack", {"target": "ada", "weapon": "unarmed"}, "defend"),
        ("attack", {"target": "ada", "weapon": "unarmed"}, "unarmed"),
        ("grapple", {"target": "ada"}, "defend"),
        ("struggle", {"against": "ada"}, None),
    ],
)
def test_w5_07_w5_10_an_opponent_can_have_the_storytellers_dice_and_take_half(
    action, inputs, reply
):
    table = table_of(ada(), npc(effects=(Effect(id="held", kind="held", on="ada"),)))
    table.act("thug", action, their_extra=3, their_half=True, **inputs)
    if reply:
        table.answer("ada", reply)
    assert "Ada takes half of 7 dice: 3 successes" in table.told()


def test_w5_10_half_for_a_players_opponent_is_still_the_storytellers_to_allow():
    table = table_of(ada(), garou("bo"))
    table.act("ada", "contest", against="bo", their_half=True)
    assert table.waiting_for == [GM]


@pytest.mark.parametrize(
    ("her", "circumstance", "dice"),
    [(ada("frenzy", form="crinos"), "mental_power", 7), (ada(form="lupus"), "wolf", 6)],
)
def test_w5_64_w5_68_an_opponents_circumstances_count_in_a_contest(her, circumstance, dice):
    table = table_of(her, npc())
    resisting = {"their_trait": "resolve", "their_skill": "wits", "their_also": [circumstance]}
    table.act("thug", "contest", against="ada", dice=hits(3, dice), **resisting)
    defaults(table)
    assert table.outcome == "failure"


def test_w5_12_w5_18_a_pack_runs_down_its_prey_with_the_largest_pool_and_a_die_for_each_helper():
    table = table_of(ada(athletics=1), garou("bo", athletics=3), garou("cy"), npc())
    chase = {"skill": "athletics", "their_trait": "dexterity", "helpers": ["bo", "cy"]}
    with pytest.raises(Refusal, match="both sides"):
        table.act("ada", "contest", against="bo", **chase)
    table.act("ada", "contest", against="thug", dice=hits(2, 5 + 1), **chase)
    table.answer("bo")
    assert table.outcome == "win"


def test_w5_r19_the_circumstances_on_offer_say_nothing_of_a_rival_garou():
    table = table_of(ada(), garou("rival", foe=True, glory=2, form="lupus"))
    with pytest.raises(Refusal):
        table.act("ada", "contest", against="rival", their_also=["wolf"])
    assert table.preview("ada", "contest", against="rival").inputs


def test_w5_19_players_declare_then_the_storyteller_and_everyone_acts_once():
    table = conflict(ada(), npc())
    phases = [table["round-scene"].phase]
    table.act("ada", "declare", plan="unarmed", target="thug")
    phases.append(table["round-scene"].phase)
    table.act("thug", "declare", plan="other", words="Runs for the door")
    assert [*phases, table["round-scene"].phase] == [
        "Players declare",
        "Storyteller declares",
        "Roll",
    ]
    strike(table, hits(1, 4), reply=None)
    with pytest.raises(Refusal, match="has acted this turn"):
        strike(table, hits(1, 4))
    table.act(GM, "next_turn")
    strike(table, hits(1, 2), weapon="thrown", reply=None)
    assert table["round-scene"].number == 2


def test_w5_20_w5_22_a_melee_is_one_roll_and_a_shot_comes_before_the_charge():
    leah, tracy = ada(), garou("tracy", weapon="Pistol")
    table = conflict(garou("fabian"), npc("charger"), tracy, leah, npc())
    strike(table, hits(1, 4))
    table.act(GM, "next_turn")
    table.act("fabian", "declare", plan="other", words="Dives for cover")
    table.act("charger", "declare", plan="unarmed", target="tracy")
    table.act("tracy", "declare", plan="Pistol", target="charger")
    table.act("ada", "declare", plan="unarmed", target="thug")
    table.act("thug", "declare", plan="unarmed", target="ada")
    assert order(table) == ["ada", "thug", "tracy", "charger", "fabian"]
    strike(table, hits(1, 4), reply=None)
    assert [turn.id for turn in table["round-scene"].order if turn.done] == ["ada", "thug"]
    assert health(table) == (1, 0)


def test_w5_20_ties_go_by_dexterity_and_wits_then_by_the_skill_and_surprise_beats_all():
    cast = ada(), garou("bo", brawl=3), garou("cy", brawl=1, wits=3), npc(physical=1)
    table = conflict(*cast, surprise="foes")
    for expected in (["thug", "cy", "bo", "ada"], ["cy", "bo", "ada", "thug"]):
        for who in ("ada", "bo", "cy"):
            table.act(who, "declare", plan="unarmed", target="thug")
        table.act("thug", "declare", plan="other")
        assert order(table) == expected
        table.act(GM, "next_turn")


@pytest.mark.parametrize(
    ("successes", "reply", "outcome", "hers", "his"),
    [
        (4, "defend", "win", (0, 0), (0, 3)),
        (1, "defend", "failure", (0, 0), (0, 0)),
        (2, "defend", "win", (0, 0), (0, 1)),
        (4, "Sword", "win", (0, 0), (0, 3)),
        (1, "Sword", "failure", (2, 0), (0, 0)),
        (2, "Sword", "tie", (2, 0), (0, 2)),
    ],
)
def test_w5_21_w5_22_w5_24_w5_30_w5_r4_a_knife_against_a_sword(
    successes, reply, outcome, hers, his
):
    """He has 2 successes. Her +1 is Aggravated to him; his +3 is Superficial to her, and halved."""
    table = table_of(ada(weapon="Knife", melee=2), npc(weapon="Sword"))
    strike(table, hits(successes, 4), "Knife", reply=reply)
    assert (table.outcome, health(table), health(table, "thug")) == (outcome, hers, his)


def test_w5_r4_no_successes_never_hit_and_a_table_can_leave_weapons_out_of_ties():
    table = table_of(ada(weapon="Knife", melee=2), npc(weapon="Sword", physical=1))
    strike(table, hits(0, 4), "Knife", reply="Sword")
    assert (table.outcome, health(table), health(table, "thug")) == (
        "total_failure",
        (0, 0),
        (0, 0),
    )
    table.edit("thug", physical=4)
    table.edit("rulings", ties_add_weapons=False)
    strike(table, hits(2, 4), "Knife", reply="Sword")
    assert (health(table), health(table, "thug")) == ((1, 0), (0, 1))


def test_w5_30_w5_31_w5_37_a_shotgun_at_margin_2_deals_6_and_kills_a_human_with_5_health():
    table = table_of(ada(weapon="Shotgun", firearms=2), npc())
    strike(table, hits(4, 4), "Shotgun", reply=None)
    assert "Ada deals 6 to Thug" in table.told("ada")
    assert (health(table, "thug"), table["thug"].status) == ((0, 5), "dead")


@pytest.mark.parametrize(("harmful", "his"), [(True, (0, 5)), (False, (0, 0))])
def test_w5_46_a_brutal_outcome_feeds_an_attack_unless_it_is_a_snipers(harmful, his):
    table = table_of(ada(weapon="Rifle", firearms=2), npc(health=9))
    strike(table, [4, 4, 1, 2], "Rifle", reply=None, harmful=harmful)
    assert health(table, "thug") == his


@pytest.mark.parametrize(
    ("cover", "dice"), [("none", 3), ("limited", 5), ("good", 6), ("superior", 7)]
)
def test_w5_23_cover_changes_the_dodge(cover, dice):
    table = table_of(ada(athletics=3, brawl=5), npc(weapon="Pistol"))
    table.act("thug", "attack", weapon="Pistol", target="ada", cover=cover)
    assert offered(table, "ada") == ["defend"]
    table.answer("ada", dice=hits(3, dice))
    defaults(table)
    assert (table.outcome, health(table), health(table, "thug")) == ("failure", (0, 0), (0, 0))


def test_w5_23_two_with_guns_make_one_roll():
    table = table_of(ada(weapon="Pistol", firearms=1), npc(weapon="Pistol"))
    table.act("thug", "attack", weapon="Pistol", target="ada")
    table.answer("ada", "Pistol", dice=hits(3, 3))
    defaults(table)
    assert health(table, "thug") == (0, 3)


def test_w5_24_a_nimble_garou_dodges_and_a_won_dodge_deals_nothing():
    table = table_of(ada(athletics=4), npc())
    table.act("thug", "attack", weapon="unarmed", target="ada")
    table.answer("ada", "defend", dice=hits(6, 6))
    defaults(table)
    assert "Ada dodges" in table.told() and health(table, "thug") == (0, 0)


def roughnecks():
    return conflict(ada(strength=3, brawl=4), npc("one"), npc("two"), npc("three"))


def come_at(table, who, answer, dice):
    table.act(who, "attack", weapon="unarmed", target="ada")
    table.answer("ada", answer, dice=dice)


def test_w5_25_against_three_she_has_7_6_and_5_dice_and_harms_only_the_first():
    table = roughnecks()
    for who, answer, dice in (("one", "unarmed", 7), ("two", "defend", 6), ("three", "defend", 5)):
        come_at(table, who, answer, hits(4, dice))
        defaults(table)
    assert [health(table, who) for who in ("one", "two", "three")] == [(1, 0), (0, 0), (0, 0)]
    table.act(GM, "next_turn")
    come_at(table, "three", "defend", hits(4, 7))


@pytest.mark.parametrize(
    ("sheet", "defense"),
    [
        ({"brawl": 7}, "fends it off: Brawl +7, Earlier opponents −1"),
        ({"melee": 7, "weapon": "Sword"}, "fends it off: Melee +7, Earlier opponents −1"),
        ({"melee": 7}, "dodges: Physical +4"),
        ({"brawl": 7, "athletics": 8}, "dodges: Athletics +8"),
    ],
)
def test_w5_24_w5_25_an_npc_meets_a_second_opponent_with_its_best_pool_too(sheet, defense):
    table = conflict(ada(), garou("bo"), npc(**sheet))
    strike(table, hits(1, 4), reply="Sword" if "weapon" in sheet else "unarmed")
    table.act("bo", "attack", weapon="unarmed", target="thug", dice=hits(1, 4))
    assert defense in table.told() and len(table.options("bo")[()].cases) == 1


def test_w5_25_split_4_and_3_she_harms_two_and_meets_the_third_with_5():
    table = roughnecks()
    strike(table, hits(4, 4), target="one", reply="unarmed", split=4)
    with pytest.raises(Refusal, match="the rest is for someone else"):
        strike(table, [], target="one")
    with pytest.raises(Refusal, match="has 3 dice"):
        strike(table, [], target="two", split=4)
    strike(table, hits(3, 3), target="two", reply="unarmed")
    table.act("three", "attack", weapon="unarmed", target="ada")
    assert offered(table, "ada") == ["defend"]
    table.answer("ada", dice=hits(5, 5))
    defaults(table)
    assert [health(table, who) for who in ("one", "two", "three")] == [(1, 0), (1, 0), (0, 0)]


def test_w5_25_w5_r2_a_defender_can_split_too_and_each_part_has_its_own_rage_dice():
    table = roughnecks()
    come_at(table, "one", "part of the pool", [])
    table.answer("ada", 5, dice=hits(3, 5))
    defaults(table)
    come_at(table, "two", "unarmed", [1, 2])
    assert (health(table, "one"), health(table, "two")) == ((1, 0), (1, 0))


def test_w5_25_w5_53_w5_54_w5_55_the_rest_of_a_split_pool_is_only_for_attacks():
    her = ada(form="glabro", health_superficial=1, gifts=(Gift(name="Hide"),))
    table = conflict(her, npc(), npc("other"))
    strike(table, hits(1, 5), split=5)
    for action, inputs in (
        ("shift", {"form": "crinos"}),
        ("regenerate", {}),
        ("invoke", {"power": "Hide"}),
        ("social_attack", {"target": "other"}),
    ):
        with pytest.raises(Refusal, match="has split a pool"):
            table.act("ada", action, **inputs)
    assert table.preview("ada", "attack", weapon="unarmed", target="other").dice == "1 die"


def grab(table, successes, reply="defend"):
    table.act("ada", "grapple", target="thug")
    table.answer("thug", reply, dice=hits(successes, 4))
    defaults(table)


@pytest.mark.parametrize(("successes", "held"), [(3, ["Held by Ada"]), (2, [])])
def test_w5_26_w5_r4_a_hold_needs_more_successes_and_does_no_damage(successes, held):
    table = conflict(ada(), npc())
    grab(table, successes)
    assert (conditions(table, "thug"), health(table, "thug")) == (held, (0, 0))


def test_w5_26_a_failed_grab_can_be_punished():
    table = conflict(ada(), npc())
    grab(table, 0, "unarmed")
    assert health(table) == (1, 0)


def holding():
    table = conflict(ada(), garou("bo"), npc())
    grab(table, 3)
    return table


def test_w5_26_the_held_act_only_against_their_holder_while_she_stands():
    table = holding()
    with pytest.raises(Refusal, match="only against Ada"):
        table.act("thug", "attack", weapon="unarmed", target="bo")
    assert table.preview("thug", "attack", weapon="unarmed", target="ada").problem is None
    harm(table, 5, "fire")
    assert table.preview("thug", "attack", weapon="unarmed", target="bo").problem is None


@pytest.mark.parametrize(
    ("successes", "choice", "his"),
    [(4, "unarmed", (1, 0)), (4, "just hold", (0, 0)), (2, None, (0, 0))],
)
def test_w5_26_w5_r4_the_holder_hurts_or_holds_and_a_tie_keeps_hold(successes, choice, his):
    table = holding()
    table.act(GM, "next_turn")
    table.act("ada", "struggle", against="thug", dice=hits(successes, 4))
    table.answer("ada")
    if choice:
        table.answer("ada", choice)
    assert table.waiting_for == []
    assert (conditions(table, "thug"), health(table, "thug")) == (["Held by Ada"], his)


def test_w5_26_whoever_wins_free_moves_in_the_turn_after():
    table = holding()
    table.act(GM, "next_turn")
    table.act("thug", "struggle", against="ada", dice=hits(1, 4))
    defaults(table)
    assert (table.outcome, conditions(table, "thug")) == ("wins", ["Breaking free"])
    table.act(GM, "next_turn")
    assert conditions(table, "thug") == []


def test_w5_26_the_struggle_waits_for_the_turn_after_the_grab():
    table = holding()
    with pytest.raises(Refusal, match="comes next turn"):
        table.act("thug", "struggle", against="ada", dice=hits(4, 4))


def test_w5_26_w5_19_a_holder_who_has_acted_keeps_hold_but_deals_no_damage():
    table = holding()
    table.act(GM, "next_turn")
    table.act("ada", "contest", against="bo", dice=hits(0, 2) * 2)
    defaults(table)
    table.act("thug", "struggle", against="ada", dice=hits(4, 4))
    table.answer("ada")
    assert (table.waiting_for, conditions(table, "thug")) == ([], ["Held by Ada"])


def test_w5_26_a_hold_does_not_come_back_when_its_holder_comes_round():
    table = holding()
    harm(table, 5, "fire")
    table.act(GM, "next_turn")
    table.edit("ada", health_aggravated=4)
    assert conditions(table, "thug") == []


def test_w5_26_a_holder_can_let_go():
    table = holding()
    table.act("ada", "let_go", who="thug")
    assert conditions(table, "thug") == []


@pytest.mark.parametrize(
    ("inputs", "his"), [({}, (1, 0)), ({"audience": 3}, (3, 0)), ({"cutting": True}, (0, 2))]
)
def test_w5_30_w5_31_words_at_margin_2_go_to_willpower(inputs, his):
    table = table_of(ada(persuasion=2), npc())
    table.act("ada", "social_attack", target="thug", skill="persuasion", dice=hits(4, 4), **inputs)
    defaults(table)
    assert (willpower(table, "thug"), health(table, "thug")) == (his, (0, 0))


def test_w5_22_w5_31_an_answer_from_someone_close_is_aggravated_too():
    table = table_of(ada(), npc())
    both = {"two_sided": True, "their_cutting": True}
    table.act("ada", "social_attack", target="thug", dice=hits(0, 2), **both)
    defaults(table)
    assert willpower(table) == (0, 2)


def test_w5_22_w5_37_an_argument_can_go_both_ways_and_break_someone():
    table = table_of(ada(willpower_aggravated=3, willpower_superficial=1), npc())
    table.act("ada", "social_attack", target="thug", two_sided=True, dice=[7])
    defaults(table)
    assert (willpower(table), conditions(table)) == ((0, 4), ["Broken down"])
    with pytest.raises(Refusal, match="has broken down"):
        table.act("ada", "social_attack", target="thug")


@pytest.mark.parametrize(("how", "winner"), [("most_won", "The foes"), ("least_hurt", "The pack")])
def test_w5_29_after_three_turns_an_ending_is_offered_and_the_tally_names_a_winner(how, winner):
    table = conflict(ada(weapon="Knife", melee=2), npc())
    for turn, successes in enumerate((3, 1, 1), 1):
        strike(table, hits(successes, 4), "Knife")
        table.act(GM, "next_turn")
        assert ("consider ending it" in table.told(GM)) == (turn == 3)
    assert "consider" not in table.told("ada")
    table.act(GM, "end_conflict", how=how)
    assert f"{winner} win" in table.told("ada") and "Aggravated damage taken:" not in table.told(
        "ada"
    )
    assert "round-scene" not in table and table["ada"].effects == ()


def test_w5_r19_a_player_learns_a_foes_pool_by_meeting_it_and_nothing_of_its_wounds():
    table = table_of(ada(), npc(physical=6))
    assert len(table.odds("ada", "attack", weapon="unarmed", target="thug").cases) > 1
    strike(table, hits(4, 4))
    assert "Superficial" not in table.told("ada") and "Superficial" in table.told(GM)
    known = table.odds("ada", "attack", weapon="unarmed", target="thug")
    assert outcomes(known) == outcomes(
        table.table.preview(
            table.seat(GM), "attack", "ada", {"weapon": "unarmed", "target": "thug"}
        ).forecast
    )


def test_w5_r19_the_storyteller_makes_an_npc():
    table = table_of()
    table.act(GM, "make_npc", name="Hunter", physical=7, health=8, weapon="Rifle")
    (hunter,) = (r for r in table.records.values() if r.title == "Hunter")
    assert (hunter.physical, hunter.health_left, hunter.weapons[0].damage) == (7, 8, 3)


def test_w5_19_w5_r7_a_turn_leaves_nothing_on_those_who_go_or_when_its_conflict_does():
    table = conflict(ada(), garou("bo"), npc())
    table.act("bo", "shift", form="lupus")
    table.edit("bo", status="away")
    table.act(GM, "next_turn")
    assert table["bo"].effects == ()
    table.act("ada", "shift", form="lupus")
    table.act("round-scene", "remove")
    assert table.preview("ada", "attack", weapon="unarmed", target="thug").dice == "4 dice"
    table.act("ada", "shift", form="homid")


def test_w5_21_a_defenders_options_say_whose_hit_it_would_be():
    table = table_of(ada(), npc())
    table.act("thug", "attack", weapon="unarmed", target="ada")
    (case,) = table.options("ada")["defend"].cases
    assert [each.label for each in case.outcomes] == ["Attack misses", "Attack hits"]
    assert "the attacker’s" in table.question("ada").detail
