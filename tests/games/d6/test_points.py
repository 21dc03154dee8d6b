import pytest

from astragal.errors import Refusal
from astragal.games.d6 import GAME
from astragal.games.d6.catalog import SAMPLES, Gear, OwnStat
from astragal.games.d6.creation import cost
from astragal.games.d6.shop import haggled
from astragal.rules.context import Records
from astragal.table import Reply
from tests.games.d6.community import here, member, open_scene, table_of
from tests.games.playing import GM, ready_characters

ADA, BO = member("ada", role="Hunter"), member("bo", role="Thief")


def test_d6_23_every_2_charisma_past_the_first():
    assert [haggled(charisma) for charisma in range(1, 8)] == [0, 0, 1, 1, 2, 2, 3]


@pytest.mark.parametrize(
    ("charisma", "listed", "bought", "price", "working"),
    [
        (1, 0, 1, 0, "free"),
        (1, 0, 2, 1, "listed 0, +1 past your free items"),
        (3, 0, 2, 0, "free"),
        (1, 3, 0, 3, "listed 3"),
        (3, 3, 0, 2, "listed 3, −1 haggled"),
        (5, 2, 4, 1, "listed 2, +1 past your free items, −2 haggled"),
        (7, 1, 5, 1, "listed 1, +1 past your free items, −3 haggled, never under 1"),
    ],
)
def test_d6_23_d6_24_d6_r6_prices(charisma, listed, bought, price, working):
    shop = SAMPLES.having(items=(Gear(name="Thing", price=listed),))
    table = table_of(shop, member("ada", charisma=charisma, bought=bought, earned=9))
    assert table.preview("ada", "buy_item", item="Thing").summary.endswith(f": {working}.")
    table.act("ada", "buy_item", item="Thing")
    assert (table["ada"].points, table["ada"].bought) == (9 - price, bought + 1)


def test_d6_14_a_point_adds_a_die_and_cannot_be_spent_twice():
    table = table_of(member("ada", earned=1))
    table.act("ada", "raise_stat", stat="charisma")
    with pytest.raises(Refusal, match="costs 1 point, and Ada has 0"):
        table.act("ada", "raise_stat", stat="charisma")
    assert table["ada"].charisma == 2


def test_d6_33_d6_r10_d6_r13_a_scene_keeps_the_stats_and_perks_that_you_entered_with():
    table = table_of(member("ada", earned=3), BO)
    mill = open_scene(table, "bo", "ada")
    table.act(GM, "deal_damage", who=["ada"], damage=2)
    table.act("ada", "raise_stat", stat="constitution")
    table.act("ada", "buy_perk", perk="Thick Hide")
    table.act("ada", "leave_scene")
    table.act("ada", "enter_scene")

    open_scene(table, "ada", name="The ford")
    table.act("ada", "check", stat="constitution", dice=[1, 1])
    assert here(table, "ada").hp == 4 + 2 * 2 + 3
    table.go_to(mill)
    table.act("ada", "check", stat="constitution", dice=[1])
    assert (here(table, "ada").hp, here(table, "ada").full_hp) == (4, 6)


@pytest.mark.parametrize(
    ("who", "action", "inputs"),
    [
        ("ada", "start_fight", {"against": ["bo"]}),
        ("ada", "detect_lie", {"speaker": "bo", "statement": "Not me."}),
        (GM, "call_for_check", {"who": ["bo"], "stat": "charisma"}),
    ],
)
def test_d6_33_being_drawn_into_the_first_scene_freezes_your_stats(who, action, inputs):
    table = table_of(ADA, member("bo", earned=1))
    table.act(who, action, **inputs)
    table.act("bo", "raise_stat", stat="charisma")
    assert here(table, "bo").build(table["bo"], SAMPLES).dice["charisma"] == 1


def test_d6_r7_rewriting_a_perk_changes_it_for_its_holders_next_scene():
    table = table_of(member("ada", "Thick Hide"))
    table.act("catalog", "edit", field="perks", item="Thick Hide", its="hp", value="5")
    open_scene(table, "ada")
    assert here(table, "ada").hp == 11


