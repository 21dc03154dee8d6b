"""The odds shown before an attack, against a count of every way that the raw faces can fall."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from astragal.games.below.items import Armor, Gift
from tests.games.below.carriage import HIT, ada, bo, ghoul, person, seated, shoot, shot
from tests.games.playing import consequences, outcomes

FACES = range(1, 11)
TRACKS = {"physical": "health_levels", "social": "poise", "mental": "sanity"}
WALL_AND_DEFLECTOR = {
    "physical": ("soak", "atropos"),
    "social": ("presence", "psyche"),
    "mental": ("psyche", "presence"),
}


@cache
def to_hit(target, edge):
    found = Counter()
    for faces in product(FACES, repeat=3 if edge else 2):
        total = sum(sorted(faces, reverse=edge < 0)[:2])
        found["critical" if total == 2 else "hit" if total <= min(target, 19) else "miss"] += 1
    return {key: Fraction(n, found.total()) for key, n in found.items()}


@cache
def over(dice, wall):
    found = Counter(sum(face > wall for face in faces) for faces in product(FACES, repeat=dice))
    return {key: Fraction(n, 10**dice) for key, n in found.items()}


def counted(target, edge, dice, wall, klotho, cost=lambda through: through):
    found, free = Counter(), -(-dice // 2)
    for how, chance in to_hit(target, edge).items():
        if how == "miss":
            found["miss"] += chance
            continue
        landed, rest = (free, over(dice - free, wall - klotho)) if how == "critical" else (0, None)
        for through, share in (rest or over(dice, wall)).items():
            found[cost(landed + through)] += chance * share
    return dict(found)


def attacker(dice, klotho):
    """Air and Fire are 4."""
    gifts = (Gift(name="Spike", dice=dice),)
    return ada(dice=dice, skills={"Ridicule": dice - 1}, gifts=gifts, klotho=klotho, ki=5)


def forecast(table, kind, target="bo", edge=0, full=False):
    sources = {"advantages": max(edge, 0), "disadvantages": max(-edge, 0), "target": target}
    action, inputs = {
        "physical": ("attack", shot()),
        "social": ("social_attack", {"skill": "Ridicule"}),
        "mental": ("gift_attack", {"gift": "Spike", "element": "air"}),
    }[kind]
    return (table.all_the_odds if full else table.odds)("ada", action, **inputs | sources)


@pytest.mark.parametrize("kind", TRACKS)
@pytest.mark.parametrize(
    ("edge", "dice", "wall", "klotho", "deflector", "level"),
    [
        (0, 5, 6, 2, 4, 5),
        (0, 5, 6, 2, 4, 3),
        (1, 4, 10, 3, 10, 5),
        (-1, 3, 0, 0, 0, 1),
        (0, 1, 9, 5, 7, 0),
        (1, 2, 3, 6, 2, -2),
    ],
)
def test_be_28_be_37_be_44_levels_lost(kind, edge, dice, wall, klotho, deflector, level):
    sheet = dict(zip(WALL_AND_DEFLECTOR[kind], (wall, deflector), strict=True))
    table = seated(attacker(dice, klotho), bo(ki=2, **sheet, **{TRACKS[kind]: level}))

    def cost(through):
        return level - max(0, level - through) if level > 0 else min(1, through)

    shown = forecast(table, kind, edge=edge)
    expected = counted(14 - deflector, edge, dice, wall, klotho, cost)
    assert outcomes(shown) == expected
    label = {"physical": "Health Levels"}.get(kind, TRACKS[kind].title())
    assert {
        text: p for text, p in consequences(shown).items() if text.startswith(f"Bo: {label}")
    } == {
        f"Bo: {label} {level} → {level - lost}".replace("-", "−"): chance
        for lost, chance in expected.items()
        if lost not in ("miss", 0)
    }


def test_be_39_the_odds_against_armor():
    table = seated(attacker(3, 2), bo(armor=(Armor(name="Vest", hardness=7, worn=True),)))
    expected = counted(10, 0, 3, 7, 2, lambda through: "armor" if through else 0)
    assert outcomes(forecast(table, "physical")) == expected


@pytest.mark.parametrize("kind", TRACKS)
@pytest.mark.parametrize("foe", [ghoul(), person("ghoul", foe=True)], ids=["creature", "npc"])
def test_be_r20_an_unmet_foe_has_odds_for_every_card(kind, foe):
    wall, deflector = WALL_AND_DEFLECTOR[kind]
    printed = kind == "physical" and foe == ghoul()
    label = "Defense" if printed else deflector.title()
    cases = forecast(seated(attacker(2, 2), foe), kind, "ghoul", full=True).cases
    assert {c.supposing: {o.outcome: o.chance for o in c.outcomes} for c in cases} == {
        f"{label} {one}, {wall.title()} {other}": counted(
            4 + (one if printed else 10 - one), 0, 2, other, 2
        )
        for one, other in product(range(11), repeat=2)
    }


@pytest.mark.parametrize("health", [1, 5])
def test_be_r20_once_met_the_odds_are_exact_and_say_nothing_of_its_health(health):
    table = seated(attacker(3, 2), ghoul(health_levels=health))
    shoot(table, [*HIT, 1, 1, 1], target="ghoul")
    assert outcomes(forecast(table, "physical", "ghoul")) == counted(10, 0, 3, 6, 2)


def test_be_20_be_28_presence_0_loses_two_and_a_half_times_what_presence_6_does():
    def mean(presence):
        table = seated(attacker(3, 0), bo(presence=presence))
        table.edit("ada", ki=0)
        chances = outcomes(forecast(table, "social"))
        return sum(lost * chance for lost, chance in chances.items() if lost != "miss")

    # The book's figure leaves out criticals, which are 1 roll in 100.
    assert round(float(mean(0) / mean(6)), 1) == 2.5


@pytest.mark.parametrize(("suppose", "soak"), [({}, 3), ({"Soak": "8"}, 8), ({"Soak": "99"}, 3)])
def test_be_r20_a_preview_gives_each_defense_for_one_soak(suppose, soak):
    table = seated(attacker(2, 2), ghoul())
    inputs = shot() | {"target": "ghoul"}
    shown = table.table.preview(table.seat("ada"), "attack", "ada", inputs, None, suppose).forecast
    assert [(each.label, each.value) for each in shown.fixed] == [("Soak", str(soak))]
    assert {c.supposing: {o.outcome: o.chance for o in c.outcomes} for c in shown.cases} == {
        f"Defense {defense}": counted(4 + defense, 0, 2, soak, 2) for defense in range(11)
    }


def test_be_35_a_player_is_shown_what_preserving_costs_against_a_creature():
    table = seated(person("ada", ki=5, health_levels=3), ghoul())
    table.act("ghoul", "creature_attack", target="ada", dice=[2, 3, 10, 10, 1])
    assert {
        kept: {spread.field: spread.mean for spread in odds.spreads}
        for kept, odds in table.options("ada").items()
    } == {0: {"health_levels": -2}, 1: {"health_levels": -1, "ki": -1}, 2: {"ki": -2}}
