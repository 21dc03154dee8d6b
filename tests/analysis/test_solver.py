"""Exact odds, against counts made by hand or by listing every roll."""

import gc
from fractions import Fraction
from itertools import product

import pytest

from astragal.analysis.odds import Analyst
from astragal.analysis.policies import best_answers, defaults
from astragal.analysis.solver import Solver
from astragal.analysis.world import World
from astragal.errors import TooCostly
from astragal.rules import Condition, Context, action, pass_time, step
from astragal.rules.clock import Clock
from astragal.rules.context import Records
from astragal.rules.trail import Run
from tests.toy_game import GAME
from tests.toy_game.alone import climb, kindle, push_on
from tests.toy_game.sheet import D6, LOSE, RESULTS, WIN, Keeper, ToyRulings
from tests.toy_game.together import gust


def solve(rule, **options):
    chosen = action("Rule", outcomes=RESULTS)(rule) if callable(rule) else rule
    records = {record.id: record for record in (*GAME.ready.records, ToyRulings())}
    run = Run("", "", chosen.id, "ada", {}, "")
    (odds,) = Analyst(Records(GAME, records, ""), chosen, run, **options).odds()
    return odds


def test_questions_take_their_default_or_their_best_answer():
    assert solve(climb).success == Fraction(2, 6)
    assert solve(climb, policy=best_answers).success == Fraction(4, 6)


def test_the_best_answer_spends_only_when_it_helps():
    odds = solve(climb, policy=best_answers, consequences=True)
    oil = odds.chances(lambda world: [world.records["ada"].oil])
    assert oil == {2: Fraction(2, 6), 3: Fraction(4, 6)}


@pytest.mark.parametrize("merge", [True, False])
def test_a_loop_says_how_much_chance_lies_past_its_cut_off(merge):
    odds, reaching = solve(kindle, merge=merge), 1 + Fraction(1, 6) + Fraction(1, 36)
    assert odds.outcomes == {"lose": reaching * 4 / 6, "win": reaching / 6}
    assert odds.beyond == Fraction(1, 216)


def test_a_loop_with_no_cut_off_is_refused():
    def rule(ctx: Context, me: Keeper):
        while ctx.tally(D6, 1).dim:
            pass

    with pytest.raises(TooCostly):
        solve(rule)


def test_children_count_among_the_consequences():
    odds = solve(gust, consequences=True)
    oil = odds.chances(lambda world: [world.records["ada"].oil + world.records["bo"].oil])
    assert oil == {4: Fraction(4, 9), 5: Fraction(4, 9), 6: Fraction(1, 9)}


@step
def spill(ctx, me):
    ctx.add(me, oil=-ctx.tally(D6, 1).bright)


def spills(ctx: Context, me: Keeper):
    for _ in range(5):
        spill(ctx, me)
    ctx.settle((WIN if ctx.now(me).oil else LOSE).key)


@pytest.mark.parametrize("merge", [True, False])
def test_a_step_may_read_and_change_records(merge):
    wins = sum(sum(face > 4 for face in faces) < 3 for faces in product(range(1, 7), repeat=5))
    assert solve(spills, merge=merge).success == Fraction(wins, 6**5)


def test_the_budget_counts_runs_of_a_rule():
    def rule(ctx: Context, me: Keeper):
        ctx.settle((WIN if ctx.roll(D6) == ctx.roll(D6) else LOSE).key)

    assert solve(rule, budget=6 + 36).success == Fraction(1, 6)
    with pytest.raises(TooCostly, match="simulate it"):
        solve(rule, budget=6 + 36 - 1)


def test_a_pool_of_less_than_nothing_is_empty_as_it_is_in_play():
    def rule(ctx: Context, me: Keeper):
        ctx.settle((LOSE if ctx.roll(D6, -1) or ctx.tally(D6, -2).size else WIN).key)

    assert solve(rule).outcomes == {"win": 1}


