"""The story's cards, and the prompts beneath them."""

from collections.abc import Iterable, Iterator, Sequence

from discord import ButtonStyle

from astragal.discord.pages import Id, Page, Row, button, token
from astragal.discord.text import aside, bold, joined, lines, plain, prose, when
from astragal.errors import listing
from astragal.rules.events import Face, Line, Modifier
from astragal.table.asking import Open
from astragal.table.changes import Tag
from astragal.table.outbox import Prompt
from astragal.table.safety import WAYS_ON
from astragal.table.story import Card, Told

MOST_DICE = 60
SECRET = "🔒"


def dice(faces: Sequence[Face]) -> str:
    def one(die: Face) -> str:
        mark = "~~" if die.dropped else "**" if die.lit else ""
        return f"[{mark}{plain(die)}{mark}]"

    more = len(faces) - MOST_DICE
    return joined(*map(one, faces[:MOST_DICE]), more > 0 and f"and {more:,} more", by=" ")


def sources(modifiers: Sequence[Modifier]) -> str:
    return aside(", ".join(map(str, modifiers))) if len(modifiers) > 1 else ""


def tags(items: Iterable[Tag]) -> str:
    return joined(*(f"{SECRET} " * tag.secret + plain(tag.text) for tag in items))


def told(line: Line | Told, so_far: bool = False) -> str:
    headline = bold(line.headline + ", so far" * so_far)
    return joined(dice(line.dice), joined(headline, plain(line.text)), by=" ")


def _lines(card: Card) -> Iterator[str]:
    last = next((line for line in reversed(card.lines) if line.headline), None)
    for index, line in enumerate(card.lines):
        yield bold(card.name_above(index))
        spoken = card.is_spoken and not card.is_roll
        words = prose(line.text) if spoken else told(line, card.so_far and line is last)
        yield joined(words, line.undone and aside("(undone)"), by=" ")
        yield sources(line.modifiers)
        yield line.secret and f"{SECRET} {aside(line.secret)}"
        yield (line.tags and f"→ {tags(line.tags)}") or ""


def card_page(card: Card, where: str = "") -> Page:
    name = bold(card.speaker if card.title or card.is_spoken else "")
    marks = {
        card.by if card.actor_name else "": True,
        "real dice": card.real_dice,
        "edited": card.edited,
        "undone": card.undone,
        "hidden by staff": card.hidden,
    }
    said = aside(joined(*(mark for mark, holds in marks.items() if holds), where))
    heading = joined(f"~~{name}~~" if card.undone and name else name, said)
    text = lines(heading, plain(card.summary), sources(card.modifiers), *_lines(card))
    tones = [line.tone for line in card.lines if line.headline and not card.undone]
    return Page(text, tone=tones[-1] if tones else "")


def waiting_for(question: Open) -> str:
    who = bold(f"Waiting for {listing(question.waiting_for, 'or')}:")
    due = "Overdue, and with staff" if question.overdue else ""
    due = due or (f"Due {when(question.due)}" if question.due else "")
    return joined(f"{who} {plain(question.prompt)}", due)


def halted(campaign: str, scene: str, where: str = "") -> Page:
    ways: Row = [
        button(label, Id("resume", campaign, scene, key)) for key, label in WAYS_ON.items()
    ]
    text = lines(
        joined(bold("Play is halted"), aside(where)),
        "No one will know who called it, or who chooses what comes next.",
    )
    return Page(text, [ways], "bad")


def prompt_page(campaign: str, prompt: Prompt) -> Page:
    """A question's options are for those asked alone, so its button opens them in private."""
    if (question := prompt.question) is None:
        return halted(campaign, prompt.scene, prompt.where)
    answer = button("Answer", Id("ask", campaign, "", token(question.id)), ButtonStyle.primary)
    text = lines(aside(prompt.where), waiting_for(question))
    return Page(text, [[answer]], "mixed", prompt.pinged)
