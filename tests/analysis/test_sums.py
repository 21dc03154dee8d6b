"""A sum weighed as a whole, against asking each question for each way that its dice can fall."""

from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest

import astragal
from astragal.analysis.odds import Analyst
from astragal.analysis.policies import best_answers
from astragal.errors import TooCostly
from astragal.games.moons import GAME
from astragal.games.moons.core_roll import plain_move
from astragal.games.moons.ledger import Claim
from astragal.games.moons.rolling import MoveRoll
from astragal.games.moons.sheet import Changed, Npc
from astragal.rules import (
    GM,
    Die,
    OneOf,
    Opening,
    Option,
    Outcome,
    Say,
    Sum,
    Sway,
    action,
    question,
)
from astragal.rules.context import Records
from astragal.rules.trail import Run


def best_odds(taken, records, merge=True, **settings):
    world = Records(GAME, {record.id: record for record in records}, "")
    run = Run("run", "run", taken.id, "", {}, "")
    return Analyst(world, taken, run, policy=best_answers, merge=merge, **settings).odds()[0]


def making(roll, outcomes=plain_move.outcomes):
    def rule(ctx):
        ctx.settle_sum(roll)

    return action("Roll", outcomes=outcomes)(rule)


def by_hand(modifier, world, ride, lean, hinder):
    """How many of 216 end in each result, from a miss to a strong hit."""

    def rolled(low, high, added):
        totals = [[low + high] * 6, *([kept + new for new in range(1, 7)] for kept in (high, low))]
        results = [[(t + added + lean >= 7) + (t + added + lean >= 10) for t in o] for o in totals]
        return max(results if ride else results[:1], key=sum)

    ends = Counter()
    for faces in product(range(1, 7), repeat=2):
        choices = [rolled(*sorted(faces), modifier - less) for less in (0, hinder * world)]
        ends.update(min(choices, key=sum))
    return ends


@pytest.mark.parametrize(("world", "ride", "lean"), list(product((False, True), repeat=3)))
@pytest.mark.parametrize(("modifier", "hinder"), [(1, 1), (-1, 2)])
def test_the_move_matches_a_count_of_faces(modifier, hinder, world, ride, lean):
    ways = by_hand(modifier, world, ride, lean, hinder)
    keys = ("miss", "costly_hit", "strong_hit")
    assert astragal.odds(
        "moons move",
        modifier=modifier,
        world=world,
        ride=ride,
        lean=lean,
        rulings={"hinder": hinder},
    ) == {keys[result]: Fraction(count, 216) for result, count in ways.items()}


@pytest.mark.parametrize(
    ("dice", "inputs", "outcome"),
    [
        ([3, 4], {"world": True}, "miss"),
        ([3, 3], {"lean": True}, "costly_hit"),
        ([1, 5, 5], {"ride": True}, "strong_hit"),
        # The 6 is a miss either way, so the Claim only tells once the Ride is reckoned with.
        ([1, 5, 2], {"world": True, "ride": True}, "miss"),
    ],
)
def test_a_roll_is_played_as_its_odds_assume(dice, inputs, outcome):
    assert astragal.roll("moons move", dice=dice, **inputs).outcome == outcome


@pytest.mark.parametrize("seed", range(6))
def test_a_table_of_claims_gives_the_same_with_the_short_cut_as_without(seed):
    random = Random(seed)
    me = Changed(id="me", abilities=("burn_hotter",) * (seed == 0), red=seed % 3 == 2)
    holders = {"foe": 1 + seed % 2, "pack": seed > 0, "ally": seed > 3}
    records = [GAME.rulings(hinder=random.randint(1, 3)), *GAME.starting, me]
    records += [Changed(id="ally"), Npc(id="foe")]
    records += [
        Claim(id=f"of-{who}", holder=who, target="me", reason="", count=int(count))
        for who, count in holders.items()
    ]
    move = making(MoveRoll("me", ("me",), hostile=seed != 5, modifier=random.randint(-1, 2)))
    assert best_odds(move, records).outcomes == best_odds(move, records, merge=False).outcomes


def test_consequences_still_have_their_price():
    """A Ride is free to advice, so it is taken whenever it raises the result on average."""
    me = Changed(id="me")
    odds = best_odds(making(MoveRoll("me", ("me",))), [GAME.rulings(), me], consequences=True)

    def result(total):
        return (total >= 7) + (total >= 10)

    rides = sum(
        sum(result(max(faces) + new) for new in range(1, 7)) > 6 * result(sum(faces))
        for faces in product(range(1, 7), repeat=2)
    )
    assert odds.chances(lambda world: [world.records["me"].tide])[1] == Fraction(rides, 36)


LOSS, TIE, WIN = Outcome("loss", "Loss", -2), Outcome("tie", "Tie", 0), Outcome("win", "Win", 3)


@question.passing(None)
def step_in(ctx, say, now):
    options = [
        Option(f"{sway}{dice}", "", (sway, dice))
        for sway in now.open(say)
        for dice in now.picks(sway)
    ]
    return OneOf(GM, "Step in?", [*options, Option("no", "", None)], "no", wants=say.wants)


def opening(say):
    def play(ctx, roll, now):
        taken = step_in(ctx, say, now)
        return roll.rethrow(ctx, now.after(*taken)) if taken else now

    return Opening(lambda world, roll: [say], play)


class Fudged(Sum, frozen=True):
    """Its middle is best, so that no answer is right for every total."""

    die, dice = Die(3, first=-1), 3
    openings = (
        opening(Say((Sway("luck", +1), Sway("fate", dice=2)))),
        opening(Say((Sway("luck", -2), Sway("spite", 1, dice=1)), "failure")),
        opening(Say((Sway("whim", +3),), "either")),
        opening(Say((Sway("fate", dice=1),))),
    )

    def read(self, total):
        return WIN if total == 1 else TIE if total > 1 else LOSS

    def show(self, ctx, now):
        ctx.tell(str(now.total))


@pytest.mark.parametrize("modifier", [-1, 1])
def test_any_dice_and_openings_give_the_same_with_the_short_cut_as_without(modifier):
    taken = making(Fudged(modifier=modifier), (LOSS, TIE, WIN))
    odds = best_odds(taken, []).outcomes
    assert odds == best_odds(taken, [], merge=False).outcomes
    assert len(odds) > 1


def test_a_sum_with_too_many_ways_is_refused():
    class Huge(Fudged, frozen=True):
        die, dice = Die(20), 5

    with pytest.raises(TooCostly, match="simulate"):
        best_odds(making(Huge(), (LOSS, TIE, WIN)), [])
