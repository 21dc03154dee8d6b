"""/undo: saying first what it will change, or asking the GM where the seat cannot."""

from collections.abc import Sequence

from discord import ButtonStyle
from msgspec import field

from astragal.discord import offers
from astragal.discord.cards import tags
from astragal.discord.pages import Entry, Id, Menu, Page, button, note
from astragal.discord.text import bold, joined, lines, plain
from astragal.discord.visits import Form, Visit
from astragal.errors import NotFound
from astragal.table import Report, Undo
from astragal.table.story import Card, name_of
from astragal.table.taking_back import UndoPreview

CARDS = 40
MENU = "conflicts"


class Undoing(Form):
    """What has changed again since is kept, unless it is to be `restored`."""

    action: str
    restored: list[str] = field(default_factory=list)


def _cards(visit: Visit) -> list[Card]:
    """Newest first, those that the seat can undo or ask to have undone."""
    story = reversed(visit.view(visit.scene, cards=CARDS).story)
    if visit.seat.gm:
        return [card for card in story if card.can_undo]
    return [c for c in story if c.can_undo or (c.is_roll and c.by and not c.undone)]


def lines_to_undo(visit: Visit) -> list[Entry]:
    return [Entry(card.id, joined(card.speaker, card.gist, by=": ")) for card in _cards(visit)]


def begin(visit: Visit, named: str | None) -> Page:
    seat = visit.seat
    own = [card.id for card in _cards(visit) if seat.gm or card.seat == seat.id]
    if named:
        return open_for(visit, offers.pick(lines_to_undo(visit), named, "line"))
    if not own:
        raise NotFound("There is nothing of yours to undo here; name a line of the story.")
    return open_for(visit, own[0])


def open_for(visit: Visit, action: str) -> Page:
    return _draw(visit, Undoing(action))


def _menu(form: Undoing, preview: UndoPreview) -> Menu:
    entries = [
        Entry(each.id, f"Restore {each.label}: {each.restored}", f"Now: {each.now}")
        for each in preview.conflicts
    ]
    return Menu(entries, form.restored, form.pages.get(MENU, 0), several=True)


def _draw(visit: Visit, form: Undoing) -> Page:
    visit.keep(form)
    card, gm = visit.table.card(visit.seat, form.action), visit.game.gm
    if not visit.seat.staff and card.is_roll:
        ask = button(f"Ask the {gm} to undo it", visit.id("undo.ask", form), ButtonStyle.primary)
        return Page(joined(bold(name_of(card)), plain(card.gist), by=": "), [[ask]]).shortened()
    preview = visit.table.undo_preview(visit.seat, form.action)
    text = lines(
        bold(f"Undo {preview.title}?"),
        tags(preview.changes) or "All that it did is taken back.",
        *(f"{bold(each.label)} has changed again since." for each in preview.conflicts),
        *(plain(f"This closes the question “{prompt}”") for prompt in preview.closes),
    )
    conflicts = _menu(form, preview).row("Keep what has changed since", visit.id("undo.menu", form))
    go = button("Undo it", visit.id("undo.go", form), ButtonStyle.danger)
    return Page(text, [conflicts, [go]]).shortened()


def pressed(visit: Visit, id: Id, values: Sequence[str]) -> Page:
    if id.verb == "undo.open":
        return open_for(visit, id.argument)
    form, seat = visit.form(Undoing, id), visit.seat
    if id.verb == "undo.ask":
        visit.table.act(seat, Report(form.action, undo=True, key=form.id))
        return note("You have asked for it to be undone.")
    if not form.done:
        preview = visit.table.undo_preview(seat, form.action)
        if id.verb == "undo.menu":
            form.restored = form.turn(MENU, _menu(form, preview), values)
            return _draw(visit, form)
        choices = {c.id: "restore" if c.id in form.restored else "keep" for c in preview.conflicts}
        form.done = visit.table.act(seat, Undo(form.action, choices, key=form.id))
        visit.keep(form)
    return note("Undone.")