def test_d6_27_d6_32_d6_r10_the_role_earns_a_point_once_staff_approve():
    table = table_of(ADA, BO, member("cy"))
    open_scene(table, "ada", "bo", "cy")
    table.act("cy", "leave_scene")
    table.act(GM, "close_scene")
    assert table.waiting_for == ["ada", "bo"]
    table.answer("ada", ["role"])
    table.answer("bo", ["role"])
    assert (table["ada"].points, table["ada"].awaiting) == (0, 1)
    table.answer(GM, "approve")
    table.answer(GM, "reject")
    table.answer(GM, "He stole nothing.")
    assert (table["ada"].points, table["ada"].claims, table["ada"].off_role) == (1, (), 0)
    bo = table["bo"]
    assert (bo.points, bo.awaiting, bo.off_role) == (0, 0, 1)
    assert bo.claims[0].rejected == "He stole nothing."


def test_d6_30_seven_scenes_outside_the_role_are_2_points_and_1_towards_the_next():
    table = table_of(ADA)
    for _ in range(7):
        open_scene(table, "ada")
        table.act(GM, "close_scene")
        table.answer("ada")
        if table.waiting_for:
            table.answer(GM, "approve")
    assert (table["ada"].points, table["ada"].off_role) == (2, 1)


def test_d6_31_d6_32_events_and_claims_of_ones_own():
    table = table_of(ADA, BO, member("cy"))
    table.act(GM, "end_event", name="The fair", points=2, who=["ada", "bo"])
    table.act("ada", "claim_points", points=3, why="Before we moved here")
    table.answer(GM, "approve")
    assert [table[who].points for who in ("ada", "bo", "cy")] == [5, 2, 0]


def captured(unwilling="captive", checks=2):
    table = table_of(ADA, BO)
    open_scene(table, "ada", "bo")
    table.act("ada", "capture", captive="bo", unwilling=unwilling, checks=checks)
    table.answer("bo", "yes")
    return table


def escape(table, succeeds):
    table.act("bo", "escape", way="break", dice=[6 if succeeds else 1])
    if succeeds:
        table.answer("ada", "roll", dice=[1])


def earned(table):
    return [len(here(table, who).earned) for who in ("ada", "bo")]


def test_d6_r9_d6_r13_a_capture_needs_the_other_players_consent():
    table = table_of(ADA, BO)
    table.act("ada", "capture", captive="bo")
    assert "3 failed escapes" in table.question("bo").detail
    table.answer("bo")
    with pytest.raises(Refusal, match="no captive"):
        escape(table, False)


@pytest.mark.parametrize(("unwilling", "points"), [("captive", 1), ("captor", 1), ("neither", 0)])
def test_d6_28_escaping_or_defeating_earns_a_point_only_if_someone_was_unwilling(unwilling, points):
    table = captured(unwilling)
    escape(table, True)
    assert earned(table) == [0, points]

    table = captured(unwilling)
    escape(table, False)
    escape(table, False)
    table.answer("ada", "defeat")
    assert (earned(table), here(table, "bo").hp) == ([points, 0], 0)


def test_d6_28_someone_who_escapes_and_leaves_the_scene_keeps_the_point():
    table = captured()
    escape(table, True)
    table.act("bo", "leave_scene")
    table.act(GM, "close_scene")
    table.answer(GM, "approve")
    assert (table["bo"].points, table["bo"].off_role, table.waiting_for) == (1, 0, ["ada"])


def test_d6_28_d6_r9_a_captive_who_goes_down_is_defeated():
    table = captured()
    table.act(GM, "deal_damage", who=["bo"], damage=6)
    assert earned(table) == [1, 0]


@pytest.mark.parametrize("by_time", [False, True])
def test_d6_29_d6_28_a_captor_who_spares_earns_it_and_the_captive_then_earns_none(by_time):
    table = captured(checks=1)
    if by_time:
        table.act("ada", "wait_out", captive="Bo")
        table.answer("bo", "yes")
    else:
        escape(table, False)
    table.answer("ada", "spare")
    escape(table, False)
    escape(table, True)
    assert (earned(table), here(table, "bo").hp) == ([1, 0], 6)

    table.act(GM, "close_scene")
    table.answer("ada")
    assert table.question(GM).prompt == "Ada claims 1 point: Held Bo, a captive"


