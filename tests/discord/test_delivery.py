"""The channel follows the story, in order and once, whatever Discord does."""

import pytest

from astragal.table import Act, outbox
from tests.discord.group import REST, text
from tests.toy_game import GAME

SENDING = "/channels/*/messages"


def words(group, channel=None):
    return [each.splitlines()[-1] for each in group.story(channel)]


async def test_the_table_plays_on_through_an_outage_and_the_channel_catches_up(
    playing, monkeypatch
):
    monkeypatch.setattr(outbox, "BATCH", 3)
    async with playing(GAME) as group:
        ben = group.on_the_web("Ben", "bo")
        await ben.say("Before")
        group.env.inject_error("*", "*", status=503, times=None)
        group.rolls(3)
        await ben.act("climb")
        group.rolls()
        for number in range(5):
            await ben.say(f"Line {number}")
        await ben.answer("burn")
        await ben.say("Last")
        await group.env.advance_time(REST)
        assert words(group)[1:] == ["Before"] and group["bo"].oil == 2

        group.env.backend.faults.clear()
        await group.env.advance_time(REST)
        lines = [f"Line {number}" for number in range(5)]
        assert words(group)[1:] == ["Before", *lines, "**Win** · Bo reaches 5.", "Last"]


async def test_what_happened_while_the_bot_was_off_is_sent_when_it_starts(playing):
    async with playing(GAME) as group:
        await group.gm.say("One")

        async def meanwhile():
            group.table.act(group.gm.seat, Act("say", inputs={"text": "Two"}))

        await group.restart(meanwhile)
        assert words(group) == ["One", "Two"]


@pytest.mark.parametrize("then", ["waits", "restarts"])
async def test_a_message_whose_answer_was_lost_is_not_sent_twice(playing, then):
    async with playing(GAME) as group:
        await group.gm.say("Again")
        request = group.bot.http.request

        async def losing_the_answer(route, **more):
            await request(route, **more)
            group.bot.http.request = request
            raise TimeoutError

        group.bot.http.request = losing_the_answer
        again = await group.gm.say("Again")
        await group.gm.post("/revise", action=again, text="Once more")
        await group.gm.say("Next")
        assert words(group) == ["Again", "Again"]
        await (group.restart() if then == "restarts" else group.env.advance_time(REST))
        assert words(group) == ["Again", "Once more", "Next"]


async def test_a_429_that_the_library_gives_up_on_loses_nothing(playing):
    async with playing(GAME) as group:
        group.env.inject_error("POST", SENDING, status=429)
        await group.gm.say("One")
        await group.gm.say("Two")
        tries = [r for r in group.env.http_requests if r.path.endswith("/messages")]
        assert words(group) == [] and len(tries) == 1
        await group.env.advance_time(REST)
        assert words(group) == ["One", "Two"]


async def test_a_line_that_discord_filters_holds_up_no_other(playing):
    async with playing(GAME) as group:
        group.env.inject_error("POST", SENDING, status=400, code=240000)
        await group.gm.say("A link")
        await group.gm.say("Two")
        assert "would not take this line" in words(group)[0] and words(group)[1:] == ["Two"]


async def test_edits_hiding_undo_and_striking_reach_the_channel(playing):
    async with playing(GAME) as group:
        ben = group.on_the_web("Ben", "bo")
        first, second = await ben.say("Frist"), await ben.say("Rude")
        await ben.post("/revise", action=first, text="First")
        await group.gm.post("/hide", action=second)
        assert group.story()[1:] == ["**Ben** · *edited*\nFirst", "**Ben** · *hidden by staff*"]

        lamp = await ben.act("hang")
        await group.gm.post("/undo", action=lamp)
        assert group.story()[3].startswith("~~**Bo · Hang a lamp**~~ · *Ben · undone*")
        await group.gm.post("/undo", action=group.gm.view().story[-1].id)
        assert group.story()[3].startswith("**Bo · Hang a lamp** · *Ben*")

        await ben.say("Too far")
        await group.gm.post("/undo", action=await ben.say("Much too far"))
        await group.gm.post("/rewind", action=first, strike="1")
        assert "too far" not in "".join(group.story()).lower() and "A lamp" not in "".join(
            group.story()
        )
        assert len(group.story()) == len(ben.view().story) - 1  # all but the opening


