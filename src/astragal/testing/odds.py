"""Exact odds sum to 1, survive turning merging off, and agree with playing it out."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from math import log
from random import Random

from msgspec.structs import replace

from astragal.analysis.branching import BEYOND
from astragal.analysis.odds import Analyst, Odds, Unknowable
from astragal.analysis.policies import POLICIES
from astragal.analysis.sampling import play_on
from astragal.dice.sources import RandomDice
from astragal.errors import Refusal, TooCostly
from astragal.rules.actions import Action, Answers, Parameter
from astragal.rules.context import Records
from astragal.rules.events import Settled
from astragal.rules.fields import differences
from astragal.rules.game import Game
from astragal.rules.inputs import Number
from astragal.rules.play import Stage
from astragal.rules.questions import Key
from astragal.rules.records import Record
from astragal.rules.trail import Asked, Run
from astragal.table.common import find_action
from astragal.table.scenes import FIRST_SCENE
from astragal.testing.choosing import TEXT
from astragal.testing.faults import Fault, during, expect
from astragal.testing.tour import Tour, Turn

BUDGET = 20_000
SAMPLES = 150
SURPRISE = log(10**7)
"""A sample fails if a count as far out has under one chance in ten million."""

Fact = tuple[object, ...]


def check_odds(tour: Tour) -> None:
    """For each action with outcomes, each core roll, and the advice on each question. Where one
    turn is too costly to solve the next is tried; it is a fault if all of an action's are."""
    game = tour.game
    for action in game.actions:
        turns = [turn for turn in tour.turns if turn.act.action == action.id]
        if action.outcomes and turns:
            checked = any(_check_action(game, action, turn) for turn in turns)
            expect(checked, f"The odds of {action.id} were always too costly to check")
    for action in game.rolls:
        _check_core_roll(game, action)
    for turn in tour.covering("question"):
        with during(f"the advice in {turn}"):
            sitting, seen = tour.begin(turn), set()
            for move in turn.moves[:-1]:
                sitting.play(move)
                for run, asked in sitting.waiting:
                    if asked.name not in seen:
                        seen.add(asked.name)
                        _check_advice(Records(game, sitting.records, run.scene), run, asked)


def _check_action(game: Game, action: Action, turn: Turn) -> bool:
    world, actor = Records(game, turn.records, FIRST_SCENE), turn.act.actor or ""
    inputs = action.read_inputs(turn.act.inputs, world, turn.records.get(actor))
    with during(f"the odds of {turn.act}"):
        return _compare(world, action, Run("run", "run", action.id, actor, inputs, FIRST_SCENE))


def _check_core_roll(game: Game, action: Action) -> None:
    random = Random(0)
    blank = action.actor_kind(id="someone") if action.actor_kind else None
    world = Records(game, {r.id: r for r in (game.rulings(), blank) if r is not None}, "")

    def value(parameter: Parameter, reach: int) -> object:
        declared = parameter.input
        if isinstance(declared, Number):
            low = max(declared.low, min(-reach, declared.high))
            return random.randint(low, min(declared.high, max(low, 0) + reach))
        return random.choice([*declared.options(world, blank)] or declared.possible() or [TEXT])

    checked: Counter[Answers] = Counter()
    for reach in (60, 12, 6, 4, 4, 3, 3, 2, 2, 1):
        raw = {name: value(parameter, reach) for name, parameter in action.parameters.items()}
        inputs = action.read_inputs(raw, world, blank)
        answers = action.answers(inputs)
        plain = answers == "default"
        if checked[answers] < (3 if plain else 1) and (reach < 6 or plain):
            run = Run("run", "run", action.id, blank.id if blank else "", inputs, "")
            with during(f"the odds of the roll {action.id} {inputs}"):
                checked[answers] += _compare(world, action, run, answers=answers, follow=(False,))
    expect(checked.total(), f"The odds of the roll {action.id} were always too costly to check")


def _check_advice(world: Records, run: Run, asked: Asked) -> None:
    action = find_action(world.game, run.action)
    # Advice takes the others asked at the same time at their defaults, whatever they answered.
    run = replace(run, root=run.id, asked=tuple(replace(a, key=None) for a in run.asked))
    stage = Stage(world.game, dict(world.records), RandomDice(0))
    keys = list(stage.replay(action, run).questions[asked.id].keys())
    for key in dict.fromkeys(keys[:1] + keys[-1:]):
        _compare(world, action, run, (asked, key))


