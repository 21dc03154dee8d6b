"""Characters from other programs. The files are our own, laid out as those programs write them."""

import json
import random
from pathlib import Path

import pytest

from astragal import Refusal
from astragal.exchange.foreign import convert, convert_form, open_json
from astragal.games.w5.tracks import Track
from astragal.rules.game import find_game
from astragal.rules.markup import plain_text

FILES = {"garou": "w5", "spacer": "mommyship", "android": "mommyship"}


def file(name):
    return json.loads((Path(__file__).with_name("foreign") / f"{name}.json").read_bytes())


def read(game, value):
    data = json.dumps(value).encode()
    return convert(find_game(game), open_json(data), len(data))


def values(who, *fields):
    return tuple(getattr(who, field) for field in fields)


def test_a_garou():
    who = read("w5", file("garou")).who
    assert values(who, "name", "tribe", "auspice") == ("Maeve Ashdown", "Bone Gnawer", "Philodox")
    assert values(who, "patron", "favor", "ban") == ("Gull", "Finds scraps", "Wastes none")
    assert values(who, "strength", "wits", "animal_ken", "drive", "brawl") == (3, 5, 2, 3, 0)
    assert values(who, "form", "rage", "honor", "armor", "experience") == ("crinos", 4, 2, 1, 2)
    assert (who.track("health"), who.track("willpower")) == (Track(10, 5, 1), Track(5, 1, 0))
    assert [str(each) for each in (*who.specialties, *who.advantages, *who.flaws, *who.gear)] == [
        *("Drive (Boats)", "Safe berth 2", "Debts 1", "Flare ×3")
    ]
    assert [each.name for each in who.touchstones] == ["Her brother Seán", "Old Pell & his dog"]
    [gift], [rite], [hook] = who.gifts, who.rites, who.weapons
    assert values(gift, "kind", "checks", "attribute", "trait") == ("auspice", 1, "wits", "honor")
    assert (gift.note, rite.name, rite.willpower) == ("Learn who passed.", "Rite of Mooring", 1)
    assert values(hook, "damage", "attribute", "skill") == (2, "dexterity", "melee")
    assert (
        who.notes == "Private notes: Owes the harbour master.\n\nBiography: Born aboard the Heron."
    )


def test_all_that_a_garou_loses_is_named_and_nothing_else():
    found = read("w5", file("garou"))
    assert found.unplaced == [
        "A secret passage in “Learn who passed. It lies at dusk.”, "
        "which everyone could have read here.",
        "Soaked (condition): this sheet has no place for it.",
        "headers.chronicle: “Brackish Water”",
        "skills.sailing: 2",
        "Read the Wake: level 2",
    ]
    for words in ("Wits is 7 in the file, and 5", "Harano", "natural form", "Health has 5 boxes"):
        assert sum(words in guess for guess in found.guesses) == 1


def test_a_garou_from_version_4():
    system = file("garou")["system"]
    system["abilities"], system["skills"] = system.pop("attributes"), {"animal ken": {"value": 4}}
    system["headers"] = {"tribe": "Black Furies", "auspice": "Ahroun", "patron": "Heron"}
    rolled = {"rollable": True, "dice1": "resolve", "dice2": "renown", "renown": "glory"}
    items = [
        {"name": "Howl", "type": "gift", "data": {"giftType": "blackfury", **rolled}},
        {"name": "Hush", "type": "gift", "data": {"rollable": False, "dice1": "strength"}},
        {"name": "Dogs", "type": "specialty", "data": {"skill": "animal ken"}},
    ]
    found = read("w5", {"name": "Old", "type": "werewolf", "data": system, "items": items})
    who = found.who
    assert values(who, "tribe", "patron", "strength", "animal_ken") == ("Black Fury", "Heron", 3, 4)
    assert [values(gift, "kind", "attribute", "trait") for gift in who.gifts] == [
        ("tribe", "resolve", "glory"),
        ("native", "", ""),
    ]
    assert ([str(each) for each in who.specialties], found.unplaced) == (["Animal Ken (Dogs)"], [])


