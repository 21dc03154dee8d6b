import pytest

from astragal.errors import Refusal
from astragal.games.w5 import GAME
from astragal.games.w5.items import Advantage, Gift, Specialty
from astragal.games.w5.sheet import Garou
from astragal.games.w5.traits import ATTRIBUTES, SKILLS
from tests.games.playing import GM, Playing, blank_world, ready_characters

MARA = ready_characters("w5")[0]
EVERY_SKILL = [skill for group in SKILLS.values() for skill in group]


def drafting(draft=None):
    return Playing("w5", (draft or Garou(name="New character")).having(id="new", status="draft"))


def problems(who):
    return [problem for _, problem in GAME.creation.problems(blank_world("w5"), who)]


@pytest.mark.parametrize("who", ready_characters("w5"), ids=lambda who: who.id)
def test_w5_r15_the_ready_characters_are_legal(who):
    assert problems(who) == []


def test_w5_r15_w5_71_a_character_from_nothing():
    table = drafting()
    table.act("new", "pick_name", name="Nell")
    table.act(
        "new", "pick_tribe", tribe="Red Talon", auspice="Theurge", renown="wisdom", born="lupus"
    )
    table.act("new", "pick_attributes")
    for answer in ("stamina", ["wits", "resolve", "strength"], "charisma"):
        table.answer("new", answer)
    table.act("new", "pick_skills", spread="Specialist")
    for answer in ("brawl", EVERY_SKILL[2:5], EVERY_SKILL[5:8], EVERY_SKILL[8:11]):
        table.answer("new", answer)
    for name in ("one", "two", "three", "four"):
        table.act("new", "pick_specialty", skill="brawl", name=name)
    for kind in ("native", "native", "auspice", "tribe", "rite"):
        table.act("new", "pick_gift", name=f"A {kind}", kind=kind)
    for kind, dots in (("advantages", 5), ("advantages", 2), ("flaws", 2)):
        table.act("new", "pick_advantage", name=f"{kind} {dots}", kind=kind, dots=dots)
    with pytest.raises(Refusal, match="Name 1 to 3"):
        table.act("new", "finish")
    table.act("new", "pick_touchstones", first="Her vet")
    table.act("new", "finish")
    nell = table["new"]
    assert (nell.status, nell.form, nell.health, nell.willpower, nell.rage) == (
        "present",
        "lupus",
        7,
        5,
        2,
    )
    assert (nell.glory, nell.honor, nell.wisdom, nell.harano, nell.hauglosk) == (0, 2, 1, 0, 0)


@pytest.mark.parametrize(
    ("spread", "ratings"),
    [
        ("Specialist", [4] + [3] * 3 + [2] * 3 + [1] * 3),
        ("Balanced", [3] * 3 + [2] * 5 + [1] * 7),
        ("Jack of all trades", [3] + [2] * 8 + [1] * 10),
    ],
)
def test_w5_r15_the_three_spreads_of_skills(spread, ratings):
    table = drafting(MARA)
    table.act("new", "pick_skills", spread=spread)
    while table.waiting_for:
        question = table.question("new")
        keys = [option.answer for option in question.options]
        table.answer("new", keys[: question.low] if question.low else keys[0])
    dots = sorted((getattr(table["new"], skill) for skill in EVERY_SKILL), reverse=True)
    assert list(filter(None, dots)) == ratings


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"strength": 5}, "You have 1 at 5, 3 at 3, 1 at 1"),
        ({"finance": 1}, "3 at 3, 5 at 2, 8 at 1 is no spread"),
        ({"glory": 1, "honor": 2}, "at least 2 of them Glory"),
        ({"wisdom": 1}, "has 3 dots of Renown"),
        ({"tribe": "Mole People"}, "Pick a tribe"),
        ({"harano": 1}, "start empty"),
        ({"specialties": (Specialty(name="tax", skill="finance"),)}, "needs a dot in that Skill"),
        ({"specialties": ()}, "0 of 3"),
        ({"gifts": MARA.gifts[:2], "rites": ()}, "your tribe Gift and a Rite"),
        ({"gifts": (*MARA.gifts, Gift(name="More"))}, "has 3 Gifts"),
        ({"flaws": (Advantage(name="Debt", dots=3),)}, "3 of 2 of flaws"),
    ],
)
def test_w5_r15_an_illegal_character_is_refused_with_the_reason_unless_allowed(change, why):
    table = drafting(MARA.having(**change))
    with pytest.raises(Refusal, match=why):
        table.act("new", "finish")
    table.act("new", "allow")
    assert table["new"].status == "present" and why in table.told(GM)


def test_w5_r14_nine_attributes_and_27_skills_in_three_groups():
    sizes = [len(traits[group]) for traits in (ATTRIBUTES, SKILLS) for group in traits]
    assert sizes == [3, 3, 3, 9, 9, 9]
    assert "composure" in ATTRIBUTES["social"] and "craft" in SKILLS["physical"]


@pytest.mark.parametrize(
    ("renown", "tribes"),
    [
        ("glory", ["Black Fury", "Hart Warden", "Shadow Lord"]),
        ("honor", ["Bone Gnawer", "Galestalker", "Red Talon", "Silver Fang"]),
        ("wisdom", ["Children of Gaia", "Ghost Council", "Glass Walker", "Silent Strider"]),
    ],
)
def test_w5_r16_each_tribe_gives_its_renown(renown, tribes):
    table = drafting()
    for tribe in tribes:
        table.act("new", "pick_tribe", tribe=tribe, auspice="Ahroun", renown=renown)
        assert getattr(table["new"], renown) == 3
