"""Undo, its conflicts, and its effect on paused actions."""

import pytest

from astragal.errors import NotAllowed, Refusal
from astragal.rules import Context, action
from astragal.table import Undo
from tests.toy_game.alone import sure
from tests.toy_game.sheet import Keeper, Lamp
from tests.toy_game.table import ToyTable, with_actions

pytestmark = pytest.mark.usefixtures("each_database")


def burn(toy):
    climb = toy.act(toy.ada, "climb", dice=[3])
    toy.answer(toy.ada, "burn")
    return climb


def test_a_later_change_to_another_field_survives(toy):
    climb = burn(toy)
    toy.edit("ada", "wish", "Tea")
    toy.undo(climb)
    assert (toy["ada"].oil, toy["ada"].steps, toy["ada"].wish) == (3, 0, "Tea")
    assert toy.card(climb).undone


@pytest.mark.parametrize(("choice", "oil"), [("keep", 6), ("restore", 3)])
def test_the_gm_keeps_or_restores_a_field_changed_since(toy, choice, oil):
    climb = burn(toy)
    toy.edit("ada", "oil", 6)
    (conflict,) = toy.table.undo_preview(toy.gm, climb).conflicts
    assert (conflict.id, conflict.now, conflict.restored) == ("ada.oil", "6", "3")
    with pytest.raises(Refusal, match=r"keep \(6\) or restore \(3\)"):
        toy.undo(climb)
    toy.undo(climb, {"ada.oil": choice})
    assert (toy["ada"].oil, toy["ada"].steps) == (oil, 0)


@pytest.mark.parametrize(("choice", "oil"), [("keep", 5), ("restore", 3)])
def test_keep_gives_the_value_offered_when_the_change_came_mid_action(choice, oil):
    @action("Leak")
    def leak(ctx: Context, me: Keeper):
        ctx.add(me, oil=-1)
        sure(ctx, me)
        ctx.add(me, oil=-1)

    toy = ToyTable(with_actions(leak))
    id = toy.act(toy.ada, "leak")
    toy.edit("ada", "oil", 6)
    toy.answer(toy.ada)
    (conflict,) = toy.table.undo_preview(toy.gm, id).conflicts
    assert (conflict.now, conflict.restored) == ("5", "3")
    toy.undo(id, {"ada.oil": choice})
    assert toy["ada"].oil == oil


@pytest.mark.parametrize(("choice", "names"), [("keep", ["Beacon"]), ("restore", [])])
def test_a_made_record_that_has_changed_since(toy, choice, names):
    def lamps():
        return [r for r in toy.table.view(toy.gm).records.values() if isinstance(r, Lamp)]

    hang = toy.act(toy.ada, "hang")
    (lamp,) = lamps()
    toy.edit(lamp.id, "name", "Beacon")
    toy.undo(hang, {lamp.id: choice})
    assert [lamp.name for lamp in lamps()] == names


def test_an_undo_that_would_put_a_track_out_of_range_changes_nothing(toy):
    larger = toy.edit("ada", "flask", 9)
    toy.edit("ada", "oil", 9)
    rows = toy.rows()
    with pytest.raises(Refusal, match="Oil cannot be 9"):
        toy.undo(larger)
    assert toy.rows() == rows


def test_an_undo_cancels_only_the_paused_actions_that_used_its_changes(toy):
    renamed = toy.edit("ada", "name", "Adele")
    wished = toy.edit("bo", "wish", "Tea")
    adas, bos = toy.act(toy.ada, "climb", dice=[3]), toy.act(toy.bo, "climb", dice=[3])
    assert toy.table.undo_preview(toy.gm, wished).closes == []
    toy.undo(wished)
    assert toy.table.undo_preview(toy.gm, renamed).closes == ["Push on?"]
    toy.undo(renamed)
    assert [shown.action for shown in toy.questions(toy.gm)] == [bos]
    assert toy.lines(adas)[-1].startswith("Cancelled: it relied on something that was undone")


@pytest.mark.parametrize(("undos", "height"), [(1, 2), (2, 4)])
def test_a_paused_action_follows_an_undo_and_its_undo(toy, undos, height):
    last = toy.edit("ada", "abilities", "tall")
    climb = toy.act(toy.ada, "climb", dice=[2])
    for _ in range(undos):
        last = toy.undo(last)
    toy.answer(toy.ada)
    assert toy.lines(climb)[-1] == f"Ada reaches {height}."


def test_an_action_that_has_only_asked_can_be_undone_and_put_back(toy):
    undo = toy.undo(toy.act(toy.gm, "knock"))
    assert toy.lines(undo, toy.ada) == ["“A knock”"]
    toy.undo(undo)
    assert toy.question(toy.ada).prompt == "Which door?"


def test_a_change_that_tells_nothing_can_be_undone():
    @action("Smuggle", by="gm")
    def smuggle(ctx: Context):
        ctx.create(Lamp(id="lamp", hidden=True))

    toy = ToyTable(with_actions(smuggle))
    id = toy.act(toy.gm, "smuggle")
    assert toy.card(id).can_undo and toy.card(id, toy.ada) is None
    toy.undo(id)
    assert "lamp" not in toy.table.view(toy.gm).records


def test_an_action_is_undone_once_until_it_is_put_back(toy):
    climb = burn(toy)
    undo = toy.undo(climb)
    with pytest.raises(Refusal, match="already undone"):
        toy.undo(climb)
    redo = toy.undo(undo)
    assert (toy["ada"].oil, toy.card(climb).undone) == (2, False)
    with pytest.raises(Refusal, match="undo the action itself again"):
        toy.undo(redo)
    toy.undo(climb)
    assert toy["ada"].oil == 3


def test_players_undo_only_their_own_unchallenged_corrections(toy):
    mine = toy.act(toy.ada, "adjust", field="oil", by=1)
    with pytest.raises(NotAllowed):
        toy.send(toy.bo, Undo(mine))
    toy.send(toy.ada, Undo(mine))
    assert toy["ada"].oil == 3
    again = toy.act(toy.ada, "adjust", field="oil", by=1)
    for id in (burn(toy), again):
        with pytest.raises(NotAllowed):
            toy.send(toy.ada, Undo(id, {"ada.oil": "restore"}))
