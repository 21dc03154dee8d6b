"""Bringing one channel, or one person's direct messages, level with the story."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import timedelta

import discord

from astragal.discord.cards import card_page, prompt_page
from astragal.discord.pages import Page, note
from astragal.discord.threads import Threads
from astragal.rules.play import short_id
from astragal.table.outbox import Due, Outbox
from astragal.table.outlets import Message, Sent

UNKNOWN_MESSAGE, ARCHIVED, LOCKED = 10008, 50083, 160005
FILTERED = (200000, 240000)
REFUSED = note("Discord would not take this line. It is on the table’s web page.")
SCROLLED_AWAY = timedelta(minutes=5)

Channel = discord.PartialMessageable | discord.DMChannel
Instead = Callable[[Page], Awaitable[object]]


class Stop(Exception):
    """The rest is not to be sent now."""


def _digest(content: str, text: str | None) -> str:
    return short_id(content.strip(), (text or "").strip())


def _is_about_the_words(error: discord.HTTPException) -> bool:
    """Sending it again would never work, and all that follows would wait behind it."""
    return error.code in FILTERED or (error.status == 400 and error.code not in (ARCHIVED, LOCKED))


class Delivery:
    """Each message is written down before it is sent and after, so this can be cut off anywhere.
    With `instead`, new messages go there."""

    def __init__(
        self,
        client: discord.Client,
        threads: Threads,
        outbox: Outbox,
        due: Due,
        instead: Instead | None = None,
    ) -> None:
        self._client, self._threads, self._outbox = client, threads, outbox
        self._due, self._outlet, self._instead = due, due.outlet, instead
        self._sent, self._last, self._latest = dict(due.sent), due.last, due.outlet.latest

    async def run(self) -> None:
        due, outlet = self._due, self._outlet
        self._channel: Channel = (
            self._client.get_partial_messageable(int(outlet.channel))
            if outlet.channel
            else await self._client.create_dm(discord.Object(int(outlet.person or 0)))
        )
        with suppress(Stop):
            if outlet.sending:
                await self._look_for(*outlet.sending.split())
            for sent in due.over:
                await self._show(sent.subject, 0, [])
            for each in due.cards:
                page = card_page(each.card, each.where) if each.card else Page("")
                await self._show(each.subject, each.place, page.parts() if page.text else [])
            for prompt in due.prompts:
                page = prompt_page(outlet.campaign, prompt).shortened()
                await self._show(prompt.subject, 0, [page])
            await self._threads.run(self._outbox.finish, due)

    async def _keep(
        self, subject: str, place: int, messages: Sequence[Message], sending: str = ""
    ) -> None:
        sent = self._sent[subject] = Sent(subject, place, tuple(messages))
        if not await self._threads.run(
            self._outbox.keep, self._outlet, sent, sending, self._latest
        ):
            raise Stop

    async def _look_for(self, subject: str, digest: str) -> None:
        """Discord may have taken a message whose answer was lost. A nonce guards against sending
        it twice for a few minutes only."""
        sent = self._sent.get(subject, Sent(subject))
        messages = list(sent.messages)
        after = discord.Object(int(self._latest))
        async for found in self._channel.history(limit=None, after=after):
            ours = found.author == self._client.user and found.embeds
            if ours and _digest(found.content, found.embeds[0].description) == digest:
                self._latest = str(found.id)
                messages.append(Message(self._latest, digest))
                break
        await self._keep(subject, sent.place, messages)

    def _moves(self, sent: Sent, place: int) -> bool:
        """A card that goes on moves to the foot of the story, as it does on the page."""
        if place <= abs(sent.place) or not sent.messages[0].id:
            return False
        age = discord.utils.utcnow() - discord.utils.snowflake_time(int(sent.messages[0].id))
        return abs(sent.place) < self._last or age > SCROLLED_AWAY

    async def _show(self, subject: str, place: int, pages: Sequence[Page]) -> None:
        sent = self._sent.get(subject, Sent(subject, place))
        messages, digests = list(sent.messages), [_digest(p.content, p.text) for p in pages]
        if [message.digest for message in messages] == digests:
            return
        lost = any(not m.id and m.digest != d for m, d in zip(messages, digests, strict=False))
        kept = 0 if messages and (lost or self._moves(sent, place)) else len(pages)
        while len(messages) > kept:
            await self._delete(messages.pop())
            await self._keep(subject, sent.place, messages)
        for number, (page, digest) in enumerate(zip(pages, digests, strict=True)):
            if number == len(messages):
                await self._keep(subject, place, messages, sending=digest)
                messages.append(Message(await self._send(page, subject, digest), digest))
            elif messages[number].digest != digest:
                await self._edit(messages[number], page)
                messages[number] = Message(messages[number].id, digest)
            else:
                continue
            await self._keep(subject, place, messages)
        self._last = max(self._last, place)

    async def _send(self, page: Page, subject: str, digest: str) -> str:
        if self._instead:
            await self._instead(page)
            return ""
        nonce = short_id(self._outlet.seat, subject, digest, self._latest)
        try:
            sent = await self._channel.send(**page.message(), nonce=nonce)
        except discord.HTTPException as error:
            if not _is_about_the_words(error):
                raise
            stand_in = Page(REFUSED.text, page.rows, pinged=page.pinged)
            sent = await self._channel.send(**stand_in.message(), nonce=short_id(nonce))
        self._latest = str(sent.id)
        return self._latest

    async def _edit(self, message: Message, page: Page, woken: bool = False) -> None:
        try:
            await self._channel.get_partial_message(int(message.id)).edit(**page.message())
        except discord.HTTPException as error:
            if error.code == ARCHIVED and not woken:
                await self._client.http.edit_channel(self._channel.id, archived=False)
                await self._edit(message, page, woken=True)
            elif _is_about_the_words(error) and page is not REFUSED:
                await self._edit(message, REFUSED, woken)
            elif error.code != UNKNOWN_MESSAGE:  # what a moderator has deleted stays deleted
                raise

    async def _delete(self, message: Message) -> None:
        try:
            if message.id:
                await self._channel.get_partial_message(int(message.id)).delete()
        except discord.NotFound as error:
            if error.code != UNKNOWN_MESSAGE:
                raise