def test_foes():
    pools = {"physical": {"value": 6}, "social": {"value": 2}, "mental": {"value": 3}}
    system = {"spcType": "spirit", "standarddicepools": pools, "power": {"value": 4}}
    system |= {"health": {"aggravated": 0, "max": 8}, "willpower": {"max": 3}}
    system |= {"exceptionaldicepools": {"brawl": {"value": 9, "active": True}}}
    bane = read("w5", {"name": "Bane", "type": "spc", "system": system})
    assert values(bane.who, "foe", "nature", "physical", "brawl", "health") == (
        *(True, "supernatural", 6, 9, 8),
    )
    assert bane.unplaced == ["power: 4"]
    stats = {"combat": {"value": 55}, "instinct": {"value": 70}, "armor": {"value": 4}}
    system = {"stats": stats, "health": {"value": 30, "max": 30}, "hits": {"value": 0, "max": 3}}
    thing = read("mommyship", {"name": "Thing", "type": "creature", "system": system}).who
    assert values(thing, "foe", "combat", "ap", "health", "maximum_wounds") == (True, 55, 4, 30, 3)


def test_a_mothership_character():
    found = read("mommyship", file("spacer"))
    who = found.who
    assert values(who, "strength", "speed", "smarts", "savvy", "body") == (45, 33, 38, 31, 35)
    assert values(who, "health", "maximum_health", "wounds", "cover") == (9, 14, 1, 10)
    assert values(who, "stress", "minimum_stress", "credits", "high_score") == (20, 3, 1200, 3)
    assert values(who, "species", "calling") == ("Human", "Teamster")
    assert (who.skills, who.has("reliable")) == (("Zero-G", "Archeology"), True)
    (bolt, fists), [suit] = who.weapons, who.armor
    assert values(bolt, "damage", "reach", "shots", "magazine", "reloads") == (
        "2d10",
        "close",
        3,
        4,
        2,
    )
    assert values(bolt, "wound", "other_wound", "wound_edge") == ("bleeding", "gore", "advantage")
    assert values(fists, "damage", "plus_tenth_of", "magazine") == ("0", "strength", 0)
    assert values(suit, "worn", "ap", "slow", "sealed") == (True, 3, True, True)
    assert found.unplaced == [
        "Bleeding 2 (condition): this sheet has no place for it.",
        "The Skill “Scavenging”, which Mommyship does not have.",
        "other.stressdesc: “Shrugs it off once.”",
        "Bolt Thrower: weight 2",
    ]
    for words in ("Stress is 23 in the file, and 20", "9 spare shots", "a Light weapon", "Savvy"):
        assert sum(words in guess for guess in found.guesses) == 1


def test_a_companion_character():
    found = read("mommyship", file("android"))
    who = found.who
    assert values(who, "species", "fear", "smarts", "maximum_wounds") == ("Mech", 84, 52, 3)
    assert who.skills == ("Artificial Intelligence", "Zero-G", "Xenoesotericism")
    assert values(who.weapons[0], "trait", "damage", "shots", "reloads", "wound_edge") == (
        *("light", "1d10+1", 5, 2, "disadvantage"),
    )
    assert list(map(str, who.gear)) == ["Lamp ×2", "Door key", "Trinket: A bent spoon"]
    assert found.unplaced == [
        "The contractor “Pim”: the Warden can hire them again.",
        "skillInProgress: “hacking”",
        "Padded coat: damageReduction 1",
        "conditions.conditionType: “haunted”",
    ]


