"""A secret goes only where its audience alone can see it, and a safety call names no one."""

import re

from sqlalchemy import select

from astragal.rules import OneOf, Option, action, only, question
from astragal.table import schema
from tests.discord.group import REST, Member, labels, text
from tests.toy_game import GAME
from tests.toy_game.sheet import Keeper
from tests.toy_game.table import with_actions


@question
def betray(ctx, me):
    ways = [Option("yes", "Betray them", True), Option("no", "Stay true", False)]
    return OneOf(me, "Will you betray them?", ways, "no", audience=only(me.id))


@action("Temptation", audience=only("ada"))
def tempt(ctx, me: Keeper):
    ctx.tell("Traitor." if betray(ctx, me) else "True.", audience=only(me.id))


def to_the_channel(group):
    return [r for r in group.env.http_requests if f"/channels/{group.channel.id}" in r.path]


def close_direct_messages(group, member):
    path = f"/channels/{member.user.dm_channel.id}/messages"
    group.env.inject_error("POST", path, status=403, code=50007, times=None)


async def test_each_audience_gets_its_own_lines_and_the_channel_none(playing):
    async with playing(GAME) as group:
        ann, ben = await group.in_discord("Ann", "ada"), await group.in_discord("Ben", "bo")
        await group.host.slash("notify", secrets=True)
        heard = {}
        for face, how in enumerate(("only", "all_but", "unheard"), 1):
            group.rolls(face)
            await group.gm.act("whisper", "ada", how=how)
        for name, member in {"ann": ann, "ben": ben, "gm": group.host}.items():
            heard[name] = re.findall(r"\[(\d)\] Psst", "".join(map(text, member.direct)))
        assert heard == {"ann": ["1", "3"], "ben": ["2"], "gm": ["1", "2"]}
        assert "Psst" not in str(to_the_channel(group))


async def test_a_secret_action_and_its_question_send_the_channel_nothing_at_all(playing):
    async with playing(with_actions(tempt)) as group:
        ann, ben = await group.in_discord("Ann", "ada"), await group.in_discord("Ben", "bo")
        before = to_the_channel(group)
        await group.gm.act("tempt", "ada")
        assert "Will you betray them?" in text(ann.direct[-1])
        assert "Nothing is waiting" in await ben.slash("waiting")
        await ann.press("Answer", ann.direct[-1])
        assert "Traitor." in await ann.press("Betray")
        await group.gm.post("/whisper", to=ann.seat.id, text="Well done")
        assert ["Traitor." in text(ann.direct[0]), "Well done" in text(ann.direct[1])] == [True] * 2
        assert to_the_channel(group) == before and ben.direct == []


async def test_closed_direct_messages(playing):
    async with playing(with_actions(tempt)) as group:
        ann, ben = Member(group, "Ann"), await group.in_discord("Ben", "bo")
        close_direct_messages(group, ann)
        assert "direct messages are closed" in await ann.slash("join", character="ada")
        seat = next(seat for seat in group.gm.view().seats if seat.name == "Ann")
        before = to_the_channel(group)
        await group.gm.post("/whisper", to=seat.id, text="The key is under the mat")
        await group.gm.act("tempt", "ada")
        assert to_the_channel(group) == before and ann.direct == []
        assert "mat" not in await ben.slash("sheet")

        said = await ann.slash("odds", what="d4")
        assert "under the mat" in said and "betray" in said
        assert not ann.last.response.ephemeral and "mat" not in text(ann.last.response)
        assert [each.ephemeral for each in ann.last.followups] == [True, True]
        await ann.press("Answer", ann.last.followups[-1])
        await ann.press("Stay true")
        assert "under the mat" not in await ann.slash("sheet")

        await group.gm.post("/whisper", to=seat.id, text="Open again?")
        group.env.backend.faults.clear()
        await group.env.advance_time(REST)
        assert "Open again?" in text(ann.direct[-1]) and "mat" not in str(
            list(map(text, ann.direct))
        )