def _compare(
    world: Records,
    action: Action,
    run: Run,
    reply: tuple[Asked, Key] | None = None,
    answers: Answers = "default",
    follow: tuple[bool, ...] = (True, False),
) -> bool:
    """With consequences if they can be afforded. False if nothing could be."""

    def solve(consequences: bool, merge: bool) -> list[Odds]:
        policy = POLICIES[answers]
        analyst = Analyst(
            world, action, run, policy=policy, consequences=consequences, budget=BUDGET, merge=merge
        )
        return analyst.odds((reply[0].place, reply[1]) if reply else None)

    def sample(dice: RandomDice, consequences: bool) -> Iterator[Fact]:
        stage = Stage(world.game, dict(world.records), dice, stop_when_settled=not consequences)
        if reply:
            stage.events += stage.replay(action, run).replayed
            stage.answer(action, run, reply[0].id, reply[1])
        else:
            stage.start(action, run)
        play_on(stage, action, run.id, answers)
        yield from (("outcome", e.outcome) for e in stage.events if isinstance(e, Settled))
        if consequences:
            yield from _changes(world.records, stage.records)

    for consequences in follow:
        try:
            merged, unmerged = solve(consequences, True), solve(consequences, False)
        except TooCostly:
            continue
        except Unknowable:
            return True
        if not all(odds.complete for odds in merged):
            continue
        cases = [_chances(odds, consequences) for odds in merged]
        expect(
            cases == [_chances(odds, consequences) for odds in unmerged]
            and [odds.flags for odds in merged] == [odds.flags for odds in unmerged],
            "The odds differ with merging off: a step depends on more than its arguments",
        )
        for odds in merged if action.outcomes else ():
            total = sum(odds.outcomes.values()) + odds.beyond
            expect(total == 1, f"The odds sum to {total}: some branch settles on no outcome")
        beyond = max(odds.beyond for odds in merged)
        _check_sample(cases, beyond, lambda dice: sample(dice, consequences))  # noqa: B023
        return True
    return False


def _changes(before: Mapping[str, Record], after: Mapping[str, Record]) -> Iterator[Fact]:
    """Numbers only, since words may hold the id of something new, which the solver makes up."""
    for id, record in before.items():
        if id not in after:
            yield id, "removed"
        elif after[id] is not record:
            values = ((name, getattr(after[id], name)) for name in differences(record, after[id]))
            yield from ((id, name, value) for name, value in values if isinstance(value, int))
    if made := len(after.keys() - before.keys()):
        yield "made", made


def _chances(odds: Odds, consequences: bool) -> dict[Fact, Fraction]:
    chances: dict[Fact, Fraction] = {("outcome", key): p for key, p in odds.outcomes.items()}
    if consequences:
        chances |= odds.chances(lambda world: _changes(world.start, world.records))
    return chances | ({(BEYOND,): odds.beyond} if odds.beyond else {})


def _check_sample(
    cases: list[dict[Fact, Fraction]],
    beyond: Fraction,
    play: Callable[[RandomDice], Iterator[Fact]],
) -> None:
    """Play falls in one of the cases, so each count must lie between theirs."""
    dice = RandomDice(0)
    certain = all(chance == 1 for case in cases for chance in case.values())
    samples = 10 if certain else SAMPLES
    try:
        counts = Counter(fact for _ in range(samples) for fact in play(dice))
    except Refusal as refusal:
        raise Fault(f"Play is refused where odds are given: {refusal}") from refusal
    for fact in {*counts, *(fact for case in cases for fact in case)} - {(BEYOND,)}:
        chances = [case.get(fact, Fraction(0)) for case in cases]
        seen = Fraction(counts[fact], samples)
        nearest = min(max(seen, min(chances)), max(chances) + beyond, Fraction(1))
        expect(
            samples * _divergence(float(seen), float(nearest)) < SURPRISE,
            f"{fact} has the chance {nearest}, but came up {counts[fact]} times in {samples}",
        )


def _divergence(seen: float, chance: float) -> float:
    """The exponent, for each sample, in Chernoff's bound on a binomial tail."""
    pairs = ((seen, chance), (1 - seen, 1 - chance))
    return sum(p * log(p / q) if q else float("inf") for p, q in pairs if p > 0)
