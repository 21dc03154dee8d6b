import pytest

from astragal.games.mommyship.catalog import ARMOR
from tests.games.mommyship.aboard import (
    FAIL,
    PASS,
    aboard,
    ada,
    conditions,
    crew,
    damage,
    edges,
    effect,
    hindered,
    thing,
    time_left,
    wait,
)
from tests.games.playing import GM

HIVES = 0
CHECKS, SAVES = ("strength", "speed", "smarts", "savvy"), ("sanity", "fear", "body")


@pytest.mark.parametrize(
    ("amount", "health", "wounds"), [(14, 1, 0), (15, 15, 1), (19, 11, 1), (31, 14, 2), (45, 15, 3)]
)
def test_ms_26_ms_r7_health_starts_again_less_the_carryover(amount, health, wounds):
    table = aboard(ada(maximum_wounds=4))
    damage(table, amount, [HIVES] * wounds, column="organic")
    me = table["ada"]
    assert (me.health, me.wounds, len(me.injuries), me.effects) == (health, wounds, wounds, ())


def test_ms_27_ms_r7_a_huge_hit_stops_at_maximum_wounds_with_one_death_save():
    table = aboard()
    damage(table, 200, [9, 9], column="gunshot")
    me = table["ada"]
    assert (me.health, me.wounds, me.status) == (1, 2, "present")
    assert conditions(me) == ["under_the_cup"]


def test_ms_32_ms_r7_a_direct_wound_skips_armor_and_at_maximum_is_another_death_save():
    table = aboard(ada(wounds=2, wearing="Powered Armor"))
    table.act(GM, "deal_wounds", who=["ada"])
    table.answer(GM, "organic", dice=[HIVES])
    me = table["ada"]
    assert (me.health, me.wounds, me.ap, conditions(me)) == (15, 2, 12, ["under_the_cup"])


@pytest.mark.parametrize(
    ("amount", "armor", "health", "ap"),
    [
        (3, "counts", 15, 4),
        (4, "counts", 15, 3),
        (9, "counts", 10, 3),
        (2, "anti", 13, 3),
        (9, "skipped", 6, 4),
    ],
)
def test_ms_28_ms_29_ms_r8_armor(amount, armor, health, ap):
    table = aboard(ada(wearing="Vest"))
    damage(table, amount, armor=armor)
    assert (table["ada"].health, table["ada"].ap) == (health, ap)


def test_ms_28_armor_wears_down_hit_by_hit_until_it_breaks():
    table = aboard(ada(wearing="Commissioned Attire"))
    seen = []
    for _ in range(3):
        damage(table, 3)
        seen.append((table["ada"].health, table["ada"].ap))
    assert seen == [(14, 1), (12, 0), (9, 0)]


def test_ms_r8_only_the_best_armor_worn_counts():
    worn = (ARMOR["Vest"].having(worn=True), ARMOR["Vaccsuit"].having(worn=True))
    table = aboard(ada(armor=(*worn, ARMOR["Cybersuit"])))
    damage(table, 6)
    assert (table["ada"].health, [armor.ap for armor in table["ada"].armor]) == (13, [3, 3, 8])


@pytest.mark.parametrize(
    ("amount", "inputs", "after"),
    [
        (4, {}, (5, 8, 15)),
        (5, {}, (4, 8, 15)),
        (12, {}, (4, 8, 15)),
        (16, {}, (4, 7, 12)),
        (3, {"armor": "anti"}, (4, 7, 12)),
        (9, {"cover": False}, (5, 7, 14)),
    ],
)
def test_ms_30_ms_r8_cover_goes_first_and_the_rest_meets_armor(amount, inputs, after):
    table = aboard(ada(wearing="Cybersuit"))
    table.act("ada", "take_cover", cover="5")
    damage(table, amount, **{"cover": True} | inputs)
    assert (table["ada"].cover, table["ada"].ap, table["ada"].health) == after


def test_ms_30_ms_r8_a_house_rule_destroys_cover():
    table = aboard(ada(cover=10), cover_is_destroyed=True)
    damage(table, 10, cover=True)
    assert (table["ada"].cover, table["ada"].health) == (0, 15)


