"""Who sees what, and in which scene."""

import json
from typing import Annotated

import pytest

from astragal.errors import NotAllowed, NotFound, Refusal
from astragal.rules import Context, Scene, Target, action, all_but, only
from astragal.table import Act, Lobby, Reply, to_json
from tests.games.playing import Playing
from tests.toy_game.alone import sure
from tests.toy_game.sheet import Keeper, Lamp, Moth
from tests.toy_game.table import ToyTable, with_actions

pytestmark = pytest.mark.usefixtures("each_database")

SEATS = ("gm", "ada", "bo", "guest")


@pytest.mark.parametrize(
    ("how", "hearers"),
    [("only", ["gm", "ada"]), ("all_but", ["gm", "bo", "guest"]), ("unheard", ["ada"])],
)
def test_a_line_and_its_dice_reach_only_their_audience(toy, how, hearers):
    id = toy.act(toy.ada, "whisper", how=how, dice=[4])
    cards = {name: card for name in SEATS if (card := toy.card(id, getattr(toy, name)))}
    assert list(cards) == hearers
    assert {(c.lines[0].text, c.lines[0].dice[0].face) for c in cards.values()} == {("Psst.", 4)}


@pytest.mark.parametrize(
    ("seat", "sees"),
    [
        ("gm", ["To leave", 1, 2, 3]),
        ("ada", ["To leave", None, None, None]),
        ("bo", [None, 1, None, None]),
        ("guest", [None, 1, None, None]),
    ],
)
def test_a_field_reaches_only_its_audience(toy, seat, sees):
    records = json.loads(to_json(toy.table.view(getattr(toy, seat))))["records"]
    ada = records["ada"]
    assert [ada["wish"], ada["dread"], ada["fate"], records["moth"]["cunning"]] == sees


def test_a_change_to_a_secret_field_and_its_undo_leave_no_trace(toy):
    before = to_json(toy.table.view(toy.ada))
    correction = toy.edit("ada", "dread", 3)
    toy.undo(correction)
    assert to_json(toy.table.view(toy.ada)) == before
    with pytest.raises(NotFound):
        toy.table.undo_preview(toy.ada, correction)


@action("Lurk", by="gm")
def lurk(ctx: Context, *, moth: Annotated[Moth, Target("Moth", Moth)]):
    ctx.tell("One.", audience=only("ada", moth.id))
    ctx.tell("Two.", audience=all_but(moth.id))
    sure(ctx, moth)


def test_a_hidden_character_is_named_in_no_audience_and_no_refusal():
    toy = ToyTable(with_actions(lurk))
    id = toy.act(toy.gm, "lurk", moth="moth")
    toy.edit("moth", "hidden", True)
    assert [line.secret for line in toy.card(id, toy.ada).lines] == ["Only the GM and Ada", ""]
    with pytest.raises(NotAllowed, match="That question is for the GM;"):
        toy.send(toy.ada, Reply(toy.question(toy.gm).id))


def test_a_hidden_character_neither_acts_nor_is_targeted_in_the_open():
    table = Playing("d6")
    table.edit("hound", hidden=True)
    with pytest.raises(Refusal, match="show them to the players first"):
        table.act("hound", "check", stat="strength", dice=[1, 1])
    targets = table.table.preview(table.seat("gm"), "contest", "hild").inputs[1].options
    assert list(targets)[:3] == ["sergeant", "tollkeeper", "ansel"]


def test_a_character_added_in_secret_is_still_shown_as_free():
    toy = ToyTable()
    lobby = Lobby(toy.table)
    gm, _ = lobby.create("toy", "Empty")
    code = toy.table.view(gm).invitation
    before = to_json(lobby.invitation(code))
    toy.send(gm, Act("add_character", inputs={"character": "ada", "hidden": True}))
    assert to_json(lobby.invitation(code)) == before


def test_a_halt_is_anonymous(toy):
    halt = toy.act(toy.bo, "halt")
    assert toy.table.view(toy.gm).scene.halted
    assert (toy.card(halt).by, toy.card(halt).can_undo) == ("", False)
    with toy.table.reading(toy.gm.campaign) as campaign:
        assert toy.bo.id not in repr(campaign.entries_of([halt]))


def test_a_halt_is_the_same_whoever_calls_it():
    entries = []
    for seat in ("ada", "gm"):
        toy = ToyTable()
        halt = toy.send(getattr(toy, seat), Act("halt", key="k"))
        with toy.table.reading(toy.gm.campaign) as campaign:
            (entry,) = campaign.entries_of([halt])[halt]
        entries.append((entry.action, entry.seat, entry.events, entry.fingerprint))
    assert entries[0] == entries[1]


def test_a_scene_has_its_own_story_and_records(toy):
    def of(kind, scene=None):
        records = toy.table.view(toy.ada, scene).records.values()
        return [record for record in records if isinstance(record, kind)]

    toy.act(toy.gm, "new_scene", name="The cellar")
    cellar = next(scene.id for scene in of(Scene) if scene.name == "The cellar")
    toy.act(toy.gm, "play_here", scene="scene")
    hang = toy.act(toy.ada, "hang", scene=cellar)
    assert [card.id for card in toy.table.view(toy.ada, cellar).story[1:]] == [hang]
    assert (toy.card(hang), of(Lamp), len(of(Keeper, cellar))) == (None, [], 2)
    (lamp,) = of(Lamp, cellar)
    with pytest.raises(NotFound):
        toy.act(toy.ada, "unhang", lamp=lamp.id)
    toy.act(toy.ada, "unhang", lamp=lamp.id, scene=cellar)
    toy.answer(toy.ada, "yes")
    assert of(Lamp, cellar) == []
