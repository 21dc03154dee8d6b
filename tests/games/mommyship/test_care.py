import pytest

from astragal.errors import Refusal
from astragal.rules import Stock
from tests.games.mommyship.aboard import (
    CRITICAL_FAIL,
    DAY,
    FAIL,
    HOUR,
    MINUTE,
    PASS,
    WEEK,
    aboard,
    ada,
    conditions,
    crew,
    edges,
    effect,
    helped,
    hindered,
    time_left,
    wait,
)
from tests.games.playing import GM


@pytest.mark.parametrize(
    ("has", "place", "how", "dice", "stress"),
    [
        ((), "safe", "rest", [24], 8),
        ((), "safe", "rest", [20], 12),
        ((), "safe", "rest", [30], 13),
        ((), "safe", "rest", [CRITICAL_FAIL, 2], 14),
        ((), "safe", "unwind", [21, 17], 5),
        ((), "unsafe", "rest", [21, 17], 11),
        ((), "unsafe", "unwind", [23], 9),
        (("nightmares",), "safe", "rest", [24, FAIL], 13),
        ((), "safe", "skip", [], 12),
    ],
)
def test_ms_11_ms_12_ms_r2_a_rest_save_under_the_worst_save_sheds_its_ones_digit(
    has, place, how, dice, stress
):
    table = aboard(ada(*has, stress=12, sanity=60, fear=30, body=45))
    table.act(GM, "rest", who=["ada"], place=place)
    table.answer("ada", how, dice)
    assert (table["ada"].stress, table.waiting_for) == (stress, [])


def test_ms_r1_a_rest_saves_0_can_shed_10():
    table = aboard(ada(stress=11), rest_zero_is_ten=True)
    table.act(GM, "rest", who=["ada"])
    table.answer("ada", "rest", [20])
    assert table["ada"].stress == 2


def rest(table, hours, dice=()):
    table.act(GM, "rest", who=["ada"], hours=hours, place="hostile", dice=dice)


def test_ms_49_six_hours_rest_can_restore_health_once_a_day_but_no_wounds():
    table = aboard(ada(health=3, wounds=1))
    rest(table, 5)
    rest(table, 6, [FAIL])
    rest(table, 6)
    assert (table["ada"].health, table["ada"].stress) == (3, 6)
    rest(table, 8, [PASS])
    assert (table["ada"].health, table["ada"].wounds) == (15, 1)


def test_ms_r1_a_failed_save_to_heal_can_cost_nothing():
    table = aboard(ada(health=3), healing_is_safe=True)
    rest(table, 6, [CRITICAL_FAIL])
    assert table["ada"].stress == 5


def test_ms_40_ms_r19_a_stimpack():
    table = aboard(ada("cryosick", health=3), crew("bo", carrying=["Stimpack"]))
    table.act("bo", "use_chem", chem="Stimpack", who="ada", dice=[7, 4])
    assert (table["ada"].health, table["ada"].stress, table["bo"].gear) == (10, 4, ())
    assert (edges(table), time_left(table, "advantage")) == (helped(), 4 * MINUTE)


@pytest.mark.parametrize("stat", ["strength", "speed", "smarts", "savvy", "sanity", "fear", "body"])
def test_ms_r19_each_booster(stat):
    table = aboard(ada(carrying=[f"{stat.title()} Booster"]))
    table.act("ada", "use_chem", chem=f"{stat.title()} Booster", dice=[3])
    assert (edges(table), time_left(table, "advantage")) == (helped(stat), 3 * MINUTE)


def test_ms_r19_a_speed_booster_cuts_cryosickness_short():
    table = aboard(ada(effect("cryosick", until=WEEK), carrying=["Speed Booster"]))
    table.act("ada", "use_chem", chem="Speed Booster", dice=[3, 6])
    assert time_left(table, "cryosick") == 6 * HOUR


def test_ms_49_ms_r19_an_automed_heals_now_or_helps_at_rest():
    table = aboard(ada(health=3, carrying=["Automed"] * 2))
    table.act("ada", "use_chem", chem="Automed", dice=[8])
    assert table["ada"].health == 7
    table.act("ada", "use_chem", chem="Automed", for_rest=True, dice=[2])
    rest(table, 6, [FAIL, PASS])
    assert table["ada"].health == 15


