from fractions import Fraction

import pytest

from astragal.errors import Refusal
from astragal.games.moons.sheet import Changed
from astragal.table import IN_MEMORY, Act, Database, Lobby, Table
from astragal.table.scenes import scene_id
from tests.games.moons.tables import (
    COSTLY,
    MISS,
    STRONG,
    claim,
    dice_for,
    owed,
    pack,
    roll,
    troubled,
)
from tests.games.playing import GM, consequences, outcomes

# The roll


@pytest.mark.parametrize(
    ("dice", "outcome", "xp"),
    [
        ([3, 3], "miss", 1),
        ([3, 4], "costly_hit", 0),
        ([4, 5], "costly_hit", 0),
        ([5, 5], "strong_hit", 0),
    ],
)
def test_mo_05_mo_112_totals_and_xp(dice, outcome, xp):
    table = pack(red=True)
    table.act("ada", "sway", dice=dice)
    assert (table.outcome, table["ada"].xp) == (outcome, xp)


@pytest.mark.parametrize(
    ("sly", "ways"),
    [(-1, (21, 12, 3)), (0, (15, 15, 6)), (1, (10, 16, 10)), (2, (6, 15, 15)), (3, (3, 12, 21))],
)
def test_mo_r30_mo_112_odds_of_each_result_and_of_xp(sly, ways):
    forecast = pack(claim("clerk"), claim("bo"), sly=sly).odds("ada", "sway")
    assert list(outcomes(forecast).values()) == [Fraction(n, 36) for n in ways]
    assert consequences(forecast) == {"XP 0 → 1": Fraction(ways[0], 36)}


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ({"form": "skin"}, ["− 1", "− 1", "+ 0", "+ 1", "+ 0"]),
        ({"form": "fur"}, ["+ 0"] * 5),
        ({"form": "beast"}, ["+ 0", "+ 1", "− 1", "− 1", "+ 0"]),
        ({"form": "skin", "red": True}, ["+ 0"] * 5),
    ],
)
def test_mo_07_mo_r28_forms_modify_rolls(sheet, expected):
    table = pack(**sheet)
    stats = ("fierce", "keen", "sly", "wired", "true")
    rolled = [table.preview("ada", "act_under_pressure", stat=stat).dice for stat in stats]
    assert rolled == [f"2d6 {modifier}" for modifier in expected]


@pytest.mark.parametrize(
    ("harm", "inputs", "modifier"),
    [
        (0, {"advantage": True}, "+ 1"),
        (0, {"advantage": True, "flank": "bo"}, "+ 2"),
        (0, {"condition": True}, "− 1"),
        (0, {"condition": True, "obstacle": 1}, "− 1"),
        (0, {"condition": True, "obstacle": 2, "advantage": True}, "− 1"),
        (1, {"wounded": True}, "+ 0"),
        (2, {}, "+ 0"),
        (2, {"wounded": True, "condition": True}, "− 2"),
        (3, {}, "− 1"),
        (3, {"wounded": True}, "− 1"),
    ],
)
def test_mo_08_mo_28_circumstances_conditions_and_harm(harm, inputs, modifier):
    table = pack(harm=harm, effects=troubled("hunted", "alone"))
    assert dice_for(table, "unleash", **inputs) == f"2d6 {modifier}"


def test_mo_r21_wounded_can_begin_earlier():
    table = pack(harm=1)
    table.edit("rulings", wounded_at=1)
    assert outcomes(table.odds("ada", "sway", wounded=True))["miss"] == Fraction(21, 36)


def test_mo_112_five_xp_become_an_advance():
    table = pack(xp=4, red=True)
    table.act("ada", "sway", dice=[1, 1])
    assert (table["ada"].xp, table["ada"].advances) == (0, 1)


def test_mo_r29_modifiers_have_no_overall_cap():
    table = pack(keen=3, form="beast", abilities=("rat",))
    assert dice_for(table, "hunt", using=["rat"], flank="bo", advantage=True) == "2d6 + 7"


def test_mo_05_the_world_never_rolls():
    with pytest.raises(Refusal, match="Clerk cannot take Unleash"):
        pack().act("clerk", "unleash")