async def test_undo_takes_away_an_open_question(playing):
    async with playing(GAME) as group:
        ben = group.on_the_web("Ben", "bo")
        group.rolls(3)
        climb = await ben.act("climb")
        group.rolls()
        assert "Waiting" in group.story()[-1]
        await group.gm.post("/undo", action=climb)
        assert "Waiting" not in "".join(group.story())


async def test_a_roll_that_goes_on_moves_below_later_talk(playing):
    async with playing(GAME) as group:
        ben = group.on_the_web("Ben", "bo")
        group.rolls(3)
        await ben.act("climb")
        group.rolls()
        await group.gm.say("Take your time")
        await ben.answer()
        assert words(group)[1:] == ["Take your time", "**Lose** · Bo reaches 3."]


async def test_what_a_moderator_deleted_stays_deleted(playing):
    async with playing(GAME) as group:
        said = await group.gm.say("One")
        group.env.backend.delete_message(group.channel.id, group.channel.last_message.id)
        await group.gm.post("/revise", action=said, text="One, again")
        await group.gm.say("Two")
        assert words(group) == ["Two"]


async def test_a_thread_carries_its_scene_even_once_archived(playing):
    async with playing(GAME) as group:
        ann, thread = await group.in_discord("Ann", "ada"), group.thread("shore")
        form = {"in.name": "The shore", "many.cast": "bo"}
        await group.in_discord("Ben", "bo")
        opened = await group.gm.post("/act", action="new_scene", **form)
        scene = opened.headers["HX-Redirect"].partition("=")[2]
        await group.host.slash("connect", thread, code=group.gm.code("scene", scene))
        await ann.slash("do", thread, action="Join the scene")
        await ann.press("Join the scene")
        await ann.slash("post", thread, text="On the shore")
        await ann.slash("post", text="In the tower")
        assert words(group, thread) == ["Ada joins the scene.", "On the shore"]
        assert words(group)[-1] == "In the tower" and "On the shore" not in words(group)

        group.env.inject_error("PATCH", f"{SENDING}/*", status=400, code=50083)
        await group.gm.post("/hide", action=group.gm.view(scene).story[-1].id)
        assert "hidden by staff" in words(group, thread)[-1]
        assert any(r.json == {"archived": False} for r in group.env.http_requests)


async def test_a_deleted_channel_is_unlinked(playing):
    async with playing(GAME) as group:
        assert "#table" in group.gm.get("/discord").text
        group.env.inject_error("POST", SENDING, status=404, code=10003)
        await group.gm.say("Anyone?")
        assert "#table" not in group.gm.get("/discord").text


async def test_an_over_long_result(playing):
    async with playing(GAME) as group:
        sentences = [f"Sentence *number {n}* of a long post 🎲." for n in range(400)]
        post = await group.gm.say(" ".join(sentences)[:16_000].rpartition(" Sentence")[0])
        parts = group.story()
        assert len(parts) > 3 and all(part.count("*") % 2 == 0 for part in parts)
        assert " ".join(" ".join(parts).split()[1:]) == group.gm.view().story[-1].lines[0].text
        await group.gm.post("/revise", action=post, text="Short")
        assert words(group) == ["Short"]

        group.rolls(*[6] * 10_000)
        said = await group.host.slash("roll", what="10000d6", private=True)
        assert said.startswith("**60000**") and said.endswith("…")
        group.rolls(*[6] * 10_000)
        await group.host.slash("roll", what="10000d6")
        assert "and 9,940 more **60000**" in text(group.channel.last_message)
        assert "average 350.00" in await group.host.slash("odds", what="100d6")
