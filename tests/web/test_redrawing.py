"""A page that is kept up by changes alone holds what a page drawn afresh would."""

import re
import tomllib
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

import pytest

from astragal.dice.sources import RandomDice
from astragal.errors import NotAllowed, Refusal
from astragal.rules.context import Records
from astragal.rules.game import find_game
from astragal.rules.records import Record
from astragal.table import IN_MEMORY, Act, Database, Lobby, Reply, Table, Undo, retelling
from astragal.table.offers import Offers
from astragal.table.prospects import OnButton
from astragal.table.reckoning import QUICK, never
from astragal.table.requests import Hide, Revise, Rewind, Whisper
from astragal.table.retelling import Retelling
from astragal.table.script import NOON, _Runner
from astragal.table.script_format import script_from
from astragal.table.script_setup import set_up
from astragal.table.still import in_one_look
from astragal.web.redrawing import Page
from astragal.web.screen import Screen
from astragal.web.templating import _templates, using

EVENINGS = sorted((Path(__file__).parents[2] / "examples").glob("*/evening.toml"))
SWAP = re.compile(r'<hx-partial hx-target="#([^"]+)" hx-swap="(\w+)">(.*?)</hx-partial>', re.DOTALL)
PIECE = re.compile(r'<\w+ class="[^"]*" id="(story-[^"]+|unread)"')
CARDS = 6


def pieces(html):
    starts = list(PIECE.finditer(html))
    ends = [found.start() for found in starts[1:]] + [len(html)]
    return [(at[1], html[at.start() : end].strip()) for at, end in zip(starts, ends, strict=True)]


class Phone:
    def __init__(self, seat, since=""):
        self.seat, self.page, self.tell = seat, Page(), Retelling(since)
        self.regions, self.story, self.message = {}, [], ""

    def update(self, table):
        self.screen = Screen(table, self.seat, cards=CARDS, tell=self.tell)
        self.message = self.page.changes(self.screen)
        for id, how, html in SWAP.findall(self.message):
            ids = [each for each, _ in self.story]
            if id == "story":
                self.story = self.story * (how == "beforeend") + pieces(html)
            elif how == "innerMorph":
                self.regions[id] = html
            else:
                self.story[ids.index(id) : ids.index(id) + 1] = pieces(html) if html else []

    def check(self, table, cards=CARDS):
        fresh = Screen(Table(table.database), self.seat, cards=cards).regions()
        assert self.story == pieces(fresh.pop("story"))
        assert self.regions == fresh


def catch_up(table, phones):
    for result in in_one_look(table, [phone.update for phone in phones]):
        assert result is None


@pytest.mark.parametrize("path", EVENINGS, ids=lambda path: path.parent.name)
def test_through_a_whole_evening(path):
    script, tokens = script_from(tomllib.loads(path.read_text(encoding="utf-8"))), count()
    game = find_game(script.game)
    table = Table(Database(IN_MEMORY), RandomDice(script.seed), lambda: str(next(tokens)))
    table.clock = lambda: NOON
    seats = set_up(table, game, script)
    runner, phones = _Runner(table, game, seats), [Phone(seat) for seat in seats[:3]]
    for number, step in enumerate(script.step, 1):
        runner.play(number, step)
        catch_up(table, phones)
        phone = phones[number % len(phones)]
        phone.check(table)
        check_buttons(table, phone.seat)
        check_advice(table, [each.seat for each in phones])


def check_buttons(table, seat):
    """Against ones that are made with nothing remembered."""
    view = table.view(seat, cards=0)
    with table.reading(seat.campaign) as campaign:
        known = campaign.known_to(view.seat, None)
    world = Records(known.game, known.records, known.scene)
    offers, fresh = Offers(world, view.seat), []
    for actor in [world.find(Record, view.actor)] * bool(view.actor) + [None]:
        for action in offers.actions(actor):
            for button, ways in offers.buttons(action, actor):
                try:
                    button.show(ways and OnButton(world, view.seat.viewer, ways).work(60_000))
                except Refusal:
                    button.show(None)
                fresh.append(button)
    assert view.buttons + view.calls == fresh


