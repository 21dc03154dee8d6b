"""A table of Lamplight, for tests that state the faces."""

from dataclasses import replace

from astragal.dice.sources import GivenDice
from astragal.table import IN_MEMORY, Act, Database, Lobby, Reply, Table, Undo
from tests.databases import rows_in
from tests.toy_game import GAME


def with_actions(*actions):
    """The game with these actions added, in place of any that have their ids."""
    kept = [old for old in GAME.actions if old.id not in {new.id for new in actions}]
    return replace(GAME, actions=(*kept, *actions))


class ToyTable:
    """The seats are `gm`, `ada`, `bo` and a `guest` with no character."""

    new_database = staticmethod(lambda: IN_MEMORY)

    def __init__(self, game=GAME, where=None):
        self.game = game
        self.table = Table(Database(where or self.new_database()), find_game=lambda _: self.game)
        lobby = Lobby(self.table)
        self.gm, _ = lobby.try_it("toy")
        code = self.table.view(self.gm).invitation
        self.ada, _ = lobby.join(code, "Ann", "ada")
        self.bo, _ = lobby.join(code, "Ben", "bo")
        self.guest, _ = lobby.join(code, "Gus")

    def send(self, seat, request, dice=()):
        self.table.dice = GivenDice(dice)
        return self.table.act(seat, request)

    def act(self, seat, action, actor=None, dice=(), scene=None, **inputs):
        return self.send(seat, Act(action, actor, inputs, scene), dice)

    def edit(self, id, field, value):
        return self.act(self.gm, "edit", id, field=field, value=str(value))

    def undo(self, action, choices=None):
        return self.send(self.gm, Undo(action, choices or {}))

    def questions(self, seat):
        return self.table.questions(seat)

    def question(self, seat):
        return next(shown for shown in self.questions(seat) if shown.mine)

    def answer(self, seat, answer=None, dice=()):
        return self.send(seat, Reply(self.question(seat).id, answer), dice)

    def card(self, action, seat=None):
        story = self.table.view(seat or self.gm).story
        return next((card for card in story if card.id == action), None)

    def lines(self, action, seat=None):
        card = self.card(action, seat)
        return [line.text for line in card.lines if line.text] if card else []

    def __getitem__(self, id):
        return self.table.view(self.gm).records[id]

    def rows(self):
        return rows_in(self.table.database)
