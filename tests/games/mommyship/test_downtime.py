import pytest

from astragal.errors import Refusal
from astragal.games.mommyship.sheet import Contractor
from astragal.games.mommyship.skills import SKILLS, learnable
from tests.games.mommyship.aboard import (
    CRITICAL_FAIL,
    CRITICAL_PASS,
    DAY,
    FAIL,
    PASS,
    aboard,
    ada,
    conditions,
    damage,
    time_left,
    wait,
)
from tests.games.playing import GM, blank_world

RICH = 10_000_000
OPENS = {
    "Art": "Mysticism",
    "Athletics": "Hand-to-Hand Combat, Parkour",
    "Botany": "Ecology, Pathology, Wilderness Survival",
    "Chemistry": "Explosives, Pharmacology",
    "Computers": "Hacking",
    "First Aid": "Field Medicine, Pathology",
    "Geology": "Asteroid Mining, Ecology",
    "History": "Archeology, Mysticism",
    "Industrial Equipment": "Asteroid Mining, Mechanical Repair",
    "Influence": "Extortion, Psychology",
    "Jury-Rigging": "Explosives, Mechanical Repair",
    "Linguistics": "Psychology",
    "Mathematics": "Physics",
    "Military Training": "Explosives, Firearms, Hacking, Piloting, Wilderness Survival",
    "Psychometry": "Psychology, Somapathy",
    "Rimwise": "Firearms, Hand-to-Hand Combat",
    "Theology": "Mysticism",
    "Zero-G": "Piloting",
    "Zoology": "Field Medicine, Pathology, Psychology",
    "Archeology": "Sophontology",
    "Ecology": "Planetology",
    "Explosives": "Artillery",
    "Extortion": "Infiltration",
    "Field Medicine": "Surgery",
    "Firearms": "Artillery, Command",
    "Hacking": "Artificial Intelligence, Cybernetics",
    "Hand-to-Hand Combat": "Neurocombat",
    "Mechanical Repair": "Cybernetics, Engineering, Robotics",
    "Mysticism": "Psychokinesis, Xenoesotericism",
    "Parkour": "Infiltration",
    "Pathology": "Exobiology, Surgery",
    "Pharmacology": "Bioweaponry",
    "Physics": "Hyperspace",
    "Piloting": "Command",
    "Psychology": "Neurocombat, Sophontology",
    "Somapathy": "Psychokinesis",
}

USUAL = blank_world("mommyship")


def test_ms_16_ms_r6_the_skill_tree():
    tiers = [skill.tier.name for skill in SKILLS.values()]
    assert [tiers.count(tier) for tier in ("Trained", "Expert", "Master")] == [19, 19, 16]
    opened = {
        name: ", ".join(sorted({*learnable(USUAL, [name])} - {*learnable(USUAL, [])}))
        for name in SKILLS
    }
    assert {name: skills for name, skills in opened.items() if skills} == OPENS


@pytest.mark.parametrize(
    ("skill", "full_time", "price", "years"),
    [
        ("Art", False, 10_000, 2),
        ("Mechanical Repair", False, 50_000, 4),
        ("Artillery", False, 200_000, 6),
        ("Artillery", True, 200_000, 3),
    ],
)
def test_ms_17_study(skill, full_time, price, years):
    table = aboard(ada(credits=RICH, skills=("Jury-Rigging", "Explosives")))
    table.act("ada", "study", skill=skill, full_time=full_time)
    assert (table["ada"].credits, skill in table["ada"].skills) == (RICH - price, False)
    assert time_left(table, "studying") == years * 365 * DAY
    wait(table, years, "years")
    assert skill in table["ada"].skills


@pytest.mark.parametrize("how", ["study", "buy_implant"])
def test_ms_16_a_skill_needs_its_prerequisite(how):
    with pytest.raises(Refusal):
        aboard(ada(credits=RICH)).act("ada", how, skill="Hacking")


def implanted(skill, dice, days=14, **sheet):
    """Her leave costs 200cr, and its Sanity Save fails."""
    table = aboard(ada(credits=RICH, skills=("Jury-Rigging", "Explosives"), **sheet))
    table.act("ada", "buy_implant", skill=skill, save="body")
    table.act(GM, "shore_leave", who=["ada"], days=days, dice=[1, 1])
    table.answer("ada", "pay", [FAIL, *dice])
    return table


@pytest.mark.parametrize(
    ("skill", "price", "dice", "days"),
    [
        ("Mechanical Repair", 250_000, [CRITICAL_PASS], 0),
        ("Mechanical Repair", 250_000, [PASS, 7], 7),
        ("Mechanical Repair", 250_000, [FAIL, 70], 70),
        ("Art", 50_000, [FAIL, PASS, 7], 7),
        ("Artillery", 1_000_000, [FAIL, PASS, 70], 70),
    ],
)
def test_ms_18_ms_19_an_implant_is_learned_and_takes_time_to_settle(skill, price, dice, days):
    table = implanted(skill, dice)
    assert (table["ada"].credits, skill in table["ada"].skills) == (RICH - price - 200, True)
    if days:
        assert time_left(table, "disadvantage") == days * DAY
        table.act("ada", "check", stat="smarts", skill="Explosives", dice=[PASS])
    table.act("ada", "check", stat="smarts", skill=skill, dice=[PASS, FAIL] if days else [PASS])
    assert table.outcome == ("failure" if days else "success")