def test_mo_09_a_roll_with_no_useful_option_asks_no_one():
    table = pack(claim("clerk"), claim("bo"))
    table.act("ada", "hunt", dice=STRONG)
    assert (table.waiting_for, table.outcome) == ([], "strong_hit")
    table.act("ada", "sway", dice=[1, 1], obstacle=3)
    assert (table.waiting_for, table.outcome) == ([], "miss")


def test_mo_10_a_packmate_who_concedes_is_not_rolled_against():
    table = pack()
    table.act("ada", "unleash", against="bo")
    table.answer("bo", "concede")
    assert (table.waiting_for, table.outcome, table["ada"].xp) == ([], "conceded", 0)


def test_mo_10_mo_14_one_who_resists_rolls_nothing_and_narrates_what_is_left_open():
    table = pack(red=True)
    table.act("ada", "unleash", against="bo")
    table.answer("bo", "resist", dice=STRONG)
    table.answer("ada", ["harm", "evidence", "position"])
    assert "Not protected: “No collateral”. Bo says what that costs" in table.told()


def test_mo_10_mo_r5_a_packmate_is_never_swayed_by_a_roll():
    with pytest.raises(Refusal, match="clerk"):
        pack().act("ada", "sway", against="bo")


@pytest.mark.parametrize(
    ("dice", "moves"),
    [
        (STRONG, []),
        (COSTLY, ["Soft move: Ada", "Soft move: Bo"]),
        (MISS, ["Hard move: Ada", "Hard move: Bo"]),
    ],
)
def test_mo_11_mo_21_mo_r1_mo_r10_the_world_is_handed_a_move_and_the_flank_shares_it(dice, moves):
    table = pack()
    roll(table, "ada", "act_under_pressure", dice, stat="true", flank="bo")
    assert (owed(table), table.waiting_for) == (moves, [])


# The book's examples


def test_mo_21_mo_r2_pip_shoves_the_clerk_with_dagny_on_the_flank():
    table = pack(fierce=-1)
    roll(table, "ada", "unleash", [4, 3], against="clerk", flank="bo")
    table.answer("ada", "harm")
    assert table.outcome == "costly_hit"
    assert "Not protected: “No evidence or noise”" in table.told()
    assert owed(table) == ["Soft move: Ada", "Soft move: Bo"]


def test_mo_23_mo_r4_marcus_is_not_troubled_to_make_sables_8_a_9():
    table = pack(claim("bo"), keen=1, form="skin")
    table.act("ada", "read_the_room", dice=[5, 3])
    table.answer("ada", "keep")
    assert table.waiting_for == ["ada"]
    table.answer("ada", "control")
    assert (table.waiting_for, table.outcome, table["bo-ada"].count) == ([], "costly_hit", 1)


def test_mo_28_mo_11_mo_52_ilse_misses_at_the_door_and_goes_red():
    table = pack(true=1, harm=2, tide=4)
    roll(table, "ada", "stand_between", [2, 4], wounded=True)
    assert (table.outcome, owed(table)) == ("miss", ["Hard move: Ada"])
    table.act(GM, "world_move", who="ada", cost="tide")
    assert (table["ada"].xp, table["ada"].tide, table["ada"].red) == (1, 5, True)
    assert owed(table) == []


def test_mo_13_beast_makes_a_keen_roll_clean():
    table = pack(keen=1, form="beast")
    table.act("ada", "act_under_pressure", stat="keen", dice=[5, 3])
    assert (table.waiting_for, table.outcome) == ([], "strong_hit")


def test_mo_23_mo_112_leaning_turns_a_miss_into_a_hit_with_no_xp():
    table = pack(claim("ada", "clerk"))
    table.act("ada", "sway", against="clerk", dice=[3, 3])
    table.answer("ada", "keep")
    table.answer("ada", "help:ada-clerk")
    assert (table.outcome, table["ada"].xp) == ("costly_hit", 0)
    assert "ada-clerk" not in table


# Claims


def test_mo_09_the_world_then_the_ride_then_the_players():
    table = pack(claim("clerk", count=2), claim("bo"))
    table.act("ada", "sway", dice=[1, 6])
    assert table.waiting_for == [GM]
    table.answer(GM, "hinder:clerk-ada")
    table.answer(GM, "keep")
    assert table.waiting_for == ["ada"]
    table.answer("ada", "reroll_1", dice=[4])
    assert table.waiting_for == ["bo"]
    table.answer("bo", "help:bo-ada")
    assert (table.outcome, table["clerk-ada"].count, table["ada"].tide) == ("strong_hit", 1, 1)


