"""The driver for exact odds: every result of every roll, weighted."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, NoReturn, TypeVar

from astragal.analysis.branching import BEYOND, TOO_MANY, Branch, Did, End, Memo
from astragal.analysis.durations import A_WHILE, Timed
from astragal.analysis.graph import Node
from astragal.analysis.judging import Judging
from astragal.analysis.policies import Policy, best_answers, defaults, worst_dice
from astragal.analysis.sums import swayed, unswayed
from astragal.analysis.throws import readings, rerolls
from astragal.analysis.world import World
from astragal.dice import notation as dice_notation
from astragal.dice.pools import Die, Tally, counts, tallies, throws
from astragal.dice.sources import GivenDice
from astragal.errors import TooCostly
from astragal.rules.actions import Action, Outcome
from astragal.rules.audience import EVERYONE, Audience
from astragal.rules.context import Asking, Context
from astragal.rules.events import Declared, Modifier, OutcomeKey
from astragal.rules.inputs import Value
from astragal.rules.questions import Key, Question
from astragal.rules.records import Record
from astragal.rules.secrets import Concealed, Hidden
from astragal.rules.stored import name_and_version
from astragal.rules.sums import Sum
from astragal.rules.throws import Dice, Throw
from astragal.rules.trail import Answered, Made, Mark, Read, Rolled, Run, Unreplayable

T = TypeVar("T")
R = TypeVar("R", bound=Record)
M = TypeVar("M", bound=Mark)
UNKNOWN = "unknown consequences"
"""Flags a branch whose consequences go on to depend on a secret."""
_WEIGHED = (defaults, best_answers, worst_dice)
"""The policies under which a reroll is weighed as a whole, and not asked about."""


class Solver(Judging):
    """Solves one action, or a part of a rule."""

    def __init__(
        self,
        policy: Policy,
        consequences: bool,
        budget: int,
        merge: bool,
        children: bool,
        memo: Memo | None = None,
    ) -> None:
        super().__init__(budget, merge, memo.steps(policy, children) if memo else ({}, {}))
        self._rolls_durations, self._timed = True, not merge
        self.declared: Declared | None = None
        self._policy, self._consequences, self._children = policy, consequences, children
        self._supposed: Mapping[tuple[str, ...], Any] = {}
        self._replies: Sequence[tuple[int, Key]] = ()
        self._outcome: OutcomeKey | None = None
        self._end: Did | None = None
        self._ready: tuple[Callable[[], None], World] | None = None
        self._rebuilt: dict[World, tuple[list[Question[Any]], World]] = {}

    def solve(
        self,
        world: World,
        action: Action,
        run: Run,
        supposed: Mapping[tuple[str, ...], Any],
        replies: Sequence[tuple[int, Key]] = (),
    ) -> Node:
        """Every `Did(outcome, world)` that the run can end in. Each of the `replies` answers the
        open question at that place; `supposed` gives values to secret answers on the trail."""
        self.game, self.scene = world.game, world.scene
        if supposed is not self._supposed:
            self._rebuilt = {}
        if replies is not self._replies:
            self._replies, self._catching_up = replies, {}
        self._action, self._past, self._supposed = action, run.trail, supposed
        self._supposing, self._ready, self._rolls_durations = {}, None, self._timed
        try:
            return self._run(Solver._whole, (run,), world)
        except Timed:
            self._timed, self._pure, self._worldly, self._catching_up = True, {}, {}, {}
            return self.solve(world, action, run, supposed, replies)
        except RecursionError:  # a loop with no cut-off goes deep before it spends the budget
            raise TooCostly(TOO_MANY) from None
        finally:
            self._ready, self._drawn = None, iter(())  # both refer back to the solver

    def _whole(self, run: Run) -> Did:
        self._outcome = self._end = None
        try:
            if self._ready is None:
                self._ready = self._action.ready(self, run.actor, run.inputs), self._world
            rule, self._world = self._ready
            rule()
        except Concealed:
            if self._outcome is None:
                raise
            self.flag(UNKNOWN)
        except Exception:
            if self._end is None:  # or else it is in the consequences, which were not asked for
                raise
        return self._end or Did(self._outcome, self._world)

    def _recall(self, kind: type[M], what: str) -> M:
        """The next mark of a paused action's trail."""
        behind = self._world.behind
        mark = self._past[1 - behind] if behind > 1 else None
        if not isinstance(mark, kind) or mark.what != what:
            raise Unreplayable
        self._world = self._world.catching_up()
        return mark

    # Reading. With only the open question left to catch up on, reads are of the present.

    def find(self, kind: type[R], id: str) -> R | None:
        self._read.add(id)
        if self._world.behind > 1:
            found = self._recall(Read, id).records
            return found[0] if found and isinstance(found[0], kind) else None
        return self._world.find(kind, id)

    def all(self, kind: type[R], *, anywhere: bool = False) -> tuple[R, ...]:
        self._touched = True
        if self._world.behind > 1:
            return tuple(r for r in self._recall(Read, "").records if isinstance(r, kind))
        return self._world.all(kind, anywhere=anywhere)

    # Dice

    def roll(self, die: Die, count: int = 1, audience: Audience = EVERYONE) -> tuple[int, ...]:
        if self._world.behind:
            return tuple(sorted(self._recall(Rolled, f"{int(count)}{die}").faces))
        for faces in self._drawn:
            return faces  # type: ignore[no-any-return]
        raise Branch(throws(die, max(0, count)))

    def tally(self, die: Die, count: int, audience: Audience = EVERYONE) -> Tally:
        if self._world.behind:
            return die.showing(self._recall(Rolled, f"{int(count)}{die}").faces)
        if count <= 0:
            return die.none
        for dice in self._drawn:
            return dice  # type: ignore[no-any-return]
        raise Branch(tallies(die, count))

    def count(self, die: Die, dice: int, of: str) -> int:
        if self._world.behind or not self._merge or dice <= 0:
            return super().count(die, dice, of)
        for counted in self._drawn:
            return counted  # type: ignore[no-any-return]
        raise Branch(counts(die, dice, of))

    def throw(self, throw: Throw[T], kept: Dice | None = None) -> T:
        policy = self._policy
        if self._world.behind or not self._merge or not (kept or policy in _WEIGHED):
            return super().throw(throw, kept)
        if kept or policy is defaults:
            for reading in self._drawn:
                return reading  # type: ignore[no-any-return]
            if (node := self._pure.get((throw, kept))) is None:
                node = self._pure[throw, kept] = readings(throw, kept)
            raise Branch(node)
        for reading, again in self._drawn:
            if again:
                throw.pay(self)
            return reading  # type: ignore[no-any-return]
        most = throw.most_picked(self)
        if (node := self._pure.get((throw, most))) is None:
            node = self._pure[throw, most] = rerolls(throw, most, worst=policy is worst_dice)
        raise Branch(node)

    def settle_sum(self, roll: Sum) -> Outcome:
        # Weighing a sum as a whole pays no price, and so does not do for consequences.
        whole = self._policy is best_answers and self._merge and not self._world.behind
        if not (self.lets_pass or (whole and not (self._consequences or self._depth))):
            return super().settle_sum(roll)
        for outcome in self._drawn:
            self.settle(outcome.key)
            return outcome  # type: ignore[no-any-return]
        if self.lets_pass:
            outcomes = unswayed(roll)
        else:
            says = [say for opening in roll.openings for say in opening.says(self, roll)]
            outcomes = swayed(roll, says, self._action)
        if self._consequences or self._depth:
            raise Branch(outcomes)
        raise self._end_in(outcomes, outcomes.weights, self._action)

    def duration(self, roll: Callable[..., int], *args: Any) -> int:
        if self._rolls_durations or self._world.behind:
            return roll(self, *args)
        return A_WHILE  # type: ignore[return-value]

    def total(self, notation: str, audience: Audience = EVERYONE) -> int:
        if self._world.behind:
            faces = self._recall(Rolled, notation).faces
            return dice_notation.roll(notation, GivenDice(faces)).total
        for total in self._drawn:
            return total  # type: ignore[no-any-return]
        raise Branch(dice_notation.distribution(notation))

    def again(self, cut_off: int) -> Iterator[int]:
        turn = limit = 0
        while self._world.behind or limit < cut_off:
            limit += not self._world.behind
            yield turn
            turn += 1
        raise End(BEYOND)

    # Questions

    @property
    def lets_pass(self) -> bool:  # type: ignore[override]
        return self._merge and self._policy is defaults and not self._world.behind

    def ask_all(self, askings: Sequence[Asking[T]]) -> tuple[T, ...]:
        if self._world.behind and askings:
            return self._recall_answers(askings)
        return tuple([self._ask(asking) for asking in askings])

    def _ask(self, asking: Asking[Any]) -> Any:
        for answer in self._drawn:
            return answer
        if asking.passed and self._policy is defaults:
            return self._certainly(asking.passed[0])
        question = asking.question(self)
        if question.answer_seen_by is not None:
            self._touched = True
            name = repr((asking.build.__name__, question.asked, question.prompt))
            return self._certainly(self._suppose(question, name))
        answers = self._policy(question)
        if len(answers) == 1:
            return self._certainly(answers[0])
        raise Branch(None, -1 if question.wants == "failure" else 1, answers)

    def _rebuild(self, askings: Sequence[Asking[T]]) -> list[Question[T]]:
        """Nothing branches on the trail, so each place on it has the same questions every time."""
        place = self._world
        if not self._merge or place not in self._rebuilt:
            # A step that they call must leave no value for the runs that will skip it.
            caller, self._drawn, self._certain = (self._drawn, self._certain), iter(()), []
            self._rebuilt[place] = [asking.question(self) for asking in askings], self._world
            self._drawn, self._certain = caller
        questions, self._world = self._rebuilt[place]
        return questions

    def _recall_answers(self, askings: Sequence[Asking[T]]) -> tuple[T, ...]:
        questions = self._rebuild(askings)
        if self._world.behind == 1:
            self._world = self._world.catching_up()
            for given in self._drawn:
                return given  # type: ignore[no-any-return]
            raise Branch(None, 0, [_given(questions, *reply) for reply in self._replies])
        answers = []
        for asking, question in zip(askings, questions, strict=True):
            key: Any = self._recall(Answered, asking.build.__name__).key
            if isinstance(key, Hidden):
                answers.append(self._suppose(question, str(self._world.behind)))
            else:
                answers.append(question.value(key))
        return tuple(answers)

    def _suppose(self, question: Question[T], name: str) -> T:
        self._suppositions += 1
        secret = ("answer", name)
        if secret not in self._supposed:
            raise Concealed(Hidden(secret, question.prompt.rstrip("?"), question.keys()))
        return question.value(self._supposed[secret])

    # Changes. Those that the trail holds are in the present records already.

    def change(self, record: R, how: Callable[[R], R]) -> R:
        if self._world.behind:
            self.now(record)  # the trail holds a read from before it, and one from after
            return self.now(record)
        for did in self._drawn:
            return self._take(did)  # type: ignore[no-any-return]
        after = how(self.now(record))
        self._certainly(Did(after, self._world.putting(after.id, after)))
        return after

    def create(self, record: R) -> R:
        self._touched = True
        if self._world.behind:
            return record.having(id=self._recall(Made, name_and_version(type(record))[0]).id)
        id = record.id or "new"
        while id in self._world.records:
            id += "+"
        record = record.having(id=id)
        self._world = self._world.putting(id, record)
        return record

    def remove(self, record: Record) -> None:
        self.now(record)
        if not self._world.behind:
            self._world = self._world.putting(record.id, None)

    def start(self, action: Action, actor: Record | None = None, **inputs: Value) -> None:
        if self._world.behind:
            self._recall(Made, action.id)
        elif self._children:
            for did in self._drawn:
                self._take(did)
                return
            self._call(_child, (action, actor.id if actor else "", tuple(inputs.items())))

    def because(self, cause: str) -> Any:
        return nullcontext()  # only undo cares, and a cause would keep equal branches apart

    def flag(self, name: str) -> None:
        self._touched = True
        self._world = self._world.flagging(name)

    # Telling

    def declare(
        self,
        title: str,
        summary: str = "",
        *,
        dice: str = "",
        modifiers: Iterable[Modifier] = (),
        audience: Audience = EVERYONE,
    ) -> None:
        if self.declared is None and not self._branched:
            self.declared = Declared(title, summary, dice, tuple(modifiers), audience)

    def tell(self, text: str = "", **_: Any) -> None:
        pass

    def settle(self, outcome: OutcomeKey, audience: Audience = EVERYONE) -> None:
        if self._depth:
            return  # a child's
        self._outcome = self._action.outcome(outcome).key
        if not self._consequences and not self._world.behind:
            # Raising is dear, and many rules end here anyway. The rest stop when they next draw.
            self._end = Did(self._outcome, self._world)
            self._drawn = iter(self._stop, None)

    def settle_by(self, verdict: Callable[[T], Outcome], roll: Callable[..., T], *args: Any) -> T:
        if self._consequences or self._depth or self._world.behind or self._end or not self._merge:
            return super().settle_by(verdict, roll, *args)
        raise self._end_by(verdict, roll, args, self._action)

    def _stop(self) -> NoReturn:
        raise End(self._end)


def _given(questions: Sequence[Question[T]], place: int, key: Key) -> tuple[T, ...]:
    return tuple(
        q.value(key) if at == place else q.default_value() for at, q in enumerate(questions)
    )


def _child(ctx: Context, action: Action, actor: str, inputs: tuple[tuple[str, Value], ...]) -> None:
    action.run(ctx, actor, dict(inputs))
