"""Sending a form. With real dice, it is sent again with each handful until it has enough."""

from discord import ButtonStyle

from astragal.dice.sources import NeedsDice, read_faces
from astragal.discord.pages import Page, button, typing
from astragal.discord.text import bold, lines
from astragal.discord.visits import Form, Visit
from astragal.table import Act, Reply, View

LONGEST_FACES = 200


def may_roll_real_dice(view: View) -> bool:
    return view.seat.gm or bool(getattr(view.records["settings"], "real_dice", False))


def add_faces(form: Form, typed: str) -> None:
    form.dice = [*(form.dice or ()), *read_faces(typed)]


def send(visit: Visit, form: Form, request: Act | Reply, kind: str) -> Page | None:
    """Gives a page if it needs more faces. `kind` begins the verbs of that page's buttons."""
    try:
        form.done = visit.table.act(visit.seat, request)
    except NeedsDice as need:
        visit.keep(form)
        so_far = f"So far: {', '.join(map(str, form.dice))}." if form.dice else ""
        faces = visit.id(f"{kind}.faces", form)
        row = [
            typing(f"Type what {need.dice} shows", faces, LONGEST_FACES, ButtonStyle.primary),
            button("Start again", visit.id(f"{kind}.back", form)),
        ]
        hint = f"Type each face, from {need.low} to {need.high}, with spaces between."
        return Page(lines(bold(f"Roll {need.dice}"), so_far, hint), [row])
    visit.keep(form)
    return None