def test_d6_29_getting_out_while_the_captor_decides_does_not_take_the_point():
    table = captured(checks=1)
    escape(table, False)
    table.act("bo", "escape", way="break", dice=[6])
    (resist,) = [each for each in table.view("ada").questions if "Resist" in each.prompt]
    table.table.act(table.seat("ada"), Reply(resist.id, "roll", [1]))
    table.answer("ada", "defeat")
    assert (earned(table), here(table, "bo").hp) == ([1, 0], 6)


def test_d6_r1_d6_r9_a_captor_who_is_down_defeats_no_one():
    table = captured(checks=1)
    table.act(GM, "deal_damage", who=["ada"], damage=6)
    escape(table, False)
    with pytest.raises(Refusal, match="Ada is down"):
        table.act("ada", "wait_out", captive="Bo")
    assert (earned(table), table.waiting_for) == ([0, 0], [])


def test_d6_28_killing_someone_who_was_captured_while_down_defeats_them():
    table = table_of(ADA, BO)
    table.act(GM, "deal_damage", who=["bo"], damage=6)
    table.act("ada", "capture", captive="bo")
    table.answer("bo", "yes")
    table.act("ada", "finish_off", who="bo")
    table.answer("bo", "yes")
    assert earned(table) == [1, 0]


def test_d6_29_letting_them_go_too_soon_earns_nothing():
    table = captured()
    escape(table, False)
    table.act("ada", "let_go", captive="Bo")
    assert earned(table) == [0, 0]


def test_d6_r14_what_is_on_the_ground_goes_back_when_the_scene_closes():
    table = table_of(member("ada", "Rope"))
    open_scene(table, "ada")
    table.act("ada", "drop", item="Rope")
    table.act(GM, "close_scene")
    assert [item.name for item in table["ada"].items] == ["Rope"]


def drafted():
    """2 points of stats, 1 of Magic and 1 for the perk. At Charisma 3 the Bow costs 1."""
    table = table_of(SAMPLES.having(stats=(OwnStat(name="Magic"),)), GAME.creation.draft("new"))
    table.act("new", "pick_name", name="Nell", role="Scout")
    table.act("new", "pick_stats", charisma=3)
    table.act("new", "pick_own_stat", stat="Magic", rating=2)
    table.act("new", "pick_perks", perks=["Thick Hide"])
    table.act("new", "pick_items", items=["Bow", "Rope", "Lantern"])
    return table


def test_d6_14_d6_23_d6_r6_a_new_character_has_5_points():
    table = drafted()
    table.act("new", "finish")
    me = table["new"]
    assert (me.status, me.earned, me.spent, me.bought) == ("present", 5, 5, 3)


@pytest.mark.parametrize(
    ("action", "inputs", "why"),
    [
        ("pick_stats", {"charisma": 3, "strength": 3}, "7 of 5 points spent. Give up 2 points"),
        ("pick_items", {"items": ["Bow", "Rope", "Lantern", "Bandages"]}, "Give up 1 point"),
        ("add_item", {"field": "perks", "name": "Flight"}, "no perk called Flight"),
        ("edit", {"field": "items", "item": "Bow", "its": "damage", "value": 9}, "Bow is not as"),
        ("edit", {"field": "earned", "value": 9}, "set them back to 0"),
    ],
)
def test_d6_r6_an_illegal_character_is_refused_unless_the_gm_allows_it(action, inputs, why):
    table = drafted()
    table.act("new", action, **inputs)
    with pytest.raises(Refusal, match=why):
        table.act("new", "finish")
    table.act("new", "allow")
    assert (table["new"].status, table["new"].points) == ("present", 0)


def test_d6_r6_the_ready_characters_have_spent_their_5_points():
    world = Records(GAME, {record.id: record for record in GAME.blank_table}, "")
    assert [(cost(world, who), who.spent) for who in ready_characters("d6")] == [(5, 5)] * 6
