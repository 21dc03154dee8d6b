"""Each game's core roll, between a seat in Discord and one on the web.

The faces and results are those worked out from the rules in examples/*/core-roll.toml.
"""

from importlib.metadata import EntryPoint

import pytest

from astragal.rules import game as games
from tests.discord.group import controls, labels, options, text


def given(*words):
    return dict(zip(("with", "and", "also", "plus"), words, strict=False))


async def test_between_moons(playing):
    async with playing("moons") as group:
        ana, ben = await group.in_discord("Ana", "cinder"), group.on_the_web("Ben", "wren")
        cy = await group.in_discord("Cy", "moth")
        # Fierce +2 and -1 in Skin: a hit needs 6 or more on 2d6, and a strong one 9 or more.
        preview = await ana.slash("do", action="act_under_pressure", **given("stat=fierce"))
        assert "Miss **28%**" in preview and "Strong hit **28%**" in preview
        group.rolls(4, 2)
        assert "Waiting for the World" in await ana.press("Roll")
        await group.gm.answer("hinder:company-over-cinder")
        await group.gm.answer("keep")

        assert group.channel.last_message.mentions[0].id == ana.user.id
        await ana.open_question()
        group.rolls(5)
        await ana.press(next(label for label in labels(ana.shown) if "2" in label))
        assert group["cinder"].tide == 3
        group.rolls()
        await ben.answer()
        await cy.open_question()
        await cy.press(labels(cy.shown)[0])
        assert ben.view().story[-1].outcome == "strong_hit"
        assert "**10: a strong hit**" in group.story()[-1] and "Tide 2 → 3" in group.story()[-1]


async def test_mommyship(playing):
    async with playing("mommyship") as group:
        ana = await group.in_discord("Ana", "imre")
        ben = group.on_the_web("Ben", group.gm.view().free_characters[0].id)
        await ana.slash("do", action="check", **given("stat=speed", "skill=Piloting"))
        group.rolls(56)
        assert "[56]" in await ana.press("Roll")
        assert ben.view().questions[0].waiting_for == (group["imre"].name,)
        group.rolls()
        await ana.press("Take the failure")
        assert ben.view().story[-1].outcome == "failure"
        assert "Stress 7 → 8" in group.story()[-1]

        group.rolls(1)
        await ben.act("check", stat="speed")
        assert "[01]" in group.story()[-1] and "**Success**" in group.story()[-1]


async def test_werewolf(playing):
    async with playing("w5") as group:
        ana = await group.in_discord("Ana", "mara")
        ben = group.on_the_web("Ben", group.gm.view().free_characters[0].id)
        group.set("mara", rage=2)
        inputs = given("attribute=strength", "skill=brawl", "difficulty=5")
        assert "7 dice, 2 Rage" in await ana.slash("do", action="test", **inputs)
        group.rolls(10, 7, 4, 3, 2, 8, 1)
        assert "3 successes, so far" in await ana.press("Roll 7 dice")
        assert ben.view().questions[0].prompt == "Spend Willpower?"
        assert not any("rage:1" in option for option in options(ana.shown))
        await ana.pick("4", "3", "2")
        group.rolls(10, 5, 2)
        await ana.press("Reroll 3 dice")
        assert ben.view().story[-1].outcome == "critical_win"
        assert "Superficial Willpower damage 0 → 1" in group.story()[-1]

        group.always_rolls(3)
        await ben.act("test", attribute="wits", difficulty=1)
        assert "Spend Willpower?" in group.story()[-1]
        await ben.answer()
        assert "**Total failure**" in group.story()[-1]


async def test_twenty_below(playing):
    async with playing("below") as group:
        ana = await group.in_discord("Ana", "jun")
        ben = group.on_the_web("Ben", group.gm.view().free_characters[0].id)
        await ana.slash("do", action="check", **given("skill=Intimidation", "difficulty=4"))
        group.rolls(9, 6, 4)
        await ana.press("Roll")
        assert ben.view().story[-1].outcome == "success"

        inputs = given("weapon=Fire axe", "target=ghoul", "element=fire")
        await ana.slash("do", action="attack", **inputs)
        group.rolls(5, 6, 9, 6, 4, 1)
        await ana.press("Roll")
        assert ben.view().questions[0].waiting_for == (group["jun"].name,)
        await ana.pick("6", "4")
        group.rolls()
        await ana.press(labels(ana.shown)[0])
        assert (group["jun"].ki, group["ghoul"].health_levels) == (12, 2)
        assert "Ki 14 → 12" in group.story()[-1]

        group.always_rolls(10)
        await ben.act("check", skill="Intimidation", difficulty=4)
        assert "**Catastrophe" in group.story()[-1]


async def test_the_d6_system(playing):
    async with playing("d6") as group:
        ana, ben = group.on_the_web("Ana", "osric"), await group.in_discord("Ben", "yara")
        group.rolls(5, 6, 1)
        await ana.act("attack", target="yara")
        assert group.channel.last_message.mentions[0].id == ben.user.id
        await ben.open_question()
        group.rolls(2)
        await ben.press(labels(ben.shown)[0])
        # Two successes against none.
        assert ana.view().story[-1].outcome == "attacker"
        assert "HP 6 → 4" in group.story()[-1]


@pytest.mark.parametrize("game", games.game_ids())
async def test_every_form_and_sheet_of_a_ready_character_fits(playing, game):
    async with playing(game) as group:
        who = group.gm.view().free_characters[0]
        ana = await group.in_discord("Ana", who.id)
        group.set("settings", odds=False)
        view = group.table.view(ana.seat, cards=0)
        for action in {button.action for button in view.buttons}:
            await ana.slash("do", action=action)
            assert controls(ana.shown), text(ana.shown)
        await ana.slash("sheet")
        assert who.name in ana.said


@pytest.fixture
def sixth_game(monkeypatch):
    point = EntryPoint("toy", "tests.toy_game:GAME", "astragal.games")
    monkeypatch.setitem(games._entry_points(), "toy", point)
    yield
    games.find_game.cache_clear()


async def test_a_sixth_installed_game_gets_the_commands(playing, sixth_game):
    async with playing("toy") as group:
        ann = await group.in_discord("Ann", "ada")
        assert list(await ann.suggested("roll", "what", "lampl")) == ["toy kindle"]
        group.rolls(5)
        assert "**Win**" in await ann.slash("roll", what="toy kindle")
        climb = (await ann.suggested("do", "action", "cli"))["Climb"]
        # A 5 or a 6.
        assert "Win **33%**" in await ann.slash("do", action=climb)
        assert "Oil **3**" in await ann.slash("sheet")
