"""One character, from one campaign to another."""

import json

import pytest

from astragal import Refusal
from astragal.exchange.characters import arrival
from astragal.exchange.exports import character_file
from astragal.exchange.opening import open_export
from astragal.rules.game import find_game
from astragal.rules.records import Character
from astragal.table import Act, Lobby, Take, Undo
from astragal.table.requests import Portray
from astragal.table.taking import draft_id
from tests.exchange.evenings import GAMES, asked, new_table, rows
from tests.exchange.test_campaigns import png


class Elsewhere:
    def __init__(self, game, **records):
        self.table = new_table("elsewhere")
        self.gm, _ = Lobby(self.table).create(game, "Elsewhere", tuple(records.values()))
        code = self.table.view(self.gm, buttons=False).invitation
        self.ana, _ = Lobby(self.table).join(code, "Ana")

    def bring(self, seat, data):
        self.action = self.table.act(seat, arrival(self.table, seat, open_export(data)).request)
        return self.records[draft_id(self.action)]

    @property
    def records(self):
        return self.table.view(self.gm, buttons=False).records

    def file(self, who):
        return character_file(self.table, self.gm, who.id).data


def ready(game, foe=False):
    return next(who for who in find_game(game).ready.characters if who.foe == foe)


def sheet(who):
    return who.having(id="", scene="", hidden=False, status="present", effects=())


@pytest.mark.parametrize("game", GAMES)
def test_everyone_at_a_table_arrives_with_the_same_sheet(game):
    evening, there = asked(game), Elsewhere(game)
    for who in evening.table.view(evening.gm, buttons=False).records.values():
        if isinstance(who, Character):
            arrived = there.bring(there.gm, character_file(evening.table, evening.gm, who.id).data)
            assert sheet(arrived) == sheet(who)
            assert arrived.hidden == who.foe
    free = there.table.view(there.ana, buttons=False).free_characters
    assert len(free) == sum(not who.foe for who in find_game(game).ready.characters) * 2


def test_a_player_holds_what_they_bring_with_its_portrait_until_that_is_undone():
    here, there = Elsewhere("w5", who=(who := ready("w5"))), Elsewhere("w5")
    here.table.act(here.gm, Portray(who.id, here.table.add_picture(here.gm, png("red"), True)))
    arrived = there.bring(there.ana, here.file(who))
    assert there.table.view(there.ana, buttons=False).actor == arrived.id
    assert there.table.picture(there.ana, arrived.portrait).startswith(b"RIFF")
    there.table.act(there.gm, Undo(there.action))
    assert arrived.id not in there.records


def test_a_condition_keeps_the_time_that_it_had_left():
    game = find_game("mommyship")
    clock = next(record for record in game.blank_table if record.id == "clock")
    data = json.loads(Elsewhere(game.id, who=(who := ready(game.id))).file(who))
    effect = {"name": "Any", "kind": next(iter(game.conditions)), "since": 900, "until": 1600}
    data["clock"], data["character"]["effects"] = 1000, [effect]
    there = Elsewhere(game.id, clock=clock.having(now=50_000))
    (arrived,) = there.bring(there.gm, json.dumps(data).encode()).effects
    assert (arrived.since, arrived.until) == (49_900, 50_600)


def test_a_player_neither_exports_nor_imports_what_is_secret_from_them():
    who = ready("below")
    here = Elsewhere("below", who=who.having(signs="Cold hands"))
    here.table.act(here.ana, Take(who.id))
    own = character_file(here.table, here.ana, who.name).data
    assert b"Cold hands" not in own
    assert "signs" in json.loads(own)["withheld"]

    there, whole = Elsewhere("below"), json.loads(here.file(who))
    assert there.bring(there.gm, json.dumps(whole).encode()).signs == "Cold hands"
    whole["character"]["revealed"] = ["signs"]
    data = json.dumps(whole).encode()
    assert "Corruption" in arrival(there.table, there.ana, open_export(data)).afresh
    arrived = there.bring(there.ana, data)
    assert (arrived.signs, arrived.revealed) == ("", ())


def test_a_player_exports_only_their_own():
    here = Elsewhere("w5", who=ready("w5"), foe=ready("w5", foe=True))
    for who in (ready("w5"), ready("w5", foe=True)):
        with pytest.raises(Refusal, match="There is no character"):
            character_file(here.table, here.ana, who.id)


def test_a_refused_character_changes_nothing():
    who, foe = ready("w5"), ready("w5", foe=True)
    here, there = Elsewhere("w5", who=who, foe=foe), Elsewhere("w5")

    def changed(**fields):
        data = json.loads(here.file(who))
        data["character"] |= fields
        return json.dumps(data).encode()

    def refused(data, words):
        before = rows(there.table)
        with pytest.raises(Refusal, match=words):
            there.bring(there.ana, data)
        assert rows(there.table) == before

    refused(here.file(foe), "Only the Storyteller can import a foe")
    refused(Elsewhere("d6", who=ready("d6")).file(ready("d6")), "this campaign is Werewolf")
    refused(changed(rage=6), "Rage cannot be 6; it goes no higher than 5")
    refused(changed(health_superficial=15), "no higher than")
    refused(changed(concept="x" * 501), "shorten it to 500")
    refused(changed(name=" "), "A name has 1 to")
    refused(changed(strenght=2), "At character of the export: .*did you mean strength")
    refused(changed(rage="3"), "At character.rage of the export: It is text; .* a whole number")
    refused(changed(form="bat"), "Form cannot be “bat”; choose homid")
    refused(changed(foe=True), "cannot be a foe")
    refused(changed(abilities=["flight"]), "no ability “flight”")
    refused(changed(gear=[{"name": "Pebble"}] * 1001), "keep to 1000")
    refused(changed(type="garou/2"), "newer Astragal")
    there.table.act(there.gm, Act("edit", "settings", {"field": "review", "value": "true"}))
    refused(changed(), "need approval here")
