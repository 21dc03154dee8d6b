"""A table, its web pages and the real bot, with simcord standing in for Discord."""

import re
from contextlib import asynccontextmanager
from types import SimpleNamespace

import discord
import simcord
from starlette.testclient import TestClient

from astragal.dice.sources import GivenDice
from astragal.discord.bot import Bot
from astragal.rules.game import find_game
from astragal.table import Act, Database, Lobby, Table
from astragal.table.reckoning import never
from astragal.web.app import create_app
from astragal.web.doors import Doors

REST = 600
ORIGIN = "http://table.test"


def text(message):
    return "\n".join(embed.description for embed in message.embeds)


def controls(message):
    rows = [row if isinstance(row, dict) else row.to_dict() for row in message.components]
    return [control for row in rows for control in row["components"]]


def labels(message):
    return [control["label"] for control in controls(message) if "label" in control]


def options(message):
    return [option["label"] for menu in controls(message) for option in menu.get("options", ())]


class Browser:
    """A seat on the web."""

    def __init__(self, group, seat, key):
        self.group, self.seat = group, seat
        self.headers = {"Cookie": f"astragal_seat_{seat.id}={key}"}

    def get(self, path="", **query):
        url = f"/seat/{self.seat.id}{path}"
        return self.group.client.get(url, params=query, headers=self.headers)

    def send(self, path, **form):
        return self.group.client.post(
            f"/seat/{self.seat.id}{path}", data=form, headers=self.headers
        )

    async def post(self, path, **form):
        response = self.send(path, **form)
        assert response.is_success, response.text
        await self.group.env.settle()
        return response

    async def act(self, action, actor="", scene="", **inputs):
        form = {f"in.{name}": value for name, value in inputs.items()}
        await self.post("/act", action=action, actor=actor, scene=scene, **form)
        return next((card.id for card in self.view(scene or None).story[::-1]), None)

    async def say(self, words):
        return await self.act("say", text=words)

    async def answer(self, answer=None):
        question = next(q for q in self.view().questions if q.mine)
        given = {"default": "1"} if answer is None else {"answer": answer}
        await self.post("/answer", question=question.id, **given)

    def code(self, use, scene=""):
        page = self.send("/discord/code", use=use, scene=scene).text
        return re.search(r'class="code">([\w-]+)<', page)[1]

    def view(self, scene=None):
        return self.group.table.view(self.seat, scene, cards=500, buttons=False, reckon=never)


class Member:
    """Someone in Discord. `shown` is the private message that they are looking at."""

    def __init__(self, group, name):
        self.group, self.user = group, group.env.create_user(name)
        self.actor, self.shown, self.last = group.guild.add_member(self.user), None, None

    def _saw(self, result):
        assert result.acknowledged
        self.last, self.shown = result, result.response or self.shown
        return self.said

    @property
    def said(self):
        return "\n".join(map(text, filter(None, [self.last.response, *self.last.followups])))

    async def slash(self, command, where=None, /, **given):
        return self._saw(await self.actor.slash(where or self.group.channel, command, **given))

    async def suggested(self, command, option, typed="", /, **given):
        found = await self.actor.autocomplete(self.group.channel, command, option, typed, **given)
        return {choice["name"]: choice["value"] for choice in found}

    def _at(self, message):
        """It as it is now, and who can press on it there."""
        backend = self.group.env.backend
        channel = message.channel.id if isinstance(message, discord.Message) else message.channel_id
        private = backend.get_channel(channel).guild_id is None
        return self.user if private else self.actor

    async def press(self, label, message=None):
        message = message or self.shown
        found = [each for each in labels(message) if each.startswith(label)]
        assert found, (label, labels(message), text(message))
        result = await self._at(message).click(message, label=label if label in found else found[0])
        return result if result.modal else self._saw(result)

    async def type(self, label, words):
        box = await self.press(label)
        return self._saw(await self._at(self.shown).submit_modal(box, {"text": words}))

    async def pick(self, *wanted):
        """In the first menu that has them all."""
        for menu in controls(self.shown):
            listed = [(each["label"], each["value"]) for each in menu.get("options", ())]
            values = []
            for label in wanted:
                values += [v for its, v in listed if its.startswith(label) and v not in values][:1]
            if listed and len(values) == len(wanted) <= menu["max_values"]:
                actor = self._at(self.shown)
                return self._saw(
                    await actor.select(self.shown, values, custom_id=menu["custom_id"])
                )
        raise AssertionError((wanted, options(self.shown)))

    async def open_question(self):
        return await self.press("Answer", self.group.channel.last_message)

    @property
    def direct(self):
        """All but the welcome."""
        return [m for m in self.user.dm_channel.history() if "will come here" not in text(m)]


