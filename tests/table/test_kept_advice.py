"""Advice is kept across changes, and lent between seats, only where it would come out the same."""

import pytest

from astragal.dice.sources import GivenDice
from astragal.rules.game import find_game
from astragal.table import IN_MEMORY, Act, Database, Lobby, Table, dilemmas
from astragal.table.changes import in_the_open
from astragal.table.dilemmas import Dilemma
from astragal.table.reckoning import never


class Pack:
    """Its first player is asked whether to spend Willpower."""

    def __init__(self):
        self.table = table = Table(Database(IN_MEMORY))
        self.gm, _ = Lobby(table).try_it("w5")
        view = table.view(self.gm, reckon=never)
        self.who, self.other = (who.id for who in view.free_characters[:2])
        self.ana, _ = Lobby(table).join(view.invitation, "Ana", self.who)
        table.dice = GivenDice([3] * 20)
        table.dice.finish = lambda: None
        table.act(self.ana, Act("test", self.who, {"attribute": "wits", "difficulty": 1}))

    def advice(self, seat):
        wanted = []
        self.table.questions(seat, wanted.append)
        return wanted[0].job.result()

    def edit(self, id, field, value):
        self.table.act(self.gm, Act("edit", id, {"field": field, "value": value}))


@pytest.fixture
def solved(monkeypatch):
    work, viewers = Dilemma.work, []
    monkeypatch.setattr(Dilemma, "work", lambda job, n: viewers.append(job.viewer) or work(job, n))
    return viewers


def test_it_is_worked_out_again_only_for_a_record_that_it_read(solved):
    pack = Pack()
    first = pack.advice(pack.ana)
    pack.edit(pack.other, "name", "Renamed")
    assert pack.advice(pack.ana) is first
    pack.edit(pack.who, "willpower_superficial", "1")
    assert pack.advice(pack.ana) != first and len(solved) == 2


def test_the_gm_borrows_a_players(solved):
    pack = Pack()
    assert pack.advice(pack.ana) is pack.advice(pack.gm) and len(solved) == 1


def test_it_is_not_lent_to_a_seat_that_knows_its_records_otherwise(solved):
    pack = Pack()
    pack.advice(pack.gm)
    pack.edit(pack.who, "willpower_superficial", "1")
    pack.advice(pack.ana)
    assert len(solved) == 2


def test_it_is_not_lent_if_it_tells_of_a_secret_change(solved, monkeypatch):
    monkeypatch.setattr(dilemmas, "in_the_open", lambda *_: False)
    pack = Pack()
    assert pack.advice(pack.gm) is not pack.advice(pack.ana) and len(solved) == 2


def test_which_changes_are_in_the_open():
    who = next(each for each in find_game("w5").ready.characters if not each.foe)
    for before, seen in (who, True), (who.having(foe=True), False):
        assert in_the_open(before, before.having(willpower_superficial=2)) is seen
    assert not in_the_open(who, who.having(hidden=True))
