import pytest

from astragal.errors import Refusal
from astragal.games.below.items import Armor
from tests.games.below.carriage import CRITICAL, HIT, MISS, duel, fight, shoot, shot
from tests.games.playing import GM

VEST = Armor(name="Vest", hardness=5, levels=2, full=2, worn=True)
HELMET = Armor(name="Helmet", hardness=8, zones=("head",), worn=True)


@pytest.mark.parametrize(
    ("dice", "left", "outcome"),
    [([*HIT, 5, 5, 1], 2, 0), ([*HIT, 6, 9, 10], 1, "armor"), ([*CRITICAL, 1], 1, "armor")],
)
def test_be_39_be_35_be_r11_armor_stops_every_die_and_loses_one_level_at_most(dice, left, outcome):
    table = duel(ki=0, foe={"armor": (VEST,), "soak": 0, "ki": 5})
    shoot(table, dice)
    assert (table.outcome, table.waiting_for) == (outcome, [])
    assert (table["bo"].armor[0].levels, table["bo"].health_levels) == (left, 7)


@pytest.mark.parametrize(("face", "left"), [(5, 2), (6, 1)])
def test_be_r11_be_39_a_table_can_let_a_criticals_free_dice_past_armor(face, left):
    table = duel(ki=0, foe={"armor": (VEST,)})
    table.edit("rulings", armor_stops_criticals=False)
    shoot(table, [*CRITICAL, face])
    assert (table["bo"].health_levels, table["bo"].armor[0].levels) == (5, left)


def test_be_39_be_r11_armor_stops_the_attack_that_breaks_it_and_no_more_until_repaired():
    table = duel(foe={"armor": (VEST.having(levels=1),)})
    shoot(table, [*HIT, 4, 5, 5])
    assert table.question("ada").high == 1
    table.answer("ada", [1])
    assert (table["bo"].armor[0].levels, table["bo"].health_levels) == (0, 7)
    shoot(table, [*HIT, 1, 9, 9])
    assert table["bo"].health_levels == 5
    table.act("bo", "repair", armor="Vest")
    assert table["bo"].armor[0].levels == 2


def test_be_r11_armor_is_no_help_against_words_or_hazards():
    table = duel(ki=0, foe={"armor": (VEST,)})
    table.act("ada", "social_attack", skill="Ridicule", target="bo", dice=[*HIT, 9])
    table.act(GM, "hazard", who=["bo"], meters=4, dice=[9])
    assert (table["bo"].poise, table["bo"].health_levels, table["bo"].armor) == (6, 6, (VEST,))


def test_be_38_one_item_to_a_zone_and_one_set_of_levels_for_all_its_zones():
    coat = Armor(name="Coat", hardness=2, levels=3, full=3, zones=("torso", "arms"))
    table = duel(ki=0, foe={"armor": (VEST, HELMET, coat)})
    table.act("bo", "wear", armor="Coat")
    assert [armor.worn for armor in table["bo"].armor] == [False, True, True]
    shoot(table, [*HIT, 3, 1, 1])
    shoot(table, [*HIT, 3, 1, 1], aim="arms")
    assert table["bo"].armor[2].levels == 1


@pytest.mark.parametrize(
    ("worn", "aim", "wall"),
    [
        (HELMET, "", "Soak 6"),
        (HELMET, "head", "Helmet, Hardness 8"),
        (VEST, "head", "Soak 6"),
    ],
)
def test_be_40_a_called_shot_meets_only_its_zone_and_gives_no_advantage(worn, aim, wall):
    preview = duel(foe={"armor": (worn,)}).preview("ada", "attack", **shot(aim=aim))
    assert preview.summary == f"10 or under; then 3d10 against {wall}"


def test_be_40_be_60_a_called_shot_is_slow_and_survives_a_bump():
    table = fight(duel(), ada="slow", bo="normal")
    with pytest.raises(Refusal, match="Slow bracket"):
        shoot(table, HIT, "bo", target="ada", aim="head")
    table.act("ada", "bump", to="fast")
    shoot(table, [*HIT, 9, 1, 1], aim="legs")
    assert "the GM says what a hit does" in table.told()


@pytest.mark.parametrize(("dice", "outcome"), [(HIT, "hit"), (MISS, "miss")])
def test_be_40_a_called_shot_at_a_thing_leaves_its_effect_to_the_gm(dice, outcome):
    table = fight(duel(foe={"armor": (VEST,), "soak": 0}), ada="slow")
    shoot(table, dice, aim="thing")
    assert (table.outcome, table["bo"].health_levels, table["bo"].armor) == (outcome, 7, (VEST,))
    assert table["round-scene"].turns[0].done
