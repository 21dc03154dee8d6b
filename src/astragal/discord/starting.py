"""What `--discord` needs before anything starts. This module does not import discord.py."""

import os
from functools import partial
from importlib.util import find_spec

from astragal.errors import Refusal
from astragal.table.hosting import Beside

TOKEN = "ASTRAGAL_DISCORD_TOKEN"


def bot_from_environment() -> Beside:
    if find_spec("discord") is None:
        raise Refusal(
            '--discord needs discord.py; in Astragal’s folder, run pip install ".[discord]".'
        )
    # Taken out, so that no program that the server starts inherits it.
    token = os.environ.pop(TOKEN, "").strip().strip("\"'").removeprefix("Bot ")
    if not token:
        raise Refusal(f"--discord needs your bot’s token; set {TOKEN} to it, and start again.")
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise Refusal(f"{TOKEN} holds more than a token; copy it again from your app’s Bot page.")
    from astragal.discord.bot import run

    return partial(run, token)
