"""The bot, and keeping it connected. Whatever becomes of it, the table plays on."""

import asyncio
import logging
import sys
from itertools import count

import discord
from discord import app_commands

from astragal.analysis.share import Share
from astragal.discord.commands import COMMANDS, NEEDED
from astragal.discord.courier import UNREACHABLE, Courier
from astragal.discord.presses import pressed
from astragal.discord.replying import Interaction
from astragal.discord.starting import TOKEN
from astragal.discord.threads import Threads
from astragal.table.hosting import Hosting

FIRST_WAIT, LONGEST_WAIT = 5, 300
BAD_TOKEN = 4004
PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)

# It would otherwise warn that it cannot play sound.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class Bot(discord.Client):
    courier: Courier

    def __init__(self, hosting: Hosting) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.hosting, self.reckoner, self.threads = hosting, hosting.reckoner, Threads(8)
        self.share = Share(hosting.workers, each=2)
        # Installed by a user and not in their server, it could not post the story.
        installs = app_commands.AppInstallationType(guild=True, user=False)
        self.tree = app_commands.CommandTree(self, allowed_installs=installs)
        for command in COMMANDS:
            self.tree.add_command(command)

    async def setup_hook(self) -> None:
        self.courier = Courier(self, self.hosting.table)
        await self.tree.sync()

    async def on_ready(self) -> None:
        assert self.application_id
        needed = discord.Permissions(**dict.fromkeys(NEEDED, True))
        link = discord.utils.oauth_url(self.application_id, permissions=needed)
        if self.hosting.trouble or not self.hosting.install:
            print(
                f"The Discord bot is online. To add it to a server, open:\n\n  {link}\n", flush=True
            )
        self.hosting.install, self.hosting.trouble = link, ""
        await self.courier.catch_up()

    async def on_resumed(self) -> None:
        await self.courier.catch_up()

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type in PRESSES:
            await pressed(interaction)

    async def close(self) -> None:
        if hasattr(self, "courier"):
            await self.courier.stop()
        self.threads.close()
        await super().close()


async def run(token: str, hosting: Hosting) -> None:
    """discord.py reconnects by itself, but only once it has connected."""
    for failures in count():
        try:
            async with Bot(hosting) as bot:
                await bot.start(token)
        except Exception as error:
            if isinstance(error, discord.LoginFailure) or (
                isinstance(error, discord.ConnectionClosed) and error.code == BAD_TOKEN
            ):
                fix = f"reset it on your app’s Bot page, set {TOKEN} to it, and start again"
                return _report(hosting, f"Discord does not accept the bot’s token; {fix}.")
            if not isinstance(error, UNREACHABLE) and not hosting.trouble:
                logging.getLogger(__name__).exception("The Discord bot stopped")
        _report(hosting, "Discord cannot be reached; the table plays on, and the bot keeps trying.")
        await asyncio.sleep(min(FIRST_WAIT * 2 ** min(failures, 10), LONGEST_WAIT))
    return None


def _report(hosting: Hosting, trouble: str) -> None:
    if trouble != hosting.trouble:
        print(trouble, file=sys.stderr, flush=True)
    hosting.trouble = trouble