def check_advice(table, seats):
    """Which may be kept from before a change, or lent by another seat."""
    wanted = []
    for seat in seats:
        table.questions(seat, wanted.append)
    for _, job, _ in wanted:
        with suppress(Refusal):
            assert job.result(QUICK) == job.work(QUICK)


@pytest.fixture
def ship():
    tokens = count()
    table = Table(Database(IN_MEMORY), RandomDice(1), lambda: str(next(tokens)))
    lobby = Lobby(table)
    gm, _ = lobby.try_it("mommyship")
    view = table.view(gm, reckon=never)
    crew = [who.id for who in view.free_characters[:2]]
    return table, gm, *(lobby.join(view.invitation, id.title(), id)[0] for id in crew)


def say(table, seat, text="Hello"):
    return table.act(seat, Act("say", inputs={"text": text}))


@pytest.mark.parametrize("seed", range(2))
def test_through_whatever_changes_old_cards(ship, seed):
    table, *seats = ship
    gm, random, phones = seats[0], Random(seed), [Phone(seat) for seat in seats]
    done, kinds = [say(table, gm)], set()
    for step in range(90):
        seat, old = random.choice(seats), random.choice(done[-12:])
        who = random.choice(seats[1:]).characters[0]
        asked = [question.id for question in table.questions(gm, never)] or [""]
        request = random.choice(
            [
                Act("say", inputs={"text": f"Line {step}"}),
                Act("check", who, {"stat": "fear"}),
                Act("call_for_roll", inputs={"who": [who]}),
                Act("edit", who, {"field": "name", "value": f"Name {step}"}),
                Reply(random.choice(asked), None),
                Whisper(to=random.choice(seats).id, text="Psst"),
                Undo(old),
                Rewind(old),
                Revise(old, f"Revised {step}"),
                Hide(old, random.random() < 0.7),
            ]
        )
        try:
            done.append(table.act(random.choice([seat, gm]), request))
        except Refusal:
            continue
        kinds.add(type(request))
        if random.random() < 0.8:
            catch_up(table, phones)
            for phone in phones:
                phone.check(table)
    assert len(kinds) >= 6


def test_a_new_line_is_sent_alone_and_a_hidden_one_not_at_all(ship):
    table, gm, ana, ben = ship
    for _ in range(3):
        say(table, gm, "Old news")
    phones = [Phone(ana, since=say(table, gm, "Old news")), Phone(ben)]
    catch_up(table, phones)
    say(table, gm, "The hull groans")
    catch_up(table, phones)
    assert "The hull groans" in phones[0].message
    assert "Old news" not in phones[0].message and "Fear Save" not in phones[0].message
    whisper = table.act(gm, Whisper(to=ana.id, text="Ben is not human"))
    catch_up(table, phones)
    assert "not human" in phones[0].message and phones[1].message == ""
    table.act(gm, Undo(whisper))
    catch_up(table, phones)
    assert phones[0].message and phones[1].message == ""


def test_an_open_page_keeps_its_cards_up_to_a_limit(ship, monkeypatch):
    monkeypatch.setattr(retelling, "MOST_KEPT", 10)
    table, gm, ana, _ = ship
    for _ in range(CARDS):
        first = say(table, gm)
    phone = Phone(ana, since=first)
    for more in range(1, 14):
        say(table, gm)
        catch_up(table, [phone])
        phone.check(table, min(10, max(CARDS, 1 + more)))


def test_one_pages_refusal_leaves_the_others_drawn(ship):
    table, _, ana, _ = ship

    def refused(_):
        raise NotAllowed("Banned")

    first, second = in_one_look(table, [refused, partial(Table.waiting, seat=ana)])
    assert isinstance(first, NotAllowed) and second == []


def test_a_file_of_macros_cannot_keep_what_one_seat_saw():
    sheet = _templates.from_string("{% set kept = secret|default('nothing') %}")
    assert using({"secret": "the GM’s"}, lambda: sheet.module).kept == "nothing"


def test_a_macro_that_is_the_same_for_all_is_given_no_seats_names():
    page = "{% macro m() %}{{ secret|default('nothing') }}{% endmacro %}{{ same_for_all(m)() }}"
    assert using({"secret": "the GM’s"}, _templates.from_string(page).render) == "nothing"
