"""Play follows each table of each game once a campaign has changed it."""

import pickle
from fractions import Fraction

import pytest

from astragal import Refusal
from astragal.games.below.items import Scar
from astragal.games.mommyship import GAME as MOMMYSHIP
from astragal.games.mommyship.catalog import WORKS_AS
from astragal.games.mommyship.panic import CONDITIONS
from astragal.games.w5 import GAME as W5
from astragal.rules.context import Records
from astragal.rules.game import find_game, installed_games
from astragal.table import Act
from tests.games.below import carriage as below
from tests.games.mommyship import aboard as ship
from tests.games.moons import tables as moons
from tests.games.playing import GM, Playing, consequences, outcomes
from tests.games.w5 import pack as w5

WIDER_NERVES = {
    "Nervous": {"faces": "1-3", "stress": 4},
    "Adrenaline Rush": {"removed": True},
    "Jumpy": {"removed": True},
}


def labels(table, who, action, name, **inputs):
    (found,) = (i for i in table.preview(who, action, **inputs).inputs if i.name == name)
    return list(found.options.values())


def chart(table, game, rule):
    return find_game(game).charts_of(rule, Records(find_game(game), table.records, ""))[0]


# The mechanism, on Mommyship's Panic table


def test_play_odds_and_the_chart_follow_at_once_and_the_past_stands():
    table = ship.aboard(ship.ada(stress=3))
    earlier = table.act("ada", "panic_check", dice=[2])
    table.edit("ada", stress=3)
    table.house(panic=WIDER_NERVES)
    # Faces 1 to 3 are not over Stress 3, and each is now Nervous.
    found = consequences(table.all_the_odds("ada", "panic_check"))
    assert {t: c for t, c in found.items() if "Stress" in t} == {"Stress 3 → 7": Fraction(3, 20)}
    assert chart(table, "mommyship", "MS-R5")[1][:2] == ("1-3", "Nervous")
    table.act("ada", "panic_check", dice=[1])
    assert table["ada"].stress == 7
    (card,) = (card for card in table.view().story if card.id == earlier)
    assert [tag.text for line in card.lines for tag in line.tags] == ["Stress 3 → 4"]


def test_the_story_says_what_changed_and_undo_takes_it_back():
    table = ship.aboard()
    before = table.records
    first = table.house(panic={"Nervous": {"stress": 3}})
    assert [tag.text for line in table.card("ada").lines for tag in line.tags] == [
        "Panic: Nervous: Stress gained 1 → 3"
    ]
    second = table.house(panic={"Jumpy": {"name": "Twitchy"}})
    table.undo(first)
    rows = table["table-panic"]
    assert (rows.at(2).stress, rows.at(3).name) == (1, "Twitchy")
    table.undo(second)
    assert table["table-panic"] == MOMMYSHIP.table("panic").usual
    table.undo(table.house(armor={"Vest": {"ap": 9}}))
    assert table.records.keys() - before.keys() == {"table-panic"}


def test_an_undo_that_would_put_two_rows_on_a_face_is_a_conflict():
    table = ship.aboard()
    first = table.house(panic={"Nervous": {"faces": ""}, "Jumpy": {"faces": "2-3"}})
    table.house(panic={"Nervous": {"faces": "4"}, "Overwhelmed": {"faces": ""}})
    with pytest.raises(Refusal):
        table.undo(first)
    table = ship.aboard()
    first = table.house(death={"Comatose": {"faces": "3-5"}, "Dead": {"faces": "6-9"}})
    table.house(death={"Dying": {"faces": "1"}, "Unconscious": {"faces": "0, 2"}})
    table.undo(first)
    assert [row.faces for row in table["table-death"].rows] == ["0, 2", "1", "3-4", "5-9"]


