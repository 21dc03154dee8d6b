"""The slash commands. They are the same whatever games are installed: those are suggested."""

import asyncio
from collections.abc import Callable
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Choice, autocomplete, command, describe, guild_only, rename

from astragal.analysis.workers import Busy
from astragal.discord import answering, doing, joining, offers, rolling, sheets, talking, undoing
from astragal.discord.courier import UNREACHABLE
from astragal.discord.figures import odds_in_words
from astragal.discord.pages import LONGEST_TYPED, Entry, Id, Page, box, note
from astragal.discord.replying import Interaction, Replying, suggest
from astragal.discord.text import lines
from astragal.discord.visits import Visit

SLOTS = {"first": "with", "second": "and", "third": "also", "fourth": "plus"}
NEEDED = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "read_message_history": "Read Message History",
}
# Well inside the 15 minutes for which Discord takes a reply.
ODDS_WITHIN = 300
WELCOME = "Your secrets, and questions that only you may know of, will come here."
CLOSED = (
    "Your direct messages are closed, so your secrets and secret questions will wait until you "
    "next use a command. /waiting fetches them."
)
WHAT = "Dice such as 2d6+1, or a game, its roll and its inputs"


def _among(entries: Callable[[Visit], list[Entry]]) -> Any:
    async def complete(interaction: Interaction, typed: str) -> list[Choice[str]]:
        return await suggest(interaction, lambda visit: offers.matching(entries(visit), typed))

    return complete