@pytest.mark.parametrize(
    ("dice", "sheet", "options"),
    [
        ([6, 6], {}, []),
        ([5, 6], {}, []),
        ([4, 4], {"red": True}, []),
        ([1, 1], {"red": True}, []),
        ([3, 4], {"red": True}, ["hinder"]),
        ([3, 3], {"red": True}, ["hinder", "help"]),
        ([4, 4], {}, ["hinder", "help"]),
    ],
)
def test_mo_09_the_world_is_offered_only_what_could_change_the_result(dice, sheet, options):
    table = pack(claim("clerk"), claim("ada", "clerk"), **sheet)
    table.act("ada", "sway", against="clerk", dice=dice)
    offered = set(table.options(GM)) if GM in table.waiting_for else {"keep"}
    assert offered == {"keep", *(f"{verb}:clerk-ada" for verb in options)}


def test_mo_23_the_worlds_claim_uses_up_its_side():
    table = pack(claim("clerk"), claim("bo"), red=True)
    table.act("ada", "sway", dice=[4, 4])
    assert table.waiting_for == []
    table.edit("rulings", hinder=2)
    table.act("ada", "sway", dice=[6, 6])
    assert table.waiting_for == []
    table.act("ada", "sway", dice=[4, 4])
    table.answer(GM, "hinder:clerk-ada")
    assert set(table.options("bo")) == {"keep", "help:bo-ada"}


def test_mo_09_the_world_can_commit_a_claim_on_each_side_and_so_shut_the_players_out():
    table = pack(claim("clerk", count=3), claim("bo"), red=True)
    table.act("ada", "sway", dice=[3, 4])
    table.answer(GM, "hinder:clerk-ada")
    assert set(table.options(GM)) == {"keep", "help:clerk-ada"}
    table.answer(GM, "help:clerk-ada")
    assert (table.waiting_for, table.outcome, table["clerk-ada"].count) == ([], "costly_hit", 1)


def alone(table, **more):
    table.go_to(scene_id(table.act(GM, "new_scene", name="The vents", cast=["ada"], **more)))
    return table


def test_mo_09_the_world_commits_the_claim_of_someone_who_is_in_another_scene():
    table = alone(pack(claim("clerk"), claim("bo"), red=True))
    table.act("ada", "sway", dice=[3, 4])
    table.answer(GM, "hinder:clerk-ada")
    assert (table.waiting_for, table.outcome) == ([], "miss")


def test_mo_26_a_howl_reaches_other_scenes_unless_its_own_is_private():
    table = alone(pack())
    table.act("ada", "howl")
    assert table.waiting_for == ["bo", "cy"]
    assert table.question("bo").answerable
    table.answer("bo")
    assert table.waiting_for == ["cy"]
    table = alone(pack(), private=True)
    table.act("ada", "howl")
    assert table.outcome == "unanswered"


def test_mo_113_the_sessions_xp_goes_to_those_in_other_scenes_too():
    table = alone(pack())
    table.act(GM, "end_session", wanted=True)
    assert [table[who].xp for who in ("ada", "bo", "cy")] == [1, 1, 1]


def test_mo_23_only_claims_over_those_affected_count():
    table = pack(claim("bo", "cy"), red=True)
    table.act("ada", "sway", dice=[3, 3])
    assert table.waiting_for == []
    table.act("ada", "sway", flank="cy", dice=[3, 2])
    assert table.waiting_for == ["bo"]


def test_mo_23_one_claim_helps_and_one_hinders():
    table = pack(claim("bo"), claim("cy"), red=True)
    table.act("ada", "sway", dice=[3, 4])
    table.answer("bo", "hinder:bo-ada")
    table.answer("cy", "help:cy-ada")
    assert table.outcome == "costly_hit"
    assert "bo-ada" not in table and "cy-ada" not in table


def test_mo_r13_the_roller_picks_among_helpers_and_the_rest_keep_their_claims():
    table = pack(claim("bo"), claim("cy"), red=True)
    table.act("ada", "sway", dice=[3, 3])
    table.answer("bo", "help:bo-ada")
    table.answer("cy", "help:cy-ada")
    table.answer("ada", "help:cy-ada")
    assert (table.outcome, "bo-ada" in table, "cy-ada" in table) == ("costly_hit", True, False)