def test_a_paused_action_finishes_by_the_row_that_it_rolled():
    table = ship.aboard(ship.ada(stress=10, skills=("Art", "Hacking")))
    table.act("ada", "panic_check", dice=[8])
    table.house(panic={"Loss of Confidence": {"removed": True}, "Deflated": {"faces": "8-9"}})
    table.answer("ada", "Art")
    assert [effect.name for effect in table["ada"].effects] == ["Loss of Confidence: Art"]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"panic": {"Nervous": {"faces": "2-3"}}}, "“Nervous” and “Jumpy” are both on 3"),
        ({"death": {"Dead": {"faces": "5-7"}}}, "No row is on 8-9"),
        ({"death": {"Dead": {"faces": "5-10"}}}, "“Dead” is on 10; keep to 0-9"),
        ({"death": {"Dead": {"faces": "9-5"}}}, "The faces “9-5” cannot be read"),
        ({"death": {"Dead": {"name": "dying"}}}, "Two rows are called"),
        ({"panic": {"Nervous": {"relief": "1d7"}}}, "“1d7” cannot be rolled"),
        ({"panic": {"Coward": {"condition": "cowardly"}}}, "did you mean coward"),
        ({"tiers": {"Master": {"removed": True}}}, "cannot be added to this table or removed"),
        ({"skills": {"Art": {"needs": ["Hacking"]}}}, "pick Skills of a lower tier"),
        ({"starting_dice": {"Stats": {"dice": "2d100"}}}, "keep it from 1 to 99"),
        (
            {"panic": {row.key: {"again": True} for row in MOMMYSHIP.table("panic").usual.rows}},
            "for ever",
        ),
    ],
)
def test_a_table_that_could_not_be_played_is_refused_whole(tables, message):
    table = ship.aboard()
    before = table.records
    with pytest.raises(Refusal, match=message):
        table.house(armor={"Vest": {"ap": 9}}, **tables)
    assert table.records == before


def test_a_player_cannot_change_them():
    table = ship.aboard()
    with pytest.raises(Refusal, match="for staff"):
        table.table.act(table.seat("ada"), Act("house_rules", None, {"changes": "{}"}))


@pytest.mark.parametrize("game", installed_games(), ids=lambda game: game.id)
def test_every_table_can_be_stored_and_sent_to_a_worker(game):
    for table in game.tables:
        assert table.rule in game.reference
        assert game.codec.record(game.codec.encode(table.usual)) == table.usual
        assert pickle.loads(pickle.dumps(table.usual)) == table.usual


# Mommyship


def test_rows_choose_among_conditions_that_exist():
    assert {*CONDITIONS, *WORKS_AS} - MOMMYSHIP.conditions.keys() == {""}


@pytest.mark.parametrize("column", ["blunt", "bleeding", "gunshot", "fire", "gore", "organic"])
def test_each_wound_table(column):
    table = ship.aboard()
    worst = MOMMYSHIP.table(f"{column}_wounds").usual.at(9).key
    nick = {"added": True, "faces": "9", "loses": "speed", "points": 4}
    table.house(**{f"{column}_wounds": {worst: {"removed": True}, "Nick": nick}})
    ship.damage(table, 15, [9], column=column)
    assert (table["ada"].speed, ship.conditions(table["ada"])) == (31, [])


def test_the_death_table():
    table = ship.aboard(ship.ada("under_the_cup"), ship.crew("bo"))
    table.house(death={"Dead": {"name": "Out cold", "result": "unconscious", "lasts": 3}})
    table.act("bo", "check_vitals", who="ada", dice=[7])
    assert "Out cold" in table.told() and ship.time_left(table, "unconscious") == 180


def test_what_can_be_bought():
    table = ship.aboard(ship.ada(credits=1000, health=3))
    table.house(
        weapons={"Harpoon": {"added": True, "price": 100, "damage": "3d10", "magazine": 2}},
        armor={"Vest": {"price": 200, "ap": 9}},
        chems={"Tonic": {"added": True, "price": 30, "health": 6}},
        tools={"Rebreather": {"price": 4}},
    )
    for item in ("Harpoon", "Vest", "Tonic", "Rebreather"):
        table.act("ada", "buy", item=item)
    table.act("ada", "use_chem", chem="Tonic")
    me = table["ada"]
    assert (me.credits, me.health, me.armor[0].ap, me.armor[0].full_ap) == (666, 9, 9, 9)
    assert (me.weapons[0].damage, me.weapons[0].shots) == ("3d10", 2)


