from fractions import Fraction

import pytest

from astragal.errors import NotAllowed, Refusal
from astragal.games.d6.catalog import SAMPLES, OwnStat, Perk
from astragal.games.d6.sheet import Rating
from astragal.rules import Item
from astragal.rules.secrets import Hidden
from astragal.table import Reply, to_json
from astragal.table.reckoning import at_once
from astragal.web.screen import Screen
from tests.games.d6.community import here, member, misses, table_of
from tests.games.playing import GM, outcomes


@pytest.fixture
def table():
    return table_of(
        member("ada", strength=3, intelligence=2, charisma=4),
        member("bo", strength=2, intelligence=1, charisma=3),
        member("guard", foe=True, strength=2, intelligence=1),
    )


@pytest.mark.parametrize(
    ("dice", "need", "outcome"),
    [
        ([5, 2, 4], 1, "success"),
        ([4, 4, 4], 1, "failure"),
        ([6, 2, 4], 2, "failure"),
        ([6, 5, 1], 2, "success"),
    ],
)
def test_d6_01_d6_02_fives_and_sixes_must_reach_the_need(table, dice, need, outcome):
    table.act("ada", "check", stat="strength", need=need, dice=dice)
    assert table.outcome == outcome


def test_d6_03_d6_16_a_contest_waits_for_the_defender_who_wins_a_tie(table):
    table.act("ada", "attack", target="bo", dice=[6, 1, 2])
    assert (table.waiting_for, table.outcome) == (["bo"], None)
    with pytest.raises(NotAllowed):
        table.table.act(table.seat("ada"), Reply(table.question("bo").id, "allow"))
    table.answer("bo", "roll", dice=[5, 3])
    assert table.outcome == "defender"
    assert (here(table, "ada").hp, here(table, "bo").hp) == (6, 6)


def test_d6_03_no_one_waits_to_resist_no_successes(table):
    table.act("ada", "attack", target="bo", dice=[1, 2, 4])
    assert (table.waiting_for, table.outcome) == ([], "defender")


def test_d6_03_no_one_waits_for_a_hopeless_defense_unless_it_lessens_damage(table):
    table.act("ada", "contest", kind="sneak", defender="bo", dice=[5, 6])
    assert (table.waiting_for, table.outcome) == ([], "attacker")
    table.act("ada", "attack", target="bo", dice=[5, 6, 6])
    assert table.waiting_for == ["bo"]


def test_d6_03_d6_r14_an_npc_is_asked_whatever_its_secret_pool_and_shows_it_by_rolling(table):
    table.act("ada", "contest", kind="sneak", defender="guard", dice=[5, 6])
    assert isinstance(table.view("ada").records["guard"].intelligence, Hidden)
    table.answer("guard", "roll", dice=[6])
    seen = table.view("ada").records["guard"]
    assert (seen.intelligence, seen.constitution) == (1, 1)
    assert isinstance(seen.strength, Hidden)


def test_d6_03_advice_is_for_the_defenders_side(table):
    table.act("ada", "attack", target="bo", dice=[6, 1, 2])
    assert outcomes(table.options("bo")["roll"])["defender"] == 1 - Fraction(2, 3) ** 2
    assert outcomes(table.options("bo")["allow"]) == {"attacker": 1}
    assert table.question("bo").best == "roll"


@pytest.mark.parametrize(
    ("kind", "attack", "defense"),
    [("sneak", 2, 1), ("spot", 2, 1), ("manipulate", 4, 1), ("read", 2, 3)],
)
def test_d6_21_d6_22_each_contest_has_its_stats_and_none_hurts(table, kind, attack, defense):
    table.act("ada", "contest", kind=kind, defender="bo", dice=[6, *misses(attack - 1)])
    table.answer("bo", "roll", dice=misses(defense))
    assert (table.outcome, here(table, "bo").hp) == ("attacker", 6)


def test_d6_04_a_helper_rolls_the_same_stat_once_and_the_successes_add_up(table):
    table.act("bo", "help", who="ada")
    # Five dice in all: none succeeds in 32 ways of 243, and one in 80.
    assert table.odds("ada", "check", stat="strength", need=2).least == Fraction(131, 243)
    table.act("ada", "check", stat="strength", need=2, dice=[5, 1, 1, 6, 1])
    assert table.outcome == "success"
    table.act("ada", "check", stat="strength", need=2, dice=[5, 1, 1])
    assert table.outcome == "failure"


def test_d6_04_help_counts_for_the_defender_of_a_contest(table):
    table.act("guard", "help", who="bo")
    table.act("ada", "contest", kind="sneak", defender="bo", dice=[5, 6])
    table.answer("bo", "roll", dice=[5, 5])
    assert table.outcome == "defender"
    table.act("guard", "help", who="bo")
    read(table, "lie", [5, 1, 1, 1, 1, 5])
    assert table.outcome == "defender"


def test_d6_01_d6_15_d6_r7_perks_apply_only_where_they_are_limited_to():
    shop = SAMPLES.having(perks=(*SAMPLES.perks, Perk(name="Keen", success=3, stat=" charisma")))
    ada = member("ada", "Light Fingers")
    table = table_of(shop, ada.having(perks=(*ada.perks, Item(name="Keen"))))
    assert table.odds("ada", "check", stat="dexterity").least == Fraction(1, 3)
    assert table.odds("ada", "check", stat="dexterity", kind="locks").least == Fraction(19, 27)
    assert table.odds("ada", "check", stat="charisma").least == Fraction(2, 3)
    with pytest.raises(Refusal, match="Picking locks is a Dexterity check"):
        table.act("ada", "check", stat="strength", kind="locks", dice=[5])


