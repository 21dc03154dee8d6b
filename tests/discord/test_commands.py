"""Linking, joining, and the commands that do what the page does."""

import re
from datetime import UTC, datetime, timedelta

import discord
import pytest

from astragal.table import Lobby
from tests.discord.group import ORIGIN, Browser, Member, controls, labels, options, text
from tests.toy_game import GAME


async def test_roll_and_odds_need_no_set_up(playing):
    async with playing(GAME, linked=False) as group:
        sam = Member(group, "Sam")
        group.rolls(6, 5, 1, 3)
        assert (await sam.slash("roll", what="4d6kh3+2 # Strength")).startswith(
            "**16** · *Strength*"
        )
        assert not sam.shown.ephemeral
        group.rolls(4, 3)
        assert "**Costly hit**" in await sam.slash("roll", what="moons move modifier=1")
        # 19/27 and 7/16
        assert re.search(r"Success +70.37%", await sam.slash("odds", what="d6 check pool=3"))
        assert re.search(r"4 43.75% +43.75%", await sam.slash("odds", what="2d4kh1", private=True))
        assert sam.shown.ephemeral
        assert "d6 check pool=3" in await sam.suggested("odds", "what", "d6 check ")
        assert "No table is linked" in await sam.slash("do")


@pytest.mark.parametrize("command", ["roll", "odds"])
async def test_a_refusal_is_private_though_the_reply_was_to_be_public(playing, command):
    async with playing(GAME, linked=False) as group:
        sam = Member(group, "Sam")
        assert "ro1" in await sam.slash(command, what="2d6r1")
        assert group.story() == [] and sam.last.followups[0].ephemeral


async def test_a_seated_players_roll_goes_into_the_story_once(playing):
    async with playing(GAME) as group:
        ann = await group.in_discord("Ann", "ada")
        group.rolls(4, 2)
        await ann.slash("roll", what="2d6+1")
        assert group.story()[1:] == ["**Ann · Dice**\n[4] [2] **7** · 2d6+1"]
        assert group.gm.view().story[-1].gist == "7"


async def test_a_code_works_once_and_not_for_ever(playing):
    async with playing(GAME, linked=False) as group:
        code, sam = group.gm.code("campaign"), Member(group, "Sam")
        assert "use it in a channel" in text(
            (await group.host.user.slash("connect", code=code)).response
        )
        assert "now plays **The Last Light**" in await group.host.slash("connect", code=code)
        assert group.host.shown.ephemeral
        assert "wrong, used or too old" in await sam.slash("connect", code=code)
        code = group.gm.code("campaign")
        group.table.clock = lambda: datetime.now(UTC) + timedelta(minutes=31)
        assert "wrong, used or too old" in await sam.slash("connect", code=code)
        assert group.on_the_web("Ben").send("/discord/code", use="campaign").status_code == 403


async def test_linking_says_which_permission_the_bot_lacks(playing):
    async with playing(GAME, linked=False) as group:
        denied = {group.guild.default_role: discord.PermissionOverwrite(embed_links=False)}
        bare, code = (
            group.guild.create_text_channel("bare", overwrites=denied),
            group.gm.code("campaign"),
        )
        assert "lacks Embed Links" in await group.host.slash("connect", bare, code=code)
        assert "now plays" in await group.host.slash("connect", code=code)


async def test_a_channel_serves_one_campaign_until_it_is_unlinked(playing):
    async with playing(GAME) as group:
        ann, other = (
            await group.in_discord("Ann", "ada"),
            Browser(group, *Lobby(group.table).try_it("toy")),
        )
        code = other.code("campaign")
        assert "Another campaign" in await ann.slash("connect", code=code)
        assert "Only the GM" in await ann.slash("disconnect")
        await group.host.slash("disconnect")
        await group.gm.say("Unheard")
        assert "now plays" in await ann.slash("connect", code=code)
        assert "Unheard" not in "".join(group.story())


async def test_joining(playing):
    async with playing(GAME) as group:
        await group.gm.act("add_boundary", topic="Spiders")
        ann = Member(group, "Ann")
        assert list(await ann.suggested("join", "character")) == ["Ada", "Bo"]
        assert "Spiders" in await ann.slash("join")
        assert "You play **Bo**" in await ann.pick("Bo")
        assert "You play **Bo**" in await ann.slash("join") and options(ann.shown) == ["Ada"]
        assert [seat.name for seat in group.gm.view().seats].count("Ann") == 1

        twin = Member(group, "ann")
        assert "give /join another name" in await twin.slash("join")
        group.set("settings", door_closed=True)
        assert "no one new" in await twin.slash("join", name="Ann B")

        seat = next(seat for seat in group.gm.view().seats if seat.name == "Ann")
        await group.gm.post("/moderate", member=seat.id, how="ban")
        group.set("settings", door_closed=False)
        assert "banned" in await ann.slash("join", name="Not Ann")


async def test_link_opens_the_same_seat_on_the_web_once(playing):
    async with playing(GAME) as group:
        ann = await group.in_discord("Ann", "ada")
        path = re.search(f"<{ORIGIN}(.*)>", await ann.slash("link"))[1]
        assert ann.shown.ephemeral and group.client.get(path).status_code == 200
        assert group.client.post(path).headers["location"] == f"/seat/{ann.seat.id}"
        assert group.client.post(path).status_code == 404


