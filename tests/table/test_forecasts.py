"""An action's odds on its button, in its preview and in full."""

from fractions import Fraction

import pytest

from astragal.errors import Refusal
from astragal.rules import Context, action, flag_damage
from astragal.table.reckoning import never
from astragal.table.wording import columns, highlights
from tests.toy_game.sheet import D6, LOSE, RESULTS, WIN, Keeper, Moth
from tests.toy_game.table import ToyTable, with_actions


def ends_at(spread):
    return {step.value: step.chance for step in spread.after}


@action("Leap", outcomes=RESULTS)
def leap(ctx: Context, me: Keeper):
    """A 1 or 2 fails, and spills half a d6 of Oil, rounded up. The last drop is Darkness."""
    (face,) = ctx.roll(D6)
    ctx.settle((WIN if face > 2 else LOSE).key)
    if face <= 2 and not ctx.add(me, oil=-((ctx.roll(D6)[0] + 1) // 2)).oil:
        ctx.flag("Darkness")


def test_a_preview_has_each_flags_chance_and_each_tracks_spread():
    toy = ToyTable(with_actions(leap))
    forecast = toy.table.preview(toy.ada, "leap").forecast
    ninth = Fraction(1, 9)
    (oil,) = forecast.spreads
    assert ends_at(oil) == {0: ninth, 1: ninth, 2: ninth, 3: 6 * ninth}
    assert (oil.record, oil.field, oil.mean, oil.tone) == ("ada", "oil", -6 * ninth, "bad")
    assert highlights(forecast) == [("Darkness · 11%", "bad"), ("Oil −0.7 on average", "bad")]


def test_a_track_that_the_seat_may_not_see_is_in_no_spread():
    @action("Brood")
    def brood(ctx: Context, me: Keeper):
        ctx.set(me, fate=ctx.roll(D6)[0] // 2)

    toy = ToyTable(with_actions(brood))
    ours = toy.table.all_the_odds(toy.ada, "brood").result()
    assert (ours.spreads, ours.consequences) == ((), ())
    assert [s.label for s in toy.table.all_the_odds(toy.gm, "brood", "ada").result().spreads] == [
        "Fate"
    ]


def test_damage_to_a_secret_track_has_its_spread_as_dealt():
    @action("Swat")
    def swat(ctx: Context, me: Keeper):
        flag_damage(ctx, ctx.read(Moth, "moth"), "cunning", ctx.roll(D6)[0] // 3)

    toy = ToyTable(with_actions(swat))
    (dealt,) = toy.table.preview(toy.ada, "swat").forecast.spreads
    assert dealt.label == f"Damage to {toy['moth'].name}"
    assert ends_at(dealt) == {0: Fraction(2, 6), 1: Fraction(3, 6), 2: Fraction(1, 6)}
    assert toy.table.preview(toy.gm, "swat", "ada").forecast.spreads == ()


def test_all_the_odds_follow_the_rolls_that_an_action_calls_for():
    @action("Call", by="gm")
    def call(ctx: Context):
        for who in ctx.all(Keeper):
            ctx.start(leap, who)

    toy = ToyTable(with_actions(leap, call))
    assert toy.table.preview(toy.gm, "call").forecast.consequences == ()
    full = toy.table.all_the_odds(toy.gm, "call").result()
    assert [spread.record for spread in full.spreads] == ["ada", "bo"]
    assert (full.consequences[0].text, full.left_out) == ("Darkness", "")
    assert full.consequences[0].chance == 1 - Fraction(8, 9) ** 2


def test_what_is_too_much_for_a_preview_is_there_on_demand():
    @action("Trudge", outcomes=RESULTS)
    def trudge(ctx: Context, me: Keeper):
        ctx.settle(WIN.key)
        ctx.add(me, steps=sum(ctx.roll(D6)[0] for _ in range(5)))

    toy = ToyTable(with_actions(trudge))
    shown = toy.table.preview(toy.ada, "trudge").forecast
    assert (shown.least, shown.spreads) == (1, ()) and "left out" in shown.left_out
    (steps,) = toy.table.all_the_odds(toy.ada, "trudge").result().spreads
    assert (steps.mean, ends_at(steps)[30]) == (Fraction(35, 2), Fraction(1, 6**5))
    bars = columns(steps)
    assert [words for words, _, _ in bars] == [
        "5–8",
        "9–12",
        "13–16",
        "17–20",
        "21–24",
        "25–28",
        "29–30",
    ]
    assert (bars[-1][1], sum(chance for _, chance, _ in bars)) == (Fraction(1 + 5, 6**5), 1)


def test_against_a_secret_a_button_names_its_holder_and_a_preview_gives_each_value():
    @action("Stare", outcomes=RESULTS)
    def stare(ctx: Context, me: Keeper):
        won = ctx.roll(D6)[0] > ctx.read(Moth, "moth").cunning
        ctx.settle((WIN if won else LOSE).key)
        ctx.add(me, steps=1, oil=-won)

    toy = ToyTable(with_actions(stare))
    (button,) = (b for b in toy.table.view(toy.ada).buttons if b.action == "stare")
    assert (button.forecast, button.depends_on) == (None, toy["moth"].name)
    wanted = {f"Cunning {n}": Fraction(6 - n, 6) for n in (1, 2, 3, 4)}
    cases = toy.table.preview(toy.ada, "stare").forecast.cases
    assert {case.supposing: case.success for case in cases} == wanted
    full = toy.table.all_the_odds(toy.ada, "stare").result()
    assert [c.text for c in full.consequences] == ["Steps 0 → 1"]
    assert {case.supposing: -case.spreads[0].mean for case in full.cases} == wanted


def test_a_hidden_change_leaves_the_work_of_a_seats_odds_the_same():
    toy = ToyTable()

    def keys():
        wanted = []
        toy.table.view(toy.ada, reckon=wanted.append)
        return [each.job.key for each in wanted]

    before = keys()
    toy.edit("moth", "cunning", 4)
    assert keys() == before != []
    toy.edit("ada", "oil", 1)
    assert not set(keys()) & set(before)


def test_a_form_is_whole_without_its_odds_and_all_the_odds_say_why_there_are_none():
    @action("Light", outcomes=RESULTS)
    def light(ctx: Context, me: Keeper):
        ctx.declare("Light", "One die", dice="1d6")
        if not me.oil:
            raise Refusal("Oil is 0; find some.")
        ctx.settle((WIN if ctx.roll(D6)[0] > 1 else LOSE).key)

    toy = ToyTable(with_actions(light))
    shown = toy.table.preview(toy.ada, "light", reckon=never)
    assert (shown.summary, shown.dice, shown.forecast) == ("One die", "1d6", None)
    toy.edit("ada", "oil", 0)
    assert toy.table.preview(toy.ada, "light", reckon=never).problem == "Oil is 0; find some."
    with pytest.raises(Refusal, match="Oil is 0"):
        toy.table.all_the_odds(toy.ada, "light")