@pytest.mark.parametrize(
    ("theirs", "mine", "outcome"),
    [((), [6], "attacker"), ((), [1], "defender"), ((Item(name="Rock"),), [6], "defender")],
)
def test_d6_03_d6_r7_a_perk_takes_a_tie_unless_both_have_one_or_no_die_succeeds(
    theirs, mine, outcome
):
    shop = SAMPLES.having(perks=(*SAMPLES.perks, Perk(name="Rock", wins_ties=True)))
    table = table_of(shop, member("ada", "Bully"), member("bo", perks=theirs))
    table.act("ada", "attack", target="bo", dice=mine)
    if mine == [6]:
        table.answer("bo", "roll", dice=[5])
    assert table.outcome == outcome


def test_d6_15_a_communitys_own_stat_works_like_the_five():
    shop = SAMPLES.having(stats=(OwnStat(name="Magic"),))
    table = table_of(shop, member("ada", own_stats=(Rating(name="Magic", dice=3),)), member("bo"))
    assert table.odds("ada", "check", stat="Magic").least == Fraction(19, 27)
    table.act(
        "ada", "other_contest", stat="Magic", defender="bo", their_stat="Magic", dice=[5, 1, 1]
    )
    table.answer("bo", "roll", dice=[6])
    assert table.outcome == "defender"


def test_d6_17_d6_19_d6_r1_d6_r7_capacity_and_hp():
    plain = member("ada", strength=4, constitution=3)
    table = table_of(plain, member("bo", "Thick Hide", "Pack Mule"))
    table.act(GM, "set_cover", who=["ada", "bo"])
    assert [here(table, who).hp for who in ("ada", "bo")] == [10, 9]
    assert [table[who].build(SAMPLES).capacity for who in ("ada", "bo")] == [6, 6]


def test_d6_19_d6_r12_a_called_check_waits_for_its_player(table):
    table.act(GM, "call_for_check", who=["ada", "bo"], stat="constitution", kind="poison")
    table.answer("bo", dice=[5])
    assert (table.waiting_for, "Success" in table.told("ada")) == (["ada"], True)


def test_d6_19_what_a_called_check_is_for_sets_its_stat(table):
    table.act(GM, "call_for_check", who=["ada"], stat="strength", kind="poison")
    assert table.question("ada").prompt == "Constitution check, needing 1."


def test_d6_21_d6_r14_a_traps_successes_are_its_damage(table):
    table.act("ada", "set_trap", name="A pit", dice=[5, 6])
    table.act(GM, "spring_trap", trap="A pit", who=["bo"])
    assert here(table, "bo").hp == 4


def test_d6_02_d6_21_a_trap_can_need_more_than_one_success(table):
    table.act("ada", "set_trap", need=2, dice=[5, 1])
    assert table.outcome == "failure"


def test_d6_20_d6_r8_breath_lasts_a_turn_a_point_and_then_costs_hp():
    table = table_of(member("ada", constitution=2))
    for dice in ([], [], [5, 1], [1, 1]):
        table.act("ada", "hold_breath", dice=dice)
    assert here(table, "ada").hp == 7
    table.act("ada", "hold_breath", breathe=True)
    table.act("ada", "hold_breath")
    assert here(table, "ada").breath == 1


def read(table, answer, dice):
    table.act("ada", "detect_lie", speaker="bo", statement="I was at home.")
    table.answer("bo", answer, dice)


@pytest.mark.parametrize(("answer", "verdict"), [("lie", "It was a lie"), ("truth", "It was true")])
def test_d6_25_d6_26_a_reader_who_wins_learns_the_truth_and_no_bystander_does(answer, verdict):
    table = table_of(member("ada", intelligence=2), member("bo", charisma=3), member("cy"))
    read(table, answer, [5, 6, 5, 1, 1])
    assert (table.outcome, table.waiting_for) == ("attacker", [])
    assert (verdict in table.told("ada"), "It was" in table.told("cy")) == (True, False)


def test_d6_25_d6_r11_the_speaker_has_no_default_and_no_way_out(table):
    table.act("ada", "detect_lie", speaker="bo", statement="I was at home.")
    assert list(table.options("bo")) == ["truth", "lie"]
    with pytest.raises(Refusal, match="no default"):
        table.answer("bo")


@pytest.mark.parametrize("dice", [[5, 1, 6, 1, 1], [1, 1, 1, 1, 1]])
@pytest.mark.parametrize("seat", ["ada", "cy", GM])
def test_d6_03_d6_26_d6_r11_a_failed_read_sends_the_same_bytes_either_way(dice, seat):
    def sent(answer):
        cast = member("ada", intelligence=2), member("bo", charisma=3), member("cy")
        table = table_of(*cast)
        read(table, answer, dice)
        theirs, at = table.seat(seat), table.table
        found = [at.search(theirs, word) for word in ("lie", "true", "truth")]
        return to_json(
            [
                at.view(theirs),
                at.waiting(theirs),
                found,
                Screen(at, theirs, reckon=at_once).regions(),
            ]
        )

    assert sent("lie") == sent("truth")
    assert b"Ada cannot tell" in sent("lie")
