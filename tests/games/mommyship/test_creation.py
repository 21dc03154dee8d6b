import pytest

from astragal.errors import Refusal
from astragal.games.mommyship import GAME
from astragal.games.mommyship.catalog import ARMOR, WEAPONS
from astragal.games.mommyship.classes import class_problem
from tests.games.mommyship.aboard import ROLLS, aboard, crew
from tests.games.playing import GM, blank_world, ready_characters

PICKS = {"Alien": ["speed", "savvy", "body", "cold"], "Human": [], "Mech": ["smarts"]}
PURSE, TRINKET, PATCH = [3, 4], 17, 0


def drafted(species="Mech", calling="Virtuoso", picks=("Psychology",), start="loadout"):
    """Stats 27, 35, 40 and 45; Saves 12, 20 and 30; Health 14."""
    table = aboard(GAME.creation.draft("new"))
    table.act("new", "pick_name", name="Nell")
    table.act("new", "roll_numbers", dice=[1, 1, 5, 5, 5, 10, 10, 10, 1, 1, 5, 5, 10, 10, 4])
    table.act("new", "pick_species", species=species)
    for pick in PICKS[species]:
        answer(table, pick)
    table.act("new", "pick_class", calling=calling)
    for pick in picks:
        answer(table, pick)
    table.act("new", "pick_start", start=start)
    return table


def answer(table, pick):
    (who,) = table.waiting_for
    table.answer(who, pick)


@pytest.mark.parametrize(
    ("species", "dice", "numbers", "health", "wounds", "traits"),
    [
        (
            "Alien",
            [],
            [27, 45, 40, 50, 12, 20, 60],
            14,
            2,
            "odd_anatomy alien_trauma immune_to_cold",
        ),
        ("Human", [6], [27, 35, 40, 55, 22, 30, 40], 17, 2, "reliable human_trauma"),
        ("Mech", [], [27, 35, 50, 45, 12, 80, 30], 14, 3, "machine mech_trauma"),
    ],
)
def test_ms_51_ms_52_ms_r14_ms_r15_each_species(species, dice, numbers, health, wounds, traits):
    table = drafted(species)
    table.act("new", "finish", dice=[*dice, *PURSE, TRINKET, PATCH])
    me = table["new"]
    assert [getattr(me, stat) for stat in ROLLS] == numbers
    assert (me.health, me.maximum_health, me.maximum_wounds) == (health, health, wounds)
    assert (me.status, me.stress, me.credits, me.abilities) == (
        "present",
        2,
        70,
        (*traits.split(),),
    )


CLASSES = {
    "Adherent": (
        ["History"],
        "Theology, Mysticism, History, Archeology",
        "Longhaul Jumpsuit, Pump Shotgun",
    ),
    "Agent": (
        ["Rimwise", "Firearms"],
        "Computers, Hacking, Influence, Rimwise, Firearms",
        "Vest, Sniper Rifle",
    ),
    "Marine": (
        ["Firearms", "2 trained", ["Art", "Botany"]],
        "Military Training, Athletics, Firearms, Art, Botany",
        "Commissioned Attire, Revolver, Frag Grenade",
    ),
    "Psion": (
        ["Somapathy", "Art"],
        "Psychokinesis, Somapathy, Psychometry, Art",
        "Hazard Suit, Mind Melter",
    ),
    "Scientist": (
        ["Surgery", "Pathology", "Zoology", "Art"],
        "Surgery, Pathology, Zoology, Art",
        "Reinforced Clothing, Tranq Pistol",
    ),
    "Scum": (
        ["Hand-to-Hand Combat", ["Art", "Botany", "Zero-G"]],
        "Rimwise, Hand-to-Hand Combat, Art, Botany, Zero-G",
        "Battle Vaccsuit, Crowbar",
    ),
    "Teamster": (
        ["Art", "Piloting"],
        "Industrial Equipment, Zero-G, Art, Piloting",
        "Reinforced Clothing, Combat Shotgun",
    ),
    "Virtuoso": (
        ["Mysticism"],
        "Art, Influence, Linguistics, Mysticism",
        "Commissioned Attire, Stun Baton",
    ),
}