@pytest.mark.parametrize(
    ("written", "damage", "guessed"),
    [
        ("2D10 + 3 DMG", "2d10+3", False),
        ("4d10[+] DMG", "4d10", True),
        ("1d5 DMG + 2d10 DMG later", "1d5", True),
        ("1d5-1 Wounds", "1d10+3", True),
        ("1d10x10 DMG", "1d10+3", True),
    ],
)
def test_a_weapon_known_only_by_its_model(written, damage, guessed):
    weapons = [{"name": "", "weaponType": "Revolver", "damageString": written}]
    found = read("mommyship", file("android") | {"weapons": weapons})
    assert values(found.who.weapons[0], "name", "trait", "damage") == ("Revolver", "light", damage)
    assert any("is no roll" in guess for guess in found.guesses) == guessed


def test_the_mommyship_sheet_typed_in():
    game = find_game("mommyship")
    [paper] = [importer for importer in game.importers if importer.form]
    typed = {"name": "Zix", "savvy": "48", "maximum_health": "18", "species": "Alien"}
    typed |= {"immunity": "cold", "class": "Psion", "primary": "revolver", "armor": "Vest"}
    typed |= {"armor_points": "2", "patches": "fear +2\r\nA cat"}
    sent = {key: [value] for key, value in typed.items()} | {"skills": ["Art", "Zero-G"]}
    found = convert_form(game, paper, sent)
    who = found.who
    assert values(who, "savvy", "health", "calling", "skills") == (
        48,
        18,
        "Psion",
        ("Art", "Zero-G"),
    )
    assert (who.has("immune_to_cold"), who.weapons[0].damage) == (True, "1d10+3")
    assert values(who.suit, "ap", "full_ap") == (2, 4)
    assert [values(patch, "helps", "bonus") for patch in who.gear] == [("Fear", 2), ("", 0)]
    assert "Speed is not given, so it is 35." in found.guesses
    assert found.unplaced == []
    with pytest.raises(Refusal, match="Fear must be a whole number"):
        convert_form(game, paper, sent | {"fear": ["lots"]})


@pytest.mark.parametrize(
    ("game", "value", "message"),
    [
        ("d6", file("garou"), "import it into a campaign of Werewolf 5e"),
        ("w5", file("garou") | {"type": "vampire"}, "type “vampire”"),
        ("mommyship", file("spacer") | {"type": "ship"}, "type “ship”"),
        ("w5", [file("garou")] * 2, "one at a time"),
        ("w5", {"name": "Who?"}, "not a character from Astragal or Foundry"),
        ("w5", file("garou") | {"items": [{}] * 1001}, "1,001 entries"),
        ("w5", file("garou") | {"flags": [0] * 50_000}, "over 50,000 values"),
        ("w5", file("garou") | {"img": "a" * 2_000_000}, "larger than 2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused(game, value, message):
    with pytest.raises(Refusal, match=message):
        read(game, value)


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


@pytest.mark.parametrize("name", FILES)
def test_any_value_anywhere_gives_a_sound_sheet_or_a_refusal(name):
    chance, game, sound = random.Random(name), find_game(FILES[name]), 0
    odd = [None, True, -9, 10**14, 2.5, "", "lots", "<p>" * 3 + "long " * 900, [], [1], {"a": {}}]
    for _ in range(60):
        value = file(name)
        for owner, key in chance.sample(list(_places(value)), 6):
            owner[key] = chance.choice(odd)
        try:
            who = convert(game, value, 0).who
        except Refusal as refusal:
            assert "export" in str(refusal)
        else:
            sound += game.codec.record(game.codec.encode(who)) == who and 0 < len(who.name) <= 80
            who.check()
    assert sound > 45


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<h1>A</h1><p>b<br/>c&nbsp;&lt;d&gt;</p>", "A\nb\nc <d>"),
        ('<p title="a>b">one\ntwo</p><!-- no --><style>p{}</style>', "one two"),
        ("<table><tr><td>a</td><td>b</td></tr></table>", "a b"),
        ("Sam <the Kid>, 3 < 4\nR&D", "Sam <the Kid>, 3 < 4\nR&D"),
        ("Deals [[/r 1d10]] to @Actor[x]{Bo}", "Deals 1d10 to Bo"),
    ],
)
def test_markup_becomes_plain_text(html, text):
    assert plain_text(html) == text