async def test_a_sheet_and_suggestions_hold_only_what_the_seat_may_know(playing):
    async with playing(GAME) as group:
        ann = await group.in_discord("Ann", "ada")
        own, other = await ann.slash("sheet"), await ann.slash("sheet", of="Bo")
        assert "To leave" in own and "Dread" not in own and "Fate" not in own + other
        assert "To stay" not in other and "Dread **2**" in other
        assert "Cunning" not in await ann.slash("sheet", of="The Moth")
        assert ann.shown.ephemeral
        assert "Cunning **3**" in await group.host.slash("sheet", of="The Moth")
        assert "for each possible" in await ann.slash("do", action="outwit")

        assert "The Moth" in await ann.suggested("sheet", "of")
        group.set("moth", hidden=True)
        assert "The Moth" not in await ann.suggested("sheet", "of")
        assert list(await ann.suggested("do", "character")) == ["Ada"]


async def test_a_private_scene_goes_to_its_cast_and_not_to_its_thread(playing):
    async with playing(GAME) as group:
        ann, ben = await group.in_discord("Ann", "ada"), await group.in_discord("Ben", "bo")
        form = {"in.name": "The cellar", "in.private": "true", "many.cast": "ada"}
        opened = await group.gm.post("/act", action="new_scene", **form)
        scene, thread = opened.headers["HX-Redirect"].partition("=")[2], group.thread("cellar")
        said = await group.host.slash("connect", thread, code=group.gm.code("scene", scene))
        assert "by direct message" in said
        await ann.slash("post", thread, text="I lift the hatch")
        assert "I lift the hatch" in text(ann.direct[-1]) and "The cellar" in text(ann.direct[-1])
        assert "no such scene" in await ben.slash("sheet", thread)
        assert group.story(thread) == ben.direct == [] and "cellar" not in "".join(group.story())


async def test_a_prepared_scene_reaches_the_channel_when_it_is_revealed(playing):
    async with playing(GAME) as group:
        form = {"in.name": "The reef", "in.prepared": "true"}
        opened = await group.gm.post("/act", action="new_scene", **form)
        scene = opened.headers["HX-Redirect"].partition("=")[2]
        await group.gm.act("say", scene=scene, text="A wreck lies there")
        assert group.story() == []
        await group.gm.act("play_here", scene=scene)
        assert "The reef" in group.story()[0] and "A wreck lies there" in group.story()[1]


def rows_about(group, member):
    with group.table.database.reading() as db:
        rows = (row for table in schema.metadata.sorted_tables for row in db.execute(select(table)))
        return [
            row for row in rows if member.seat.id in str(row) or str(member.user.id) in str(row)
        ]


async def test_a_safety_call_is_anonymous(playing, caplog):
    async with playing(GAME) as group:
        ann, ben = await group.in_discord("Ann", "ada"), await group.in_discord("Ben", "bo")
        close_direct_messages(group, ann)
        await group.gm.post("/whisper", to=ann.seat.id, text="Kept for later")
        before = rows_about(group, ann)

        await ann.slash("safety")
        assert group.gm.view().scene.halted and ann.shown.ephemeral and not ann.last.followups
        banner = group.channel.last_message
        assert labels(banner) == ["Back up", "Skip past it", "Stop for now", "Carry on"]
        await ann.press("Skip past it", banner)
        await ann.slash("safety", veil="Drowning")
        assert ann.shown.ephemeral and not group.gm.view().scene.halted
        assert [each.splitlines()[-1] for each in group.story()[2:]] == [
            "Someone has halted play. No reason is owed.",
            "The choice is: skip past it.",
            "A veil: Drowning",
        ]
        public = [m for m in group.channel.history(viewer=ben.actor) if not m.flags.ephemeral][2:]
        assert not any(m.interaction_metadata or m.reference or "Ann" in text(m) for m in public)
        assert rows_about(group, ann) == before
        assert "Ann" not in caplog.text and str(ann.user.id) not in caplog.text


async def test_anyone_in_the_channel_can_halt_even_if_the_reply_is_lost(playing):
    async with playing(GAME) as group:
        group.env.inject_error("POST", "/interactions/*", status=404, code=10062)
        await Member(group, "Sam").actor.slash(group.channel, "safety")
        assert group.gm.view().scene.halted
