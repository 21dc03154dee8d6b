"""A real table for rule tests, at which every face is stated and every character has a player.

    table = Playing("d6", Member(id="ada", strength=3), Member(id="bo", strength=2))
    table.act("ada", "contest", kind="melee", defender="bo", dice=[6, 1, 2])
    assert table.waiting_for == ["bo"]
    table.answer("bo", "roll", dice=[5, 3])
    assert table.outcome == "defender"

Too few or too many faces are refused, so a test also checks which dice are rolled, and when.
"""

import json
from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from typing import Any
from weakref import finalize

from astragal.rules.context import Records
from astragal.rules.game import find_game
from astragal.rules.records import LIVING, Character, Record
from astragal.rules.trail import Asked
from astragal.table import IN_MEMORY, Act, Database, Lobby, Reply, Seat, Table, Undo, View, schema
from astragal.table.asking import Open
from astragal.table.forecasts import Forecast
from astragal.table.offers import Preview
from astragal.table.story import Card, card_of
from astragal.testing.sitting import NOON

GM = "gm"


_SPARE: list[Database] = []


def _empty_database() -> Database:
    """One that a finished table left, since opening one costs more than most tests do."""
    database = _SPARE.pop() if _SPARE else Database(IN_MEMORY)
    with database.writing() as db:
        for table in reversed(schema.metadata.sorted_tables):
            db.execute(table.delete())
    return database


class Playing:
    """Holds `records`, or else the game's ready table. `who` is a character's id or `GM`; the GM
    speaks for foes and drafts."""

    def __init__(self, game: str, *records: Record) -> None:
        tokens = count()
        database = _empty_database()
        self.table = Table(database, token=lambda: str(next(tokens)), clock=lambda: NOON)
        finalize(self.table, _SPARE.append, database)
        self._lobby = Lobby(self.table)
        named = [
            r.having(name=r.id.title()) if isinstance(r, Character) and r.name == "Someone" else r
            for r in records or find_game(game).ready.records
        ]
        settings = find_game(game).settings.having(real_dice=True)
        gm, _ = self._lobby.create(game, "A test", [settings, *named])
        code = self.table.view(gm, cards=0, buttons=False).invitation
        self._seats = {GM: gm} | {
            r.id: self._lobby.join(code, r.id, r.id)[0]
            for r in named
            if isinstance(r, Character) and not (r.foe or r.hidden) and r.status in LIVING
        }
        self.scene = None
        """Where actions are taken and looked at."""
        self._latest = ""
        self._views: dict[str, View] = {}

    def seat(self, who: str) -> Seat:
        return self._seats.get(who, self._seats[GM])

    # Doing

    def act(self, who: str, action: str, /, dice: Sequence[int] = (), **inputs: object) -> str:
        """Gives the action's id, for `undo`."""
        self._latest = self._send(who, Act(action, _actor(who), inputs, self.scene, list(dice)))
        return self._latest

    def answer(self, who: str, answer: object = None, dice: Sequence[int] = ()) -> None:
        """Answer their oldest question; no answer takes its default."""
        theirs = [asked.id for asked in self._open() if who in (asked.to or [GM])]
        assert theirs, f"{who} is not being asked; the table waits for {self.waiting_for}"
        self._latest = self._send(who, Reply(theirs[0], answer, list(dice)))

    def edit(self, record: str, **values: object) -> None:
        """The GM corrects a record. The campaign's rulings are the record "rulings"."""
        for field, value in values.items():
            self._send(GM, Act("edit", record, {"field": field, "value": str(value)}, self.scene))

    def house(self, **tables: object) -> str:
        """The GM changes these tables, each given as in a house rules file."""
        return self.act(GM, "house_rules", changes=json.dumps({"tables": tables}))

    def go_to(self, scene: str | None) -> None:
        self.scene = scene
        self._views.clear()

    def undo(self, action: str) -> str:
        return self._send(GM, Undo(action))

    def _send(self, who: str, request: Act | Reply | Undo) -> str:
        action = self.table.act(self.seat(who), request)
        self._views.clear()
        return action

    # Looking

    def view(self, who: str = GM) -> View:
        if who not in self._views:
            self._views[who] = self.table.view(self.seat(who), self.scene)
        return self._views[who]

    @property
    def records(self) -> dict[str, Any]:
        with self.table.reading(self.seat(GM).campaign) as campaign:
            return campaign.records

    def __getitem__(self, id: str) -> Any:
        return self.records[id]

    def __contains__(self, id: str) -> bool:
        return id in self.records

    def card(self, who: str = GM) -> Card:
        """The card of the action last taken or answered."""
        with self.table.reading(self.seat(GM).campaign) as campaign:
            entries = campaign.entries_of([self._latest])[self._latest]
            return card_of(campaign, self.seat(who), entries)[1]

    @property
    def outcome(self) -> object:
        return self.card().outcome

    def told(self, who: str = GM) -> str:
        return " ".join(f"{line.headline} {line.text}" for line in self.card(who).lines)

    @property
    def waiting_for(self) -> list[str]:
        return sorted(who for asked in self._open() for who in asked.to or [GM])

    def _open(self) -> list[Asked]:
        with self.table.reading(self.seat(GM).campaign) as campaign:
            return [asked for run in campaign.paused.values() for asked in run.open]

    def question(self, who: str) -> Open:
        """Their oldest question, as their own seat is shown it."""
        mine = [q for q in self.view(who).questions if who in (q.to or [GM]) and q.mine]
        assert mine, f"{who} is not being asked; the table waits for {self.waiting_for}"
        return mine[0]

    def options(self, who: str) -> dict[Any, Forecast]:
        """Each answer that they could give, with its odds."""
        return {option.answer: option.forecast for option in self.question(who).options}

    def preview(self, who: str, action: str, /, **inputs: object) -> Preview:
        return self.table.preview(self.seat(who), action, _actor(who), inputs, self.scene)

    def odds(self, who: str, action: str, /, **inputs: object) -> Forecast:
        return self.preview(who, action, **inputs).forecast

    def all_the_odds(self, who: str, action: str, /, **inputs: object) -> Forecast:
        seat = self.seat(who)
        return self.table.all_the_odds(seat, action, _actor(who), inputs, self.scene).result()


def outcomes(forecast: Forecast) -> dict[Any, Fraction]:
    (case,) = forecast.cases
    return {each.outcome: each.chance for each in case.outcomes}


def consequences(forecast: Forecast) -> dict[str, Fraction]:
    return {each.text: each.chance for each in forecast.consequences}


def _actor(who: str) -> str | None:
    return None if who == GM else who


def blank_world(game: str) -> Records:
    found = find_game(game)
    return Records(found, {record.id: record for record in found.blank_table}, "")


def ready_characters(game: str) -> list[Any]:
    return [who for who in find_game(game).ready.characters if not who.foe]
