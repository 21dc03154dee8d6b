"""`--discord`, and the library's own HTTP client against a stand-in on this computer."""

import asyncio
import json
import subprocess
import sys
import time
from contextlib import asynccontextmanager
from threading import Event

import discord
import pytest
from aiohttp import web
from starlette.testclient import TestClient
from yarl import URL

from astragal.discord import bot, starting
from astragal.errors import Refusal
from astragal.table import Act, Database, Table
from astragal.table.links import Caller, Links
from astragal.web.app import create_app
from tests.discord.group import Group
from tests.toy_game import GAME

USER = {"id": "1", "username": "Astragal", "discriminator": "0", "avatar": None}
APP = {"id": "1", "name": "", "description": "", "icon": None, "owner": USER, "verify_key": ""}
APP |= {"bot_public": False, "bot_require_code_grant": False}
LOGGING_IN = {"/users/@me": USER, "/oauth2/applications/@me": APP}
READY = {"user": USER, "guilds": [], "session_id": "1", "resume_gateway_url": "ws://127.0.0.1"}
MESSAGE = {"author": USER, "type": 0, "content": ""}


@pytest.mark.parametrize(
    ("token", "says"), [("", "set ASTRAGAL_DISCORD_TOKEN"), ("my token\nis", "more than a token")]
)
def test_the_flag_needs_a_token(monkeypatch, token, says):
    monkeypatch.setenv(starting.TOKEN, token)
    with pytest.raises(Refusal, match=says):
        starting.bot_from_environment()


def test_without_the_extra_the_flag_says_what_to_install_and_the_rest_works():
    code = (
        "import sys; sys.modules['discord'] = None; import astragal.web.server, astragal.cli;"
        "sys.exit(astragal.cli.main())"
    )
    command = [sys.executable, "-c", code, "serve", "--discord"]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (ran.returncode, ran.stdout) == (2, "") and ".[discord]" in ran.stderr


def test_the_bot_runs_for_as_long_as_the_server_does(tmp_path):
    started, stopped = Event(), Event()

    async def beside(hosting):
        started.set()
        try:
            await asyncio.Future()
        finally:
            stopped.set()

    with TestClient(create_app(Table(Database(tmp_path / "db")), bot=beside)):
        assert started.wait(20) and not stopped.is_set()
    assert stopped.is_set()


def test_the_page_offers_discord_only_while_the_bot_runs(tmp_path):
    group = Group(tmp_path / "db", GAME)
    assert "Discord" in group.gm.get("/options").text
    group.client.app.state.hosting = None
    assert "Discord" not in group.gm.get("/options").text
    assert "--discord" in group.gm.get("/discord").text


def answer(body, status=200, **headers):
    headers |= {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


@asynccontextmanager
async def standing_in(monkeypatch, handler):
    runner = web.ServerRunner(web.Server(handler))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{runner.addresses[0][1]}")
    gateway = URL(f"ws://127.0.0.1:{runner.addresses[0][1]}/gateway")
    monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
    yield
    await runner.cleanup()


async def test_it_keeps_trying_until_discord_answers_and_names_a_bad_token(
    tmp_path, monkeypatch, capsys
):
    statuses = [503, 503, 401]

    async def handler(request):
        return answer({"message": "No"}, statuses.pop(0))

    monkeypatch.setattr(bot, "FIRST_WAIT", 0)
    group = Group(tmp_path / "db", GAME)
    async with standing_in(monkeypatch, handler):
        await bot.run("sesame", group.hosting)
    unreachable, refused = capsys.readouterr().err.splitlines()
    assert "the table plays on" in unreachable and "does not accept" in refused
    assert "sesame" not in refused and "does not accept" in group.gm.get("/discord").text


async def test_it_connects_with_no_privileged_intent_and_waits_out_a_429(
    tmp_path, monkeypatch, capsys
):
    group, done = Group(tmp_path / "db", GAME), asyncio.Event()
    identified, tries = {}, []

    async def gateway(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 45_000}})
        async for message in socket:
            if (sent := message.json())["op"] == 2:
                identified.update(sent["d"])
                await socket.send_json({"op": 0, "t": "READY", "s": 1, "d": READY})
        return socket

    async def handler(request):
        if request.path.startswith("/gateway"):
            return await gateway(request)
        if not request.path.endswith("/messages"):
            return answer(LOGGING_IN.get(request.path, []))
        body = await request.json()
        word = body["embeds"][0]["description"].split()[-1]
        tries.append((word, body["nonce"], time.monotonic()))
        if len(tries) == 1:
            return answer({"message": "Slow down", "retry_after": 0.2, "global": False}, 429)
        if len(tries) == 3:
            done.set()
        return answer(MESSAGE | {"id": str(100 + len(tries)), "channel_id": "5"})

    links = Links(group.table)
    links.spend(links.code(group.gm.seat, ""), Caller("7", "5", "table", "100"))
    for words in "One", "Two":
        group.table.act(group.gm.seat, Act("say", inputs={"text": words}))
    listeners = list(group.table.listeners)
    async with standing_in(monkeypatch, handler):
        running = asyncio.create_task(bot.run("sesame", group.hosting))
        await asyncio.wait_for(done.wait(), 60)
        running.cancel()
        await asyncio.gather(running, return_exceptions=True)

    assert identified["intents"] == 1  # GUILDS alone
    said, nonces, times = zip(*tries, strict=True)
    assert said == ("One", "One", "Two") and nonces[0] == nonces[1] != nonces[2]
    assert times[1] - times[0] >= 0.19
    assert "oauth2/authorize?client_id=1" in capsys.readouterr().out
    assert running.cancelled() and group.table.listeners == listeners
