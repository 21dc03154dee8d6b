"""A question, in a message that only the seat asked can see. Each shape is drawn once."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from discord import ButtonStyle
from msgspec import field

from astragal.discord import keypad
from astragal.discord.cards import card_page, waiting_for
from astragal.discord.odds import odds
from astragal.discord.pages import (
    LONGEST_ID,
    Answer,
    Entry,
    Id,
    Menu,
    Page,
    Row,
    WithOdds,
    button,
    in_rows,
    note,
    token,
    typing,
)
from astragal.discord.text import aside, bold, joined, lines, plain, split, when
from astragal.discord.visits import Form, Visit
from astragal.errors import NotAllowed, NotFound, Refusal, listing
from astragal.rules.clock import counted
from astragal.table import Reply
from astragal.table.asking import Choice, Open, option_for_dice
from astragal.table.forecasts import Forecast
from astragal.table.reckoning import Reckon, Wanted, never
from astragal.table.story import Card

MOST_BUTTONS, MOST_WAITING = 10, 20
LONGEST_CONTEXT = 1200
MENU = "options"


class Answering(Form):
    """`picks` are put together before they are sent. `answer` waits for real dice."""

    question: str
    picks: list[str] = field(default_factory=list)
    real: bool = False
    answer: Any = None
    always: bool = False


def _question(visit: Visit, which: str, reckon: Reckon = never) -> Open:
    for question in visit.table.questions(visit.seat, reckon):
        if token(question.id) == which and question.answerable:
            return question
        if token(question.id) == which:
            who = listing(question.waiting_for, "or")
            raise NotAllowed(f"That question is for {who}; wait for their answer.")
    raise NotFound("That question is not open; someone may have answered it already.")


def begin(visit: Visit, which: str) -> Answer:
    question = _question(visit, which)
    start = question.default if isinstance(question.default, tuple) else ()
    return _draw(visit, Answering(which, [str(key) for key in start], scene=question.scene))


def what_follows(visit: Visit, action: str) -> Answer:
    """The seat's next question about an action, or else how it stands."""
    questions = [q for q in visit.table.questions(visit.seat, never) if q.action == action]
    if mine := next((question for question in questions if question.mine), None):
        return begin(visit, token(mine.id))
    if (card := _card(visit, action)) is None:
        return note("Done.")
    if any(line.secret or any(tag.secret for tag in line.tags) for line in card.lines):
        return card_page(card).shortened()
    gist = joined(bold(card.speaker), plain(card.gist), by=": ") or "Done."
    return Page(lines(gist, *map(waiting_for, questions))).shortened()


def waiting(visit: Visit) -> Page:
    """The GM may answer for anyone, and so is shown everyone's."""
    every = [q for q in visit.table.questions(visit.seat, never) if q.answerable]
    every = sorted(every, key=lambda question: not question.mine)[:MOST_WAITING]
    prompts = {question.prompt for question in every}
    rest = [each for each in visit.table.waiting(visit.seat) if each.what not in prompts]
    text = lines(
        *(f"{bold(number)} · {waiting_for(q)}" for number, q in enumerate(every, 1)),
        *(joined(plain(each.what), aside(each.scene_name)) for each in rest),
    )
    buttons = (
        button(f"Answer {number}", visit.id("ask", None, token(question.id)))
        for number, question in enumerate(every, 1)
    )
    return Page(text or "Nothing is waiting for you.", in_rows(buttons))


def _card(visit: Visit, action: str) -> Card | None:
    try:
        return visit.table.card(visit.seat, action)
    except NotFound:
        return None


def _menu(form: Answering, q: Open) -> Menu:
    if q.dice:
        entries = [
            Entry(str(place), joined(each.die, each.die.caption))
            for place, each in enumerate(q.dice, 1)
            if each.pickable
        ]
    else:
        entries = [
            Entry(str(o.answer), o.label, joined(_marks(q, o.answer), o.note)) for o in q.options
        ]
    several = q.shape in ("some_of", "which_dice")
    return Menu(entries, form.picks, form.pages.get(MENU, 0), several)


def _marks(q: Open, answer: object) -> str:
    among = q.shape == "some_of" and isinstance(q.best, tuple) and answer in q.best
    return joined((among or answer == q.best) and "best", answer == q.default and "default")


def _draw(visit: Visit, form: Answering) -> Answer:
    wanted, of_picks = list[Wanted](), list[Forecast | None]()
    q = _question(visit, form.question, wanted.append)
    wanted = [each for each in wanted if each.place == q.id]
    if q.shape == "some_of":
        with suppress(Refusal):
            job = visit.table.odds_of_answer(visit.seat, q.id, form.picks)
            wanted.append(Wanted("", job, of_picks.append))
    card, real = _card(visit, q.action), keypad.may_roll_real_dice(visit.view(q.scene))
    visit.keep(form)

    def draw() -> Page:
        about = card_page(card.part(card.asking.get(q.id))).text if card else ""
        *earlier, latest = ["", *split(about, LONGEST_CONTEXT)]
        then = "it goes to staff" if q.default is None else "the default applies"
        asked = lines(
            "" if q.mine or q.staff else aside(f"You answer for {listing(q.waiting_for, 'or')}."),
            bold(q.prompt),
            plain(q.detail),
            q.due and not q.overdue and f"Due {when(q.due)}. Then {then}.",
        )
        options = lines(*_options(form, q), *(odds(f, q.wants) for f in of_picks))
        context = lines("…" * (len(earlier) > 1), latest)
        text = joined(context, asked, options, aside(q.best_means), by="\n\n")
        rows = [*_rows(visit, form, q), list(_extras(visit, form, q, real))]
        return Page(text, rows, "mixed").shortened()

    return WithOdds(draw, wanted)