@pytest.mark.parametrize(("suit", "health"), [("Assault Armor", 14), ("Powered Armor", 15)])
def test_ms_r18_proofing_comes_before_ap(suit, health):
    table = aboard(ada(wearing=suit))
    damage(table, 21, column="fire")
    assert table["ada"].health == health


@pytest.mark.parametrize(
    ("edge", "name"), [("advantage", "Bell rung"), ("disadvantage", "Concussion")]
)
def test_ms_33_a_wound_tag_is_from_the_victims_side(edge, name):
    table = aboard()
    table.act(GM, "deal_wounds", who=["ada"], column="blunt", wound_edge=edge, dice=[5, 2])
    assert [injury.name for injury in table["ada"].injuries] == [name]


def cell(*dice, rolls=None, has=(), bleeding=0, **changed):
    """`dice` follow the row's own. Each Lethal Injury gets a 6 for its rounds."""
    return list(dice), rolls or {}, sorted(has), bleeding, changed


LETHAL, CUP = ["lethal"], ["under_the_cup"]
WOUNDS = {
    "blunt": [
        cell(rolls=hindered()),
        cell(rolls=hindered("savvy")),
        cell(rolls=hindered("smarts")),
        cell(rolls=hindered("speed")),
        cell(rolls=hindered("strength")),
        cell(has=["concussed"]),
        cell(6, ap=1),
        cell(6, rolls=hindered(*CHECKS), has=LETHAL),
        cell(6, rolls=hindered(*SAVES), has=LETHAL),
        cell(has=CUP),
    ],
    "bleeding": [
        cell(has=["set_back"]),
        cell(),
        cell(rolls=hindered()),
        *(cell(bleeding=n) for n in (1, 2, 3, 4)),
        *(cell(6, bleeding=n, has=LETHAL) for n in (5, 6)),
        cell(has=CUP),
    ],
    "gunshot": [
        cell(has=["set_back"]),
        cell(bleeding=1),
        cell(rolls=hindered("speed")),
        cell(has=["short_of_breath"]),
        cell(ap=3),
        cell(has=["needs_surgery"]),
        cell(bleeding=3),
        *(cell(6, bleeding=n, has=LETHAL) for n in (4, 5)),
        cell(has=CUP),
    ],
    "fire": [
        cell(8, stress=9),
        cell(minimum_stress=3),
        cell(rolls=hindered(*CHECKS)),
        cell(6, rolls=hindered(*CHECKS)),
        cell(7, strength=28),
        cell(7, 2, body=26),
        cell(7, 2, fear=26),
        *[cell(6, has=["burning", "lethal"])] * 2,
        cell(has=CUP),
    ],
    "gore": [
        cell(rolls=hindered(*CHECKS)),
        cell(minimum_stress=3),
        cell(),
        cell(),
        cell(7, strength=28),
        cell(has=["paralyzed"]),
        cell(bleeding=5),
        *(cell(6, bleeding=n, has=LETHAL) for n in (6, 7)),
        cell(status="dead"),
    ],
    "organic": [
        cell(),
        cell(7, strength=32),
        cell(7, speed=32),
        cell(7, smarts=28),
        cell(rolls=hindered("savvy")),
        cell(rolls=hindered("body")),
        cell(4, has=["unconscious"]),
        cell(6, 2, has=LETHAL),
        cell(6, 9, 1, has=LETHAL + CUP),
        cell(status="dead"),
    ],
}


@pytest.mark.parametrize("face", range(10))
@pytest.mark.parametrize("column", WOUNDS)
def test_ms_32_ms_34_ms_r9_every_cell_of_the_wounds_table(column, face):
    dice, rolls, has, bleeding, changed = WOUNDS[column][face]
    table = aboard(ada(wearing="Vest"))
    before = table["ada"]
    table.act(GM, "deal_wounds", who=["ada"], column=column, dice=[face, *dice])
    me = table["ada"]
    names = (*CHECKS, *SAVES, "ap", "health", "stress", "minimum_stress", "status")
    assert {n: getattr(me, n) for n in names if getattr(me, n) != getattr(before, n)} == changed
    assert sum(e.amount for e in me.effects if e.kind == "bleeding") == bleeding
    assert [kind for kind in conditions(me) if kind not in ("bleeding", "disadvantage")] == has
    if me.status != "dead" and not {"under_the_cup", "unconscious"} & set(has):
        assert edges(table) == rolls
    if "lethal" in has:
        assert time_left(table, "lethal") == 60


