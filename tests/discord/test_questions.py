"""Who can answer, how often and for how long, in every shape."""

from datetime import UTC, datetime, timedelta
from threading import Barrier
from typing import Annotated

from astragal.rules import Choice, Choices, HowMany, OneOf, Option, SomeOf, action, question
from astragal.table import Table
from tests.discord.group import Member, controls, labels, options, text
from tests.toy_game import GAME
from tests.toy_game.sheet import Keeper
from tests.toy_game.table import with_actions

BOATS = {f"boat-{n}-{'x' * 120}": f"Boat {n}, {'long ' * 30}" for n in range(1, 61)}


def boats():
    return [Option(key, label, label.partition(",")[0]) for key, label in BOATS.items()]


@question
def which_boat(ctx, me):
    return OneOf(me, "Which boat?", boats())


@question
def which_boats(ctx, me):
    return SomeOf(me, "Which boats?", boats(), most=3)


@question
def how_far(ctx, me):
    return HowMany(me, "How far?", 0, 500, 7)


@action("Signal")
def signal(
    ctx,
    me: Keeper,
    *,
    first: Annotated[str, Choice("First", BOATS)],
    more: Annotated[tuple[str, ...], Choices("More", BOATS)] = (),
):
    ctx.tell(" and ".join(BOATS[key].partition(",")[0] for key in (first, *more)))
    ctx.tell(f"Then {which_boat(ctx, me)}.")
    ctx.tell(f"Then {' and '.join(which_boats(ctx, me))}, at {how_far(ctx, me)} miles.")


async def climbing(group):
    """Ann has rolled a 3, and is asked whether to push on."""
    ann = await group.in_discord("Ann", "ada")
    await ann.slash("do", action="climb")
    group.rolls(3)
    await ann.press("Roll")
    group.rolls()
    return ann


async def test_the_channel_pings_the_asked_player_and_shows_no_options(playing):
    async with playing(GAME) as group:
        await group.in_discord("Ben", "bo")
        ann, prompt = await climbing(group), group.channel.last_message
        assert [user.id for user in prompt.mentions] == [ann.user.id]
        assert (text(prompt), labels(prompt)) == ("**Waiting for Ada:** Push on?", ["Answer"])
        assert ann.shown.ephemeral and labels(ann.shown)[:2] == ["Burn 1 Oil for +2", "Rest"]
        assert "**Burn 1 Oil for +2** · *best*" in ann.said and "Oil 3 → 2" in ann.said
        await ann.press("Burn")
        assert "Waiting" not in "".join(group.story())


async def test_a_press_by_the_wrong_user_changes_nothing(playing):
    async with playing(GAME) as group:
        ben, stranger = await group.in_discord("Ben", "bo"), Member(group, "Sam")
        await climbing(group)
        before, prompt = group.story(), group.channel.last_message
        assert "That question is for Ada" in await ben.press("Answer", prompt)
        assert "no seat" in await stranger.press("Answer", prompt)
        assert ben.shown.ephemeral and stranger.shown.ephemeral and not controls(ben.shown)
        assert group.story() == before and len(group.gm.view().questions) == 1

        await group.host.press("Answer", prompt)
        await group.host.press("Rest")
        assert "The GM answers for Ada." in group.story()[-1]


def press_again(group):
    """Discord sends a press for each tap, whatever has become of the message since."""
    backend, emit = group.env.backend, group.env.backend.emit

    def doubled(event, payload, *rest, **more):
        emit(event, payload, *rest, **more)
        if event == "INTERACTION_CREATE":
            backend.emit = emit
            first = backend.interactions[int(payload["id"])]
            second = backend.new_interaction(
                first.type, first.channel_id, first.user_id, first.guild_id
            )
            second.source_message_id = first.source_message_id
            emit(event, payload | {"id": str(second.id), "token": second.token})

    backend.emit = doubled


async def test_a_double_press_acts_once(playing, monkeypatch):
    async with playing(GAME) as group:
        ann = await group.in_discord("Ann", "ada")
        await ann.slash("do", action="climb")
        act, together = Table.act, Barrier(2, timeout=20)

        def at_the_same_time(*arguments):
            together.wait()
            return act(*arguments)

        monkeypatch.setattr(Table, "act", at_the_same_time)
        group.always_rolls(3)
        press_again(group)
        await ann.press("Roll")
        assert (group["ada"].steps, len(group.gm.view().questions)) == (1, 1)
        press_again(group)
        await ann.press("Burn")
        assert (group["ada"].steps, group["ada"].oil) == (1, 2)
        assert sum("Climb" in each for each in group.story()) == 1


async def test_a_question_that_was_answered_elsewhere_says_so(playing):
    async with playing(GAME) as group:
        ann = await climbing(group)
        asked = group.gm.view().questions[0]
        await group.gm.post("/answer", question=asked.id, answer="rest")
        assert "not open" in await ann.press("Burn")
        assert group["ada"].oil == 3


async def test_an_option_that_has_been_spent_is_asked_again(playing):
    async with playing(GAME) as group:
        ann = await climbing(group)
        group.set("ada", oil=0)
        await ann.press("Burn")
        assert labels(ann.shown)[0] == "Rest" and len(group.gm.view().questions) == 1


async def test_buttons_work_after_a_restart_days_later(playing):
    async with playing(GAME) as group:
        ben = await group.in_discord("Ben", "bo")
        await ben.slash("do", action="hang")
        ann, before = await climbing(group), group.story()
        await group.restart()
        await group.env.advance_time(5 * 24 * 3600)
        assert group.story() == before

        await ann.open_question()
        await ann.press("Burn")
        assert "Ada reaches 5." in group.story()[-1] and "Waiting" not in "".join(group.story())
        await ben.press("Hang a lamp")
        assert "A lamp is hung." in group.story()[-1]


