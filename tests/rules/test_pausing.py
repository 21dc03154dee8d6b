"""Trails, children, hooks and upgrades."""

import json
from dataclasses import replace
from typing import Annotated

import pytest
from sqlalchemy import select, update

from astragal.errors import Refusal
from astragal.rules import Context, Target, action
from astragal.table import Cancel, schema
from tests.toy_game import GAME
from tests.toy_game.alone import push_on, sure
from tests.toy_game.sheet import D6, Keeper
from tests.toy_game.table import ToyTable, with_actions


def test_several_actions_are_paused_at_once(toy):
    first, second = (toy.act(toy.ada, "climb", dice=[face]) for face in (3, 2))
    third = toy.act(toy.bo, "climb", dice=[4])
    assert len(toy.questions(toy.guest)) == 3
    for seat in (toy.bo, toy.ada, toy.ada):
        toy.answer(seat, "burn")
    assert [toy.card(id).outcome for id in (first, second, third)] == ["win", "lose", "win"]
    assert (toy["ada"].oil, toy["ada"].steps, toy["bo"].oil) == (1, 2, 2)


def test_a_change_applies_to_the_record_as_it_is_now(toy):
    toy.act(toy.ada, "climb", dice=[3])
    toy.edit("ada", "oil", 6)
    toy.answer(toy.ada, "burn")
    assert toy["ada"].oil == 5


def test_children_pause_on_their_own_and_are_undone_with_the_parent(toy):
    gust = toy.act(toy.gm, "gust")
    assert toy.lines(gust) == ["Ada: Brace", "Bo: Brace", "The wind drops."]
    toy.answer(toy.bo, "hold", dice=[1])
    assert (toy["ada"].oil, toy["bo"].oil, len(toy.questions(toy.gm))) == (3, 2, 1)
    undo = toy.undo(gust)
    assert (toy["bo"].oil, toy.questions(toy.gm)) == (3, [])
    toy.undo(undo)
    toy.answer(toy.ada, "drop")
    assert (toy["ada"].oil, toy["bo"].oil) == (2, 2)


@pytest.mark.parametrize(
    ("abilities", "height"), [((), 2), (("nimble",), 3), (("tall",), 4), (("tall", "nimble"), 6)]
)
def test_hooks_run_for_their_owner_in_the_games_order(toy, abilities, height):
    toy.edit("bo", "abilities", "tall")
    for ability in abilities:
        toy.edit("ada", "abilities", ability)
    climb = toy.act(toy.ada, "climb", dice=[2])
    toy.answer(toy.ada)
    assert toy.lines(climb)[-1] == f"Ada reaches {height}."


def test_play_does_not_stop_at_a_loops_cut_off(toy):
    assert toy.card(toy.act(toy.ada, "kindle", dice=[6] * 9 + [5])).outcome == "win"


def test_a_pause_outlasts_storage_that_reorders_its_inputs():
    keeper = Annotated[Keeper, Target("Who", Keeper, oneself=True)]

    @action("Rope up")
    def rope_up(ctx: Context, me: Keeper, *, upper: keeper, lower: keeper):
        sure(ctx, me)
        ctx.tell(f"{upper.name} above {lower.name}.")

    toy = ToyTable(with_actions(rope_up))
    id = toy.act(toy.ada, "rope_up", upper="bo", lower="ada")
    toy.answer(toy.ada)
    assert toy.lines(id) == ["Bo above Ada."]


def test_dice_shown_at_a_pause_are_not_shown_again():
    @action("Drop")
    def drop(ctx: Context, me: Keeper):
        faces = ctx.roll(D6, 2)
        sure(ctx, me)
        ctx.tell("Dropped.", dropped=faces[:1])

    toy = ToyTable(with_actions(drop))
    id = toy.act(toy.ada, "drop", dice=[4, 2])
    toy.answer(toy.ada)
    assert [[die.face for die in line.dice] for line in toy.card(id).lines] == [[4, 2], []]


@action("Climb", id="climb")
def rolls_more(ctx: Context, me: Keeper):
    ctx.add(me, steps=1)
    ctx.roll(D6, 2)
    push_on(ctx, me)


@action("Climb", id="climb")
def asks_another(ctx: Context, me: Keeper):
    ctx.add(me, steps=1)
    ctx.roll(D6)
    sure(ctx, me)


@action("Climb", id="climb")
def never_asks(ctx: Context, me: Keeper):
    ctx.add(me, steps=1)


@pytest.mark.parametrize("newer", [rolls_more, asks_another, never_asks, None])
def test_an_unreplayable_trail_is_cancelled_and_can_be_undone(toy, newer):
    climb = toy.act(toy.ada, "climb", dice=[3])
    toy.game = with_actions(newer) if newer else replace(GAME, actions=())
    assert toy.question(toy.ada).shape == "stuck"
    toy.answer(toy.ada, "burn")
    assert toy.lines(climb)[-1].startswith("Cancelled: the rules or the table have changed")
    assert (toy["ada"].steps, toy["ada"].oil, toy.questions(toy.gm)) == (1, 3, [])
    toy.undo(climb)
    assert toy["ada"].steps == 0


def test_an_action_whose_target_has_gone_is_cancelled_not_stuck(toy):
    toy.act(toy.ada, "hang")
    slow = toy.act(toy.ada, "unhang", lamp="Lamp")
    toy.act(toy.bo, "unhang", lamp="Lamp")
    toy.answer(toy.bo, "yes")
    toy.answer(toy.ada, "yes")
    assert [line[:10] for line in toy.lines(slow)] == ["Cancelled:"]
    assert (toy["ada"].steps, toy.questions(toy.gm)) == (0, [])


def test_the_gm_cancels_an_action_and_what_it_did_stands(toy):
    toy.send(toy.gm, Cancel(toy.act(toy.ada, "climb", dice=[3])))
    assert (toy["ada"].steps, toy.questions(toy.gm)) == (1, [])


def rewrite_keepers(toy, how):
    """Every stored keeper, as another version would have written it."""

    def hook(data):
        return how(data) if data.get("type") == "keeper/3" else data

    with toy.table.database.writing() as db:
        for table in (schema.records, schema.entries, schema.paused):
            for old in db.scalars(select(table.c.data)).all():
                new = json.dumps(json.loads(old, object_hook=hook))
                db.execute(update(table).where(table.c.data == old).values(data=new))


def test_upgraders_apply_to_records_the_log_and_trails(toy):
    correction = toy.edit("bo", "oil", 5)
    climb = toy.act(toy.ada, "climb", dice=[3])
    rewrite_keepers(toy, lambda data: {"fuel": data.pop("oil") * 2, **data, "type": "keeper/1"})
    assert "keeper/3" not in str(toy.rows())
    assert (toy["ada"].oil, toy["bo"].oil) == (3, 5)
    assert [tag.text for tag in toy.card(correction).lines[0].tags] == ["Oil 3 → 5"]
    toy.answer(toy.ada, "burn")
    toy.undo(correction)
    assert (toy.card(climb).outcome, toy["ada"].oil, toy["bo"].oil) == ("win", 2, 3)


def test_a_record_from_a_newer_version_is_refused(toy):
    rewrite_keepers(toy, lambda data: {**data, "type": "keeper/4"})
    with pytest.raises(Refusal, match="newer Astragal"):
        toy.table.view(toy.gm)
