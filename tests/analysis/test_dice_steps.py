"""Steps that a simulation draws as one die."""

from collections import Counter
from fractions import Fraction

import pytest

from astragal.analysis.dice_steps import results_of, takes_plain_values
from astragal.analysis.sampler import Sampler, state_of
from astragal.errors import Gone
from astragal.rules import Context, Die, Edge, Tactics, step
from tests.toy_game import GAME
from tests.toy_game.sheet import Keeper

D6 = Die(6)


def beats(ctx: Context, target: int, edge: Edge) -> bool:
    return max(ctx.roll(D6, 2 if edge == "advantage" else 1)) > target


def burns_on_a_six(ctx: Context, who: str) -> bool:
    if six := ctx.roll(D6) == (6,):
        ctx.add(ctx.read(Keeper, who), oil=-1)
    return six


def explodes(ctx: Context) -> int:
    return next(turn for turn in ctx.again(cut_off=3) if ctx.roll(D6) != (6,))


def handful(ctx: Context) -> int:
    return sum(ctx.roll(D6, 9))


def test_a_step_that_only_rolls_has_its_exact_results():
    results = results_of(GAME, beats, (4, "advantage"))
    assert results.fractions() == {False: Fraction(4, 6) ** 2, True: 1 - Fraction(4, 6) ** 2}


@pytest.mark.parametrize(
    ("rule", "args"), [(burns_on_a_six, ("ada",)), (explodes, ()), (handful, ())]
)
def test_one_that_reads_on_any_branch_or_has_too_many_is_left_to_be_played(rule, args):
    assert results_of(GAME, rule, args) is None


def test_one_that_takes_a_record_is_not_tried():
    def trims(ctx: Context, who: Keeper) -> None: ...

    assert takes_plain_values(beats)
    assert not takes_plain_values(trims)


def test_the_sampler_draws_each_result_as_often_as_the_dice_would():
    sampler = Sampler(GAME, "", Tactics())
    sampler.random.seed(1)
    wins = sum(step(beats)(sampler, 4, "advantage") for _ in range(9_000))
    assert wins == pytest.approx(5_000, abs=190)  # 4 standard deviations


def test_the_sampler_keeps_the_changes_of_a_step_with_plain_values():
    sampler, seen = Sampler(GAME, "", Tactics()), Counter()
    sampler.random.seed(1)
    for _ in range(60):
        sampler.state = state_of({"ada": Keeper(id="ada", oil=3)})
        seen[step(burns_on_a_six)(sampler, "ada"), sampler.state["ada"].oil] += 1
    assert set(seen) == {(True, 2), (False, 3)}


def test_a_step_that_is_new_partway_keeps_the_dice_that_it_has_drawn():
    def burns(ctx: Context, who: Keeper) -> tuple[int, ...]:
        first = ctx.roll(D6) + ctx.roll(D6)
        return *first, ctx.now(who).oil, *ctx.roll(D6)

    def results(rule):
        sampler = Sampler(GAME, "", Tactics())
        sampler.random.seed(1)
        for turn in range(300):
            sampler.state = state_of({"ada": Keeper(id="ada", oil=turn % 3)})
            yield rule(sampler, Keeper(id="ada"))

    assert list(results(step(burns))) == list(results(burns))


def test_the_sampler_copies_its_state_and_misses_a_record_that_has_gone():
    ada, sampler = Keeper(id="ada"), Sampler(GAME, "", Tactics())
    sampler.state = start = state_of({"ada": ada})
    sampler.remove(ada)
    assert start["ada"] is ada
    for touch in (sampler.now, sampler.add, sampler.set, lambda _: sampler.read(Keeper, "ada")):
        with pytest.raises(Gone):
            touch(ada)