async def test_every_shape_of_question(playing):
    async with playing(GAME) as group:
        ann = await group.in_discord("Ann", "ada")
        await group.in_discord("Ben", "bo")
        await ann.slash("do", action="pack")
        group.rolls(1, 6, 3)
        await ann.press("Pack a parcel")
        group.rolls()
        assert [option[0] for option in options(ann.shown)] == ["1", "3"]
        await ann.pick("1", "3")
        await ann.press("Pick 2 dice")
        await ann.pick("Rope", "Tea", "Glass")
        assert "pick from 1 to 2" in await ann.press("Done")
        await ann.pick("Rope", "Glass")
        await ann.press("Done")
        await ann.press("Bo")
        await ann.press("2")
        assert "is empty" in await ann.type("Type your answer", " ")
        await ann.type("Type your answer", "For *you*")
        for words in "Trims 2.", "Packs rope and glass.", "Bo gets “For \\*you\\*”.":
            assert words in group.story()[-1]
        assert (group["ada"].oil, group["bo"].oil) == (1, 5)


async def test_more_than_25_options(playing):
    async with playing(with_actions(signal)) as group:
        ann = await group.in_discord("Ann", "ada")
        assert len(await ann.suggested("do", "with", action="signal")) == 25
        (first,) = (await ann.suggested("do", "with", "first 59", action="signal")).values()
        await ann.slash("do", action="signal", **{"with": first})
        await ann.pick("Boat 2,", "More…")
        await ann.pick("Boat 30,", "Boat 31,", "Earlier…")
        await ann.press("Signal")

        seen = options(ann.shown)
        while "More…" in options(ann.shown):
            await ann.pick("More…")
            seen += options(ann.shown)
        assert len({label for label in seen if label.startswith("Boat")}) == 60
        await ann.pick("Boat 60,")
        await ann.pick("Boat 1,", "More…")
        await ann.pick("Boat 40,")
        await ann.press("Done")
        assert "from 0 to 500" in await ann.type("Type a number", "501")
        await ann.type("Type a number", "300")
        assert group.story()[-1].splitlines()[1:] == [
            "Boat 59 and Boat 2 and Boat 30 and Boat 31",
            "Then Boat 60.",
            "Then Boat 1 and Boat 40, at 300 miles.",
        ]


async def test_sealed_answers_stay_out_of_the_channel_until_the_last(playing):
    async with playing(GAME) as group:
        ann, ben = await group.in_discord("Ann", "ada"), group.on_the_web("Ben", "bo")
        await group.gm.act("fill")
        await ann.slash("waiting")
        await ann.press("Answer 1")
        await ann.press("3")
        assert "3" not in "".join(group.story()) and "Waiting for Bo" in group.story()[-1]
        await ben.answer(1)
        assert "The bids are 3, 1." in group.story()[-1]


async def test_a_web_player_can_ask_to_be_pinged(playing):
    async with playing(GAME) as group:
        ben, in_discord = group.on_the_web("Ben", "bo"), Member(group, "ben99")
        assert "as **Ben**" in await in_discord.slash("connect", code=ben.code("me").lower())
        group.rolls(3)
        await ben.act("climb")
        assert [user.id for user in group.channel.last_message.mentions] == [in_discord.user.id]
        group.rolls()
        await ben.post("/discord/notify", pings="false")
        assert "Waiting for Bo" in group.story()[-1] and not group.channel.last_message.mentions


async def test_an_overdue_question_with_no_default_pings_the_gm(playing):
    async with playing(with_actions(signal)) as group:
        ann = await group.in_discord("Ann", "ada")
        group.set("settings", answer_hours=1)
        await group.gm.act("signal", "ada", first=next(iter(BOATS)))
        assert [user.id for user in group.channel.last_message.mentions] == [ann.user.id]
        assert "Due <t:" in group.story()[-1]
        group.table.clock = lambda: datetime.now(UTC) + timedelta(hours=2)
        group.table.expire()
        await group.env.settle()
        assert group.host.user.id in [user.id for user in group.channel.last_message.mentions]
        assert ["Overdue" in each for each in group.story() if "Waiting" in each] == [True]


async def test_a_standing_answer(playing):
    async with playing(GAME) as group:
        ann = await climbing(group)
        await ann.press("Always")
        await ann.slash("do", action="climb")
        group.rolls(2)
        assert "Lose" in await ann.press("Roll")


async def test_real_dice(playing):
    async with playing(GAME) as group:
        ann = await group.in_discord("Ann", "ada")
        assert "rolls on screen" in await ann.slash("do", action="kindle", dice="5")
        await ann.slash("do", action="kindle")
        assert "Real dice" not in labels(ann.shown)

        group.set("settings", real_dice=True)
        await ann.slash("do", action="kindle")
        assert "Roll 1d6" in await ann.press("Real dice")
        assert "So far: 6." in await ann.type("Type", "6")
        assert "cannot show 9" in await ann.type("Type", "9")
        await ann.type("Type", "5")
        card = group.gm.view().story[-1]
        assert (card.outcome, card.real_dice) == ("win", True) and "real dice" in group.story()[-1]

        await group.gm.act("gust")
        await ann.slash("waiting")
        await ann.press("Answer 1")
        await ann.press("Real dice: off")
        await ann.press("Hold on")
        await ann.type("Type", "2")
        assert group["ada"].oil == 2

        await ann.slash("do", action="climb", dice="4")
        assert "Ada rolls 4." in ann.said