def _picking(q: Open, places: Sequence[object]) -> str:
    faces = (str(q.dice[int(str(place)) - 1].die) for place in places)
    return f"{q.verb} {', '.join(faces)}" if places else q.decline


def _options(form: Answering, q: Open) -> Iterator[str]:
    def one(label: str, option: Choice) -> str:
        heading = joined(bold(label), aside(_marks(q, option.answer)), plain(option.note))
        return lines(f"▸ {heading}", odds(option.forecast, q.wants, q.tells_apart(option)))

    if q.dice:
        best = list(q.best) if isinstance(q.best, tuple) else []
        for places in dict.fromkeys(((), tuple(best), tuple(sorted(map(int, form.picks))))):
            if option := option_for_dice(q, [int(place) for place in places]):
                yield one(_picking(q, places), option)
    elif q.shape != "some_of" and len(q.options) <= MOST_BUTTONS:
        yield from (one(o.label, o) for o in q.options if o.note or o.forecast)


def _rows(visit: Visit, form: Answering, q: Open) -> list[Row]:
    id, main = partial(visit.id, form=form), ButtonStyle.primary
    menu, default = _menu(form, q), id("q.default")
    if q.dice:
        count = len(form.picks)
        label = f"{q.verb} {counted(count, 'die', 'dice')}" if count else q.verb
        row = [button(label, id("q.picked"), main, disabled=not 0 < count <= (q.high or 0))]
        places = q.best if isinstance(q.best, tuple) else ()
        best = id("q.dice", argument=",".join(map(str, places)))
        if places and len(str(best)) <= LONGEST_ID:
            row.append(button(f"Best: {_picking(q, places)}", best, ButtonStyle.success))
        picker = menu.row(f"Pick up to {q.high}", id("q.menu"))
        return [picker, [*row, button(q.decline, default)]]
    if menu.several:
        how_many = q.low if q.low == q.high else f"{q.low} to {q.high}"
        return [menu.row(f"Pick {how_many}", id("q.menu")), [button("Done", id("q.picked"), main)]]
    if 0 < len(q.options) <= MOST_BUTTONS:
        styles = {q.default: main, q.best: ButtonStyle.success}
        return in_rows(
            button(
                o.label,
                id("q.option", argument=token(o.answer)),
                styles.get(o.answer, ButtonStyle.secondary),
            )
            for o in q.options
        )
    if q.shape == "stuck":
        return [[button("Cancel the action", default, ButtonStyle.danger)]]
    usual = next((o.label for o in q.options if o.answer == q.default), q.default)
    row = [] if usual is None else [button(f"Default: {usual}" if usual != "" else "Skip", default)]
    if q.options:
        return [menu.row("Pick one", id("q.menu")), row]
    if q.shape == "number":
        return [[typing(f"Type a number, {q.low} to {q.high}", id("q.typed"), 20, main), *row]]
    return [[typing("Type your answer", id("q.typed"), q.high or 1, main), *row]]


def _extras(visit: Visit, form: Answering, q: Open, real: bool) -> Iterator[Any]:
    if real and not q.staff and q.shape != "stuck":
        yield button(f"Real dice: {'on' if form.real else 'off'}", visit.id("q.real", form))
    if q.can_stand:
        yield button("Always take the default", visit.id("q.always", form))
    if q.card and not q.overdue:
        yield button("Undo that line", visit.id("undo.open", None, q.card))


def _send(visit: Visit, form: Answering) -> Answer:
    question = _question(visit, form.question)
    reply = Reply(question.id, form.answer, form.dice, form.always, key=form.id)
    return keypad.send(visit, form, reply, "q") or what_follows(visit, form.done)


def pressed(visit: Visit, id: Id, values: Sequence[str]) -> Answer:
    form = visit.form(Answering, id)
    if form.done:
        return what_follows(visit, form.done)
    q = _question(visit, form.question)
    match id.verb.removeprefix("q."):
        case "faces":
            keypad.add_faces(form, values[0])
            return _send(visit, form)
        case "real":
            form.real = not form.real
            return _draw(visit, form)
        case "menu":
            menu = _menu(form, q)
            chosen = form.turn(MENU, menu, values)
            if menu.several or not chosen:
                form.picks = chosen
                return _draw(visit, form)
            form.answer = chosen[0]
        case "option":
            form.answer = next(
                (o.answer for o in q.options if token(o.answer) == id.argument), None
            )
            if form.answer is None:
                return _draw(visit, form)  # it is no longer an option, so ask again
        case "dice":
            form.answer = id.argument
        case "picked":
            form.answer = form.picks
        case "typed":
            form.answer = values[0]
        case "default" | "always":
            form.answer = None
        case _:
            return _draw(visit, form)
    form.always, form.dice = id.verb == "q.always", [] if form.real else None
    return _send(visit, form)