@pytest.mark.parametrize(("other", "solved"), [("bo", 1), ("ada", 2)])
def test_a_step_is_solved_again_only_where_what_it_read_differs(other, solved):
    runs = []

    @step
    def burn(ctx, me):
        runs.append(ctx.now(me).oil)
        ctx.add(me, oil=-1)

    def rule(ctx: Context, me: Keeper):
        spill(ctx, ctx.read(Keeper, other))
        burn(ctx, me)
        ctx.settle(WIN.key)

    odds = solve(rule, consequences=True)
    oil = odds.chances(lambda world: [(world.records["ada"].oil, world.records["bo"].oil)])
    assert oil == {(2, 3): Fraction(4, 6), (2, 2) if other == "bo" else (1, 3): Fraction(2, 6)}
    assert len(runs) == solved


@step
def bright_of_five(ctx):
    return ctx.count(D6, 5, "bright")


@step
def bright_at_a_price(ctx):
    ctx.add(ctx.read(Keeper, "ada"), oil=-1)
    return ctx.count(D6, 5, "bright")


@step
def bright_with_a_look(ctx):
    bright = ctx.count(D6, 5, "bright")
    if isinstance(bright, int):
        ctx.add(ctx.read(Keeper, "ada"), oil=-1)
    return bright


@pytest.mark.parametrize(
    ("roll", "oil"), [(bright_of_five, 3), (bright_at_a_price, 2), (bright_with_a_look, 2)]
)
def test_a_step_that_hands_on_its_roll_keeps_its_changes(roll, oil):
    def rule(ctx: Context, me: Keeper):
        ctx.settle((WIN if roll(ctx) == 4 else LOSE).key)

    odds = solve(rule, consequences=True)
    assert odds.success == Fraction(5 * 2**4 * 4, 6**5)
    assert odds.chances(lambda world: [world.records["ada"].oil]) == {oil: 1}


@step
def pushed(ctx, me):
    for _ in ctx.again(2):
        if (face := ctx.roll(D6)[0]) > 1:
            return face + push_on(ctx, me)
    return 0


@pytest.mark.parametrize("consequences", [True, False])
@pytest.mark.parametrize(("policy", "faces"), [(defaults, 2), (best_answers, 4)])
def test_an_action_is_settled_by_the_verdict_on_a_step(policy, faces, consequences):
    def rule(ctx: Context, me: Keeper):
        ctx.set(me, steps=ctx.settle_by(lambda total: WIN if total >= 5 else LOSE, pushed, me))

    odds = solve(rule, policy=policy, consequences=consequences)
    assert (odds.success, odds.beyond) == (Fraction(faces, 6) * Fraction(7, 6), Fraction(1, 36))
    if consequences:
        assert odds.chances(lambda world: [world.records["ada"].steps])[2] == Fraction(7, 36)


DAZZLED = Condition("dazzled", "Dazzled", "", rule="")


@step
def minutes(ctx):
    return ctx.roll(D6)[0]


def dazzling(then):
    def rule(ctx: Context, me: Keeper):
        count = ctx.duration(minutes)
        DAZZLED.give(ctx, me, seconds=count * 60)
        ctx.settle((WIN if then(ctx, me, count) else LOSE).key)

    return rule


def test_a_duration_that_nothing_looks_at_is_one_branch():
    odds = solve(dazzling(lambda ctx, me, _: ctx.now(me).has("dazzled")), consequences=True)
    assert (odds.success, len(odds.ends.weights)) == (1, 1)


def outlasts_a_wait(ctx, me, _):
    ctx.create(Clock())
    pass_time(ctx, 120)
    return ctx.now(me).has("dazzled")


def is_renewed_for_longer(ctx, me, _):
    return DAZZLED.give(ctx, me, seconds=300).effects[0].until == 300


@pytest.mark.parametrize(
    ("then", "faces"),
    [
        (outlasts_a_wait, 4),
        (is_renewed_for_longer, 5),
        (lambda ctx, me, count: count == 6, 1),
        (lambda ctx, me, count: count + 1 > 5, 2),
    ],
)
def test_a_duration_that_matters_is_rolled_after_all(then, faces):
    assert solve(dazzling(then), consequences=True).success == Fraction(faces, 6)


@pytest.mark.parametrize("consequences", [True, False])
def test_odds_leave_nothing_for_the_garbage_collector(consequences):
    solve(gust, consequences=consequences)
    gc.collect()
    gc.disable()
    try:
        solve(gust, consequences=consequences), solve(climb, consequences=consequences)
        left = [each for each in gc.get_objects(0) if isinstance(each, World | Solver)]
    finally:
        gc.enable()
    assert left == []