def wounded(column, *dice, others=(), **sheet):
    table = aboard(ada(**sheet), *others)
    table.act(GM, "deal_wounds", who=["ada"], column=column, dice=dice)
    return table


@pytest.mark.parametrize(
    ("column", "dice", "stat", "times"),
    [
        ("gunshot", [2], "speed", 1),
        ("fire", [2], "smarts", 1),
        ("fire", [3, 4], "speed", 2),
        ("organic", [4], "savvy", 3),
    ],
)
def test_ms_r9_some_wounds_hinder_only_the_next_few_checks(column, dice, stat, times):
    table = wounded(column, *dice)
    table.act("ada", "check", stat="fear", dice=[PASS])
    for _ in range(times):
        table.act("ada", "check", stat=stat, dice=[PASS, FAIL])
        assert table.outcome == "failure"
    assert edges(table) == {}


def test_ms_r9_the_sight_of_blood_stresses_the_close_crew():
    table = wounded("bleeding", 1, others=[crew("bo")])
    assert (table["ada"].stress, table["bo"].stress) == (5, 6)


def test_ms_r9_a_concussion_takes_every_skill():
    table = wounded("blunt", 5, skills=("Art",))
    table.act("ada", "check", stat="savvy", skill="Art", dice=[35])
    assert table.outcome == "failure"


@pytest.mark.parametrize(("row", "dice"), [(7, [2, 3]), (8, [2, 2, 1])])
def test_ms_r9_ms_r11_fire_burns_past_armor_until_someone_puts_it_out(row, dice):
    table = wounded("fire", row, 10, wearing="Cybersuit", others=[crew("bo")])
    wait(table, 1, "rounds", dice)
    table.act("bo", "recover", who="ada")
    wait(table, 3, "rounds")
    assert (table["ada"].health, table["ada"].ap, conditions(table["ada"])) == (10, 8, ["lethal"])


def test_ms_39_bleeding_adds_up_and_skips_armor():
    table = wounded("bleeding", 3, wearing="Powered Armor", maximum_wounds=3)
    wait(table, 1, "rounds")
    assert table["ada"].health == 14
    table.act(GM, "deal_wounds", who=["ada"], column="gunshot", dice=[1])
    wait(table, 3, "rounds")
    assert (table["ada"].health, table["ada"].ap) == (14 - 3 * 2, 12)


def test_ms_39_ms_26_ms_27_ms_r10_bleeding_wounds_again_and_waits_under_the_cup():
    table = aboard(ada(effect("bleeding", amount=6), wounds=1))
    wait(table, 1, "hours", [4])
    me = table["ada"]
    assert (me.health, me.wounds) == (12, 2)
    assert conditions(me) == ["bleeding", "bleeding", "under_the_cup"]


def test_ms_r21_a_foe_has_no_wound_effects_and_dies_at_its_last():
    table = aboard(ada(), thing(health=10, maximum_health=10, ap=2))
    damage(table, 15, who="thing")
    assert (table["thing"].health, table["thing"].wounds, table["thing"].ap) == (7, 1, 1)
    damage(table, 8, who="thing")
    assert table["thing"].status == "dead"


def test_ms_39_a_weapon_can_cause_bleeding_with_no_wound():
    table = aboard(ada(wearing="Vest"), thing(ap=5))
    for _ in range(2):
        table.act(GM, "cause_bleeding", who=["ada", "thing"])
    wait(table, 1, "rounds")
    assert (table["ada"].health, table["ada"].wounds, table["thing"].health) == (13, 0, 198)


@pytest.mark.parametrize(("edge", "health"), [("advantage", 7), ("disadvantage", 12)])
def test_ms_06_the_wardens_damage_can_be_rolled_twice(edge, health):
    table = aboard()
    damage(table, "1d10", [3, 8], edge=edge)
    assert table["ada"].health == health


def test_ms_06_ms_47_a_chem_check_at_an_advantage_keeps_the_higher_die():
    table = aboard()
    table.house(organic_wounds={"Dangerous dose": {"chem_check": "advantage"}})
    table.act(GM, "deal_wounds", who=["ada"], column="organic", dice=[7, 6, 1, 9])
    assert conditions(table["ada"]) == ["lethal"]