@pytest.mark.parametrize(("die", "gained"), [(6, []), (5, ["coward"])])
def test_ms_13_ms_r19_zenzetrine_adds_5_once_and_the_bare_die_is_the_row(die, gained):
    table = aboard(ada(stress=10, carrying=["Zenzetrine"]))
    table.act("ada", "use_chem", chem="Zenzetrine")
    table.act("ada", "panic_check", dice=[die])
    assert conditions(table["ada"]) == sorted([*gained, "dose"])


@pytest.mark.parametrize(("bleeding", "health"), [(14, 15), (15, 15)])
def test_ms_39_ms_r19_quickoag_holds_bleeding_under_maximum_health(bleeding, health):
    table = aboard(ada(effect("bleeding", amount=bleeding), carrying=["Quickoag"]))
    table.act("ada", "use_chem", chem="Quickoag")
    wait(table, 1, "rounds", [1] * (bleeding == 15))
    assert (table["ada"].health, table["ada"].wounds) == (health, bleeding == 15)
    assert time_left(table, "clotted") == HOUR - 10


@pytest.mark.parametrize(
    ("hours", "die", "overdose"), [(1, 3, False), (1, 2, True), (12, 2, False)]
)
def test_ms_47_ms_r11_each_further_chem_is_checked_against_a_days_doses(hours, die, overdose):
    table = aboard(ada(carrying=["Zenzetrine"] * 3))
    for dice in ([], [2], [die]):
        wait(table, hours, "hours")
        table.act("ada", "use_chem", chem="Zenzetrine", dice=dice)
    assert ("under_the_cup" in conditions(table["ada"])) == overdose


def patient(*has, **sheet):
    """Each Stat and Save has lost 12 points, down to 35."""
    stats = ("strength", "speed", "smarts", "sanity", "fear", "body")
    lost = tuple(Stock(id=stat, name=stat.title(), count=12) for stat in stats)
    return aboard(ada(*has, **{"credits": 100_000, "lost": lost, "minimum_stress": 5} | sheet))


@pytest.mark.parametrize(
    ("course", "price", "hours", "dice", "changed", "rolls", "lasting"),
    [
        ("counselor:sanity", 150, 1, [1], {"sanity": 36}, {}, 0),
        ("nanogel:minimum", 24_000, 1, [], {"minimum_stress": 4}, "checks", DAY),
        ("slicksim:fear", 1000, 4, [7, 1], {"fear": 42}, {}, 0),
        ("slicksim:sanity", 1000, 4, [7, 1], {"sanity": 42}, {}, 0),
        ("medpod:wound", 6000, 168, [], {"wounds": 1}, {}, 0),
        ("pseudoflesh:speed", 18_000, 8, [3, 4], {"speed": 42}, "all", 2 * WEEK),
        ("pseudoflesh:body", 18_000, 8, [10, 10], {"body": 47}, "all", 2 * WEEK),
        ("pseudoflesh:wounds", 18_000, 8, [], {"wounds": 0}, "all", 2 * WEEK),
        ("psychosurgery:smarts", 28_000, 8, [], {"smarts": 47}, "all", 4 * WEEK),
        ("psychosurgery:minimum", 28_000, 8, [], {"minimum_stress": 2}, "all", 4 * WEEK),
        ("defragmentation:haunted", 100_000, 24, [1], {}, "mind", 4 * WEEK),
    ],
)
def test_ms_50_ms_r13_each_treatment(course, price, hours, dice, changed, rolls, lasting):
    table = patient("haunted", wounds=2, maximum_wounds=3)
    before = table["ada"]
    table.act("ada", "get_treatment", course=course)
    assert time_left(table, "in_treatment") == hours * HOUR
    wait(table, hours, "hours", dice)
    expected = before.having(credits=100_000 - price, **changed)
    assert table["ada"].having(effects=(), lost=()) == expected.having(effects=(), lost=())
    assert ("haunted" in conditions(table["ada"])) == (rolls != "mind")
    side_effects = {
        "all": hindered(),
        "checks": hindered("strength", "speed", "smarts", "savvy"),
        "mind": hindered("smarts", "sanity", "fear"),
    }
    assert edges(table) == (side_effects[rolls] if rolls else {})
    assert not lasting or time_left(table, "disadvantage") == lasting