async def _rolls(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return await suggest(interaction, lambda _: rolling.suggest(typed))


async def _actions(interaction: Interaction, typed: str) -> list[Choice[str]]:
    def find(visit: Visit) -> list[Entry]:
        actor = offers.actor_named(visit, interaction.namespace.character)
        return offers.matching(offers.actions(visit.view(visit.scene, actor, buttons=True)), typed)

    return await suggest(interaction, find)


async def _inputs(interaction: Interaction, typed: str) -> list[Choice[str]]:
    given = dict(iter(interaction.namespace))
    others = [given[slot] for slot in SLOTS.values() if given.get(slot) not in (None, typed)]
    action, character = given.get("action") or "", given.get("character")
    return await suggest(
        interaction, lambda visit: doing.suggest_inputs(visit, action, character, others, typed)
    )


_characters = _among(lambda visit: offers.characters(visit.view(visit.scene)))


@command(description="Roll dice, or a game’s core roll")
@describe(what=WHAT, private="Only you see it, and the story does not")
@autocomplete(what=_rolls)
async def roll(interaction: Interaction, what: str, private: bool = False) -> None:
    replying = Replying(interaction, public=not private)
    await replying.to(lambda visit: rolling.roll(visit, what, private))


@command(description="Work out the exact odds of dice, or of a game’s core roll")
@describe(what=WHAT, private="Only you see them")
@autocomplete(what=_rolls)
async def odds(interaction: Interaction, what: str, private: bool = False) -> None:
    async def work() -> Page:
        job = interaction.client.share.run(odds_in_words, what)
        try:
            return Page(await asyncio.wait_for(job, ODDS_WITHIN))
        except TimeoutError:
            raise Busy from None

    await Replying(interaction, public=not private).once(work)


@command(description="Link this channel, or yourself, with a code from the table’s web page")
@describe(code="From Discord, in the page’s menu")
async def connect(interaction: Interaction, code: str) -> None:
    in_thread = isinstance(interaction.channel, discord.Thread)
    needless = "send_messages" if in_thread else "send_messages_in_threads"
    lacking = [
        label
        for name, label in NEEDED.items()
        if name != needless and not getattr(interaction.app_permissions, name)
    ]
    in_a_server = interaction.guild_id is not None
    await Replying(interaction).to(lambda v: joining.connect(v, code, in_a_server, lacking))


@command(description="Unlink this channel from its table")
@guild_only()
async def disconnect(interaction: Interaction) -> None:
    manages = interaction.permissions.manage_channels
    await Replying(interaction).to(lambda visit: joining.disconnect(visit, manages))


@command(description="Take a seat at this channel’s table, or another character")
@describe(character="Who you play", name="Your name at the table, if not your name here")
@autocomplete(character=_among(joining.free_characters))
@guild_only()
async def join(
    interaction: Interaction, character: str | None = None, name: str | None = None
) -> None:
    replying = Replying(interaction)

    async def work() -> Page | None:
        known = await interaction.client.threads.run(lambda: replying.visit.is_seated)
        page = await replying.worked_out(lambda visit: joining.join(visit, character, name))
        try:
            if not known:
                await interaction.user.send(**note(WELCOME).message())
        except discord.Forbidden:
            return page and Page(lines(page.text, CLOSED), page.rows, "mixed")
        except UNREACHABLE:
            pass
        return page

    await replying.once(work)


@command(description="Get a private link to your seat on the web")
@guild_only()
async def link(interaction: Interaction) -> None:
    await Replying(interaction).to(joining.link)


@command(description="Choose what the bot sends you")
@describe(pings="Ping you when a question is yours", secrets="Send your secrets by direct message")
@guild_only()
async def notify(
    interaction: Interaction, pings: bool | None = None, secrets: bool | None = None
) -> None:
    await Replying(interaction).to(lambda visit: joining.notify(visit, pings, secrets))


@command(description="Take an action, after a look at its odds")
@rename(**SLOTS)
@describe(
    action="What you do",
    character="Who does it, if you play several",
    dice="Real dice: the faces in the order rolled. It acts at once",
    **dict.fromkeys(SLOTS, "One of its inputs, as name=value"),
)
@autocomplete(action=_actions, character=_characters, **dict.fromkeys(SLOTS, _inputs))
@guild_only()
async def do(
    interaction: Interaction,
    action: str | None = None,
    first: str | None = None,
    second: str | None = None,
    third: str | None = None,
    fourth: str | None = None,
    character: str | None = None,
    dice: str | None = None,
) -> None:
    words = [word for word in (first, second, third, fourth) if word]
    await Replying(interaction).to(lambda visit: doing.begin(visit, action, character, words, dice))


@command(description="Show the questions, turns and secrets that wait for you")
@guild_only()
async def waiting(interaction: Interaction) -> None:
    await Replying(interaction).to(answering.waiting)


@command(description="Show a sheet, and correct it")
@describe(of="Whose, if not your own")
@autocomplete(of=_among(lambda visit: sheets.sheets(visit.view(visit.scene))))
@guild_only()
async def sheet(interaction: Interaction, of: str | None = None) -> None:
    await Replying(interaction).to(lambda visit: sheets.begin(visit, of))


@command(description="Take something back, or ask for that")
@describe(line="Which, if not the latest")
@autocomplete(line=_among(undoing.lines_to_undo))
@guild_only()
async def undo(interaction: Interaction, line: str | None = None) -> None:
    await Replying(interaction).to(lambda visit: undoing.begin(visit, line))


@command(description="Halt play at once. No one learns who asked")
@describe(
    line="Instead, add something that is never to happen",
    veil="Instead, add something that is to happen off-screen",
)
@guild_only()
async def safety(
    interaction: Interaction, line: str | None = None, veil: str | None = None
) -> None:
    replying = Replying(interaction, anonymous=True)
    await replying.to(lambda visit: talking.call_safety(visit, line, veil))


@command(description="Write in the story, in character")
@describe(
    text="Leave it out for a box with room for paragraphs",
    character="Who it is, if you play several",
    aside="Out of character",
)
@autocomplete(character=_characters)
@guild_only()
async def post(
    interaction: Interaction,
    text: str | None = None,
    character: app_commands.Range[str, 1, 80] | None = None,
    aside: bool = False,
) -> None:
    if text is None:
        id = Id("post", "", "aside" * aside, character or "")
        await interaction.response.send_modal(box("Your post", id, LONGEST_TYPED))
    else:
        await Replying(interaction).to(lambda visit: talking.write(visit, text, character, aside))


@app_commands.context_menu(name="Add to story")
@guild_only()
async def add_to_story(interaction: Interaction, message: discord.Message) -> None:
    author = message.author
    given = str(message.id), str(author.id), author.display_name, message.clean_content
    await Replying(interaction).to(lambda visit: talking.add_to_story(visit, *given))


COMMANDS: tuple[Any, ...] = (
    *(roll, odds, connect, disconnect, join, link, notify),
    *(do, waiting, sheet, undo, safety, post, add_to_story),
)