def test_mo_r13_help_is_not_offered_against_a_hindrance_too_big_for_it():
    table = pack(claim("bo"), claim("cy"), red=True)
    table.edit("rulings", hinder=2)
    table.act("ada", "sway", dice=[3, 4])
    assert set(table.options("cy")) == {"keep", "hinder:cy-ada"}


def test_mo_23_a_claim_cannot_be_spent_on_two_open_rolls():
    table = pack(claim("bo"), red=True)
    table.act("ada", "sway", dice=[3, 3])
    table.act("ada", "sway", dice=[3, 3])
    table.answer("bo", "help:bo-ada")
    with pytest.raises(Refusal, match="not an option"):
        table.answer("bo", "help:bo-ada")
    table.answer("bo")
    assert (table.outcome, table["ada"].xp) == ("miss", 1)


# The Tide


def test_mo_22_mo_r12_a_ride_costs_tide_and_its_face_stands():
    table = pack()
    table.act("ada", "sway", dice=[2, 5])
    table.answer("ada", "reroll_2", dice=[1])
    assert (table.waiting_for, table.outcome) == ([], "miss")
    assert (table["ada"].tide, table["ada"].xp) == (1, 1)


def test_mo_22_mo_52_the_red_waits_until_the_roll_is_settled():
    table = pack(claim("bo"), tide=4)
    table.act("ada", "sway", dice=[1, 3])
    table.answer("ada", "reroll_1", dice=[3])
    assert (table["ada"].tide, table["ada"].red) == (5, False)
    table.answer("bo", "help:bo-ada")
    assert (table.outcome, table["ada"].red) == ("costly_hit", True)


def test_mo_22_the_last_box_cannot_pay_for_two_open_rolls():
    table = pack(tide=4)
    table.act("ada", "sway", dice=[1, 3])
    table.act("ada", "sway", dice=[1, 3])
    table.answer("ada", "reroll_1", dice=[6])
    assert list(table.options("ada")) == ["keep"]


def test_mo_22_a_ride_is_offered_to_outrun_a_rivals_claim():
    table = pack(claim("bo"))
    table.act("ada", "sway", dice=[4, 6])
    table.answer("ada", "reroll_4", dice=[5])
    assert (table.waiting_for, table.outcome) == ([], "strong_hit")


def test_mo_22_advice_gives_the_odds_of_riding_and_the_risk_of_the_red():
    table = pack(tide=4)
    table.act("ada", "sway", dice=[1, 5])
    ride = table.options("ada")["reroll_1"]
    sixth = Fraction(1, 6)
    assert outcomes(ride) == {"miss": sixth, "costly_hit": 3 * sixth, "strong_hit": 2 * sixth}
    assert consequences(ride) == {"Tide 4 → 5": 1, "In the Red": 1, "XP 0 → 1": sixth}
    assert table.question("ada").best == "reroll_1"


def test_mo_68_burn_hotter_may_reroll_both_and_keeps_worse_faces():
    table = pack(abilities=("burn_hotter",))
    table.act("ada", "sway", dice=[1, 2])
    assert outcomes(table.options("ada")["reroll_both"])["miss"] == Fraction(15, 36)
    assert table.question("ada").best == "reroll_both"
    table.answer("ada", "reroll_both", dice=[1, 1])
    assert (table.outcome, table["ada"].tide) == ("miss", 1)
    table.act("bo", "sway", dice=[1, 2])
    assert set(table.options("bo")) == {"keep", "reroll_1", "reroll_2"}


@pytest.mark.parametrize(("players", "asked"), [([], "moth"), (["wren"], None), (["moth"], "moth")])
def test_mo_23_no_one_waits_for_a_packmate_whom_no_one_plays(players, asked):
    """Only Moth holds a Claim over the Red Ada. A GM who is alone plays everyone."""
    table = Table(Database(IN_MEMORY))
    records = (Changed(id="ada", red=True), Changed(id="moth"), Changed(id="wren"), claim("moth"))
    gm, _ = Lobby(table).create("moons", "A test", records)
    for who in players:
        Lobby(table).join(table.view(gm).invitation, who, who)
    table.act(gm, Act("sway", "ada", dice=[3, 3]))
    assert [question.to[0] for question in table.view(gm).questions] == ([asked] if asked else [])
