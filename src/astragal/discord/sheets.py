"""/sheet: a record's labelled fields, as the seat may see them, and correcting one."""

from collections.abc import Iterator, Sequence

from astragal.discord import doing, offers
from astragal.discord.doing import Doing
from astragal.discord.pages import Answer, Entry, Id, Menu, Page
from astragal.discord.text import aside, bold, joined, lines, plain
from astragal.discord.visits import Form, Visit
from astragal.errors import NotFound, spelled
from astragal.rules.charts import in_words
from astragal.rules.fields import item_kinds
from astragal.rules.game import Game
from astragal.rules.props import Countdown
from astragal.rules.records import Character, Record
from astragal.table import Seat, View
from astragal.table.changes import stated
from astragal.table.correctable import fields_to_correct
from astragal.table.corrections import add_item, edit, remove_item

MENU = "fields"


class Reading(Form):
    record: str


def sheets(view: View) -> list[Entry]:
    every = [r for r in view.records.values() if r.shared or isinstance(r, Character | Countdown)]
    every.sort(key=lambda record: (record.id not in view.seat.plays, not record.present))
    return [Entry(record.id, record.title) for record in every if record.title]


def begin(visit: Visit, named: str | None) -> Page:
    view = visit.view(visit.scene)
    if not (named or view.actor):
        raise NotFound("You have no character here; name a sheet, or take a character with /join.")
    record = offers.pick(sheets(view), named, "sheet") if named else view.actor
    return _draw(visit, Reading(str(record), scene=view.scene.id))


def _find(visit: Visit, form: Reading) -> tuple[Game, list[Record]]:
    """The record, then any that it owns here, such as a scene's own copy of it."""
    view = visit.view(form.scene)
    if form.record not in view.records:
        raise NotFound("That sheet has left the table; pick another.")
    owned = (r for r in view.records.values() if r.owner == form.record != r.id)
    return visit.table.find_game(view.game), [view.records[form.record], *owned]


def _corrections(game: Game, seat: Seat, record: Record) -> Iterator[tuple[Entry, Doing]]:
    for name, field in fields_to_correct(game, seat, record).items():
        value, ways = getattr(record, name), list[tuple[str, str, dict[str, dict[str, str]]]]()
        if name in item_kinds(type(record)):
            ways += [(add_item.id, f"{field.label}: add one", {})] * (not field.closed)
            items = {"item": {item.key: str(item) for item in value}}
            ways += [(remove_item.id, f"{field.label}: remove one", items)] * bool(value)
        elif isinstance(value, bool):
            words = {spelled(each): in_words(each, None) for each in (True, False)}
            ways.append((edit.id, field.label, {"value": words}))
        elif field.choices:
            label = f"{field.label}: add or remove one" if isinstance(value, tuple) else field.label
            ways.append((edit.id, label, {"value": dict(field.choices)}))
        elif isinstance(value, int | str):
            ways.append((edit.id, field.label, {}))
        for action, label, among in ways:
            fixed = ["field", "item", "its"] if action == edit.id else ["field"]
            form = Doing(record.id, action, f"Correct {label}", {"field": name}, fixed, among)
            yield Entry(f"{record.id} {action} {name}", label, in_words(value, field)), form


def _menu(visit: Visit, form: Reading) -> tuple[Menu, dict[str, Doing]]:
    game, records = _find(visit, form)
    found = [each for record in records for each in _corrections(game, visit.seat, record)]
    menu = Menu([entry for entry, _ in found], page=form.pages.get(MENU, 0))
    return menu, {entry.key: correction for entry, correction in found}


def _fields(game: Game, record: Record) -> Iterator[str]:
    """Short values share a line, as on a sheet."""
    fields, secret = stated(game, record)
    line: list[str] = []
    for label, words in fields:
        short = len(label + words) <= 24
        if line and (not short or len(line) == 3):
            yield " · ".join(line)
            line = []
        if short:
            line.append(f"{plain(label)} {bold(words)}")
        else:
            yield f"{bold(label + ':')} {plain(words)}"
    yield " · ".join(line)
    yield aside("The rest is secret." if fields else "It is secret.") * secret


def _draw(visit: Visit, form: Reading) -> Page:
    game, records = _find(visit, form)
    visit.keep(form)
    own, *owned = records
    titles = [own.title, *("In this scene" if r.scene else r.title for r in owned)]
    parts = zip(titles, records, strict=True)
    text = joined(*(lines(bold(title), *_fields(game, r)) for title, r in parts), by="\n\n")
    return Page(text, [_menu(visit, form)[0].row("Correct…", visit.id("sheet.field", form))])


def pressed(visit: Visit, id: Id, values: Sequence[str]) -> Answer:
    form = visit.form(Reading, id)
    menu, corrections = _menu(visit, form)
    if not (chosen := form.turn(MENU, menu, values)):
        page = _draw(visit, form)
        return page.parts()[-1]
    corrections[chosen[0]].scene = form.scene
    return doing.draw(visit, corrections[chosen[0]])