def test_cover_skills_treatments_and_ports():
    table = ship.aboard(ship.ada(credits=1000, skills=("Art",), minimum_stress=3))
    table.house(
        cover={"Light": {"ap": 7}},
        tiers={"Trained": {"bonus": 25}},
        skills={"Hacking": {"needs": ["Art"]}},
        treatments={"Nanogel": {"price": 10, "hours": 3, "name": "Hot bath"}},
        ports={"C": {"dice": 1, "unit": 77}},
    )
    table.act("ada", "take_cover", cover="10")
    assert table["ada"].cover == 7
    assert table.odds("ada", "check", stat="speed", skill="Art").least == Fraction(60, 100)
    assert any(label.startswith("Hacking") for label in labels(table, "ada", "study", "skill"))
    table.act("ada", "get_treatment", course="nanogel:minimum")
    ship.wait(table, 3, "hours")
    assert (table["ada"].credits, table["ada"].minimum_stress) == (990, 2)
    table.act(GM, "shore_leave", who=["ada"], days=1)
    assert table.question("ada").options[0].label == "Pay 77cr"


def test_making_a_spacer():
    table = ship.aboard(MOMMYSHIP.creation.draft("new"), pamphlets=100)
    table.house(
        starting_dice={n: {"dice": 40} for n in ("Stats", "Saves", "Health", "Credits")},
        classes={"Cook": {"added": True, "skills": ["Botany"], "gear": "Basic Blade, Ladle"}},
        species={"human_saves": {"points": 3}},
        other_dice={"human_health": {"dice": 2}},
        patches={"Body +4": {"helps": "Botany", "bonus": 9}},
    )
    table.act("new", "roll_numbers")
    table.act("new", "pick_species", species="Human")
    table.act("new", "pick_class", calling="Cook")
    table.table.act(table.seat(GM), Act("allow", "new", dice=[99, 97]))
    me = table["new"]
    assert (me.speed, me.fear, me.maximum_health, me.credits) == (40, 43, 42, 400)
    assert (me.skills, me.weapons[0].name) == (("Botany",), "Basic Blade")
    assert [gear.name for gear in me.gear] == ["Ladle", "Pamphlet", "Botany Patch +9"]


def test_a_contractors_pay():
    table = ship.aboard(combat_pay=1, instinct_pay=10, wound_pay=100)
    table.house(other_dice={"loyalty": {"dice": 99}})
    table.act(GM, "hire", name="Pim", combat=2, instinct=3, wounds=4)
    assert "321cr a month, with Loyalty 10" in table.told()


# Werewolf


def test_forms_and_natural_weapons():
    table = w5.table_of(w5.ada(rage=4, health_superficial=4))
    table.house(
        forms={"crinos": {"checks": 1, "physical": 6, "regenerates": 3}},
        natural_weapons={"claws": {"damage": 5}},
        lifting={"8": {"kilograms": 5000}},
    )
    table.act("ada", "shift", form="crinos", dice=[w5.HIT])
    assert w5.size(table, "strength", "brawl") == 2 + 2 + 6
    assert outcomes(table.odds("ada", "feat_of_strength", feat="lift", weight=5000)) == {"win": 1}
    assert any("+5" in button.note for button in table.view("ada").buttons)
    table.act("ada", "regenerate", dice=[w5.HIT])
    assert w5.health(table) == (1, 0)


def test_weapons_cover_and_delirium():
    table = w5.table_of(w5.ada(athletics=3), w5.npc(weapon="Pistol"))
    table.house(
        weapons={"Sword": {"damage": 6}},
        cover={"good": {"dice": 4}},
        delirium={
            "Fear": {"faces": "1-3"},
            "Resignation": {"faces": "4-5, 10", "memory": "Paints"},
        },
    )
    table.act("ada", "take_weapon", weapon="Sword")
    assert table["ada"].weapons[0].damage == 6
    table.act(GM, "delirium", who=["thug"])
    assert "resignation, paints" in table.told()
    table.act("thug", "attack", weapon="Pistol", target="ada", cover="good")
    table.answer("ada", dice=w5.hits(3, 2 + 3 + 4))


