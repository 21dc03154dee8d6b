"""/do: an action's form, drawn from its declaration, with its odds over the button."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from discord import ButtonStyle
from msgspec import field
from msgspec.structs import replace

from astragal.discord import blanks, keypad, offers
from astragal.discord.answering import what_follows
from astragal.discord.odds import odds
from astragal.discord.pages import (
    Answer,
    Entry,
    Id,
    Menu,
    Page,
    Row,
    WithOdds,
    button,
    token,
    typing,
)
from astragal.discord.text import aside, bold, clip, joined, lines, plain
from astragal.discord.visits import Form, Visit
from astragal.errors import NotFound, Refusal
from astragal.rules.inputs import read_number
from astragal.table import Act
from astragal.table.offers import Blank, Button, Preview
from astragal.table.reckoning import Reckon, Wanted, never

ROWS_FOR_INPUTS = 4
ACTIONS, OTHERS, SWITCHES = " actions", " others", " switches"


class Doing(Form):
    """With no `action` it is the list of them. `fixed` inputs are not shown, and those in
    `among` have these options. Of more inputs than fit, the `focus` has the last row."""

    actor: str | None = None
    action: str = ""
    label: str = ""
    inputs: dict[str, Any] = field(default_factory=dict)
    fixed: list[str] = field(default_factory=list)
    among: dict[str, dict[str, str]] = field(default_factory=dict)
    focus: str = ""


def _opened(offer: Button, scene: str) -> Doing:
    inputs = {**offer.start, **offer.inputs}
    return Doing(offer.actor, offer.action, offer.label, inputs, list(offer.inputs), scene=scene)


def _preview(visit: Visit, form: Doing, reckon: Reckon = never) -> tuple[Preview, list[Blank]]:
    preview = visit.table.preview(
        visit.seat, form.action, form.actor, form.inputs, form.scene, reckon=reckon
    )
    shown = [
        replace(b, shape="choice", options=form.among[b.name], required=True)
        if b.name in form.among
        else b
        for b in preview.inputs
        if b.name not in form.fixed and (b.options or b.shape not in ("choice", "several"))
    ]
    return preview, shown


def begin(
    visit: Visit, action: str | None, character: str | None, words: Sequence[str], dice: str | None
) -> Answer:
    view = visit.view(visit.scene, offers.actor_named(visit, character), buttons=True)
    if action is None:
        if words or dice:
            raise Refusal("Inputs and dice belong to an action; name one first.")
        return _list(visit, Doing(view.actor, scene=view.scene.id))
    form = _opened(offers.button_named(visit.game, view, action), view.scene.id)
    form.inputs |= blanks.read_inputs(_preview(visit, form)[1], words)
    drawn = draw(visit, form)
    if dice is None:
        return drawn
    keypad.add_faces(form, dice)
    return _send(visit, form)


def suggest_inputs(
    visit: Visit, action: str, character: str | None, given: Sequence[str], typed: str
) -> list[Entry]:
    view = visit.view(visit.scene, offers.actor_named(visit, character), buttons=True)
    form = _opened(offers.button_named(visit.game, view, action), view.scene.id)
    return offers.matching(blanks.suggestions(_preview(visit, form)[1], given, typed), typed)


def _list(visit: Visit, form: Doing) -> Page:
    view = visit.view(form.scene, form.actor, buttons=True)
    if not (entries := offers.actions(view)):
        raise NotFound("There is nothing that you can do here; /join gives you a character.")
    visit.keep(form)
    menu = Menu(entries, page=form.pages.get(ACTIONS, 0))
    who = view.records[view.actor].title if view.actor else view.seat.name
    text = joined(bold(who), aside(view.scene.name))
    return Page(text, [menu.row("What do you do?", visit.id("do.action", form))])


def _gathered(shown: Sequence[Blank]) -> list[Blank]:
    """All the switches are one input, where the first of them stood."""
    switches = [blank for blank in shown if blank.shape == "toggle"]
    on = tuple(blank.name for blank in switches if blank.value)
    labels = {blank.name: blank.label for blank in switches}
    together = Blank(SWITCHES, "several", "What applies", "", False, on, labels)
    return [
        together if blank.shape == "toggle" else blank
        for blank in shown
        if blank.shape != "toggle" or blank is switches[0]
    ]


def _menu(form: Doing, blank: Blank) -> Menu:
    """A closed menu shows only its chosen entry, so that one says what it is of."""
    several, chosen = blank.shape == "several", blanks.chosen_in(blank)
    entries = [
        Entry(key, f"{blank.label}: {label}" if key in chosen and not several else label)
        for key, label in blanks.options_of(blank).items()
    ]
    return Menu(entries, chosen, form.pages.get(blank.name, 0), several)


def _others(form: Doing, every: Sequence[Blank]) -> Menu:
    rest = every[ROWS_FOR_INPUTS - 2 :]
    entries = [Entry(b.name, b.label, blanks.in_words(b) or b.note) for b in rest]
    return Menu(entries, page=form.pages.get(OTHERS, 0))


def _input_rows(visit: Visit, form: Doing, every: Sequence[Blank]) -> Iterator[Row]:
    shown = list(every)
    if crowded := len(every) > ROWS_FOR_INPUTS:
        rest = every[ROWS_FOR_INPUTS - 2 :]
        shown[ROWS_FOR_INPUTS - 2 :] = [next((b for b in rest if b.name == form.focus), rest[0])]
    for blank in shown:
        id = visit.id("do.input", form, token(blank.name))
        if blanks.options_of(blank):
            yield _menu(form, blank).row(blank.label, id)
        elif blank.shape == "number":
            yield [typing(f"{blank.label}…", id, 20)]
        else:
            yield [typing(f"{blank.label}…", id, blank.high or 1)]
    if crowded:
        yield _others(form, every).row("Change something else…", visit.id("do.focus", form))


def draw(visit: Visit, form: Doing) -> Answer:
    wanted: list[Wanted] = []
    preview, shown = _preview(visit, form, wanted.append)
    # What is on show is what will be sent, even if the defaults change in the meantime.
    form.inputs = {b.name: b.value for b in preview.inputs if b.value is not None} | form.inputs
    form.dice = None
    visit.keep(form)
    view, every = visit.view(form.scene), _gathered(shown)
    who = view.records[preview.actor].title if preview.actor in view.records else ""
    go = f"Roll {preview.dice}" if preview.throws else form.label
    last = [button(go, visit.id("do.go", form), ButtonStyle.primary)]
    if preview.rolls and keypad.may_roll_real_dice(view):
        last.append(button("Real dice", visit.id("do.real", form)))
    reference = visit.game.reference
    reminders = [reference[id] for id in preview.rules if reference[id].judgement]

    def page() -> Page:
        stated = ((b.label, blanks.in_words(b)) for b in every if b.value not in (None, "", ()))
        text = joined(
            lines(bold(joined(who, form.label)), aside(preview.about)),
            lines(*(f"{plain(label)}: {bold(clip(words, 300))}" for label, words in stated)),
            lines(
                preview.problem and f"⚠ {plain(preview.problem)}",
                bold(preview.summary),
                aside(", ".join(map(str, preview.modifiers))),
                odds(preview.forecast, telling=preview.rolls),
            ),
            lines(*(aside(f"{rule.title}. {rule.text}") for rule in reminders)),
            by="\n\n",
        )
        return Page(text, [*_input_rows(visit, form, every), last]).shortened()

    return WithOdds(page, wanted)


def _send(visit: Visit, form: Doing) -> Answer:
    request = Act(form.action, form.actor, form.inputs, form.scene, form.dice, key=form.id)
    return keypad.send(visit, form, request, "do") or what_follows(visit, form.done)


def _set(form: Doing, blank: Blank, values: Sequence[str]) -> None:
    if not blanks.options_of(blank):
        if blank.shape == "number" and values[0].strip():
            read_number(values[0], blank.label, blank.low or 0, blank.high or 0)
        form.inputs[blank.name] = values[0]
        return
    chosen = form.turn(blank.name, _menu(form, blank), values)
    if blank.name == SWITCHES:
        form.inputs |= {name: name in chosen for name in blank.options}
    else:
        form.inputs[blank.name] = chosen if blank.shape == "several" else chosen[0]


def pressed(visit: Visit, id: Id, values: Sequence[str]) -> Answer:
    form = visit.form(Doing, id)
    if form.done:
        return what_follows(visit, form.done)
    match id.verb.removeprefix("do."):
        case "go" | "real":
            form.dice = [] if id.verb == "do.real" else None
            return _send(visit, form)
        case "faces":
            keypad.add_faces(form, values[0])
            return _send(visit, form)
        case "action":
            view = visit.view(form.scene, form.actor, buttons=True)
            menu = Menu(offers.actions(view), page=form.pages.get(ACTIONS, 0))
            if not (chosen := form.turn(ACTIONS, menu, values)):
                return _list(visit, form)
            form = _opened(offers.buttons(view)[chosen[0]], view.scene.id)
        case "focus":
            menu = _others(form, _gathered(_preview(visit, form)[1]))
            form.focus = next(iter(form.turn(OTHERS, menu, values)), form.focus)
        case "input":
            every = _gathered(_preview(visit, form)[1])
            with suppress(StopIteration):
                _set(form, next(b for b in every if token(b.name) == id.argument), values)
    return draw(visit, form)