async def test_do_suggests_actions_and_inputs_from_their_declarations(playing):
    async with playing(GAME) as group:
        ann = await group.in_discord("Ann", "ada")
        assert "Climb" in await ann.suggested("do", "action")
        assert "Fog" not in await ann.suggested("do", "action")
        assert "Fog" in await group.host.suggested("do", "action")
        assert "Climb" in await group.host.suggested("do", "action", character="Ada")
        rest = await group.host.suggested("do", "and", action="fog", **{"with": "who=ada"})
        assert rest == {f"Distance: {n}": f"distance={n}" for n in (2, 3, 4)}
        # Once a suggestion has been edited, Discord sends its label.
        assert "Distance: **4**" in await group.host.slash(
            "do", action="Fog", **{"with": "Distance: 4"}
        )
        assert "write name=value" in await ann.slash("do", action="outwit", **{"with": "moth"})
        assert "did you mean Climb?" in await ann.slash("do", action="clmb")

        await ann.slash("do")
        await ann.pick("Whisper")
        await ann.pick("Not even the GM")
        group.rolls(4)
        assert "[4] Psst." in await ann.press("Whisper")


async def test_a_form_with_more_inputs_than_rows(playing):
    async with playing("w5") as group:
        group.set("settings", odds=False)
        ana = await group.in_discord("Ana", "mara")
        # Strength 4 and Brawl 3, and then 2 more.
        assert "%" not in await ana.slash("do", action="Brawl")
        await ana.pick("Storyteller’s dice")
        menu = next(c for c in controls(ana.shown) if c.get("placeholder") == "Storyteller’s dice")
        two = next(option["value"] for option in menu["options"] if option["label"] == "2")
        await ana.actor.select(ana.shown, [two], custom_id=menu["custom_id"])
        assert "Roll 9 dice" in labels(ana.shown)


async def test_a_sheet_can_be_corrected_and_the_correction_undone(playing):
    async with playing(GAME) as group:
        ann = await group.in_discord("Ann", "ada")
        await ann.slash("sheet", of="Bo")
        assert options(ann.shown) == []
        await ann.slash("sheet")
        assert not {"Status", "Fate", "Dread"} & set(options(ann.shown))
        await ann.pick("Oil")
        await ann.type("Value", "5")
        await ann.press("Correct Oil")
        assert "Oil 3 → 5" in group.story()[-1]
        assert "Oil 5 → 3" in await ann.slash("undo")
        await ann.press("Undo it")
        assert group["ada"].oil == 3

        await ann.slash("sheet")
        await ann.pick("Abilities")
        await ann.pick("Nimble")
        await ann.press("Correct")
        assert group["ada"].abilities == ("nimble",)


async def test_a_player_asks_for_an_undo_and_the_gm_settles_a_conflict(playing):
    async with playing(GAME) as group:
        ann = await group.in_discord("Ann", "ada")
        await ann.slash("do", action="climb")
        group.rolls(3)
        await ann.press("Roll")
        group.rolls()
        await ann.press("Burn")
        group.set("ada", oil=6)
        await ann.slash("undo")
        await ann.press("Ask the GM")
        assert "asks to undo" not in "".join(group.story())

        await group.host.press("Answer", group.host.direct[-1])
        assert "has changed again" in await group.host.press("Undo that line")
        await group.host.pick("Restore")
        await group.host.press("Undo it")
        assert (group["ada"].oil, group["ada"].steps) == (3, 0) and group.host.direct == []


async def test_posts(playing):
    async with playing(GAME) as group:
        ann = await group.in_discord("Ann", "ada")
        await ann.slash("post", text="She *waits*.")
        await ann.slash("post", text="brb", aside=True)
        box = await ann.actor.slash(group.channel, "post")
        await ann.actor.submit_modal(box, {"text": "One.\n\nTwo."})
        assert group.story()[1:] == [
            "**Ada** · *Ann*\nShe *waits*.",
            "**Ann**\nbrb",
            "**Ada** · *Ann*\nOne.\n\nTwo.",
        ]
        await group.gm.post("/moderate", member=ann.seat.id, how="mute")
        said = await ann.slash("post", text="An hour of writing")
        assert "muted" in said and "An hour of writing" in said


async def test_add_to_story(playing):
    async with playing(GAME) as group:
        ann, ben = await group.in_discord("Ann", "ada"), await group.in_discord("Ben", "bo")
        first = await ann.actor.send(group.channel, "I light the lamp.")
        second = await ann.actor.send(group.channel, "I trim the wick.")
        before = group.story()
        for who, message in (ann, first), (ann, first), (group.host, second), (ben, second):
            added = await who.actor.context_menu(group.channel, "Add to story", message)
            assert added.ephemeral and text(added.response) == "Added to the story."
        assert [(c.actor_name, c.by, c.lines[0].text) for c in group.gm.view().story[3:]] == [
            ("Ada", "Ann", "I light the lamp."),
            ("Ada", "GM", "I trim the wick."),
            ("", "Ben", "Ann wrote:\nI trim the wick."),
        ]
        assert group.story() == before


async def test_a_name_such_as_everyone_pings_no_one(playing):
    async with playing(GAME) as group:
        role = group.guild.create_role("Crew", mentionable=True)
        ann = Member(group, "Ann")
        await ann.slash("join", character="ada", name="@everyone")
        group.set("ada", name=f"**@here <@{group.host.user.id}> {role.mention}")
        await ann.slash("post", text=f"@everyone {role.mention} ```")
        await ann.slash("do", action="climb")
        group.rolls(3)
        await ann.press("Roll")
        group.rolls(2)
        await ann.slash("roll", what="d6 # @everyone")
        for message in group.channel.history():
            assert not (message.mention_everyone or message.role_mentions)
            assert {user.id for user in message.mentions} <= {ann.user.id}
            assert not re.search(r"@(everyone|here)|<@[&\d]", text(message))
        assert group.story()[0] == "@\u200beveryone plays Ada."
        assert any(each.startswith("**Waiting for \\*\\*@\u200bhere") for each in group.story())