def test_ms_r13_one_time_in_a_hundred_it_goes_wrong():
    table = patient()
    table.act("ada", "get_treatment", course="counselor:sanity")
    wait(table, 1, "hours", [0, 1])
    assert conditions(table["ada"]) == ["coward"]
    table.act("ada", "get_treatment", course="slicksim:fear")
    wait(table, 4, "hours", [1, 0, 3, 8])
    assert (time_left(table, "inert"), table["ada"].body) == (3 * DAY, 31)


def test_ms_r13_counseling_is_weekly_and_nothing_is_had_on_credit():
    table = patient(credits=400)
    with pytest.raises(Refusal, match="find 600cr more"):
        table.act("ada", "get_treatment", course="slicksim:fear")
    table.act("ada", "get_treatment", course="counselor:sanity")
    wait(table, 6, "days", [1])
    with pytest.raises(Refusal):
        table.act("ada", "get_treatment", course="counselor:sanity")
    wait(table, 1, "days")
    table.act("ada", "get_treatment", course="counselor:sanity")
    assert table["ada"].credits == 100


def test_ms_r13_bleeding_must_be_stopped_before_a_treatment():
    with pytest.raises(Refusal, match="is Bleeding; give first aid first"):
        patient(effect("bleeding", amount=1)).act("ada", "get_treatment", course="slicksim:fear")


@pytest.mark.parametrize(("column", "row", "stays"), [("blunt", 3, []), ("gore", 3, ["Eye lost"])])
def test_ms_50_ms_r9_a_medpod_ends_what_a_wound_did_but_regrows_nothing(column, row, stays):
    table = patient()
    table.act(GM, "deal_wounds", who=["ada"], column=column, dice=[row])
    table.act("ada", "get_treatment", course=f"medpod:{column}-{row}")
    wait(table, 1, "weeks")
    me = table["ada"]
    assert (me.wounds, me.effects, [injury.name for injury in me.injuries]) == (0, (), stays)


def test_ms_r9_a_lodged_bullet_needs_a_surgeon_first():
    table = aboard(ada(credits=6000), crew("bo", skills=("Surgery",)))
    table.act(GM, "deal_wounds", who=["ada"], column="gunshot", dice=[5])
    with pytest.raises(Refusal):
        table.act("ada", "get_treatment", course="medpod:gunshot-5")
    table.act("bo", "first_aid", who="ada", dice=[54])
    table.act("ada", "get_treatment", course="medpod:gunshot-5")
    assert conditions(table["ada"]) == ["in_treatment"]


def test_ms_07_ms_11_ms_49_a_skill_helps_both_saves_of_a_rest():
    table = aboard(ada(stress=12, health=3, skills=("Theology",)))
    table.act(GM, "rest", who=["ada"], skill="Theology")
    table.answer("ada", "rest", [43, 43])
    assert (table["ada"].stress, table["ada"].health) == (9, 15)


@pytest.mark.parametrize(
    ("hours", "dice", "health"), [(29, [FAIL], 3), (30, [FAIL, PASS], 15), (48, [PASS], 15)]
)
def test_ms_49_a_rest_of_two_days_has_two_tries_to_heal(hours, dice, health):
    table = aboard(ada(health=3))
    rest(table, hours, dice)
    assert table["ada"].health == health


def test_ms_r9_the_winded_have_caught_their_breath_by_the_end_of_a_rest():
    table = aboard(ada(stress=12))
    table.act(GM, "deal_wounds", who=["ada"], column="blunt", dice=[0])
    table.act(GM, "rest", who=["ada"], hours=1)
    table.answer("ada", "rest", [24])
    assert (table["ada"].stress, edges(table)) == (8, {})


def test_ms_r9_a_concussed_surgeon_is_no_surgeon():
    table = aboard(ada("needs_surgery", "lethal"), crew("bo", "concussed", skills=("Surgery",)))
    table.act("bo", "first_aid", who="ada", dice=[PASS, PASS])
    assert conditions(table["ada"]) == ["needs_surgery"]
