"""Each game's example evening, stopped part of the way through."""

from copy import copy, deepcopy
from functools import cache
from itertools import count
from pathlib import Path

from sqlalchemy import select

from astragal.dice.sources import RandomDice
from astragal.exchange.campaigns import import_campaign
from astragal.exchange.exports import campaign_file
from astragal.exchange.opening import open_export
from astragal.exchange.script_files import read_script
from astragal.rules.game import find_game
from astragal.table import IN_MEMORY, Act, Database, Lobby, Table, schema
from astragal.table.reckoning import never
from astragal.table.script import NOON, _Runner
from astragal.table.script_setup import set_up

GAMES = ["moons", "mommyship", "w5", "below", "d6"]
EXAMPLES = Path(__file__).parents[2] / "examples"


def new_table(prefix="", where=IN_MEMORY):
    tokens = count()
    return Table(Database(where), RandomDice(0), lambda: f"{prefix}{next(tokens)}", lambda: NOON)


class Evening(_Runner):
    def __init__(self, game, table=None):
        script, table = read_script(EXAMPLES / game / "evening.toml"), table or new_table()
        table.dice = RandomDice(script.seed)
        super().__init__(table, find_game(game), set_up(table, find_game(game), script))
        self.steps, self.done = script.step, 0

    def _look(self, scene):
        view = self.table.view(self.seats[0], scene, cards=10, buttons=False, reckon=never)
        view.questions = self.table.questions(self.seats[0], never)
        return view

    @property
    def gm(self):
        return self.seats[0]

    def go(self):
        """One step, which must turn out as the script expects."""
        self.done += 1
        assert all(check.met for check in self.play(self.done, self.steps[self.done - 1]))

    def until_asked(self):
        """To a question that the next step answers, with a deadline on it."""
        self.table.act(self.gm, Act("edit", "settings", {"field": "answer_hours", "value": "9"}))
        while self.done < len(self.steps) // 5 or not {"answer", "default"} & {
            *self.steps[self.done].verbs
        }:
            self.go()
        return self

    def exported(self):
        return campaign_file(self.table, self.gm.campaign).data

    def moved_to(self, table):
        listed = import_campaign(table, open_export(self.exported()))
        return self.twin(table, Lobby(table).seats_of(listed.id))

    def twin(self, table, seats):
        twin = copy(self)
        for name in ("ever", "actions", "scenes", "standing", "undos", "sent"):
            setattr(twin, name, copy(getattr(self, name)))
        twin.table, twin.seats, table.dice = table, seats, deepcopy(self.table.dice)
        return twin


@cache
def _asked(game):
    return Evening(game).until_asked()


def asked(game):
    """It is played once, and then copied byte for byte."""
    played, table = _asked(game), new_table("later")
    with played.table.database.reading() as source, table.database.reading() as target:
        target.rollback()
        source.connection.driver_connection.backup(target.connection.driver_connection)
    return played.twin(table, played.seats)


@cache
def exported(game):
    return _asked(game).exported()


def rows(table, but=()):
    with table.database.reading() as db:
        return {
            each.name: sorted(db.execute(select(each)), key=repr)
            for each in schema.metadata.sorted_tables
            if each.name not in but
        }