def test_ms_19_ms_05_a_rejected_implant_is_panic_and_a_wound():
    table = implanted("Mechanical Repair", [CRITICAL_FAIL, 20])
    table.answer(GM, "organic", [0])
    assert (table["ada"].wounds, "Mechanical Repair" in table["ada"].skills) == (1, False)


def test_ms_18_ms_r15_a_mechs_plus_cancels_a_master_implants_minus():
    table = implanted("Artillery", [CRITICAL_PASS], abilities=("machine",))
    assert "Artillery" in table["ada"].skills


def test_ms_18_an_implant_waits_for_two_weeks_of_leave():
    assert conditions(implanted("Art", [], days=13)["ada"]) == ["implant"]


def ashore(port, price, **rulings):
    table = aboard(ada(credits=RICH, stress=18), **rulings)
    table.act(GM, "shore_leave", who=["ada"], port=port, dice=[4, 5, *price])
    return table


@pytest.mark.parametrize(
    ("port", "price", "paid", "dice", "points"),
    [
        ("C", [3, 4], 700, [PASS, 7], 3),
        ("C", [3, 4], 700, [CRITICAL_PASS], 5),
        ("B", [3, 4], 7000, [PASS, 7], 7),
        ("B", [3, 4], 7000, [CRITICAL_PASS], 10),
        ("A", [3, 4], 70_000, [PASS, 7, 2], 9),
        ("A", [3, 4], 70_000, [CRITICAL_PASS], 16),
        ("S", [3, 4], 700_000, [PASS], 16),
        ("X", [42], 420_000, [PASS, 1, 2, 6, 6], 12),
    ],
)
def test_ms_54_ms_r20_shore_leave_turns_stress_into_saves(port, price, paid, dice, points):
    table = ashore(port, price)
    table.answer("ada", "pay", dice)
    table.answer("ada", 2)
    table.answer("ada", 0)
    me = table["ada"]
    assert (me.credits, me.stress, table["clock"].now) == (RICH - paid, 2, 9 * DAY)
    assert (me.sanity, me.fear, me.body) == (37, 35, 35 + points - 2)


@pytest.mark.parametrize(
    ("answer", "dice", "stress"),
    [("pay", [FAIL], 3), ("pay", [CRITICAL_FAIL, 20], 19), ("stay", [], 18)],
)
def test_ms_r20_a_bad_leave_converts_nothing(answer, dice, stress):
    table = ashore("C", [3, 4])
    table.answer("ada", answer, dice)
    assert (table["ada"].stress, table["ada"].body, table.waiting_for) == (stress, 35, [])


def test_ms_r20_a_house_rule_lets_leave_raise_stats():
    table = ashore("C", [3, 4], leave_raises_stats=True)
    table.answer("ada", "pay", [CRITICAL_PASS])
    table.answer("ada", 5)
    assert (table["ada"].strength, table.waiting_for) == (40, [])


def test_ms_54_ms_r21_a_contractors_pay_and_loyalty():
    """3 × 200 for Combat, 2 × 300 for Instinct, 750 for a Wound, and 300 + 600 for Skills."""
    table = aboard(ada(credits=10_000))
    skills = ["Rimwise", "Firearms"]
    table.act(GM, "hire", name="Pim", combat=4, instinct=3, wounds=2, skills=skills, dice=[6])
    (pim,) = (who for who in table.records.values() if isinstance(who, Contractor))
    assert (pim.pay(USUAL), pim.loyalty) == (2850, 5)
    table.act("ada", "pay_contractor", who=pim.id, danger=True, dice=[4])
    assert (table["ada"].credits, table[pim.id].loyalty) == (10_000 - 3 * 2850, 6)
    table.act("ada", "pay_contractor", who=pim.id, dice=[1, 6])
    assert (table["ada"].credits, table[pim.id].status) == (0, "away")


@pytest.mark.parametrize(("die", "outcome"), [(5, "success"), (6, "failure")])
def test_ms_r21_a_contractor_rolls_a_d10(die, outcome):
    table = aboard(Contractor(id="pim", combat=4, skills=("Firearms",)))
    table.act("pim", "npc_check", stat="combat", skill="Firearms", dice=[die])
    assert table.outcome == outcome


def test_ms_r21_a_hit_of_loyalty_or_more_wounds_a_contractor():
    table = aboard(Contractor(id="pim", loyalty=5, maximum_wounds=1))
    damage(table, 4, who="pim")
    assert table["pim"].wounds == 0
    damage(table, 5, who="pim")
    assert conditions(table["pim"]) == ["under_the_cup"]


def test_ms_41_shore_leave_is_rest():
    table = aboard(ada("exhausted", "on_the_move", credits=RICH))
    table.act(GM, "shore_leave", who=["ada"], days=7, dice=[1, 1])
    assert (conditions(table["ada"]), table["clock"].now) == ([], 7 * DAY)
