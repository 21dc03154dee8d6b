"""Discord gives 3 seconds to acknowledge. Here the database takes longer than any deadline: it
does not answer until Discord has been answered."""

import asyncio
import threading
from contextlib import contextmanager
from types import SimpleNamespace

from astragal.discord import commands, replying
from astragal.discord.pages import Entry, Page, WithOdds
from astragal.discord.threads import Threads
from astragal.table import Database
from tests.discord.group import controls
from tests.toy_game import GAME

GIVEN = {
    "roll": {"what": "x"},
    "odds": {"what": "d4"},
    "connect": {"code": "ABCD"},
    "post": {"text": "Hello"},
}


@contextmanager
def slow_database(group, monkeypatch):
    """Also fails any use of it on the bot's loop, which would hold up every other player."""
    backend, loop, late = group.env.backend, threading.current_thread(), []

    def guard(opening):
        def open_late(*given, **more):
            if threading.current_thread() is loop:
                late.append("on the loop")
            for _ in range(300):
                if all(each.responded for each in list(backend.interactions.values())):
                    return opening(*given, **more)
                threading.Event().wait(0.01)
            late.append("not acknowledged within 3 seconds")
            return opening(*given, **more)

        return open_late

    with monkeypatch.context() as patch:
        for name in "reading", "writing":
            patch.setattr(Database, name, guard(getattr(Database, name)))
        yield
    assert late == []


async def test_every_command_and_press_is_acknowledged_before_the_database_is_needed(
    playing, monkeypatch
):
    async with playing(GAME) as group:
        ann = await group.in_discord("Ann", "ada")
        message = await ann.actor.send(group.channel, "Words")
        with slow_database(group, monkeypatch):
            for command in commands.COMMANDS:
                if command is commands.add_to_story:
                    added = await ann.actor.context_menu(group.channel, command.name, message)
                    assert added.response
                else:
                    await ann.slash(command.name, **GIVEN.get(command.name, {}))
            await ann.press(
                "Carry on", next(m for m in group.channel.history() if len(controls(m)) == 4)
            )
            assert (await ann.actor.slash(group.channel, "post")).modal
            await ann.slash("sheet")
            await ann.pick("Oil")
            await ann.type("Value", "2")
            await ann.press("Correct")
        assert group["ada"].oil == 2


async def test_nothing_is_rolled_if_the_acknowledgement_was_too_late(playing):
    async with playing(GAME) as group:
        ann = await group.in_discord("Ann", "ada")
        await ann.slash("do", action="hang")
        group.env.inject_error("POST", "/interactions/*", status=404, code=10062)
        await ann.actor.click(ann.shown, label="Hang a lamp")
        assert "A lamp" not in "".join(group.story())


def outside_simcord(**client):
    """Its clock stands still while the bot is at work, so a time limit would never be reached."""
    user, bot = SimpleNamespace(id=1, display_name="Ann"), SimpleNamespace(hosting=None, **client)
    return SimpleNamespace(id=2, user=user, channel=None, channel_id=3, message=None, client=bot)


async def test_suggestions_that_would_be_late_are_given_up(monkeypatch):
    assert replying.SUGGEST_WITHIN < 3
    monkeypatch.setattr(replying, "SUGGEST_WITHIN", 0.01)
    unlocked = threading.Event()

    def behind_a_lock(_):
        unlocked.wait(5)
        return [Entry("late", "Late")]

    assert await replying.suggest(outside_simcord(threads=Threads(1)), behind_a_lock) == []
    unlocked.set()


async def test_a_form_does_not_wait_for_odds_that_never_come(monkeypatch):
    monkeypatch.setattr(replying, "ODDS_WITHIN", 0.01)
    stuck = SimpleNamespace(fill=lambda _: asyncio.Future())
    reply = replying.Replying(outside_simcord(threads=Threads(1), reckoner=stuck))
    drawing = reply.worked_out(lambda _: WithOdds(lambda: Page("No odds")))
    assert await asyncio.wait_for(drawing, 20) == Page("No odds")
