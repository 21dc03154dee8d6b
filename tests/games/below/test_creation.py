import pytest

from astragal.errors import Refusal
from astragal.games.below import GAME
from astragal.games.below.sheet import Creature, Person
from astragal.rules.context import Records
from astragal.table import Act
from tests.games.below.carriage import CRITICAL, TWOS, ada, seated
from tests.games.playing import GM, ready_characters

POINTS = dict.fromkeys((*TWOS, "atropos", "klotho"), 2) | {"soak": 7, "potence": 3, "klotho": 1}
SKILLS = {"master": ["Lore"], "expert": ["Stealth", "Perception"], "trained": ["Craft", "Charm"]}


def drafted(**changes):
    """Earth 10, Air 4, Fire 4, Water 4 and Moira 3, with 15 tiers."""
    table = seated(Person(id="nell", name="New character", status="draft"))
    table.act("nell", "pick_name", name="Nell")
    table.act("nell", "pick_elements", **POINTS | changes)
    buttons = table.table.view(table.seat(GM), actor="nell").buttons
    (suggested,) = (button.start for button in buttons if button.action == "pick_descriptors")
    table.act("nell", "pick_descriptors", **suggested)
    table.act("nell", "pick_skills", **SKILLS)
    return table


def test_be_17_be_19_be_r5_be_r6_a_finished_character():
    table = drafted()
    table.act("nell", "pick_gear", weapons=["Knife"], boons=["alertness"])
    table.act("nell", "finish")
    nell = table["nell"]
    assert (nell.element("earth"), nell.health_levels, nell.poise, nell.sanity) == (10, 7, 7, 7)
    assert (nell.ki, nell.tokens, nell.status, nell.weapons[0].dice) == (18, 1, "present", 3)
    assert len(nell.described("soak")) == 7 and "expects" not in table.told()


@pytest.mark.parametrize(
    ("changes", "why"), [({"soak": 8}, "Earth is 11"), ({"stamina": 0, "health": 0}, "Water is 0")]
)
def test_be_17_an_element_runs_from_1_to_10_unless_the_gm_allows_it(changes, why):
    table = drafted(**changes)
    with pytest.raises(Refusal, match=why):
        table.act("nell", "finish")
    table.act("nell", "allow")
    assert table["nell"].status == "present"


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("Lucky, Timely", "Klotho 1 takes 1 Descriptor, not 2"),
        ("Born under a star", "is a phrase"),
    ],
)
def test_be_18_one_short_descriptor_for_each_point(words, why):
    table = drafted()
    table.act("nell", "edit", field="descriptors", item="klotho", its="name", value=words)
    with pytest.raises(Refusal, match=why):
        table.act("nell", "finish")


def test_be_r5_budgets_only_warn_unless_the_table_binds_them():
    table = drafted(klotho=3)
    table.edit("rulings", budgets_bind=True)
    with pytest.raises(Refusal, match="22 points, and the table allows 20"):
        table.act("nell", "finish")
    table.edit("rulings", budgets_bind=False)
    table.act("nell", "finish")
    assert "22 Element points, where the table expects 20" in table.told()


def test_be_r5_a_skill_has_one_tier_and_must_be_on_the_list():
    table = drafted()
    with pytest.raises(Refusal, match="two tiers"):
        table.act("nell", "pick_skills", novice=["Lore"], adept=["Lore"])
    table.act("nell", "add_item", field="skills", name="Juggling")
    with pytest.raises(Refusal, match="not on the Skill list"):
        table.act("nell", "finish")


def test_be_r5_be_r6_the_ready_characters_are_legal():
    world = Records(GAME, {record.id: record for record in GAME.blank_table}, "")
    ready = ready_characters("below")
    assert len(ready) == 6
    for who in ready:
        elements = [who.element(e) for e in ("earth", "air", "fire", "water", "moira")]
        tiers = sum(s.tier - 2 * (s.name in ("Perception", "Driving")) for s in who.skills)
        assert (sum(elements), tiers, who.ki, who.tokens) == (25, 15, max(elements) + 8, 1)
        assert list(GAME.creation.problems(world, who)) == []


@pytest.mark.parametrize(("potence", "kg"), [(1, 10), (5, 250), (10, 1000)])
def test_be_22_carrying(potence, kg):
    assert ada(potence=potence).carrying == kg


def test_be_r5_be_18_what_xp_buys():
    table = seated(ada(xp=41, skills={"Lore": 3}))
    table.act(GM, "award_xp", who=["ada"], xp=5)
    for skill in ("Lore", "Craft"):
        table.act("ada", "raise_skill", skill=skill)
    with pytest.raises(Refusal, match="one Descriptor"):
        table.act("ada", "raise_element", stat="health", descriptor="Hale, Sound")
    table.act("ada", "raise_element", stat="health", descriptor="Hale")
    me = table["ada"]
    assert ([s.tier for s in me.skills], me.full_health, me.xp) == ([4, 1], 8, 46 - 6 - 1 - 36)
    assert (me.described("health"), me.health_levels) == (["Hale"], 8)
    with pytest.raises(Refusal, match="XP is 3; that needs 4"):
        table.act("ada", "raise_skill", skill="Perception")


def made(table, kind):
    return next(r for r in table.records.values() if isinstance(r, kind) and r.foe)


@pytest.mark.parametrize(
    ("rank", "ki", "tokens"), [("ordinary", 1, 0), ("gifted", 13, 0), ("special", 13, 1)]
)
def test_be_25_ki_and_tokens_of_npcs(rank, ki, tokens):
    table = seated(ada())
    table.act(GM, "make_npc", name="Guard", level=5, rank=rank)
    npc = made(table, Person)
    assert (npc.element("water"), npc.health_levels, npc.ki, npc.tokens) == (5, 7, ki, tokens)
    table.act(npc.id, "check", skill="Lore", dice=CRITICAL)
    assert table[npc.id].tokens == 2 * tokens


def test_be_25_a_foe_is_made_from_a_copy_of_a_players_sheet():
    table = seated(ada(ki=5, tokens=2))
    table.table.act(table.seat(GM), Act("recast", "ada", {"rank": "ordinary", "foe": True}))
    assert (made(table, Person).ki, table.view("ada").records["ada"].ki) == (1, 5)


def test_be_r9_a_creature_from_its_card():
    table = seated(ada())
    card = {"attack": 6, "defense": 3, "soak": 4, "health": 9, "special": "Cry", "kind": "mental"}
    table.act(GM, "make_creature", name="Nightmare", special_dice=6, sure=True, **card)
    creature = made(table, Creature)
    for inputs, summary in (
        ({}, "12 or under; then 2d10 against Soak 2"),
        ({"gift": "Cry"}, "6d10 against Psyche 2"),
    ):
        assert table.preview(creature.id, "creature_attack", **inputs).summary == summary
    assert (creature.health_levels, creature.defense, creature.soak) == (9, 3, 4)