@pytest.mark.parametrize("calling", CLASSES)
def test_ms_51_ms_r16_each_class(calling):
    picks, skills, loadout = CLASSES[calling]
    table = drafted(calling=calling, picks=picks)
    table.act("new", "finish", dice=[*PURSE, TRINKET, PATCH])
    me = table["new"]
    assert ", ".join(me.skills) == skills
    assert ", ".join(item.name for item in (me.suit, *me.weapons)) == loadout


def test_ms_r16_a_scientist_cannot_master_command():
    with pytest.raises(Refusal, match="Command"):
        drafted(calling="Scientist", picks=["Command"])


@pytest.mark.parametrize(
    ("trinket", "patch", "gear"),
    [
        (16, 0, ["Pamphlet", "Archeology Patch +1"]),
        (17, 44, ["Trinket", "Zoology Patch +1"]),
        (17, 45, ["Trinket", "Archeology Patch +2"]),
        (17, 92, ["Trinket", "Smarts Patch +3"]),
        (17, 98, ["Trinket", "Fear Patch +4"]),
        (17, 99, ["Trinket", "Surgery Patch +3"]),
    ],
)
def test_ms_r14_credits_in_place_of_a_loadout_with_a_trinket_and_a_patch(trinket, patch, gear):
    table = drafted(start="credits")
    table.act("new", "finish", dice=[*PURSE, trinket, patch])
    if patch == 99:
        answer(table, "Surgery")
    me = table["new"]
    assert (me.credits, me.weapons, me.armor, [g.name for g in me.gear]) == (700, (), (), gear)


def test_ms_r14_numbers_are_rolled_once_and_assigned_among_their_own_kind():
    table = drafted()
    table.act("new", "swap_numbers", one="strength", other="savvy")
    assert (table["new"].strength, table["new"].savvy) == (45, 27)
    with pytest.raises(Refusal, match="A Stat cannot swap with a Save"):
        table.act("new", "swap_numbers", one="strength", other="fear")
    with pytest.raises(Refusal, match="Rolled"):
        table.act("new", "roll_numbers", dice=[10] * 15)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"speed": 46}, "Speed is 46, but 2d10\\+25 gives 27 to 45"),
        ({"maximum_wounds": 3}, "0 of 2 Wounds"),
        ({"skills": "Surgery"}, "Surgery needs Field Medicine or Pathology first"),
        ({"skills": "Botany"}, "starts with 3 Trained and 1 Expert Skills, not 4 Trained"),
        ({"skills": "Art"}, "needs Art"),
        ({"abilities": "reliable"}, "not the traits of the Mech species"),
        ({"credits": 5}, "Gear and credits come when you finish"),
    ],
)
def test_ms_51_an_illegal_character_is_refused_unless_the_warden_allows_it(change, why):
    table = drafted()
    table.edit("new", **change)
    with pytest.raises(Refusal, match=why):
        table.act("new", "finish", dice=[*PURSE, TRINKET, PATCH])
    table.act("new", "allow", dice=[*PURSE, TRINKET, PATCH])
    assert table["new"].status == "present"


def test_ms_r5_a_new_character_is_a_new_crewmate_to_the_suspicious():
    table = aboard(GAME.creation.draft("new"), crew("bo", "suspicious"))
    table.act("new", "allow", dice=[*PURSE, TRINKET, PATCH, 87])
    assert (table["bo"].stress, table.waiting_for.count(GM)) == (6, 0)


@pytest.mark.parametrize("me", ready_characters("mommyship"), ids=lambda me: me.id)
def test_the_ready_characters_have_legal_skills_and_gear_as_sold(me):
    assert class_problem(blank_world("mommyship"), me) is None
    assert all(weapon.having(reloads=0) == WEAPONS[weapon.name] for weapon in me.weapons)
    assert all(armor.having(worn=False) == ARMOR[armor.name] for armor in me.armor)
