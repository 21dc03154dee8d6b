"""A table that remembers a campaign shows what one with only the database to go on does."""

from datetime import timedelta
from random import Random

import pytest

from astragal.dice.sources import RandomDice
from astragal.errors import Refusal
from astragal.table import Act, Cancel, Database, Lobby, Reply, Table, Undo
from astragal.table.passes import GOOD_FOR, Passes
from astragal.table.reckoning import never
from astragal.table.requests import Moderate, Rewind
from astragal.table.script import NOON


@pytest.fixture
def ship(each_database):
    table = Table(Database(each_database()), RandomDice(1), clock=lambda: NOON)
    lobby = Lobby(table)
    gm, _ = lobby.try_it("mommyship")
    view = table.view(gm, reckon=never)
    crew = [who.id for who in view.free_characters[:2]]
    yield table, gm, *(lobby.join(view.invitation, id.title(), id)[0] for id in crew)
    table.database.close()


def another(table):
    return Table(table.database, RandomDice(2), clock=table.clock)


def all_that_is_kept(table, gm):
    view = table.view(gm, cards=4, buttons=False, reckon=never)
    with table.reading(gm.campaign) as it:
        records, paused = list(it.records.items()), list(it.paused.items())
        return view, records, paused, it.seats, it.deadlines, it.struck, it.next_number()


def test_after_its_own_writes_and_anothers(ship):
    table, gm, *players = ship
    random, other, kinds = Random(0), another(table), set()
    done = [table.act(gm, Act("edit", "settings", {"field": "answer_hours", "value": "1"}))]
    for step in range(80):
        seat, old = random.choice(players), random.choice(done[-4:])
        who = seat.characters[0]
        asked = [question.id for question in table.questions(gm, never)] or [""]
        request = random.choice(
            [
                Act("check", who, {"stat": "fear"}),
                Act("call_for_roll", inputs={"who": [who]}),
                Act("edit", who, {"field": "name", "value": f"Name {step}"}),
                Reply(random.choice(asked), None),
                Cancel(old),
                Undo(old),
                Rewind(old, strike=True),
                Moderate(seat.id, "mute", random.random() < 0.5),
            ]
        )
        try:
            done.append((other if step % 7 == 0 else table).act(gm, request))
        except Refusal:
            continue
        kinds.add(type(request))
        assert all_that_is_kept(table, gm) == all_that_is_kept(another(table), gm)
    assert len(kinds) == 6


def test_a_write_that_fails_leaves_nothing_behind(ship, monkeypatch):
    table, gm, ana, _ = ship
    before = all_that_is_kept(table, gm)
    monkeypatch.setattr(table.database.backend, "announce", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        table.act(gm, Act("edit", ana.characters[0], {"field": "name", "value": "Lost"}))
    assert all_that_is_kept(table, gm) == before


def test_a_knock_comes_and_then_lapses_with_no_write(ship):
    table, gm, ana, _ = ship
    assert not table.knocks(gm)
    Passes(table).knock(gm.campaign, ana.id)
    assert [knock.seat for knock in table.knocks(gm)] == [ana.id]
    table.clock = lambda: NOON + GOOD_FOR + timedelta(seconds=1)
    assert not table.knocks(gm)
