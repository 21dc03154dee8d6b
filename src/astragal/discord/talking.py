"""Posts, and the safety calls that no one signs."""

from astragal.discord import offers
from astragal.discord.cards import halted
from astragal.discord.pages import Id, Page, note, token
from astragal.discord.text import bold, plain
from astragal.discord.visits import Visit
from astragal.errors import Refusal
from astragal.table import Act, Seat
from astragal.table.common import post, say
from astragal.table.reckoning import never
from astragal.table.safety import add_boundary, halt, resume

ADDED = "Added to the story."


def _words(actor: str | None, text: str, scene: str | None, key: str = "") -> Act:
    if not text.strip():
        raise Refusal("That has no text; only words can go into the story.")
    return Act(post.id if actor else say.id, actor, {"text": text}, scene, key=key)


def write(visit: Visit, text: str, character: str | None, aside: bool) -> Page | None:
    """Discord keeps no copy of what was typed, so a refusal gives it back."""
    try:
        actor = None if aside else offers.actor_named(visit, character)
        visit.table.act(visit.seat, _words(actor, text, visit.scene))
    except Refusal as refusal:
        return Page("\n".join([bold(refusal), *map(plain, text.splitlines())]), tone="bad")
    return None


def add_to_story(visit: Visit, message: str, author: str, name: str, text: str) -> Page:
    """As its author's character, if the seat speaks for them. Otherwise it is a quotation."""
    view = visit.view(visit.scene)
    theirs = visit.links.person(visit.seat.campaign, author)
    plays = next((seat.characters for seat in view.seats if theirs and seat.id == theirs.seat), ())
    actor = next((who.key for who in offers.characters(view) if who.key in plays), None)
    if author == visit.caller.person:
        actor = view.actor
    elif actor is None and text.strip():
        text = f"{name} wrote:\n{text}"
    request = _words(actor, text, view.scene.id, key=f"{message} {token((actor, text))}")
    visit.links.record(visit.seat, request, visit.channel)
    return note(ADDED)


def _anyone(visit: Visit) -> Seat:
    """Someone with no seat calls through the channel's own, as at a shared screen."""
    if visit.is_seated or visit.campaign not in ("", visit.channel.campaign):
        return visit.seat
    return visit.links.seat(visit.channel)


def call_safety(visit: Visit, line: str | None, veil: str | None) -> Page:
    seat = _anyone(visit)
    topics = {kind: topic for kind, topic in {"line": line, "veil": veil}.items() if topic}
    for kind, topic in topics.items():
        inputs = {"topic": topic, "kind": kind}
        visit.table.act(seat, Act(add_boundary.id, inputs=inputs, scene=visit.scene))
    if topics:
        return note("Added, with no name on it.")
    scene = visit.table.view(seat, visit.scene, cards=0, buttons=False, reckon=never).scene.id
    visit.table.act(seat, Act(halt.id, scene=scene))
    return halted(seat.campaign, scene)


def go_on(visit: Visit, id: Id) -> Page:
    visit.table.act(_anyone(visit), Act(resume.id, inputs={"how": id.argument}, scene=id.form))
    return note("Chosen, with no name on it.")
