"""Linking a channel, taking a seat, and what a person is sent."""

from collections.abc import Sequence

from astragal.discord import offers
from astragal.discord.pages import Entry, Id, Menu, Page, note
from astragal.discord.text import bold, joined, lines, plain
from astragal.discord.visits import Form, Visit
from astragal.errors import Refusal, listing
from astragal.rules.props import BOUNDARIES_ID, Boundaries
from astragal.table import Seat, Take, View
from astragal.table.outbox import Outbox
from astragal.table.reckoning import never
from astragal.table.requests import NEW

MENU = "characters"


def _view(visit: Visit, seat: Seat, scene: str | None = None) -> View:
    return visit.table.view(seat, scene, cards=0, buttons=False, reckon=never)


def connect(visit: Visit, code: str, in_a_server: bool, lacking: Sequence[str]) -> Page:
    """`lacking` are the permissions that the bot would need here."""
    if visit.links.links_a_channel(code, visit.caller):
        if not in_a_server:
            raise Refusal("That code links a channel; use it in a channel of your server.")
        if lacking:
            raise Refusal(
                f"The bot lacks {listing(lacking)} here; allow that in the channel’s "
                "permissions, and use the code again."
            )
    seat, scene = visit.links.spend(code, visit.caller)
    view = _view(visit, seat, scene or None)
    yours = f"You sit at {bold(view.campaign)} as {bold(seat.name)}. /notify sets your pings."
    if scene is None:
        return Page(yours, tone="good")
    linked = f"the scene {bold(view.scene.name)}" if scene else bold(view.campaign)
    secret = "That scene is not public, so its story goes to its cast by direct message instead."
    is_secret = scene and (view.scene.private or view.scene.hidden)
    text = lines(f"This channel now plays {linked}. Players take a seat with /join.", yours)
    return Page(lines(text, is_secret and secret), tone="good")


def disconnect(visit: Visit, manages_the_channel: bool) -> Page:
    if manages_the_channel:
        Outbox(visit.table).close(visit.channel)
    else:
        visit.links.unlink(visit.seat, visit.channel.seat)
    return note("This channel is no longer linked. Its campaign is as it was.")


def _free(visit: Visit, view: View) -> list[Entry]:
    free = [Entry(who.id, who.name) for who in view.free_characters]
    return free + [Entry(NEW, "Make my own")] * bool(visit.table.find_game(view.game).creation)


def free_characters(visit: Visit) -> list[Entry]:
    return _free(visit, _view(visit, visit.links.seat(visit.channel)))


def join(visit: Visit, character: str | None, name: str | None) -> Page:
    taken = offers.pick(free_characters(visit), character, "free character") if character else None
    if not visit.is_seated:
        visit.links.join(visit.channel.campaign, visit.caller, name or visit.name, taken)
        del visit.person
    elif taken:
        visit.table.act(visit.seat, Take(taken))
        del visit.seat
    return _welcome(visit, Form(), offer=not taken)


def _welcome(visit: Visit, form: Form, offer: bool) -> Page:
    view = visit.view(None)
    held = [view.records[id].title for id in view.seat.characters if id in view.records]
    boundaries = view.records[BOUNDARIES_ID]
    assert isinstance(boundaries, Boundaries)
    kept_out = (
        f"{bold(kind)} {plain('; '.join(topics))}"
        for kind, line in (("Lines, which never happen:", True), ("Veils, off-screen:", False))
        if (topics := [each.name for each in boundaries.topics if each.line == line])
    )
    text = lines(
        f"You sit at {bold(view.campaign)} as {bold(view.seat.name)}.",
        held and f"You play {bold(listing(held))}. /do acts, and /sheet shows your sheet.",
        *kept_out,
        "/safety halts play, and no one learns who called it.",
    )
    if not offer:
        return Page(text, tone="good")
    visit.keep(form)
    menu = Menu(_free(visit, view), page=form.pages.get(MENU, 0))
    ask = "Play another character too" if held else "Who will you play?"
    return Page(text, [menu.row(ask, visit.id("take", form))], "good")


def take(visit: Visit, id: Id, values: Sequence[str]) -> Page:
    form = visit.form(Form, id)
    menu = Menu(_free(visit, visit.view(None)), page=form.pages.get(MENU, 0))
    if not form.done and (chosen := form.turn(MENU, menu, values)):
        form.done = visit.table.act(visit.seat, Take(chosen[0], key=form.id))
        visit.keep(form)
        del visit.seat
    return _welcome(visit, form, offer=not form.done)


def link(visit: Visit) -> Page:
    # In angle brackets, so that Discord does not open it for a preview.
    return Page(
        lines(
            f"<{visit.hosting.link_to(visit.seat)}>",
            "Whoever opens it takes your seat, so keep it to yourself. "
            "It works once, for 30 minutes.",
        )
    )


def notify(visit: Visit, pings: bool | None, secrets: bool | None) -> Page:
    visit.links.notify(visit.seat, pings, secrets)
    now = visit.links.of_seat(visit.seat)
    states = {
        "Pings for your questions": now and now.pings,
        "Secrets by direct message": now and now.secrets,
    }
    return Page(joined(*(f"{what}: {bold('on' if on else 'off')}" for what, on in states.items())))