class Group:
    def __init__(self, path, game):
        self.path, self.game = path, find_game(game) if isinstance(game, str) else game
        self.start()
        self.gm = Browser(self, *Lobby(self.table).try_it(self.game.id))

    def start(self):
        self.table = Table(Database(self.path), GivenDice(()), find_game=lambda _: self.game)
        app = create_app(self.table, Doors([ORIGIN]), bot=object())
        self.client, self.hosting = TestClient(app, follow_redirects=False), app.state.hosting
        self.bot = Bot(self.hosting)

    async def stop(self):
        await self.bot.courier.stop()
        self.bot.threads.close()
        self.hosting.reckoner.close()
        self.table.database.close()

    async def restart(self, meanwhile=None):
        """Nothing but the database is kept."""
        await self.stop()
        self.start()
        if meanwhile:
            await meanwhile()
        await self.env.restart_bot(self.bot)

    def rolls(self, *faces):
        self.table.dice = GivenDice(faces)

    def always_rolls(self, face):
        self.table.dice = SimpleNamespace(face=lambda *_: face, finish=lambda: None)

    def set(self, id, **values):
        for field, value in values.items():
            self.table.act(self.gm.seat, Act("edit", id, {"field": field, "value": str(value)}))

    def on_the_web(self, name, character=None):
        return Browser(self, *Lobby(self.table).join(self.gm.view().invitation, name, character))

    async def in_discord(self, name, character=None):
        member = Member(self, name)
        await member.slash("join", **{"character": character} if character else {})
        member.seat = next(seat for seat in self.gm.view().seats if seat.name == name)
        return member

    def thread(self, name):
        self.env.backend.create_thread(self.channel.id, name, self.host.user.id)
        return self.channel.threads[-1]

    def story(self, channel=None):
        """What anyone in the channel can read."""
        return [
            text(m)
            for m in (channel or self.channel).history()
            if m.embeds and not m.flags.ephemeral
        ]

    def __getitem__(self, id):
        return self.gm.view().records[id]


def check_what_simcord_lets_pass(env):
    for request in env.http_requests:
        body = request.json if isinstance(request.json, dict) else {}
        data = body.get("data") or body
        if "embeds" in data or "content" in data:
            assert data["allowed_mentions"]["parse"] == [], request
            assert len(str(data.get("nonce", ""))) <= 25
        assert len(data.get("choices", ())) <= 25
        for choice in data.get("choices", ()):
            assert 0 < len(choice["name"]) <= 100 and len(choice["value"]) <= 100


@asynccontextmanager
async def playing(path, game, linked=True):
    group = Group(path, game)
    no_privileges = discord.Intents.default()
    async with simcord.run(group.bot, approved_intents=no_privileges, settle_timeout=40) as env:
        group.env, group.guild = env, env.create_guild()
        group.channel = group.guild.create_text_channel("table")
        group.host = Member(group, "Gil")
        try:
            if linked:
                await group.host.slash("connect", code=group.gm.code("campaign"))
            yield group
        finally:
            await group.stop()
        check_what_simcord_lets_pass(env)