def test_making_a_werewolf():
    table = w5.table_of(W5.creation.draft("new"), attributes_at_4=0, attributes_at_3=1)
    table.house(
        tribes={"Salt Runner": {"added": True, "renown": "honor"}},
        auspices={"Eclipse": {"added": True}},
        skill_spreads={"Savant": {"added": True, "at_5": 1, "at_1": 0}},
    )
    table.act("new", "pick_tribe", tribe="Salt Runner", auspice="Eclipse", renown="glory")
    table.act("new", "pick_skills", spread="Savant")
    table.answer("new", "occult")
    table.act("new", "pick_attributes")
    table.answer("new", "wits")
    table.answer("new", "stamina")
    me = table["new"]
    assert (me.honor, me.glory, me.occult, me.wits, me.stamina) == (2, 1, 5, 3, 1)
    faulted = dict(W5.creation.problems(Records(W5, table.records, ""), me))
    assert not faulted.keys() & {"pick_tribe", "pick_skills", "pick_attributes"}


# 20 Below


def test_hazards_and_weather():
    table = below.seated(below.ada(), fall_meters=1)
    table.house(hazards={"fall": {"dice": 2}}, climates={"cold": {"minutes": 5}})
    table.act(GM, "hazard", who=["ada"], what="fall", meters=3, dice=[9, 9])
    assert table["ada"].health_levels == 5
    table.act(GM, "surroundings", who=["ada"], what="cold")
    below.wait(table, 11, "minutes")
    assert table["ada"].exhausted == 2


def test_the_lists_of_20_below():
    table = below.seated(below.ada(poise=0, scars=(Scar(name="Known Liar", kind="social"),)))
    table.house(
        weapons={"Club": {"dice": 6}},
        materials={"Jelly": {"added": True, "levels": 9}},
        difficulties={"10": {"name": "a doddle"}},
        descriptors={"soak": {"words": "Oaken, Mossy"}},
        skills={"Juggling": {"added": True}},
        scars={"Stammer": {"added": True, "kind": "social", "hinders": "Charm"}},
    )
    table.act("ada", "take_weapon", weapon="Club")
    assert table["ada"].weapons[-1].dice == 6
    table.act(GM, "add_thing", material="Jelly")
    table.act(GM, "make_npc", name="Vex")
    named = {record.title: record for record in table.records.values()}
    assert (named["Jelly"].levels, named["Vex"].described("soak")) == (9, ["Oaken", "Mossy"])
    assert "Juggling" in labels(table, GM, "make_npc", "skills")
    assert "10, a doddle" in labels(table, "ada", "check", "difficulty")
    table.act(GM, "take_levels", who=["ada"], vital="social")
    table.answer(GM, "Stammer")
    assert table["ada"].scars[-1].hinders == "Charm"


def test_ranges_fists_and_the_price_of_growing():
    table = below.seated(below.ada(xp=20, skills={"Lore": 2}), below.bo(), fists=4, tier_cost=7)
    table.house(ranges={"handgun": {"normal": 2, "long": 3}})
    with pytest.raises(Refusal, match="reaches 3 m"):
        below.shoot(table, below.HIT, meters=4)
    assert "4d10 against Soak" in [button.note for button in table.view("ada").buttons]
    table.act("ada", "raise_skill", skill="Lore")
    assert table["ada"].xp == 20 - 2 * 7


def test_how_far_a_dash_goes():
    usual, longer = (below.seated(below.ada(), dash=times) for times in (2, 4))
    meters = [
        int(t.preview("ada", "move", pace="dash").summary.split()[2]) for t in (usual, longer)
    ]
    assert meters == [2 * usual["ada"].movement, 4 * usual["ada"].movement]


# Between Moons, and the d6 system


def test_boxes_questions_implants_and_moons():
    table = moons.pack(moon="io", tide=3)
    table.house(
        act_under_pressure={"strong_hit": "Flawless."},
        questions={"air": {"question": "Who breathes first?"}},
        implants={"Glass heart": {"added": True}},
        moons={"io": {"red": "The Furnace"}},
    )
    moons.roll(table, "ada", "act_under_pressure", moons.STRONG, stat="keen")
    assert "Flawless." in table.told()
    table.act(GM, "ask_about_home", topics=["purpose", "before", "debts", "fur", "air"])
    assert "Who breathes first?" in table.told()
    assert "Glass heart" in labels(table, "ada", "get_implant", "model")
    table.act("ada", "call_the_red")
    assert "The Furnace" in table.told()


def test_the_shop():
    table = Playing("d6")
    table.house(shop={"perks": {"Lucky": {"added": True, "dice": 2}}})
    assert table["catalog"].perks[-1].dice == 2
