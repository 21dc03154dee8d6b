"""Every command and press is acknowledged first, and only then worked on.

Discord allows 3 seconds for that, and fixes there and then whether the reply is private.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING

import discord
from discord import app_commands

from astragal.discord.courier import UNREACHABLE
from astragal.discord.delivery import Stop
from astragal.discord.pages import LONGEST_OPTION, MOST_OPTIONS, Answer, Entry, Page, WithOdds, note
from astragal.discord.text import clip
from astragal.discord.visits import Visit
from astragal.errors import Refusal
from astragal.table.links import Caller

if TYPE_CHECKING:
    from astragal.discord.bot import Bot

    Interaction = discord.Interaction[Bot]
else:
    Interaction = discord.Interaction
Work = Callable[[Visit], Answer | None]

SUGGEST_WITHIN, ODDS_WITHIN = 2, 5
MOST_HANDED_OVER = 10
FAULT = "Astragal has hit a fault of its own; try again, and tell the host if it happens again."
log = logging.getLogger(__name__)


def visit_of(interaction: Interaction, campaign: str = "") -> Visit:
    user, channel = interaction.user, getattr(interaction.channel, "name", None) or "discord"
    caller = Caller(str(user.id), str(interaction.channel_id), channel, str(interaction.id))
    return Visit(interaction.client.hosting, caller, user.display_name, campaign)


class Replying:
    """A reply is private unless it is `public`. One to a press on a private message takes that
    message's place. After an `anonymous` one, nothing is done for the person in particular."""

    def __init__(
        self,
        interaction: Interaction,
        campaign: str = "",
        *,
        public: bool = False,
        anonymous: bool = False,
    ) -> None:
        self._interaction, self._bot = interaction, interaction.client
        self._public, self._anonymous = public, anonymous
        self._in_place = bool(interaction.message and interaction.message.flags.ephemeral)
        self.visit = visit_of(interaction, campaign)

    async def to(self, work: Work) -> None:
        """With no page from `work`, there is no reply: the story itself is the answer."""
        await self.once(lambda: self.worked_out(work))

    async def worked_out(self, work: Work) -> Page | None:
        answer = await self._bot.threads.run(work, self.visit)
        if not isinstance(answer, WithOdds):
            return answer
        with suppress(TimeoutError):
            await asyncio.wait_for(self._bot.reckoner.fill(answer.wanted), ODDS_WITHIN)
        return answer.draw()

    async def once(self, work: Callable[[], Awaitable[Page | None]]) -> None:
        interaction = self._interaction
        try:
            # Unless this arrives, the player is told that it failed and will try again. So
            # nothing is done, but for a safety call, which must not wait for a second try.
            with suppress(*UNREACHABLE if self._anonymous else ()):
                await interaction.response.defer(
                    ephemeral=not self._public, thinking=not self._in_place
                )
            try:
                page = await work()
            except Refusal as refusal:
                await self._refuse(str(refusal))
            except Exception:
                log.exception("A request from Discord failed")
                await self._refuse(FAULT)
            else:
                await self._show(page)
            if not self._anonymous and self._bot.courier.closed:
                await self._hand_over()
        except UNREACHABLE as error:
            # Its own words could hold the reply's token.
            log.warning("Discord did not take a reply: %s", type(error).__name__)

    async def _show(self, page: Page | None) -> None:
        if page is None:
            return await self._interaction.delete_original_response()
        first, *rest = page.parts()
        await self._interaction.edit_original_response(**first.message())
        for part in rest:
            await self._interaction.followup.send(**part.message(), ephemeral=not self._public)
        return None

    async def tell(self, page: Page) -> None:
        await self._interaction.followup.send(**page.message(), ephemeral=True)

    async def _refuse(self, reason: str) -> None:
        page = note(reason, "bad").shortened()
        if self._public:
            # A first follow-up would only fill in the public reply.
            await self._show(note("…"))
            await self.tell(page)
            await self._show(None)
        elif self._in_place:
            await self.tell(page)
        else:
            await self._show(page)

    async def _hand_over(self) -> None:
        visit, handed = self.visit, count(1)

        async def tell(page: Page) -> None:
            if next(handed) > MOST_HANDED_OVER:
                await self.tell(note("More is waiting for you. Use /waiting for the next of it."))
                raise Stop
            await self.tell(page)

        if await self._bot.threads.run(lambda: visit.is_seated) and visit.person:
            await self._bot.courier.hand_over(visit.person, tell)


async def suggest(
    interaction: Interaction, find: Callable[[Visit], list[Entry]]
) -> list[app_commands.Choice[str]]:
    """Suggestions cannot be deferred, so late ones are given up."""
    try:
        work = interaction.client.threads.run(find, visit_of(interaction))
        found = await asyncio.wait_for(work, SUGGEST_WITHIN)
    except (Refusal, TimeoutError):
        return []
    return [
        app_commands.Choice(name=clip(entry.label, LONGEST_OPTION), value=entry.key)
        for entry in found
        if len(entry.key) <= LONGEST_OPTION
    ][:MOST_OPTIONS]
